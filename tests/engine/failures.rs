//! A failed premise ends in one report, of the kind that its rule asks for.

use crate::common::rules::Rules;

#[test]
fn recovery_does_not_go_past_a_guard_that_ends_a_recursion() {
    let head = "language Even\nsyntax\n  numeral n ::= INTEGER\ncheck n even\njudgment n even
judgment n odd\njudgment n big\n\n--- Zero\n0 even\n\nn > 1\n--- Big\nn big
\nn > 0    ⟦n - 1⟧ even\n--- Odd\nn odd";
    for premises in [
        "n ≥ 2    ⟦n - 2⟧ even",
        "n ≠ 1    ⟦n - 2⟧ even",
        "n₁ = ⟦n - 2⟧    0 ≤ n₁    n₁ even",
        "⟦n > 1⟧ = true    ⟦n - 2⟧ even",
        "n big    ⟦n - 2⟧ even",
        "n ≥ 2   else \"too small\"\n⟦n - 2⟧ even    ⟦n - 2⟧ even",
        "n > 0    ⟦n - 1⟧ odd",
    ] {
        let head = head.replace("check", "  truth b ::= true | false\ncheck");
        let rules = Rules(head).and(&format!("{premises}\n--- Step   unless Zero\nn even"));
        rules.proves("check", &["4"]);
        for odd in ["1", "3", "11"] {
            let errors = rules.errors("check -q --message-format short", odd, 1);
            assert_eq!(errors.lines().count(), 1, "{premises}\n{errors}");
        }
    }
}

const CASTS: &str = r#"language Casts
syntax
  name x ::= NAME
  term t ::= a | b | c | box(t) | var x | cast(t) | bare(t) | boom
  context Γ ::= x ↦ t
check t ok
run ∅ ⊢ t runs
judgment t ok

--- Ok
t ok

judgment Γ ⊢ t fine

--- A
Γ ⊢ a fine

a = b
--- B
Γ ⊢ b fine

Γ ⊢ t fine
--- Box
Γ ⊢ box(t) fine

Γ(x) = t   else "not bound"
--- Var
Γ ⊢ var x fine

a = b   else fault "boom"
--- Boom
Γ ⊢ boom fine

judgment Γ ⊢ t runs

Γ ⊢ t fine   else fault "bad cast"
--- Cast
Γ ⊢ cast(t) runs

Γ ⊢ t fine
--- Bare
Γ ⊢ bare(t) runs

Γ ⊢ t runs
--- Inside
Γ ⊢ box(t) runs
"#;

#[test]
fn a_premise_faults_however_deep_it_fails() {
    for rules in Rules::new(CASTS).both_ways() {
        rules.output("run", "cast(box(a))");
        for (program, report) in [
            ("cast(b)", "fault: bad cast"),
            ("cast(c)", "fault: bad cast"),
            ("cast(box(box(box(b))))", "fault: bad cast"),
            ("box(box(cast(box(c))))", "fault: bad cast"),
            ("cast(box(var y))", "fault: bad cast"),
            ("cast(box(boom))", "fault: boom"),
            ("bare(box(boom))", "fault: boom"),
            ("bare(box(b))", "stuck"),
        ] {
            let errors = rules.errors("run", program, 1);
            assert!(errors.contains(report), "{program}\n{errors}");
        }
    }
}

#[test]
fn a_rule_that_ends_in_a_fault_counts_as_reached() {
    let head = "language Boom\nsyntax\n  numeral n ::= INTEGER\n  term e ::= ok | boom
check e fine\nrun e goes\njudgment e fine\n\n--- Fine\ne fine\n\njudgment e goes\n\n--- Ok\nok goes";
    for rest in [
        "0 = 1   else fault \"boom\"\n--- Boom\nboom goes",
        "ok goes    1 < 0   else fault \"boom\"\n--- Boom\nboom goes",
        "judgment e ends\n\nboom ends\n--- Outer\nboom goes\n\n0 = 1   else fault \"boom\"\n--- Boom\ne ends",
    ] {
        for rules in Rules::new(head).and(rest).both_ways() {
            let report = rules.output("soundness --seed 1 --tests 30", "");
            assert!(report.contains("Every rule was reached."), "{}\n{report}", rules.0);
        }
    }
}

#[test]
fn what_every_break_of_an_endless_loop_has_assigned_is_assigned() {
    for (program, status) in [
        ("int x; while (true) { { x := 1 }; { break } }; x := x + 1", 0),
        ("int x, y; while true { x := 1; break }; for (;;) { y := x; break }; x := y", 0),
        ("int x; bool b := true; while true { if b x := 1 else x := 2; if b break }; x := x", 0),
        ("int x; bool b := true; while true { if b x := 1; break }; x := x", 1),
    ] {
        let warnings = Rules::new("extends twhile-plus").errors("lint", program, status);
        assert_eq!(warnings.contains("`x` may be read"), status == 1, "{program}\n{warnings}");
    }
}
