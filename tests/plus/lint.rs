//! What `twhile lint` warns of.

use expect_test::expect;

use crate::common::{files, twhile, twhile_in, twhile_with};
use crate::{check_cases, places, short};

fn check_twhile(cases: &str) {
    check_cases(&["lint"], "twhile", cases);
}

fn check_plus(cases: &str) {
    check_cases(&["lint"], "twhile-plus", cases);
}

#[test]
fn a_read_needs_an_assignment_on_every_path() {
    let cases = "ok | int x; x := 1; x := x
         L-Var@13 | int x; x := x + 1; x := x
         ok | int n; int x; n := 1; if n = 1 then x := 1 else x := 2; n := x
         L-Var@60 | int n; int x; n := 1; if n = 1 then x := 1 else skip; n := x
         L-Var@60 | int n; int x; n := 1; if n = 1 then skip else x := 1; n := x
         ok | int n; int x; n := 1; if n = 1 then x := 1 else skip; { x := 2 }; n := x
         L-Var@52 | int n; int x; n := 1; while n = 1 do x := 1;  n := x
         L-Var@45 | int n; int x; n := 1; while n = 1 do { n := x; x := 1 }
         L-Var@34 | { int x; x := 1 }; { int y; y := y }";
    check_twhile(cases);
    check_plus(cases);
}

/// Joining two branches looks only at what they changed, which nested joins must not hide.
#[test]
fn a_join_sees_what_an_inner_join_dropped() {
    let many: String = (0..40).map(|index| format!("int v{index}; v{index} := 1; ")).collect();
    let branches = [("x := 1", true), ("skip", false), ("{ y := 1 }", false)];
    for shape in 0..27 {
        let [a, b, c] = [shape % 3, shape / 3 % 3, shape / 9].map(|index| branches[index]);
        let inner = format!("{{ if v0 = 1 then {} else {} }}", a.0, b.0);
        for (first, second) in [(inner.as_str(), c.0), (c.0, inner.as_str())] {
            let program =
                format!("{many} int x; int y; if v1 = 1 then {first} else {second}; y := x");
            let status = i32::from(!(a.1 && b.1 && c.1));
            assert_eq!(short(&["lint"], "twhile", &program).status, status, "{program}");
        }
    }
}

#[test]
fn an_inner_declaration_hides_an_outer_one_but_keeps_its_own_state() {
    check_twhile(
        "L-DeclLast@15 | int x; { bool x }
         L-Decl@14 L-Var@32 | int x; { int x; x := 1 }; x := x
         L-Decl@22 | int x; x := 1; { int x; skip }; x := x
         ok | { int x }; int x",
    );
    check_plus(
        "L-Name@17 | int x; { int y, x }
         L-Init@17 | int i; for (int i := 0; i < 1; ) skip
         L-Whole@14 L-Struct@29 | int a; { int a[2]; { struct a { int x } } }
         ok | int x; struct P { int x }",
    );
}

#[test]
fn twhile_folds_constants() {
    check_twhile(
        "L-Add@13 | int x; x := 9223372036854775807 + 1 + 1
         L-Sub@18 | int x; x := 1 + (-9223372036854775807 - 2)
         L-Mul@13 | int x; x := (4294967295 + 1) * 4294967296
         ok | int x; x := 9223372036854775806 + 1; x := x + 9223372036854775807
         L-Condition@4 | if 1 + 1 = 2 skip skip
         L-Condition@7 | while !(1 <= 2) skip
         L-Condition@7 | while true skip
         L-Condition@23 | bool b; b := true; if b && 2 <= 1 skip skip
         L-Condition@23 | bool b; b := true; if false && b skip skip
         ok | bool b; b := 1 <= 2; if true && b && true skip skip",
    );
}

#[test]
fn twhile_plus_folds_constants_in_their_types() {
    check_plus(
        "L-Arith@11 | long x := 65536 * 65536 + 1
         ok | long x := (long) 65536 * 65536, y := 2147483648 + 1; int z := (char) 127 + (char) 1
         L-Arith@11 | long x := 9223372036854775807 + 1
         L-Neg@10 | int x := -(int) 2147483648
         L-Divide@10 | int x := (int) 2147483648 / -1
         L-Divide@18 L-Divide@30 | int x := 1, y := x / 0, z := 1 % ((char) 256)
         L-Divide@21 | struct P { int x := 1 / 0 }
         L-Index@16 L-Index@19 | int a[2][3]; a[2][1 + 2] := 0
         L-Index@47 | struct P { int a[2] }; struct P p; int x:=p.a[-1]
         ok | int a[2][3], i := 5; a[1][2] := a[i][(int) i]
         L-Condition@20 | bool b := true; if b || 1 != 2 skip
         L-Condition@20 | bool b := true; if false && b skip
         L-Condition@7 | while !(true = (1 > 0)) skip
         ok | bool b := true; if (b || false) && (true && b) && (false || b) skip",
    );
}

#[test]
fn twhile_plus_follows_jumps() {
    check_plus(
        "ok | int n := 1, x; while n = 1 { if n = 2 x := 1 else break; n := x }
         ok | int n := 1, x; while n = 1 { if n = 2 { skip; continue } else x := 1; n := x }
         L-Var@39 | int n := 1, x; if n = 1 x := 1; n := (x)
         ok | int x; for (x := 0; x < 1; ) skip; x := x
         ok | int k; for (int i := 0; i < 9; i := k) k := 9
         L-Var@37 | int k; for (int i := 0; i < 9; i := k) { if i = 0 continue; k := 9 }
         ok | int n := 1; while true { skip; if n = 1 skip else { break } }; for (;;) break
         L-Forever@7 | while true { while true break; continue }
         L-Forever@1 | for (;;) skip",
    );
}

#[test]
fn warnings_do_not_reach_check() {
    let seen =
        twhile(&["check", "-q", "examples/lint/unassigned.tw", "examples/lint/constants.twp"]);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""));
}

#[test]
fn the_examples_of_twhile_plus_are_clean() {
    let paths = files("examples/twhile-plus", "twp");
    let names = paths.iter().map(|path| path.to_str().unwrap());
    let seen = twhile(&["lint"].into_iter().chain(names).collect::<Vec<_>>());
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, "", ""));
}

#[test]
fn the_lint_rules_cover_every_generated_program() {
    for language in ["twhile", "twhile-classic", "twhile-plus"] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &[&str]| {
            twhile_in(folder.path(), &[arguments, &["--rules", language]].concat(), b"")
        };
        assert_eq!(run(&["generate", "--count", "300", "--seed", "1", "--out", "."]).status, 0);
        let names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap());
        let names: Vec<String> = names.filter(|name| name.contains(".tw")).collect();
        assert_eq!(names.len(), 300);
        let command = ["lint", "--message-format", "short"].into_iter();
        let seen = run(&command.chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
        assert_eq!(seen.status, 1);
        assert_eq!(seen.err.lines().find(|line| !line.contains("warning[L-")), None);
    }
}

#[test]
fn an_ill_typed_program_gets_its_errors_and_no_warnings() {
    check_twhile("T-Add@17 | int x; x := x + true");
}

#[test]
fn the_derivation_marks_the_premise_that_warned() {
    let seen = short(&["lint", "--derivation"], "twhile", "int x; x := x");
    assert_eq!((seen.status, places(&seen).as_str()), (1, "L-Var@13"));
    expect![[r#"
                             Θ₁(x) = 0   Ω₁(0) = true ✗
                             ────────────────────────── L-Var
                                   Θ₁; Ω₁ ⊢ x ⇝ x             Θ₁(x) = 0
                                   ──────────────────────────────────── L-Assign
        x ∉ dom(∅)   0 = ⟦size(∅)⟧         Θ₁; Ω₁ ⊢ x := x ⊣ Ω₂
        ─────────────────────────────────────────────────────── L-Decl
                       ∅; ∅ ⊢ int x; x := x ⊣ Ω₂

        where Θ₁ = ∅[x ↦ 0]
              Ω₁ = ∅[0 ↦ false]
              Ω₂ = Ω₁[0 ↦ true]

    "#]]
    .assert_eq(&seen.out);
}

#[test]
fn a_language_without_lints_says_so() {
    let seen = short(&["lint"], "minic", "int main() {}");
    assert_eq!(seen.status, 2);
    expect![[r#"
        minic.rules:4:1: error[entry]: MiniC has no `lint` line, so its programs cannot be linted
    "#]]
    .assert_eq(&seen.err);
}

#[test]
fn an_extension_needs_lint_rules_only_for_lint() {
    let rules = "extends twhile\nsyntax\n  statement S ::= … | reset x\n\
        judgment Γ ⊢ S\n\nΓ(x) = int\n--- T-Reset\nΓ ⊢ reset x\n\n\
        judgment ⟨S, σ⟩ ⇓ σ′\n\n--- E-Reset\n⟨reset x, σ⟩ ⇓ σ[x := 0]\n";
    let run = |command: &str, program: &str| {
        twhile_with(&[("reset.rules", rules)], &[command, "--rules", "reset.rules", "-e", program])
    };
    let program = "int x; reset x; x := x + 1";
    let ran = run("run", program);
    assert_eq!((ran.status, ran.out.as_str(), ran.err.as_str()), (0, "x = 1\n", ""));
    assert_eq!(run("lint", "int x; x := 1").status, 0);
    let linted = run("lint", program);
    assert_eq!(linted.status, 2);
    assert!(linted.err.starts_with("error[L-Seq]: the lint rules do not cover this"), "{linted:?}");
    assert!(linted.err.contains("`reset x`") && !linted.err.contains("warning"), "{linted:?}");
}

#[test]
fn after_an_endless_loop_a_variable_is_assigned_if_it_is_at_every_break() {
    check_plus(
        "ok | int x; while true do { x := 1; break }; x := x + 1
         ok | int x; for (;;) { x := 1; break }; x := x + 1
         ok | int x; for (int i := 0; true; i := i + 1) { x := i; if i = 3 then break }; x := x
         ok | int x; int n := 0; while true do { if n = 0 then { x := 1; break } else continue }; n := x
         ok | int x; { while true do { while true do { x := 1; break }; break } }; x := x
         ok | int x; while true do { int y, a[2], z := 1; x := z; a[0] := 1; break }; x := x
         L-Divide@37 | int x; while true do { x := 1; x := 1 / 0; break }; x := x
         L-Var@79 | int x; int n := 0; while true do { if n = 0 then break; x := 1; break }; n := x
         L-Var@84 | int x; int n := 0; while true do { while n = 0 do { x := 1; break }; break }; n := x
         L-Var@59 | int x; int n := 0; while n = 0 do { x := 1; break }; n := x
         L-Name@28 L-Var@53 | int x; while true do { int x; x := 1; break }; x := x",
    );
}
