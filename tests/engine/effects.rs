//! A rule that fails has neither written nor read.

use crate::common::rules::Rules;

const EFFECTS: &str = r#"language Effects
syntax
  numeral n ::= INTEGER
  expression e ::= n | try e or e | say n in e | fail | ask | e + e | zero(e) | crash | (e) @group
precedence
  prefix try say
  left +
check e ok
run e ⇓ n
judgment e ok

--- Ok
e ok

judgment e ⇓ n   gives n

--- Numeral
n ⇓ n

write(n₁)    e ⇓ n
--- Say
say n₁ in e ⇓ n

read(n)
--- Ask
ask ⇓ n

e₁ ⇓ n₁    e₂ ⇓ n₂
--- Add
e₁ + e₂ ⇓ ⟦n₁ + n₂⟧

e ⇓ 0
--- Zero
zero(e) ⇓ 0

0 = 1   else fault "crashed"
--- Crash
crash ⇓ 0

e₁ ⇓ n
--- First
try e₁ or e₂ ⇓ n

e₂ ⇓ n
--- Second   after First
try e₁ or e₂ ⇓ n
"#;

#[test]
fn what_a_failed_rule_wrote_is_not_printed() {
    for rules in Rules::new(EFFECTS).both_ways() {
        rules.prints(
            "run",
            &[
                ("try (say 7 in fail) or 2", "2"),
                ("try (say 7 in 1) + fail or say 8 in 2", "82"),
                ("say 1 in try (say 2 in try (say 3 in fail) or say 4 in 0) or 9", "1240"),
                ("try (try (say 3 in fail) or say 4 in 0) + fail or say 5 in 6", "56"),
                ("try (say 3 in fail) or try (say 4 in zero(1)) or say 5 in 6", "56"),
                ("(try say 1 in 0 or 9) + (try say 2 in fail or say 3 in 4)", "134"),
            ],
        );
    }
}

#[test]
fn what_a_failed_rule_read_is_read_again() {
    for rules in Rules::new(EFFECTS).both_ways() {
        for (program, value) in [
            ("try ask + fail or ask", "1"),
            ("try zero(ask) or ask + ask", "21"),
            ("ask + (try ask + ask + fail or ask)", "21"),
            ("(try (try ask + fail or ask) + zero(ask) or ask) + ask", "21"),
            ("try ask + ask + ask + ask or ask", "1"),
        ] {
            let seen = rules.ask_reading("run", program, "1 20\n300");
            assert_eq!((seen.status, seen.out.trim_end()), (0, value), "{program}\n{}", seen.err);
        }
    }
}

#[test]
fn a_fault_is_no_failure_to_take_back() {
    for rules in Rules::new(EFFECTS).both_ways() {
        for program in ["try crash or 2", "try 1 + (try fail or zero(crash)) or 2"] {
            assert!(rules.errors("run", program, 1).contains("fault: crashed"), "{program}");
        }
    }
}

#[test]
fn what_was_written_before_a_fault_is_printed() {
    let seen = Rules::new(EFFECTS).ask("run", "say 1 in try (say 2 in crash) or 3");
    assert_eq!((seen.status, seen.out.trim_end()), (1, "12"));
}
