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

/// The run fails, having printed this.
#[track_caller]
fn assert_fails_after(rules: &Rules, program: &str, output: &str) {
    let seen = rules.ask_reading("run", program, "1 20 0");
    assert_eq!((seen.status, seen.out.trim_end()), (1, output), "{program}\n{}", seen.err);
}

#[test]
fn what_was_written_before_a_fault_or_getting_stuck_is_printed() {
    let echo = EFFECTS.replace("| ask |", "| ask | echo |")
        + "\nread(n)    write(n)\n--- Echo\necho ⇓ n\n";
    for rules in Rules::new(&echo).both_ways() {
        for (program, output) in [
            ("say 1 in try (say 2 in crash) or 3", "12"),
            ("(say 1 in 0) + (say 2 in say 3 in fail) + (say 4 in 0)", "123"),
            ("say 1 in try (say 2 in fail) or say 3 in fail", "13"),
            ("(try (say 1 in fail) or say 2 in 0) + fail", "2"),
            ("say 1 in zero((say 2 in 3) + (say 4 in 5))", "124"),
            ("echo + (say 7 in echo + fail)", "1720"),
            ("echo + (say 7 in echo + crash)", "1720"),
            ("ask + ask + (zero(echo) + (say 7 in crash))", "07"),
        ] {
            assert_fails_after(&rules, program, output);
        }
    }
}

const STEPS: &str = "language Steps
syntax
  numeral n ::= INTEGER
  value v ::= done
  statement S ::= v | fail | count n then S
run S ⟶* v
relation S ⟶ S′   gives S′
relation S ⟶* S′   gives S′

n > 0    write(n)
--- Count
count n then S ⟶ count ⟦n - 1⟧ then S

--- Then
count 0 then S ⟶ S

--- Refl
S ⟶* S
";

#[test]
fn small_steps_that_get_stuck_have_all_written() {
    let numbers: String = (1..=70).rev().map(|number| number.to_string()).collect();
    for premises in ["S ⟶ S′    S′ ⟶* S″", "S ⟶* S′    S′ ⟶ S″"] {
        let rules = Rules::new(STEPS).and(&format!("{premises}\n--- Step\nS ⟶* S″"));
        assert_fails_after(&rules, "count 70 then fail", &numbers);
    }
    let transitive = "S ⟶ S′\n--- One\nS ⟶* S′\n\nS ⟶* S′    S′ ⟶* S″\n--- Trans\nS ⟶* S″";
    assert_fails_after(&Rules::new(STEPS).and(transitive), "count 5 then fail", "54321");
}

#[test]
fn a_relation_that_is_a_test_writes_unless_it_is_taken_back() {
    let rules = Rules::new(&EFFECTS.replace("| ask |", "| ask | test n |")).and(
        "relation n fine\n\nwrite(n)    n > 5\n--- Fine\nn fine\n\nn fine\n--- Test\ntest n ⇓ n",
    );
    assert_fails_after(&rules, "say 1 in test 2", "12");
    rules.prints("run", &[("try test 2 or 3", "3")]);
}
