//! What the proof page's data says of places and failures. `web/tests/proof-page` opens the page.

use std::path::PathBuf;

use serde_json::Value;

use crate::common::{files, twhile};
use crate::parts;

/// The examples in each language, with the options that pick it.
fn examples() -> Vec<Vec<String>> {
    let group = |rules: PathBuf| {
        let text = std::fs::read_to_string(&rules).unwrap();
        let language = text.lines().find(|line| line.starts_with("language "))?;
        let extension = language.rsplit_once(" .")?.1;
        let folder = rules.parent().filter(|own| !own.ends_with("rules"));
        let programs = files(folder.map_or("examples", |own| own.to_str().unwrap()), extension);
        let paths = [&rules].into_iter().chain(&programs).map(|path| path.display().to_string());
        (!programs.is_empty()).then(|| ["--rules".to_owned()].into_iter().chain(paths).collect())
    };
    let rule_files = ["rules", "examples"].into_iter().flat_map(|folder| files(folder, "rules"));
    rule_files.filter_map(group).collect()
}

fn proofs(command: &[&str], arguments: &[String]) -> Vec<Value> {
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    parts(&twhile(&[command, &arguments, &["--format=html"]].concat()).out)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn text(formula: &Value) -> String {
    list(formula).iter().map(|run| &run.as_str().unwrap()[1..]).collect()
}

/// The judgments whose span is not inside that of the nearest step below that has one.
fn outside(proof: &Value) -> Vec<String> {
    let (mut below, mut found) = (Vec::<(usize, [usize; 2])>::new(), Vec::new());
    for (line, step) in list(&proof["steps"]).iter().enumerate() {
        below.retain(|&(end, _)| end > line);
        let Some(span) = step.get("span") else { continue };
        let [start, end] = [number(&span[0]), number(&span[1])];
        if below.last().is_some_and(|(_, around)| start < around[0] || around[1] < end) {
            found.push(text(&step["judgment"]));
        }
        below.push((number(&step["end"]), [start, end]));
    }
    found
}

/// The judgment that each message leads to.
fn failures(proof: &Value) -> Vec<String> {
    let judgment = |message: &Value| text(&proof["steps"][number(&message["step"])]["judgment"]);
    list(&proof["messages"]).iter().map(judgment).collect()
}

#[test]
fn each_step_of_each_example_lies_within_its_parent() {
    for command in [&["check"][..], &["check", "--all-steps"]] {
        let proofs: Vec<_> = examples().iter().flat_map(|group| proofs(command, group)).collect();
        assert!(proofs.len() > 40);
        for proof in proofs {
            assert_eq!(outside(&proof), [""; 0], "{}", proof["name"]);
        }
    }
}

#[test]
fn a_subtyping_step_does_not_point_to_where_its_type_was_written() {
    let program = "λr:{a:Top, b:Top}. (λs:{a:Top}. s) r";
    let arguments = ["--rules=examples/textbook/algorithmic.rules", "-e", program];
    let proof = &proofs(&["check"], &arguments.map(String::from))[0];
    assert_eq!(proof["verdict"], "accepted");
    assert_eq!(outside(proof), [""; 0]);
}

#[test]
fn a_run_leaves_its_phrase_only_for_the_function_that_it_calls() {
    let program = "float half(int n) { return n / 2.0; } int main() { half(5); return 0; }";
    let arguments = ["--rules=minic", "-e", program].map(String::from);
    let found = outside(&proofs(&["run", "--derivation"], &arguments)[0]);
    let [parameter, body, end] = &found[..] else { panic!("{found:?}") };
    assert!(parameter.contains("int n ←") && body.contains("n / 2.0") && end.contains("half"));
}

#[test]
fn json_gives_no_place_to_a_type_from_elsewhere() {
    let seen = twhile(&["check", "examples/minic/ill-typed/faults.mc", "--format=json"]);
    let report: Value = serde_json::from_str(&seen.out).unwrap();
    let failed = list(&report["nodes"]).iter().find(|node| node["failed"] == true).unwrap();
    assert_eq!(failed["judgment"], "float fits int");
    assert_eq!(failed["span"], Value::Null);
}

#[test]
fn each_error_of_each_example_leads_to_a_failure() {
    let proofs = examples().into_iter().flat_map(|group| proofs(&["check"], &group));
    let proofs = proofs.filter(|proof| !list(&proof["steps"]).is_empty());
    let failures: Vec<String> = proofs.flat_map(|proof| failures(&proof)).collect();
    assert!(failures.len() > 10 && failures.iter().all(|own| own.contains('✗')), "{failures:?}");
}

#[test]
fn errors_in_one_phrase_lead_each_to_its_own_failure() {
    let program = "void f(int a, bool b) {} int main() { f(true, 1); while (-true + 1) break; }";
    let proof = &proofs(&["check"], &["--rules=minic", "-e", program].map(String::from))[0];
    assert_eq!(failures(proof), ["bool passes as int  ✗", "int passes as bool  ✗", "-bool ⇒ τ  ✗"]);
}

#[test]
fn a_line_is_focused_at_its_statement_and_not_at_an_empty_list_before_it() {
    let seen =
        twhile(&["check", "examples/minic/ill-typed/faults.mc", "--at=11", "--format=outline"]);
    assert!(seen.out.contains("⊢ total = totl - 1;"), "{seen:?}");
}
