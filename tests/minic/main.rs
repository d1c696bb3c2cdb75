//! MiniC as a student meets it. In a test's program, `«` and `»` mark where each report must point.

#[path = "../common/mod.rs"]
mod common;
mod errors;
mod running;
mod sizes;
mod snippets;
mod syntax;

use common::{Seen, twhile_in};

/// Runs a command on `program`, with one line for each report.
fn command(words: &[&str], program: &str, input: &str) -> Seen {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.mc"), program.replace(['«', '»'], "")).unwrap();
    let arguments = [words, &["--message-format", "short", "p.mc"]].concat();
    twhile_in(folder.path(), &arguments, input.as_bytes())
}

/// The columns of each `«` and its `»` in a program of one line.
fn marks(program: &str) -> Vec<(u64, u64)> {
    let (mut marks, mut open, mut column) = (Vec::new(), Vec::new(), 1);
    for character in program.chars() {
        match character {
            '«' => open.push(column),
            '»' => marks.push((open.pop().unwrap(), column)),
            _ => column += 1,
        }
    }
    marks.sort_by_key(|mark| mark.0);
    marks
}

/// The reports are these, in order, and at the marks. One that ends in `:` is only a beginning.
#[track_caller]
fn reports(rules: &str, program: &str, messages: &[&str]) {
    let seen = command(&["check", "--rules", rules, "--format", "json"], program, "");
    let document: serde_json::Value = serde_json::from_str(&seen.out).expect(&seen.err);
    let found = document["diagnostics"].as_array().unwrap();
    assert_eq!(found.len(), messages.len(), "{program}\n{}", seen.err);
    for (report, wanted) in found.iter().zip(messages) {
        let message = report["message"].as_str().unwrap();
        let begins = wanted.ends_with(':') && message.starts_with(wanted);
        assert!(begins || message == *wanted, "{program}\n{}", seen.err);
    }
    let column = |report: &serde_json::Value, key| report["span"][key].as_u64().unwrap();
    let mut places: Vec<_> =
        found.iter().map(|span| (column(span, "column"), column(span, "end_column"))).collect();
    places.sort_by_key(|place| place.0);
    assert_eq!(places, marks(program), "{program}\n{}", seen.err);
    assert_eq!(seen.status, i32::from(!messages.is_empty()), "{program}");

    // Without a proof, the engine takes other paths.
    let quiet = command(&["check", "--rules", rules, "-q"], program, "");
    assert_eq!((quiet.status, quiet.err), (seen.status, seen.err));
}

#[track_caller]
fn rejects(program: &str, messages: &[&str]) {
    reports("minic", program, messages);
}

#[track_caller]
fn accepts(program: &str) {
    reports("minic", program, &[]);
}

/// A program with `body` as that of `main`.
fn main_of(body: &str) -> String {
    format!("int main() {{ {body} }}")
}
