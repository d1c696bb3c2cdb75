//! What proofs look like.

use expect_test::{Expect, expect};

use crate::common::twhile;

fn check_prints(status: i32, arguments: &[&str], expected: Expect) {
    let seen = twhile(&[&["check"], arguments].concat());
    assert_eq!(seen.status, status, "{}", seen.err);
    expected.assert_eq(&format!("\n{}\n", seen.out.trim_end()));
}

#[test]
fn a_short_proof_is_one_tree() {
    check_prints(
        0,
        &["-e", "int x; x := x + 1"],
        expect![[r#"

                                 Γ₁(x) = int
                                 ──────────── T-Var   ──────────── T-Int
                                 Γ₁ ⊢ x : int         Γ₁ ⊢ 1 : int
                                 ───────────────────────────────── T-Add
                     Γ₁(x) = int         Γ₁ ⊢ x + 1 : int                int = int
                     ───────────────────────────────────────────────────────────── T-Assign
        x ∉ scope(∅)                        Γ₁ ⊢ x := x + 1
        ─────────────────────────────────────────────────── T-Decl
                       ∅ ⊢ int x; x := x + 1

        where Γ₁ = ∅[x ↦ int]
    "#]],
    );
}

#[test]
fn a_wide_proof_is_cut_at_statements() {
    check_prints(
        0,
        &["examples/gcd.tw", "--width", "72"],
        expect![[r#"

                                                     𝒟₂   𝒟₃
                                                 ──────────────── T-Seq
                                            𝒟₁   Γ₂ ⊢ b := 462; …
                                         ─────────────────────────── T-Seq
                         b ∉ scope(Γ₁)   Γ₂ ⊢ a := 1071; b := 462; …
                         ─────────────────────────────────────────── T-Decl
            a ∉ scope(∅)     Γ₁ ⊢ int b; a := 1071; b := 462; …
            ─────────────────────────────────────────────────── T-Decl
                 ∅ ⊢ int a; int b; a := 1071; b := 462; …

            where Γ₁ = ∅[a ↦ int]
                  Γ₂ = Γ₁[b ↦ int]


            𝒟₁ (line 4):
                          ─────────────── T-Int
            Γ₂(a) = int   Γ₂ ⊢ 1071 : int       int = int
            ───────────────────────────────────────────── T-Assign
                           Γ₂ ⊢ a := 1071


            𝒟₂ (line 5):
                          ────────────── T-Int
            Γ₂(b) = int   Γ₂ ⊢ 462 : int       int = int
            ──────────────────────────────────────────── T-Assign
                           Γ₂ ⊢ b := 462


            𝒟₃ (line 6):
            Γ₂(a) = int          Γ₂(b) = int
            ──────────── T-Var   ──────────── T-Var
            Γ₂ ⊢ a : int         Γ₂ ⊢ b : int
            ───────────────────────────────── T-Eq
                    Γ₂ ⊢ a = b : bool
                   ──────────────────── T-Not              𝒟₄
                   Γ₂ ⊢ !(a = b) : bool       Γ₂ ⊢ if a <= b then … else …
                   ─────────────────────────────────────────────────────── T-While
                                  Γ₂ ⊢ while !(a = b) do …


            𝒟₄ (line 7):
            Γ₂(a) = int          Γ₂(b) = int
            ──────────── T-Var   ──────────── T-Var
            Γ₂ ⊢ a : int         Γ₂ ⊢ b : int
            ───────────────────────────────── T-Le       𝒟₅
                   Γ₂ ⊢ a <= b : bool              Γ₂ ⊢ b := b - a   𝒟₆
                   ──────────────────────────────────────────────────── T-If
                               Γ₂ ⊢ if a <= b then … else …


            𝒟₅ (line 7):
                        Γ₂(b) = int          Γ₂(a) = int
                        ──────────── T-Var   ──────────── T-Var
                        Γ₂ ⊢ b : int         Γ₂ ⊢ a : int
                        ───────────────────────────────── T-Sub
            Γ₂(b) = int         Γ₂ ⊢ b - a : int                int = int
            ───────────────────────────────────────────────────────────── T-Assign
                                   Γ₂ ⊢ b := b - a


            𝒟₆ (line 7):
                        Γ₂(a) = int          Γ₂(b) = int
                        ──────────── T-Var   ──────────── T-Var
                        Γ₂ ⊢ a : int         Γ₂ ⊢ b : int
                        ───────────────────────────────── T-Sub
            Γ₂(a) = int         Γ₂ ⊢ a - b : int                int = int
            ───────────────────────────────────────────────────────────── T-Assign
                                   Γ₂ ⊢ a := a - b
        "#]],
    );
}

#[test]
fn hangul_names_take_two_columns() {
    check_prints(
        0,
        &["-e", "int 합계; 합계 := 합계"],
        expect![[r#"

                                         Γ₁(합계) = int
                                         ─────────────── T-Var
                        Γ₁(합계) = int   Γ₁ ⊢ 합계 : int       int = int
                        ──────────────────────────────────────────────── T-Assign
        합계 ∉ scope(∅)                Γ₁ ⊢ 합계 := 합계
        ──────────────────────────────────────────────── T-Decl
                   ∅ ⊢ int 합계; 합계 := 합계

        where Γ₁ = ∅[합계 ↦ int]
    "#]],
    );
}

#[test]
fn a_failed_premise_is_marked() {
    check_prints(
        1,
        &["-e", "bool b; b := 1 + b"],
        expect![[r#"

                                                             Γ₁(b) = bool
                                  ──────────── T-Int   ───────────────────────── T-Var
                                  Γ₁ ⊢ 1 : int         Γ₁ ⊢ b : bool ✗ needs int
                                  ────────────────────────────────────────────── T-Add
                     Γ₁(b) = bool                 Γ₁ ⊢ 1 + b : ?                       bool = ?
                     ────────────────────────────────────────────────────────────────────────── T-Assign
        b ∉ scope(∅)                              Γ₁ ⊢ b := 1 + b
        ───────────────────────────────────────────────────────── T-Decl
                         ∅ ⊢ bool b; b := 1 + b

        where Γ₁ = ∅[b ↦ bool]
    "#]],
    );
}

#[test]
fn only_scopes_that_declare_are_named() {
    check_prints(
        0,
        &["--format", "outline", "-e", "int x; while true { { int x }; skip }"],
        expect![[r#"

            ∅ ⊢ int x; while true do { { int x }; skip }   by T-Decl
              x ∉ scope(∅)
              Γ₁ ⊢ while true do { { int x }; skip }   by T-While
                Γ₁ ⊢ true : bool   by T-True
                Γ₁ ⊢ { { int x }; skip }   by T-Block
                  Γ₁ ⊢ { int x }; skip   by T-Seq
                    Γ₁ ⊢ { int x }   by T-Block
                      Γ₂ ⊢ int x   by T-DeclLast
                        x ∉ scope(Γ₂)
                    Γ₁ ⊢ skip   by T-Skip

            where Γ₁ = ∅[x ↦ int]
                  Γ₂ = open(Γ₁)
        "#]],
    );
}

#[test]
fn ascii_has_no_other_character() {
    check_prints(
        0,
        &["--ascii", "-e", "int x; x := 1"],
        expect![[r#"

                                               ----------------- T-Int
                             Gamma1(x) = int   Gamma1 |- 1 : int       int = int
                             --------------------------------------------------- T-Assign
        x notin scope(empty)                  Gamma1 |- x := 1
        ------------------------------------------------------ T-Decl
                        empty |- int x; x := 1

        where Gamma1 = empty[x |-> int]
    "#]],
    );
}

#[test]
fn at_picks_the_statement_on_a_line() {
    check_prints(
        0,
        &["examples/factorial.tw", "--at", "8"],
        expect![[r#"

                    Γ₂(n) = int
                    ──────────── T-Var   ──────────── T-Int
                    Γ₂ ⊢ n : int         Γ₂ ⊢ 1 : int
                    ───────────────────────────────── T-Sub
        Γ₂(n) = int         Γ₂ ⊢ n - 1 : int                int = int
        ───────────────────────────────────────────────────────────── T-Assign
                               Γ₂ ⊢ n := n - 1

        where Γ₁ = ∅[n ↦ int]
              Γ₂ = Γ₁[result ↦ int]
    "#]],
    );
}

#[test]
fn at_picks_the_phrase_around_a_column() {
    check_prints(
        0,
        &["examples/factorial.tw", "--at", "6:9"],
        expect![[r#"

                             Γ₂(n) = int
        ──────────── T-Int   ──────────── T-Var
        Γ₂ ⊢ 1 : int         Γ₂ ⊢ n : int
        ───────────────────────────────── T-Le
               Γ₂ ⊢ 1 <= n : bool

        where Γ₁ = ∅[n ↦ int]
              Γ₂ = Γ₁[result ↦ int]
    "#]],
    );
}

#[test]
fn failures_leaves_out_what_holds() {
    check_prints(
        1,
        &["--failures", "--format", "outline", "-e", "int x; x := 1 * 2; x := 3 * 4 + true"],
        expect![[r#"

            ∅ ⊢ int x; x := 1 * 2; x := 3 * 4 + true   by T-Decl
              x ∉ scope(∅)
              Γ₁ ⊢ x := 1 * 2; x := 3 * 4 + true   by T-Seq
                Γ₁ ⊢ x := 1 * 2   by T-Assign …
                Γ₁ ⊢ x := 3 * 4 + true   by T-Assign
                  Γ₁(x) = int
                  Γ₁ ⊢ 3 * 4 + true : ?   by T-Add
                    Γ₁ ⊢ 3 * 4 : int   by T-Mul …
                    Γ₁ ⊢ true : bool   by T-True   ✗ needs int
                  int = ?

            where Γ₁ = ∅[x ↦ int]
        "#]],
    );
}

#[test]
fn depth_leaves_out_the_upper_levels() {
    check_prints(
        0,
        &["--depth", "2", "-e", "int x; x := x + 1"],
        expect![[r#"

                              ⋮
                       ─────────────── T-Assign
        x ∉ scope(∅)   Γ₁ ⊢ x := x + 1
        ────────────────────────────── T-Decl
            ∅ ⊢ int x; x := x + 1

        where Γ₁ = ∅[x ↦ int]
    "#]],
    );
}

#[test]
fn premises_stack_on_a_narrow_page() {
    check_prints(
        0,
        &["--width", "24", "-e", "int x; x := x + 1"],
        expect![[r#"

        x ∉ scope(∅)   𝒟₁
        ───────────────── T-Decl
          ∅ ⊢ int x; …


        𝒟₁:
          Γ₁(x) = int
              𝒟₂
           int = int
        ─────────────── T-Assign
        Γ₁ ⊢ x := x + 1

        where Γ₁ = ∅[x ↦ int]


        𝒟₂:
             ──────────── T-Int
        𝒟₃   Γ₁ ⊢ 1 : int
        ───────────────── T-Add
        Γ₁ ⊢ x + 1 : int


        𝒟₃:
        Γ₁(x) = int
        ──────────── T-Var
        Γ₁ ⊢ x : int
    "#]],
    );
}

#[test]
fn a_place_with_no_phrase_is_refused() {
    let seen = twhile(&["check", "examples/factorial.tw", "--at", "99"]);
    assert_eq!(seen.status, 2);
    assert!(seen.err.contains("no phrase of the derivation is at line 99"));
}
