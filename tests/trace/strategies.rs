//! Holds the steps that `trace` takes against the tabled search, on random terms.

use serde_json::Value;
use twhile::engine::{Budget, Silent};
use twhile::proof::Options;
use twhile::typeset::Layout;
use twhile::{Arena, Format, Keep, Language, Renderer, Session, Source, Verdict};

use crate::*;

/// Most are sums in the end, so that they take several steps.
const TERMS: &[&str] = &[
    "1",
    "2",
    "1 + 1",
    "# + #",
    "# + #",
    "(λx. x + #) #",
    "(λf. f #) (λx. #)",
    "(λy. λx. #) # #",
    "fst {#, #}",
    "fst {#, {#, {#, #}}}",
    "fst (fst {{#, #}, λx. #})",
    "# + {{#, #}, #}",
    "fst #",
];

/// A random phrase, in which each `#` of a shape is another. The first three shapes have none.
fn phrase(shapes: &[&str], depth: u32, random: &mut fastrand::Rng) -> String {
    let range = if depth == 0 { 0..3 } else { usize::from(depth > 1) * 3..shapes.len() };
    let mut pieces = shapes[random.usize(range)].split('#');
    let first = pieces.next().unwrap().to_owned();
    pieces
        .fold(first, |text, piece| format!("{text}({}){piece}", phrase(shapes, depth - 1, random)))
}

/// The JSON of a trace or a graph, with so much fuel.
fn json(language: &Language, start: &str, all: bool, fuel: u64) -> Value {
    let (arena, source, mut out) = (Arena::new(), Source::new("start", start), Vec::new());
    let (mut session, relation) =
        (Session::new(language, &arena), language.relation(None).unwrap());
    let mut renderer = Renderer::new(Format::Json, Options::default(), Layout::default()).unwrap();
    if all {
        let graph = session.explore(&relation, &source, fuel).unwrap();
        renderer.add_graph(&session, &graph, &source, &mut out).unwrap();
    } else {
        let trace = session.trace(&relation, &source, fuel, &mut Silent).unwrap();
        renderer.add_trace(&mut session, (&trace, false), &source, &mut out).unwrap();
    }
    serde_json::from_slice(&out).unwrap()
}

/// A printed configuration, as a goal writes it.
fn written(term: &Value) -> String {
    let text = term["text"].as_str().unwrap();
    let Some((phrase, store)) = text.split_once(" | {") else { return text.to_owned() };
    format!("{phrase} | ∅[{}]", store.trim_end_matches('}').replace(", ", "]["))
}

/// Each step of a trace is the one that a new trace starts with, and the steps from each of its
/// terms are those that the search finds. `goal` has `#` for a configuration.
#[track_caller]
fn agrees(rules: &Rules, shapes: &[&str], (start, goal): (&str, &str)) {
    let language = Language::load(Source::new("my.rules", &*rules.0)).unwrap();
    let (mut random, mut steps) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..12 {
        let start = start.replace('#', &phrase(shapes, 3, &mut random));
        let trace = json(&language, &start, false, 10);
        let terms = trace["terms"].as_array().unwrap();
        for (index, term) in terms.iter().enumerate() {
            let (text, arena) = (written(term), Arena::new());
            let goal = Source::new("goal", goal.replace('#', &text));
            let mut session = Session::new(&language, &arena);
            let (answers, report) = session.derive_all(&goal, 1_000, Budget::for_running(None));
            assert_ne!(report.verdict, Verdict::Unknown, "{text}");

            let graph = json(&language, &text, true, 1);
            let edges = graph["steps"].as_array().unwrap().iter();
            let mut targets: Vec<_> =
                edges.map(|edge| (edge["to"].as_u64(), edge["labels"].to_string())).collect();
            targets.sort();
            targets.dedup();
            assert_eq!(targets.len(), answers.len(), "{text}");

            let relation = language.relation(None).unwrap();
            let first =
                session.trace(&relation, &Source::new("start", &*text), 1, &mut Silent).unwrap();
            assert_eq!(first.steps().len(), answers.len().min(1), "{text}");
            for (judgment, _) in first.steps() {
                let report = session.derive_step(&judgment, &goal, Keep::Verdict);
                assert_eq!(report.verdict, Verdict::Accepted, "{text}");
            }
            if let Some(next) = terms.get(index + 1) {
                let fresh = json(&language, &text, false, 1);
                assert_eq!(fresh["terms"][0]["redex"], term["redex"], "{start}: {text}");
                assert_eq!(fresh["terms"][1]["text"], next["text"], "{start}: {text}");
                steps += 1;
            } else if !["stopped", "cycle"].contains(&term["end"].as_str().unwrap()) {
                assert!(answers.is_empty(), "{start}: {text}");
            }
        }
    }
    assert!(steps >= 25, "only {steps} steps were taken");
}

#[test]
fn congruence_rules_in_any_order() {
    // The extra rules overlap with the others, and look deep into a term or compare its parts.
    let extra = [
        "Lazy: fst {v, t} ⟶ v",
        "Zero: t + {{v, t₁}, t₂} ⟶ t",
        "Twin: {t, t} ⟶ t",
        "Right: t ⟶ t′ / t₁ + t ⟶ t₁ + t′",
        "Under: t ⟶ t′ / λx. t ⟶ λx. t′",
        "Skip: t ⟶ n / fst t ⟶ n",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..5 {
        let chosen = extra.into_iter().filter(|_| round > 0 && random.u8(..3) > 0);
        let mut rules: Vec<&str> =
            CONTRACTIONS.into_iter().chain(CONGRUENCES).chain(chosen).collect();
        random.shuffle(&mut rules);
        agrees(&file(LAMBDA, &rules), TERMS, ("#", "# ⟶ ?"));
    }
}

#[test]
fn evaluation_contexts_in_each_style() {
    let local = ["Beta: E[(λx. t) v] ⟶ E[[x ↦ v]t]", "Add: E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]"];
    let closure = [&["Context: t ⟶ t′ / E[t] ⟶ E[t′]"], &CONTRACTIONS[..]].concat();
    let notion = [
        "Context: t ⇝ t′ / E[t] ⟶ E[t′]",
        "Drop: E[fst n] ⟶ n",
        "relation t ⇝ t′   gives t′",
        "Beta: (λx. t) v ⇝ [x ↦ v]t",
        "Add: n₁ + n₂ ⇝ ⟦n₁ + n₂⟧",
    ];
    let two =
        [&["Fst: F[fst {t₁, t₂}] ⟶ F[t₁]", "Catch: E[fst F[n + n₁]] ⟶ E[n]"], &local[..]].concat();
    let framed = |context: &str| {
        LAMBDA.replace("context E ::= □ | E t | v E | E + t | n + E | {E, t} | {v, E} | fst E", &format!(
            "frame F ::= □ t | v □ | □ + t | t + □ | {{□, t}} | {{v, □}} | fst □\n  context E ::= □ | {context}"
        ))
    };
    for (head, rules) in [
        (LAMBDA, &local[..]),
        (LAMBDA, &closure),
        (LAMBDA, &notion),
        (&framed("F[E]"), &local),
        (&framed("F[E]"), &two),
    ] {
        agrees(&file(head, rules), TERMS, ("#", "# ⟶ ?"));
    }
}

#[test]
fn threads_that_wait_for_a_store() {
    let shapes = [
        "ref unit",
        "!(ref unit)",
        "!1",
        "ref #",
        "!(ref #)",
        "0 := #",
        "# par #",
        "# par #",
        "(λx. #) #",
    ];
    agrees(&stores(), &shapes, ("# | ∅", "# ⟶ ? | ?"));
}

#[test]
fn labelled_steps_and_steps_that_may_be_final() {
    let shapes = ["nil", "[a!]nil", "[a?]nil", "[a!]#", "[b?]#", "# + #", "# par #", "# par #"];
    agrees(&file(PROCESSES, &PROCESS_RULES), &shapes, ("#", "# -?→ ?"));
    let shapes = ["done", "y := x + 1", "x := y + y", "#; #", "# par #"];
    agrees(&Rules::at("examples/relations/race.rules"), &shapes, ("⟨#, 1, 1⟩", "# → ⟨?, ?, ?⟩"));
}

#[test]
fn a_judgment_whose_rules_give_way() {
    let shapes = [
        "1",
        "2",
        "nil[int]",
        "# + #",
        "# + #",
        "# :: #",
        "(λx:int. x + #) #",
        "(λx:int. #) #",
        "case # of nil -> # | x :: y -> x",
    ];
    agrees(&Rules::at("examples/languages/stlc.rules"), &shapes, ("#", "# ⟶ ?"));
}
