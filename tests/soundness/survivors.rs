//! The mutants of the shipped languages that no program exposes, and why each is sound.

use std::rc::Rc;

use twhile::Language;
use twhile::soundness::{Settings, Tester, mutants};

/// Some rules, a part of the change to them, and why no program then gets stuck.
type Sound = (&'static str, &'static str, &'static str);

const HIDES: &str = "the later name hides the earlier one, in typing and in evaluation alike";
const REJECTS: &str = "it only rejects more programs";
const UNUSABLE: &str = "nothing takes a `void` apart";
const NUMERAL: &str = "every operation on floats takes a numeral too";
const SHARED: &str = "evaluation uses the same table, and a result that does not fit is a fault";

const MINIC: &[Sound] = &[
    ("T-Int", ": float`", NUMERAL),
    ("T-Builtins", "`getInt` ↦ builtin (ε) → float", NUMERAL),
    ("T-Bool", ": void`", UNUSABLE),
    ("Compare Compare-Left Compare-Right Compare-Bool Logic Not", "⇒ void`", UNUSABLE),
    ("T-Builtins", "`getBool` ↦ builtin (ε) → void", UNUSABLE),
    ("T-Builtins", "↦ fun", "a built-in may then get a prototype, and to call that is a fault"),
    ("T-Callee", "without `n₁", "T-Argument needs as many arguments as parameters anyway"),
    ("T-While T-For T-Forever", "with `Γ; t; noloop", REJECTS),
    ("T-Scalar T-Array", "↦ param", "only messages tell a parameter from a variable"),
    ("T-EnterScalar T-EnterArray", "↦ var", "only messages tell a parameter from a variable"),
    ("T-EnterScalar T-EnterArray", "without `x ∉ scope", HIDES),
    ("T-Prototype", "without `f may return t`", "the definition is checked for it"),
    ("T-Prototype", "without `open", "a prototype has no body to use its parameters"),
    ("T-Define T-DefineDeclared", "with `Γ ⊢ define", "a second body has the same type"),
    ("T-DefineDeclared", "= builtin", "a body in a built-in's place has the built-in's type"),
    ("T-Declare", "↦ builtin", "the function can get no body, and to call it is a fault"),
    ("T-DeclareAgain", "without `φ′ = φ`", "typing and evaluation ignore a second prototype"),
];

/// The snippets have MiniC's survivors too.
const SNIPPETS: &[Sound] = &[
    ("T-IndexAgain", "`Γ ⊢ e : int`", "no element is an array, so the rule still never holds"),
    ("Result-Main", "`t = float`", "nothing runs `main` but a call, and its `0` serves as a float"),
];

const ML: &[Sound] = &[
    ("T-FunPair T-LetPair C-Cons C-Pair D-LetPair", "without `distinct", HIDES),
    ("Distinct", "without", HIDES),
    ("T-Annotation", "without `Γ ⊢ t denotes", "evaluation ignores annotations"),
    ("A-Int A-Bool", "with", "evaluation ignores annotations"),
    ("C-Pair C-Any", "without `Γ ⊢ cs", "this case always fits, so the others never run"),
];

const PLUS: &[Sound] = &[
    ("T-While T-For T-ForDecl", "top ⊢ S", REJECTS),
    ("Widen-CharShort", "short widens to short", REJECTS),
    ("Widen-CharInt", "char widens to char", REJECTS),
    ("Fits-Int", "without", "an `int` widens only to a `long`, which every numeral fits"),
    ("Promote-Int Promote-Left Promote-Right", "with", SHARED),
    ("T-Long", ": int`", "a numeral is stored only by T-Fits, and arithmetic checks its result"),
    ("T-Neg", "char - ι₁", "`char` is promoted as `int` is"),
    ("D-Name D-Init D-Struct", "∉ scope", HIDES),
    ("D-Array", "without `n > 0`", "to index an empty array is a fault"),
];

/// The default search exposes every mutant that loads, but for those that are listed.
fn check_exposed(name: &str, sound: &[Sound]) {
    let language = Language::shipped(name).unwrap();
    let settings = Settings { seed: 1, ..Settings::for_language(&language) };
    let mut others = mutants(language.rules());
    for (rules, change, _) in sound {
        for rule in rules.split(' ') {
            let count = others.len();
            others.retain(|mutant| mutant.rule != rule || !mutant.change.contains(change));
            assert!(others.len() < count, "{rule} has no mutant with {change}");
        }
    }
    others.retain(|mutant| {
        mutant.load(&language).is_ok_and(|broken| {
            let mut tester = Tester::new(Rc::new(broken), settings);
            while tester.step() {}
            tester.counterexample().is_none()
        })
    });
    assert!(others.is_empty(), "{others:#?}");
}

#[test]
fn only_sound_mutants_of_minic_survive() {
    check_exposed("minic", MINIC);
}

#[test]
fn only_sound_mutants_of_minics_snippets_survive() {
    check_exposed("minic-snippet", &[MINIC, SNIPPETS].concat());
}

#[test]
fn only_sound_mutants_of_ml_survive() {
    check_exposed("ml", ML);
}

#[test]
fn only_sound_mutants_of_twhile_plus_survive() {
    check_exposed("twhile-plus", PLUS);
}

#[test]
fn no_mutant_of_classic_twhile_survives() {
    check_exposed("twhile-classic", &[]);
}
