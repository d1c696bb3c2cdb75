//! Control characters in users' text are spelt out by every command.

use twhile::text::escape::is_control;

use crate::common::{twhile, twhile_in};
use crate::folder_with;

/// A colour that twhile never uses, a C1 control, DEL, and marks that reorder text.
const CONTROLS: &str = "\u{1b}[45m\u{9b}\u{7f}\u{202e}\u{200f}\u{2066}";

const ESCAPED: &str = r"\u001b[45m\u009b\u007f\u202e\u200f\u2066";

/// Runs each command with and without colours. All of them must have something to escape.
fn check_escapes(files: &[(&str, &str)], commands: &[String]) {
    let folder = folder_with(files);
    for command in commands {
        for color in ["--color=never", "--color=always"] {
            let arguments: Vec<_> = command.split(' ').chain([color]).collect();
            let seen = twhile_in(folder.path(), &arguments, b"");
            let shown = seen.out + &seen.err;
            let is_ours = |character| character == '\n' || character == '\u{1b}';
            let is_raw = shown.contains("\u{1b}[45m")
                || shown.contains(|character| is_control(character) && !is_ours(character));
            assert!(!is_raw && shown.contains("[45m"), "{arguments:?}: {shown:?}");
        }
    }
}

fn program() -> String {
    format!("int main() {{ putString(\"{CONTROLS}\t\\n\"); }}")
}

#[test]
fn in_a_string() {
    let formats = ["tree", "outline", "json", "html"].map(|name| format!("check --format {name}"));
    let others = ["tokens", "tokens --format json", "ast", "run --derivation --format outline"];
    let commands = formats.iter().map(String::as_str).chain(others);
    let mut commands: Vec<_> = commands.map(|command| format!("{command} a.mc")).collect();
    commands.push("check -q wrong.mc".into());
    let wrong = program().replace("putString", "putInt");
    check_escapes(&[("a.mc", &program()), ("wrong.mc", &wrong)], &commands);
}

#[test]
fn a_proof_with_escapes_verifies_against_its_program() {
    let folder = folder_with(&[("a.mc", &program())]);
    let run =
        |arguments: &[&str], input: &str| twhile_in(folder.path(), arguments, input.as_bytes());
    let outline = run(&["check", "a.mc", "--format", "outline"], "").out;
    assert!(outline.contains(&format!(r#""{ESCAPED}\t\n""#)), "{outline}");
    let unescaped = outline.replace(&format!(r"{ESCAPED}\t"), &format!("{CONTROLS}\t"));
    for written in [outline, unescaped, run(&["check", "a.mc", "--format", "json"], "").out] {
        let seen = run(&["verify", "-", "--against", "a.mc"], &written);
        assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    }
}

#[test]
fn an_excerpt_keeps_its_underline_in_place() {
    let seen = twhile(&["check", "-q", "-e", "/* \u{1b}\u{9b}\u{200f} */ y := 1"]);
    assert!(seen.err.contains("1 | /* ␛¤\u{FFFD} */ y := 1\n  |           ^\n"), "{}", seen.err);
}

#[test]
fn json_keeps_its_meaning() {
    let string = format!("\"{CONTROLS}\"");
    let seen = twhile(&["tokens", "--rules", "minic", "--format", "json", "-e", &string]);
    let document: serde_json::Value = serde_json::from_str(&seen.out).unwrap();
    assert_eq!(document["tokens"][0]["text"], string);
}

#[test]
fn in_a_derivation() {
    let language = format!("language {CONTROLS}\n|- skip by T-Skip");
    let rule = format!("|- skip by T-{CONTROLS}");
    let commands = ["verify language", "verify rule", "verify rule --message-format short"];
    check_escapes(&[("language", &language), ("rule", &rule)], &commands.map(String::from));
}

#[cfg(unix)]
#[test]
fn in_a_files_name_or_an_argument() {
    let name = format!("{CONTROLS}\r.tw");
    let commands = [
        "check NAME NAME",
        "check NAME --message-format short",
        "check absent-NAME",
        "check --NAME",
        "check -e skip --rules NAME",
        "symbols NAME NAME",
        "verify NAME",
        "verify NAME --format csv",
        "generate --out NAME",
    ];
    check_escapes(&[(&name, "x := 1")], &commands.map(|command| command.replace("NAME", &name)));
}

#[test]
fn in_a_rule_file() {
    let rules = format!(
        "language L{CONTROLS}\nextends twhile\n\nΓ ⊢ e : int   else \"{CONTROLS}\"\n\
         ---- T-{CONTROLS}\nΓ ⊢ !e : bool\n\nremove T-Not\n"
    );
    let commands = [
        "rules",
        "derive ∅⊢!1:?",
        "derive ∅⊢!1:? --format outline",
        "derive ∅⊢!true:? -q",
        "derive ∅⊢!true:? -q --message-format short",
        "soundness --seed 1",
    ];
    let commands = commands.map(|command| format!("{command} --rules odd.rules"));
    check_escapes(&[("odd.rules", &rules)], &commands);
    let folder = folder_with(&[("odd.rules", &rules)]);
    assert_eq!(twhile_in(folder.path(), &["rules", "-q", "odd.rules"], b"").status, 0);
}
