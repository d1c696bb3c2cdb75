//! What a habit from C or OCaml writes is read as that language reads it, or refused by name.

#[path = "../common/mod.rs"]
mod common;

mod extensions;
mod forms;
mod layout;
mod names;

use common::{Seen, twhile_with};

/// Runs a command on a program. `rules` is a shipped language, or the text of a rule file.
fn command(arguments: &[&str], rules: &str, program: &str) -> Seen {
    let name = if rules.contains('\n') { "my.rules" } else { rules };
    let options = ["--rules", name, "--message-format", "short", "p"];
    twhile_with(&[("my.rules", rules), ("p", program)], &[arguments, &options].concat())
}

#[track_caller]
fn accepts(rules: &str, program: &str) {
    let seen = command(&["check", "-q"], rules, program);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""), "{program}");
}

/// What is said of a program that must be rejected.
#[track_caller]
fn errors(rules: &str, program: &str) -> String {
    let seen = command(&["check", "-q"], rules, program);
    assert_eq!(seen.status, 1, "{program}: {}", seen.err);
    seen.err
}

/// Each of some rejected programs, with its errors.
#[track_caller]
fn transcript(rules: &str, programs: &[&str]) -> String {
    let entry = |program: &&str| {
        let said = errors(rules, program).replace("p:", "    ");
        format!("{}\n{said}", program.replace('\n', "⏎"))
    };
    programs.iter().map(entry).collect()
}

/// What a program prints.
#[track_caller]
fn output(rules: &str, program: &str) -> String {
    let seen = command(&["run"], rules, program);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""), "{program}");
    seen.out
}
