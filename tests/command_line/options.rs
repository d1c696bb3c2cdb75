//! Colours, the page's width, and output that cannot be written.

use crate::command;
use crate::common::{root, twhile, twhile_with};

#[test]
fn color_takes_only_its_own_values() {
    for (options, is_colored) in [
        ("--color bad.tw", true),
        ("bad.tw --color", true),
        ("--color -q bad.tw", true),
        ("--color always bad.tw", true),
        ("--color never bad.tw", false),
        ("--color auto bad.tw", false),
        ("--color=never bad.tw", false),
        ("-- --color", false),
    ] {
        let arguments: Vec<_> = ["check"].into_iter().chain(options.split(' ')).collect();
        let seen = twhile_with(&[("bad.tw", "x := 1"), ("--color", "x := 1")], &arguments);
        assert_eq!((seen.status, seen.err.contains('\u{1b}')), (1, is_colored), "{options}");
    }
}

#[test]
fn columns_sets_the_width_unless_the_option_does() {
    let check = ["check", "examples/factorial.tw"];
    let at_width = |width| twhile(&[&check[..], &["--width", width]].concat()).out.into_bytes();
    for (columns, options, width) in [
        ("50", &[][..], "50"),
        ("50", &["--width", "70"], "70"),
        ("3", &[], "20"),
        ("0", &[], "100"),
        ("wide", &[], "100"),
    ] {
        let output = command(root(), &check).args(options).env("COLUMNS", columns).output();
        assert!(output.unwrap().stdout == at_width(width), "COLUMNS={columns}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_no_answer() {
    let full = || std::fs::File::options().write(true).open("/dev/full").unwrap();
    for arguments in [
        "--help",
        "--version",
        "help check",
        "check -e skip",
        "check -e skip --color",
        "check -e x:=1 --format html",
        "run examples/factorial.tw",
        "run examples/minic/sieve.mc",
        "rules --source",
        "completions bash",
        "generate --count 1",
        "verify --format csv examples/derivations/right.txt",
    ] {
        let words: Vec<_> = arguments.split(' ').collect();
        let output = command(root(), &words).stdout(full()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        let is_told = message.contains("error: cannot write the output: No space left on device");
        assert!(output.status.code() == Some(2) && is_told, "{arguments}: {message}");
    }
    let status = command(root(), &["check", "-q", "-e", "x := 1"]).stderr(full()).status();
    assert_eq!(status.unwrap().code(), Some(2));
}
