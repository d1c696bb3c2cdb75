//! What proofs leave out, and `verify` fills in.

use expect_test::expect;
use quickcheck::{Arbitrary, Gen};
use twhile::proof::{Options, Proof};
use twhile::verify::Grade;
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

use crate::common::{twhile, twhile_with};
use crate::corpus::CORPORA;
use crate::{document, marks, messages, outline, shipped};

const COERCION: &str = "int main() { int i; float f; f = i; return 0; }";

fn all_steps() -> Options {
    Options { all_steps: true, ..Options::default() }
}

#[track_caller]
fn passes_strictly(language: &Language, derivation: &str, program: &str) {
    let marks = marks(language, derivation, Some(program), true);
    assert_eq!(marks.grade, Grade::Correct, "{}{derivation}", messages(&marks));
}

#[test]
fn a_coercion_in_minic_takes_thirty_lines_at_most() {
    let seen = twhile(&["check", "--rules", "minic", "-e", COERCION]);
    assert!(seen.out.lines().count() <= 30 && seen.out.contains("int fits float"), "{}", seen.out);
    expect![[r#"
                        i ∉ scope(Γ₂)                       f ∉ scope(Γ₃)
                    ────────────────────── T-Scalar   ────────────────────────── T-Scalar
                    Γ₂; int ⊢ i : int ⊣ Γ₃            Γ₃; float ⊢ f : float ⊣ Γ₄          𝒟₁   𝒟₂
                    ───────────────────────────────────────────────────────────────────────────── T-Function
        builtins Γ₀                  Γ₀ ⊢ int main() { int i; float f; … } ⊣ Γ₁
        ─────────────────────────────────────────────────────────────────────── T-Program
                   ⊢ int main() { int i; float f; f = i; return 0; }

        where Γ₁ = Γ₀[main ↦ fun () → int]
              Γ₂ = open(Γ₁)
              Γ₃ = Γ₂[i ↦ var int]
              Γ₄ = Γ₃[f ↦ var float]


        𝒟₁:
        Γ₄(f) = var float         Γ₄(i) = var int
        ───────────────── T-Var   ─────────────── T-Var   ────────────── Fit-Coerce
         Γ₄ ⊢ f : float            Γ₄ ⊢ i : int           int fits float
         ─────────────────────────────────────────────────────────────── T-Assign
                            Γ₄; int; noloop ⊢ f = i;


        𝒟₂:
        ──────────── T-Int   ──────────── Fit
        Γ₄ ⊢ 0 : int         int fits int
        ───────────────────────────────── T-Return
           Γ₄; int; noloop ⊢ return 0;
    "#]].assert_eq(&seen.out);
}

#[test]
fn all_steps_and_json_keep_the_bookkeeping() {
    let minic = shipped("minic");
    for proof in [outline(&minic, COERCION, &all_steps()), document(&minic, COERCION)] {
        for step in ["T-Builtins", "T-NoParameters", "main = main", "T-NoStatements"] {
            assert!(proof.contains(step), "{step} is not in {proof}");
        }
        passes_strictly(&minic, &proof, COERCION);
    }
}

#[test]
fn ml_shows_only_the_instances_that_say_something() {
    let (ml, program) = (shipped("ml"), "let id x = x in [id 1; 2]");
    let proof = outline(&ml, program, &Options::default());
    expect![[r#"
        language ML

        ∅ ⊢ let id = fun x -> x in [id 1; 2];; ⇒ int list   by P-LastExpr
          ∅ ⊢ let id = fun x -> x in [id 1; 2] : int list   by T-Let
            ∅ ⊢ fun x -> x : 'a -> 'a   by T-Fun
              Γ₁ ⊢ x : 'a   by T-Var
                Γ₁(x) = 'a
            Γ₂ ⊢ [id 1; 2] : int list   by T-List
              Γ₂ ⊢ id 1 : int   by T-App
                Γ₂ ⊢ id : int -> int   by T-Var
                  Γ₂(id) = ∀'a. 'a -> 'a
                  int -> int = inst(∀'a. 'a -> 'a)
                Γ₂ ⊢ 1 : int   by T-Int
              Γ₂ ⊢ 2 : int   by T-Int

        where Γ₁ = ∅[x ↦ 'a]
              Γ₂ = ∅[id ↦ ∀'a. 'a -> 'a]
    "#]]
    .assert_eq(&proof);
    passes_strictly(&ml, &proof, program);
}

#[test]
fn bookkeeping_that_fails_is_shown() {
    let proof = outline(&shipped("minic"), "void main() { }", &Options::default());
    assert!(proof.contains("main may return void   ✗"), "{proof}");
}

#[test]
fn bookkeeping_that_is_left_out_must_still_hold() {
    let answer = "⊢ void main() { } by T-Program
                    Γ₀ ⊢ void main() { } ⊣ Γ₀[main ↦ fun () → void] by T-Function";
    let marks = marks(&shipped("minic"), answer, None, false);
    assert_eq!((marks.grade, &marks.wrong[..]), (Grade::Wrong, &[2][..]));
    assert!(messages(&marks).contains("main may return void"), "{}", messages(&marks));
}

#[test]
fn a_call_with_too_many_arguments_is_refuted_by_its_printed_failure() {
    let (minic, program) = (shipped("minic"), "int main() { putInt(1, 2); return 0; }");
    let printed = outline(&minic, program, &Options::default());
    assert_eq!(marks(&minic, &printed, Some(program), false).grade, Grade::Refuted);
}

#[test]
fn the_printed_tree_of_each_example_is_never_wrong() {
    for (name, extension) in [("minic", "mc"), ("ml", "ml")] {
        let language = shipped(name);
        for path in crate::common::files("examples", extension) {
            let program = std::fs::read_to_string(&path).unwrap();
            let (arena, source) = (Arena::new(), Source::new("p", &program));
            let mut session = Session::new(&language, &arena);
            let report = session.check(&source, Keep::Derivation);
            let accepted = report.derivation.filter(|_| report.verdict == Verdict::Accepted);
            let Some(derivation) = accepted else { continue };
            let tree =
                Proof::new(&session, &derivation, &source, &Options::default()).unwrap().tree();
            let set = marks(&language, &tree, Some(&program), false);
            assert_eq!(set.grade, Grade::Correct, "{path:?}: {}", set.reason);
            let alone = marks(&language, &tree, None, false);
            let is_fair = alone.grade == Grade::Correct || alone.reason.contains("`--against`");
            assert!(is_fair, "{path:?}: {}", alone.reason);
        }
    }
}

#[test]
fn a_false_line_of_bookkeeping_is_wrong() {
    let (plus, program) = (shipped("twhile-plus"), "char c := 100");
    let proof = outline(&plus, program, &Options::default());
    assert!(proof.contains("  100 fits char\n"), "{proof}");
    let forged = marks(&plus, &proof.replace("100", "300"), None, false);
    assert_eq!(forged.grade, Grade::Wrong, "{}", messages(&forged));
}

#[test]
fn no_item_of_a_flat_list_may_be_left_out() {
    let minic = shipped("minic");
    let proof =
        outline(&minic, "int main() { while (true) { break; continue; } }", &Options::default());
    let kept: Vec<&str> = proof.lines().filter(|line| !line.contains("T-Break")).collect();
    assert_eq!(marks(&minic, &kept.join("\n"), None, false).grade, Grade::Wrong);
}

#[test]
fn a_long_list_goes_on_in_a_step_of_its_own() {
    let (minic, program) =
        (shipped("minic"), format!("int main() {{ {}}}", "putLn(); ".repeat(100)));
    let proof = outline(&minic, &program, &Options::default());
    assert_eq!(proof.matches("T-Statements").count(), 3, "{proof}");
    passes_strictly(&minic, &proof, &program);
    let tree = twhile(&["check", "--rules", "minic", "-e", &program]).out;
    assert!(tree.lines().any(|line| line.matches('𝒟').count() > 10), "{tree}");
}

#[test]
fn what_is_printed_verifies_strictly_with_or_without_bookkeeping() {
    for corpus in CORPORA.iter() {
        for program in &corpus.well_typed {
            for options in [Options::default(), all_steps()] {
                passes_strictly(
                    &corpus.language,
                    &outline(&corpus.language, program, &options),
                    program,
                );
            }
        }
    }
}

#[test]
fn any_step_of_bookkeeping_may_be_left_out() {
    const FLAT: [&str; 9] = [
        "T-Globals",
        "T-NoGlobals",
        "T-Body",
        "T-Locals",
        "T-NoLocals",
        "T-Declarators",
        "T-Statements",
        "T-NoStatements",
        "T-Argument",
    ];
    const HIDDEN: [&str; 5] = ["Result-Main", "T-Define", "T-Parameters", "T-Enter", "Count"];
    let (minic, mut random) = (shipped("minic"), Gen::from_size_and_seed(10, 1));
    let program = "int f(int a) { int c, d; c = a; c = a; } int main() { f(1); }";
    let whole = outline(&minic, program, &all_steps());
    for _ in 0..40 {
        // The indentation of each step that is left out, and whether its premises go with it.
        let (mut answer, mut dropped) = (String::new(), Vec::<(usize, bool)>::new());
        for line in whole.lines() {
            let indent = line.len() - line.trim_start().len();
            dropped.retain(|&(own, _)| own < indent);
            let rule = line.rsplit_once(" by ").map_or("", |(_, rule)| rule);
            if dropped.iter().any(|&(_, is_whole)| is_whole) {
                continue;
            }
            if (FLAT.contains(&rule) || HIDDEN.contains(&rule)) && bool::arbitrary(&mut random) {
                dropped.push((indent, HIDDEN.contains(&rule)));
            } else {
                answer.extend([&line[2 * dropped.len()..], "\n"]);
            }
        }
        passes_strictly(&minic, &answer, program);
    }
}

#[test]
fn an_extension_marks_a_judgment_or_shows_it_again() {
    let terse = Source::new("r", "extends twhile\njudgment Γ ⊢ e : τ  @line");
    let (terse, program) = (Language::load(terse).unwrap(), "int x; x := x + 1");
    let proof = outline(&terse, program, &Options::default());
    assert!(proof.contains("Γ₁ ⊢ x + 1 : int\n") && !proof.contains("T-Add"), "{proof}");
    passes_strictly(&terse, &proof, program);

    let rules = [("full.rules", "extends minic\njudgment f may return t @shown")];
    let seen = twhile_with(&rules, &["check", "--rules", "full.rules", "-e", COERCION]);
    assert!(seen.out.contains("Result-Main"), "{seen:?}");
}

#[test]
fn a_run_verifies_without_its_bookkeeping() {
    let program =
        "int a[2] = {1}; int f(int n) { return a[n]; } int main() { int i = f(0); a[1] = i; }";
    let run = ["run", "--derivation", "--rules", "minic", "--format", "outline", "-e", program];
    let seen = twhile_with(&[("run.txt", twhile(&run).out)], &["verify", "--strict", "run.txt"]);
    assert_eq!(seen.status, 0, "{seen:?}");
}
