//! What `twhile check` accepts and rejects in TWhile+.

use expect_test::expect;

use crate::common::{files, twhile};
use crate::{check_cases, short};

fn check(cases: &str) {
    check_cases(&["check", "-q"], "twhile-plus", cases);
}

#[test]
fn operators() {
    check(
        "ok | bool b := 1 < 2 && 2 > 1 || 1 >= 2 && 1 != 2 || 7 / 2 % 3 <= - -1
         ok | bool b := (1 = 2) = true; b := b != b; b := 1 ≠ 2 or 1 ≥ 2 ∨ b == b
         T-Eq@11 | bool b := 1 = true
         T-Order@11 T-Order@18 | bool b := true < false
         T-Or@19 | bool b := true || 0
         T-Neg@11 | int x := -true
         T-Arith@14 | int x := 1 % false
         syntax@17 | bool b := 1 < 2 < 3",
    );
}

#[test]
fn widening_is_implicit_and_narrowing_needs_a_cast() {
    check(
        "ok | char c; short s := c; int i := s; long l := i; l := c; i := c + s; l := l * c
         ok | long l; char c := (char) l; short s := (short) (l + 1); int i := (int) -l
         T-Widen@29 | char c; short s; short t := c + s
         T-Widen@14 | char c; c := -c
         T-Widen@18 | long l; int i := l + 1
         T-Widen@21 | short s; char c := (s)
         T-Widen@11 | char c := (char) 1 + (char) 1
         T-Cast@16 | int i := (int) true
         T-Same@10 | int i := true
         T-Bool@11 | bool b := 1",
    );
}

#[test]
fn a_numeral_may_be_stored_where_it_fits() {
    check(
        "ok | char a := 127, b := -128; short c := 32767, d := -32768
         ok | int a := 2147483647, b := -2147483648; long c := 9223372036854775807
         T-Fits@11 T-FitsNeg@21 | char a := 128, b := -129
         T-Fits@12 T-FitsNeg@24 | short a := 32768, b := -32769
         T-Fits@10 T-FitsNeg@27 | int a := 2147483648, b := -2147483649
         T-Widen@10 | int a := 2147483648 - 1",
    );
}

#[test]
fn declarations_and_scopes() {
    check(
        "ok | int a, b := a, c[2]; bool d
         ok | int x; { int x := x + 1 }
         T-Var@10 | int x := x
         D-Name@8 | int a, a
         D-Init@13 | bool a; int a := 1
         T-Var@38 | for (int i := 0; i < 3; i := i + 1) {i2 := 0}
         T-Var@28 | for (int i; i < 3; ) skip; i := 0
         ok | for (int i; i < 3; ) { bool i }",
    );
}

#[test]
fn jumps_are_legal_only_in_loops() {
    check(
        "ok | while true { if true break; { continue } }
         ok | for (;;) break; int i; for (i := 0; ; ) continue; for (i := 0; i < 1; i := 1) do break
         T-Break@1 | break;
         T-Continue@11 | if true { continue }
         T-Break@19 | while false skip; break
         T-IfThen@4 T-For@21 | if 1 skip; for (;   2;) skip",
    );
}

#[test]
fn subscripts_are_counted() {
    check(
        "ok | int a[2][3]; char c; long l; a[c][l] := a[1][a[0][0]]
         T-Assign@14 | int a[2][3]; a[0] := 1
         T-Assign@17 | int a[2], b[2]; a := b
         T-Index@11 | int a[2]; a[0][1] := 1
         T-Index@13 | int a[2]; a[true] := 1
         T-Same@23 | int a[2][3]; int x := a[1]
         T-Eq@21 | int a[2]; bool b := a = a
         D-Array@7 | int a[0]",
    );
}

#[test]
fn structs() {
    check(
        "ok | struct P { int x; int y }; struct P p; p.x := 1
         ok | struct P { int x, y[2]; } struct Q { struct P p[2]; bool x } struct Q q; q.p[1].y[0] := 1
         ok | struct P { int x }; struct P p, q := p; { struct P { bool x }; p.x := 1 }
         T-Field@35 | struct P { int x }; struct P p; p.y := 1
         T-Field@8 | int p; p.x := 1
         T-Same@41 | struct P { int x }; struct P p; p.x :=  true
         T-Copy@70 | struct P { int x }; struct Q { int x }; struct P p; struct Q q; p := q
         T-Named@19 | struct P { struct P next }
         T-Named@8 | struct Q q; q.x := 1
         D-Name@24 | struct P { int x; bool x }
         D-Struct@15 | int P; struct P { int x }
         T-Var@30 | struct P { int x }; int y := P",
    );
}

#[test]
fn a_proof_shows_promotion_and_widening() {
    let goal = "c:char, s:short ⊢ c + s ⇐ long";
    let seen = twhile(&["derive", "--rules", "twhile-plus", goal]);
    expect![[r#"
               𝒟₁                       ────────────────── Widen-Long
        Γ₂ ⊢ c + s : int   int ≠ long   int widens to long
        ────────────────────────────────────────────────── T-Widen
                        Γ₂ ⊢ c + s ⇐ long

        where Γ₁ = ∅[c ↦ char]
              Γ₂ = Γ₁[s ↦ short]


        𝒟₁:
        Γ₂(c) = char          Γ₂(s) = short
        ───────────── T-Var   ────────────── T-Var   ────────────────── Promote-Int
        Γ₂ ⊢ c : char         Γ₂ ⊢ s : short         char + short ⇒ int
        ─────────────────────────────────────────────────────────────── T-Arith
                               Γ₂ ⊢ c + s : int
    "#]]
    .assert_eq(&seen.out);
}

#[test]
fn an_error_does_not_spell_out_nested_structs() {
    let mut program = "struct S0 { int a };".to_owned();
    for level in 1..=60 {
        program += &format!("struct S{level} {{ struct S{} a, b }};", level - 1);
    }
    let seen = short(&["check", "-q"], "twhile-plus", &(program + "struct S60 s; s := 1"));
    assert!(seen.err.contains("expected `struct S60 …`, found `int`"), "{}", seen.err);
}

#[test]
fn twhile_points_to_the_constructs_that_it_lacks() {
    for program in ["int x; while x < 3 x := x + 1", "int x; if true x := 1", "break;"] {
        let seen = twhile(&["check", "-e", program]);
        assert_eq!(seen.status, 1);
        assert!(seen.err.contains("--rules twhile-plus"), "{}", seen.err);
    }
}

#[test]
fn twhile_s_examples_give_the_same_results() {
    let is_own = |path: &std::path::PathBuf| path.parent().unwrap().ends_with("examples");
    let mut same = 0;
    for path in files("examples", "tw").into_iter().filter(is_own) {
        let path = path.to_str().unwrap();
        let (base, plus) =
            (twhile(&["run", path]), twhile(&["run", "--rules", "twhile-plus", path]));
        // An `int` has 32 bits here.
        assert!(base == plus || plus.err.contains("overflows `int`"), "{path}: {plus:?}");
        same += usize::from(base == plus);
    }
    assert!(same >= 4, "only {same} examples ran to the end");
}
