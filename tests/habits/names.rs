//! A name is one name, whether its accents and syllables are saved composed or not.

use crate::common::{twhile, twhile_with};
use crate::{accepts, command, output};

/// Names, composed and decomposed.
const NAMES: [(&str, &str); 2] =
    [("합계", "\u{1112}\u{1161}\u{11B8}\u{1100}\u{1168}"), ("café", "cafe\u{301}")];

#[test]
fn a_program_has_one_name_and_prints_it_composed() {
    for (composed, decomposed) in NAMES {
        let program = format!("int {decomposed}; {composed} := 1");
        assert_eq!(output("twhile", &program), format!("{composed} = 1\n"));
        let latex = |program: &str| command(&["check", "--format", "latex"], "twhile", program).out;
        assert_eq!(latex(&program), latex(&format!("int {composed}; {composed} := 1")));
    }
}

#[test]
fn so_do_goals_rule_files_and_derivations() {
    for (composed, decomposed) in NAMES {
        let goal = format!("{decomposed}:int ⊢ {composed} : int");
        assert_eq!(twhile(&["derive", &goal]).status, 0);
        let rules = format!("extends ml\n\n--- B-Own\nbuiltin `{decomposed}` : int\n");
        accepts(&rules, &format!("{composed} + 1"));
        let json =
            serde_json::json!({"version": 1, "nodes": [{"rule": "T-Var", "judgment": goal}]});
        for derivation in [format!("{goal} by T-Var"), json.to_string()] {
            let seen = twhile_with(&[("d", derivation)], &["verify", "d"]);
            assert_eq!(seen.status, 0, "{seen:?}");
        }
    }
}

#[test]
fn a_string_is_printed_as_it_was_saved() {
    assert_eq!(output("minic-snippet", "putString(\"cafe\u{301}\");"), "cafe\u{301}");
}
