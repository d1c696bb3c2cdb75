//! What a student sees after a move, and is told of a refused one.

use expect_test::expect;
use twhile::Source;
use twhile::construction::{Action, Exercise};
use twhile::verify::Grade;

use super::{Student, language};

#[test]
fn a_rule_opens_its_premises_and_an_unfinished_answer_has_holes() {
    let language = language("twhile");
    let mut student = Student::new(&language, "int x; x := x + 1");
    student.apply("T-Decl T-Assign T-Add T-Var").unwrap();
    expect![[r#"
        ∅ ⊢ int x; x := x + 1   T-Decl
          x ∉ scope(∅)   Holds
          Γ1 ⊢ x := x + 1   T-Assign
            Γ1(x) = int   Holds
            Γ1 ⊢ x + 1 : int   T-Add
              Γ1 ⊢ x : int   T-Var
                Γ1(x) = int   Holds
              Γ1 ⊢ 1 : int   Open
            int = int   Holds
        where Γ1 = ∅[x ↦ int]
    "#]]
    .assert_eq(&student.screen());
    expect![[r#"
        ∅ ⊢ int x; x := x + 1   by T-Decl
          x ∉ scope(∅)
          Γ₁ ⊢ x := x + 1   by T-Assign
            Γ₁(x) = int
            Γ₁ ⊢ x + 1 : int   by T-Add
              Γ₁ ⊢ x : int   by T-Var
                Γ₁(x) = int
              Γ₁ ⊢ 1 : int   by ?
            int = int

        where Γ₁ = ∅[x ↦ int]
    "#]]
    .assert_eq(&student.view().answer);
    assert_eq!(student.marks().grade, Grade::Incomplete);
    assert!(student.view().outcome.is_none());
    student.apply("T-Int").unwrap();
    assert_eq!(student.view().outcome.unwrap().score, 100);
}

#[test]
fn a_refused_rule_is_explained() {
    let cases = [
        ("twhile", "|- 1 + 2 : ?", "T-Mul"),
        ("twhile", "|- 1 + 2 : ?", "T-Int"),
        ("twhile", "|- 1 + 2 : bool", "T-Add"),
        ("twhile", "|- 1 + 2 : ?", "T-Skip"),
        ("twhile", "int x; skip", "T-Seq"),
        ("twhile", "int x; int x", "T-Decl T-DeclLast"),
        ("twhile", "x:int |- y : ?", "T-Var"),
        ("twhile", "x:int |- x : bool", "T-Var"),
        ("twhile", "int x; x := true", "T-Decl T-Assign T-True"),
        ("twhile", "⟨1 + 2, ∅⟩ ⇓ 4", "E-Add E-Value E-Value"),
        ("ml", "|- fun x -> x x : ?", "T-Fun T-App T-Var T-Var"),
        ("minic", "int main() { return main(1); }", "T-Program T-Function T-Return T-Call"),
        ("relations/subtyping", "Top <: Bool", "S-Refl"),
        ("textbook/records", "{a=true}.b", "T-Proj T-Rcd T-True"),
    ];
    let refusals = cases.map(|(name, goal, rules)| {
        Student::new(&language(name), goal).apply(rules).unwrap_err() + "\n"
    });
    expect![[r#"
        T-Mul concludes `Γ ⊢ e₁ * e₂ : int`, but `1 + 2` does not match `e₁ * e₂`
        T-Int concludes `Γ ⊢ n : int`, but `1 + 2` is not a numeral
        T-Add concludes `Γ ⊢ e₁ + e₂ : int`, but `bool` does not match `int`
        this judgment has no rule `T-Skip`
        T-Seq gives way to T-Decl, which applies here
        premise 1 of T-DeclLast needs `x ∉ scope(Γ)`, which does not hold
          `x` is already declared in this scope
        premise 1 of T-Var needs `Γ(y) = ?τ`, which does not hold
          `y` is not declared
        premise 1 of T-Var needs `Γ(x) = bool`, which does not hold
          it gives `int`, which cannot be `bool`
        T-True concludes `Γ ⊢ true : bool`, but `int` does not match `bool`
        that would break the step for `⟨1 + 2, ∅⟩ ⇓ 4`
          premise 3 of E-Add needs `4 = ⟦1 + 2⟧`, which does not hold
          it gives `3`, which cannot be `4`
        premise 2 of T-Var needs `?τ₁ = inst(?τ₁ -> ?τ₂)`, which does not hold
          it gives `?τ₁ -> ?τ₂`, which cannot be `?τ₁`
        premise 1 of T-Call needs `Γ ⊢ main(1) calls (?τs) → ?τ`, which does not hold
          #23: too many arguments: `main` takes 0, but is given 1
        S-Refl concludes `S <: S`, but `Bool` does not match `Top`
        that would break the step for `∅ ⊢ {a=true}.b : ?Tⱼ`
          the conclusion of T-Proj needs `b:?Tⱼ ∈ a:Bool`, which does not hold
          no item of `a:Bool` matches `b:Tⱼ`
    "#]]
    .assert_eq(&refusals.concat());
}

#[test]
fn an_open_metavariable_is_filled_in_or_fixed_by_later_steps() {
    let language = language("relations/subtyping");
    let mut student = Student::new(&language, "∅ ⊢ λx:Top. true : Bool → Top");
    student.apply("T-Sub").unwrap();
    expect![[r#"
        ∅ ⊢ λx:Top. true : Bool → Top   T-Sub
          ∅ ⊢ λx:Top. true : ?S   Open
          ?S <: Bool → Top   Open
        type S = ?S
    "#]]
    .assert_eq(&student.screen());
    let refusals = ["Top ->", "true", "Tpo"].map(|value| student.fill(0, "S", value).unwrap_err());
    expect![[r#"
        `Top ->` is not a type
        expected a type, but `true` is a term
        expected a type, but `Tpo` is a name"#]]
    .assert_eq(&refusals.join("\n"));
    student.fill(0, "S", "Top -> ?").unwrap();
    student.apply("T-Abs T-True").unwrap();
    expect![[r#"
        ∅ ⊢ λx:Top. true : Bool → Top   T-Sub
          ∅ ⊢ λx:Top. true : Top → Bool   T-Abs
            Γ1 ⊢ true : Bool   T-True
          Top → Bool <: Bool → Top   Open
        where Γ1 = ∅[x ↦ Top]
        type S = Top -> ?
    "#]]
    .assert_eq(&student.screen());
    expect![[r#"
        that would break the step for `∅ ⊢ λx:Top. true : Bool → Bool`
          T-Abs concludes `Γ ⊢ λx:T₁. t₂ : T₁ → T₂`, but `Bool → Bool` does not match `Top → T₂`"#]]
    .assert_eq(&student.fill(0, "S", "Bool -> Bool").unwrap_err());
    student.fill(0, "S", "").unwrap();
    student.apply("S-Arrow S-Top S-Top").unwrap();
    assert_eq!(student.marks().score, 100);
}

#[test]
fn a_dead_end_is_legal_and_the_hint_says_so() {
    let language = language("relations/deduction");
    let mut student = Student::new(&language, "ε ⊢ p ∧ q → r ∨ q");
    student.apply("→I ∨I₁").unwrap();
    let hint = student.exercise.hint(&student.moves);
    expect![[r#"
        Each step is legal, but this is a dead end: the search finds no way on.
        Take back ∨I₁ at `p ∧ q ⊢ r ∨ q`."#]]
    .assert_eq(&hint.stages.join("\n"));
    student.moves.extend(hint.moves);
    student.apply("∨I₂").unwrap();
    expect![[r#"
        Go on with `p ∧ q ⊢ q`.
        Apply ∧E₂.
        Take `A = p`."#]]
    .assert_eq(&student.exercise.hint(&student.moves).stages.join("\n"));
    student.follow_hints();
    assert_eq!(student.marks().score, 100);
}

#[test]
fn a_mark_is_taken_only_where_verify_takes_it() {
    let language = language("twhile");
    let mut student = Student::new(&language, "int x; while x + 1 do x := y");
    student.apply("T-Decl T-While").unwrap();
    let mut wrong = Student::new(&language, "x:int |- x : int");
    let refusals = [student.play_at(0, Action::Fail), wrong.play_at(0, Action::Fail)];
    expect![[r#"
        `∅ ⊢ int x; while x + 1 do x := y` has no derivation, but the cause is further up
          apply its rule, and mark the premise or the step that fails
        `Γ ⊢ x : int` has a derivation, so it does not fail here"#]]
    .assert_eq(&refusals.map(Result::unwrap_err).join("\n"));
    student.play_at(3, Action::Fail).unwrap();
    student.apply("T-Add T-Var T-Int").unwrap();
    expect![[r#"
        ∅ ⊢ int x; while x + 1 do x := y   T-Decl
          x ∉ scope(∅)   Holds
          Γ1 ⊢ while x + 1 do x := y   T-While
            Γ1 ⊢ x + 1 : int   T-Add ✗ needs bool
              Γ1 ⊢ x : int   T-Var
                Γ1(x) = int   Holds
              Γ1 ⊢ 1 : int   T-Int
            Γ1 ⊢ x := y   Unneeded
        where Γ1 = ∅[x ↦ int]
    "#]]
    .assert_eq(&student.screen());
    expect![[r#"
        ∅ ⊢ int x; while x + 1 do x := y   by T-Decl
          x ∉ scope(∅)
          Γ₁ ⊢ while x + 1 do x := y   by T-While
            Γ₁ ⊢ x + 1 : bool   by T-Add   FAILS
              Γ₁ ⊢ x : int   by T-Var
                Γ₁(x) = int
              Γ₁ ⊢ 1 : int   by T-Int

        where Γ₁ = ∅[x ↦ int]
    "#]]
    .assert_eq(&student.view().answer);
    assert_eq!((student.marks().grade, student.marks().score), (Grade::Refuted, 100));
}

#[test]
fn a_scheme_waits_for_the_premise_that_it_generalises() {
    let language = language("ml");
    let mut student = Student::new(&language, "|- let id = fun x -> x in id 1 : ?");
    student.apply("T-Let").unwrap();
    student.play_at(2, Action::Apply { rule: "T-App".into() }).unwrap();
    student.play_at(3, Action::Apply { rule: "T-Var".into() }).unwrap();
    expect![[r#"
        ∅ ⊢ let id = fun x -> x in id 1 : ?τ2   T-Let
          ∅ ⊢ fun x -> x : ?τ1   Open
          Γ1 ⊢ id 1 : ?τ2   T-App
            Γ1 ⊢ id : ?τ′1 -> ?τ2   T-Var
              Γ1(id) = ?s   Holds
            Γ1 ⊢ 1 : ?τ′1   Open
        where Γ1 = ∅[id ↦ ?s]
        type τ₂ = ?τ₂
        type τ₁ = ?τ₁
        type τ₁ = ?τ₁′
        scheme s = ?s
    "#]]
    .assert_eq(&student.screen());
    student.apply("T-Fun T-Var T-Int").unwrap();
    expect![[r#"
        ∅ ⊢ let id = fun x -> x in id 1 : int   T-Let
          ∅ ⊢ fun x -> x : 'a -> 'a   T-Fun
            Γ1 ⊢ x : 'a   T-Var
              Γ1(x) = 'a   Holds
          Γ2 ⊢ id 1 : int   T-App
            Γ2 ⊢ id : int -> int   T-Var
              Γ2(id) = ∀'a. 'a -> 'a   Holds
              int -> int = inst(∀'a. 'a -> 'a)   Holds
            Γ2 ⊢ 1 : int   T-Int
        where Γ1 = ∅[x ↦ 'a]
        where Γ2 = ∅[id ↦ ∀'a. 'a -> 'a]
    "#]]
    .assert_eq(&student.screen());
    assert_eq!(student.marks().score, 100);
}

#[test]
fn bookkeeping_needs_no_move() {
    let language = language("minic");
    let mut student = Student::new(&language, "int main() { int x; x = 1; return x; }");
    student.apply("T-Program T-Function").unwrap();
    expect![[r#"
        ⊢ int main() { int x; x = 1; return x; }   T-Program
          builtins Γ0   Holds
          Γ0 ⊢ int main() { int x; x = 1; return x; } ⊣ Γ1   T-Function
            Γ1; int ⊢ x : ?τ ⊣ ?Γ′   Open
            ?Γ′; int; noloop ⊢ x = 1;   Open
            ?Γ′; int; noloop ⊢ return x;   Open
        where Γ1 = Γ0[main ↦ fun () → int]
    "#]]
    .assert_eq(&student.screen());
    student.apply("T-Scalar").unwrap();
    expect![[r#"
        ⊢ int main() { int x; x = 1; return x; }   T-Program
          builtins Γ0   Holds
          Γ0 ⊢ int main() { int x; x = 1; return x; } ⊣ Γ1   T-Function
            Γ2; int ⊢ x : int ⊣ Γ3   T-Scalar
              x ∉ scope(Γ2)   Holds
            Γ3; int; noloop ⊢ x = 1;   Open
            Γ3; int; noloop ⊢ return x;   Open
        where Γ1 = Γ0[main ↦ fun () → int]
        where Γ2 = open(Γ1)
        where Γ3 = Γ2[x ↦ var int]
    "#]]
    .assert_eq(&student.screen());
}

#[test]
fn a_change_of_rules_keeps_the_moves_that_still_apply() {
    let language = language("twhile");
    let mut student = Student::new(&language, "|- 1 + 2 <= 3 : ?");
    student.follow_hints();
    let changed = language.extended(Source::new("changed.rules", "remove T-Add")).unwrap();
    let view = Exercise::new(&changed, student.goal, false).unwrap().view(&student.moves);
    assert_eq!(view.skipped, 3);
    expect![[r#"
        language changed

        ∅ ⊢ 1 + 2 <= 3 : bool   by T-Le
          ∅ ⊢ 1 + 2 : int   by ?
          ∅ ⊢ 3 : int   by T-Int
    "#]]
    .assert_eq(&view.answer);
}
