//! Very long and very deep programs, on a test thread's small stack.

use twhile::proof::{Options, Proof};
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

fn errors(program: String) -> usize {
    let (language, arena) = (Language::shipped("twhile").unwrap(), Arena::new());
    let report =
        Session::new(&language, &arena).check(&Source::new("large.tw", program), Keep::Verdict);
    assert_ne!(report.verdict, Verdict::Unknown);
    report.diagnostics.len()
}

/// The bytes of the tree and of the outline.
fn printed(program: String) -> [usize; 2] {
    let (language, arena, source) =
        (Language::shipped("twhile").unwrap(), Arena::new(), Source::new("large.tw", program));
    let mut session = Session::new(&language, &arena);
    let derivation = session.check(&source, Keep::Derivation).derivation.unwrap();
    let proof = || Proof::new(&session, &derivation, &source, &Options::default()).unwrap();
    [proof().tree().len(), proof().outline().len()]
}

fn sequence(size: usize) -> String {
    format!("int x{}", "; x := x".repeat(size))
}

fn sum(size: usize) -> String {
    format!("int x; x := x{}", " + 1".repeat(size))
}

fn blocks(size: usize) -> String {
    format!("{}skip{}", "{ int x; ".repeat(size), " }".repeat(size))
}

fn declarations(size: usize) -> String {
    (0..size).map(|index| format!("int x{index}; x{index} := x0; ")).collect()
}

#[test]
fn a_million_statements_are_checked() {
    assert_eq!(errors(sequence(1_000_000)), 0);
}

#[test]
fn a_sum_of_a_million_terms_is_checked() {
    assert_eq!(errors(sum(1_000_000)), 0);
    assert_eq!(errors(sum(1_000_000).replacen(":= x", ":= true", 1)), 1);
}

#[test]
fn blocks_and_brackets_a_hundred_thousand_deep_are_checked() {
    assert_eq!(errors(blocks(100_000)), 0);
    assert_eq!(errors(format!("bool b; b := {}b{}", "!(".repeat(100_000), ")".repeat(100_000))), 0);
    assert_eq!(errors("{".repeat(100_000)), 1);
}

#[test]
fn many_variables_and_many_errors_are_all_seen() {
    assert_eq!(errors(declarations(20_000) + &"y := 1; ".repeat(20_000)), 20_000);
}

#[test]
fn types_that_double_at_each_level_are_compared_once() {
    let structs = |base: &str| {
        let level = |index: usize| {
            format!("struct A{} {{ struct A{index} a; struct A{index} b }}; ", index + 1)
        };
        format!("struct A0 {{ {base} x }}; {}", (0..60).map(level).collect::<String>())
    };
    let status = |inner| {
        let program = format!(
            "{} struct A60 p; {{ {} struct A60 q; q := p }}",
            structs("int"),
            structs(inner)
        );
        crate::common::twhile(&["check", "-q", "--rules", "twhile-plus", "-e", &program]).status
    };
    assert_eq!((status("int"), status("bool")), (0, 1));
}

#[test]
fn proofs_grow_linearly() {
    for shape in [sequence, sum, blocks, declarations] {
        for (small, large) in printed(shape(1_000)).into_iter().zip(printed(shape(10_000))) {
            assert!(large <= 12 * small, "{small} bytes grew to {large} for {}", shape(2));
        }
    }
}

/// What `check --depth 2` says of a program in 4 GiB of address space, where it must give no verdict.
#[cfg(target_os = "linux")]
fn limit_passed_by(program: String) -> String {
    let script = r#"ulimit -v 4194304 && exec "$0" check --depth 2 --message-format short -"#;
    let mut shell = assert_cmd::Command::new("sh");
    let seen = shell.args(["-c", script, env!("CARGO_BIN_EXE_twhile")]).write_stdin(program);
    let said = String::from_utf8(seen.assert().code(2).get_output().stderr.clone()).unwrap();
    said.split_once("error[limit]: ").expect(&said).1.trim_end().to_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn a_proof_too_large_for_memory_stops_at_a_limit() {
    assert_eq!(
        limit_passed_by("skip;\n".repeat(12_499_990)),
        "the derivation is too large to record: the program has more than 20,000,000 phrases"
    );
    assert_eq!(
        limit_passed_by("skip;\n".repeat(4_000_000)),
        "the derivation is more than 2,000,000 judgments deep"
    );
    assert_eq!(
        limit_passed_by("{ int x; skip };\n".repeat(1_200_000)),
        "the derivation is too large to record: its proof would take more than 2,700 MiB"
    );
}
