//! What `verify` reads is what the text says, and what a proof prints reads back.

use crate::common::rules::Rules;
use crate::common::twhile_with;

fn shipped(name: &str) -> Rules {
    Rules(format!("extends {name}"))
}

#[test]
fn a_name_stands_for_no_numeral_that_a_program_could_not_write() {
    let sum = |definitions: &str| {
        format!(
            "∅ ⊢ n + 0 : int   by T-Arith
  ∅ ⊢ n : int   by T-Int
  ∅ ⊢ 0 : int   by T-Int
  int + int ⇒ int   by Promote-Int
where {definitions}"
        )
    };
    let rules = shipped("twhile-plus");
    rules.output("verify", &sum("n = 3"));
    for definitions in ["n = -3000000000", "n = -3", "n = n1\n  n1 = -3", "n = ⟦0 - 3000000000⟧"]
    {
        assert_eq!(rules.wrong_line(&sum(definitions)), 1, "{definitions}");
    }
}

#[test]
fn a_name_does_not_regroup_a_sequence() {
    let rest = "    x:bool ⊢ S1   by T-Seq
      x:bool ⊢ skip   by T-Skip
      x:bool ⊢ int x   by T-DeclLast
    x:bool ⊢ x := true   by T-Assign
      x:bool ⊢ true : bool   by T-True";
    for (sequence, definitions) in [
        ("S1; x := true", "S1 = skip; int x"),
        ("S1; x := true", "S1 = S2\n  S2 = skip; int x"),
        ("S2", "S2 = S1; x := true\n  S1 = skip; int x"),
        ("S2; x := true", "S2 = (S1)\n  S1 = skip; int x"),
    ] {
        let derivation = format!(
            "∅ ⊢ bool x; {{ {sequence} }}   by T-Decl\n x:bool ⊢ {{ {sequence} }}   by T-Block
  x:bool ⊢ {sequence}   by T-Seq\n{rest}\nwhere {definitions}"
        );
        shipped("twhile").wrong_line(&derivation);
    }
}

#[test]
fn a_name_stands_for_a_whole_phrase_where_brackets_could() {
    let derivation = "∅ ⊢ e1 * 3 : int   by T-Mul
  ∅ ⊢ e1 : int   by T-Add
    ∅ ⊢ 1 : int   by T-Int
    ∅ ⊢ 2 : int   by T-Int
  ∅ ⊢ 3 : int   by T-Int
where e1 = 1 + 2";
    shipped("twhile").output("verify", derivation);
}

#[test]
fn a_program_may_use_the_words_of_the_notation_as_names() {
    for name in ["ε", "eps", "Γ", "Γ1", "τ", "e1", "empty", "dom", "gen", "by", "where", "λ"] {
        let (language, program) = match name.starts_with(char::is_uppercase) {
            true => ("twhile", format!("int {name}; {name} := {name} + 1")),
            false => ("ml", format!("fun {name} -> ({name}, [{name}])")),
        };
        for command in ["check --format outline", "check --format outline --ascii"] {
            shipped(language)
                .output("verify --strict", &shipped(language).output(command, &program));
        }
    }
}

#[test]
fn a_derivation_that_cannot_be_checked_leaves_the_other_marks_standing() {
    let rules = "language Endless\nsyntax\n  numeral n ::= INTEGER\n  term t ::= up n | stop
judgment t ok\n\n--- Stop\nstop ok\n\nup ⟦n + 1⟧ ok\n--- Up\nup n ok\n\n--- Last   after Up\nup n ok";
    let doubled: String = (1..=40).map(|n| format!(" e{n} = e{0} + e{0}\n", n - 1)).collect();
    let huge = format!(
        "|- e40;; => int by P-LastExpr\n  ∅ with type variables ε is ∅ by V-None\nwhere\n e0 = 1\n{doubled}"
    );
    for (rules, good, slow, bad) in [
        (rules, "stop ok   by Stop", "up 0 ok   by Last", "stop ok   by Up"),
        ("extends ml", "∅ ⊢ 1 : int   by T-Int", &huge, "∅ ⊢ 1 : bool   by T-Int"),
    ] {
        let seen = twhile_with(
            &[("my.rules", rules), ("good", good), ("slow", slow), ("bad", bad)],
            &["verify", "--rules", "my.rules", "--format", "csv", "good", "slow", "bad"],
        );
        let grades: Vec<_> =
            seen.out.lines().skip(1).filter_map(|row| row.split(',').nth(1)).collect();
        assert_eq!(
            (seen.status, grades),
            (2, vec!["correct", "unchecked", "wrong"]),
            "{}",
            seen.err
        );
    }
}
