//! Programs as people really save them, and things that are no programs.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::common::{Seen, root, twhile, twhile_in, twhile_with};

const PROGRAM: &str = "// 주석\nint x;\nwhile x <= 3 do {\n x := x + true\n}\n";

fn check(bytes: impl AsRef<[u8]>) -> Seen {
    twhile_with(&[("a.tw", bytes)], &["check", "a.tw", "--message-format", "short"])
}

#[test]
fn a_file_gives_the_same_result_however_it_is_saved() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{PROGRAM}").encode_utf16().flat_map(order).collect()
    };
    let clean = check(PROGRAM);
    assert_eq!(clean.err, "a.tw:4:11: error[T-Add]: expected `int`, found `bool`\n");
    let variants: [Vec<u8>; 10] = [
        PROGRAM.replace('\n', "\r\n").into(),
        PROGRAM.replace('\n', "\r").into(),
        PROGRAM.replace(' ', "\t").into(),
        PROGRAM.replace(' ', "\u{A0}").into(),
        PROGRAM.replace('\n', "  \n").into(),
        PROGRAM.trim_end().into(),
        format!("\u{FEFF}{PROGRAM}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"// \xC1\xD6\xBC\xAE".as_slice(), &PROGRAM.as_bytes()[PROGRAM.find('\n').unwrap()..]]
            .concat(),
    ];
    for variant in variants {
        assert_eq!(check(&variant), clean, "{variant:?}");
    }
}

#[test]
fn what_is_no_program_gets_a_clear_message() {
    let said = |seen: Seen| (seen.status, seen.err.trim_end().to_owned());
    assert_eq!(said(check("")), (1, "a.tw:1:1: error[syntax]: the program is empty".into()));
    assert_eq!(
        said(check(b"\x89PNG\r\n\x1a\n\0\0")),
        (1, "a.tw:1:1: error[syntax]: these bytes are not UTF-8 text".into())
    );
    assert_eq!(
        said(twhile(&["check", "examples"])),
        (2, "error: cannot read `examples`: it is a folder, not a file".into())
    );
    assert_eq!(
        said(twhile(&["check", "none.tw"])),
        (2, "error: cannot read `none.tw`: there is no such file".into())
    );
}

#[test]
fn every_file_is_handled_and_the_worst_status_wins() {
    let files = [("good.tw", "skip"), ("bad.tw", "x := 1")];
    assert_eq!(twhile_with(&files, &["check", "bad.tw", "good.tw"]).status, 1);
    let seen = twhile_with(&files, &["check", "none.tw", "bad.tw", "good.tw"]);
    assert_eq!(seen.status, 2);
    assert!(seen.out.contains("∅ ⊢ skip") && seen.err.contains("`x` is not declared"));
}

#[test]
fn a_dash_is_standard_input() {
    assert!(twhile_in(root(), &["check", "-"], b"x := 1").err.contains("<stdin>:1:1"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let program = format!("int x{}", "; x := 1".repeat(5_000));
    let mut command = Command::new(env!("CARGO_BIN_EXE_twhile"));
    let mut child = command
        .args(["check", "-e", &program])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn each_command_has_its_summary_and_an_example_in_its_help() {
    let help = twhile(&["--help"]).out;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = commands
        .map_while(|line| line.trim().split_once(' '))
        .filter(|command| command.0 != "help")
        .collect();
    assert!(commands.len() >= 12, "{help}");
    for (command, summary) in commands {
        let own = twhile(&[command, "--help"]).out;
        assert!(own.starts_with(summary.trim()), "{own}");
        assert!(own.contains(&format!("Example:\n  twhile {command} ")), "{own}");
    }
}

#[test]
fn pasted_characters_and_other_encodings_are_named() {
    let utf16 = |text: &str| text.bytes().flat_map(|byte| [byte, 0]).collect::<Vec<u8>>();
    let proof = "|- !true : bool by T-Not\n  |- true : bool by T-True\n";
    let rule = "extends twhile\n\nΓ |– e : bool\n--- T-Not\nΓ |- !e : bool";
    for (command, bytes, cause) in [
        ("check", utf16("// hi\nint x;"), "not UTF-8"),
        ("verify", utf16(proof), "not UTF-8"),
        (
            "verify",
            b"|- !true : bool by T-Not\n\xA0\xA0|- true : bool by T-True".to_vec(),
            "not UTF-8",
        ),
        ("verify", proof.replace("|-", "|–").into(), "`–` (U+2013) only looks like `-`"),
        ("rules", rule.into(), "`–` (U+2013) only looks like `-`"),
    ] {
        let said = twhile_with(&[("file", bytes)], &[command, "file"]).err;
        assert!(said.contains(cause), "{command}: {said}");
    }
    assert_eq!(twhile_with(&[("file", proof.replace("T-", "T–"))], &["verify", "file"]).status, 0);
}

#[test]
fn a_rule_needs_no_blank_line_after_a_section() {
    let rule = "Γ ⊢ e₁ : int    Γ ⊢ e₂ : int\n--- T-Lt\nΓ ⊢ e₁ < e₂ : bool\n";
    let (syntax, precedence) =
        ("syntax\n  expression e ::= …\n    | e < e\n", "precedence\n  none = <\n");
    let spellings = "spellings\n  below means <\n";
    for sections in [
        [precedence, spellings, syntax],
        [syntax, spellings, precedence],
        [syntax, precedence, spellings],
    ] {
        let rules = format!("extends twhile\n{}{rule}", sections.concat());
        let seen = twhile_with(
            &[("x.rules", rules)],
            &["check", "-q", "--rules", "x.rules", "-e", "bool b; b := 1 below 2"],
        );
        assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    }
}
