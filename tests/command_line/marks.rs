//! `verify` on a class's answers.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use expect_test::expect;

use crate::common::twhile_in;
use crate::{command, folder_with};

const RIGHT: &str = "|- skip by T-Skip";

#[test]
fn a_bad_answer_costs_no_other_row() {
    let deep = format!("|- {}true{} : bool by T-Not", "!(".repeat(600), ")".repeat(600));
    let files = [("first", RIGHT), ("folder/a", ""), ("binary", "\0\0"), ("last", RIGHT)];
    let folder = folder_with(&[&files[..], &[("deep", &deep), ("later", "format 99")]].concat());
    let large = File::create(folder.path().join("large")).unwrap();
    large.set_len(twhile::limits::SOURCE_BYTES as u64 + 1).unwrap();
    let arguments = "verify --format csv first absent folder large binary deep later last";
    let seen = twhile_in(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), b"");
    expect![[r#"
        file,grade,right,steps,wrong,holes,first_wrong_line,score,reason
        first,correct,1,1,0,0,,100,every step is right
        absent,unchecked,0,0,0,0,,0,cannot read `absent`: there is no such file
        folder/a,malformed,0,0,0,0,,0,line 1: this file holds no derivation
        large,unchecked,0,0,0,0,,0,"cannot read `large`: a file may have 134,217,728 bytes at most"
        binary,malformed,0,0,0,0,,0,line 1: these bytes are not UTF-8 text
        deep,unchecked,0,0,0,0,,0,line 1: this phrase is too long or too deeply nested to be read as notation
        later,unchecked,0,0,0,0,,0,"line 1: this is version 99 of the format, but only 1 is known"
        last,correct,1,1,0,0,,100,every step is right
    "#]]
    .assert_eq(&seen.out);
    assert_eq!(seen.status, 2);
}

#[test]
fn a_row_is_written_before_the_next_file_is_read() {
    let folder = folder_with(&[("first", RIGHT)]);
    let mut command = command(folder.path(), &["verify", "first", "-"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let row = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(row, "first: correct, 1 of 1 step right");
    child.wait().unwrap();
}

#[test]
fn a_sheet_has_a_byte_order_mark_only_at_the_start_of_a_file() {
    let folder = folder_with(&[("김", RIGHT)]);
    let sheet = "file,grade,right,steps,wrong,holes,first_wrong_line,score,reason\n\
                 김,correct,1,1,0,0,,100,every step is right\n";
    let verify = || command(folder.path(), &["verify", "--format", "csv", "김"]);
    assert_eq!(verify().output().unwrap().stdout, sheet.as_bytes());
    let path = folder.path().join("marks.csv");
    for _ in 0..2 {
        let file = File::options().create(true).append(true).open(&path).unwrap();
        assert!(verify().stdout(file).status().unwrap().success());
    }
    assert_eq!(fs::read_to_string(path).unwrap(), format!("\u{FEFF}{sheet}{sheet}"));
}

#[test]
fn no_name_starts_a_formula() {
    let arguments = ["verify", "--format", "csv", "--", "-1", "+1", " =1", "\t=1", "\r=1"];
    let seen = twhile_in(folder_with(&[]).path(), &arguments, b"");
    let names: Vec<_> = seen.out.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
    assert_eq!(names, ["./-1", "./+1", "./ =1", r"\t=1", r"\r=1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_distinct() {
    use std::os::unix::ffi::OsStrExt;

    let names = [b"\xC1\xA4.txt", b"\xC0\xCC.txt"].map(|name| std::ffi::OsStr::from_bytes(name));
    let folder = folder_with(&[]);
    fs::write(folder.path().join(names[0]), RIGHT).unwrap();
    let out = |format| {
        let mut command = command(folder.path(), &["verify", "--format", format]);
        String::from_utf8(command.args(names).output().unwrap().stdout).unwrap()
    };
    for row in ["\n\\xC1\\xA4.txt,correct,1,1,", "\n\\xC0\\xCC.txt,unchecked,0,0,"] {
        assert!(out("csv").contains(row), "{}", out("csv"));
    }
    assert!(out("json").contains(r#""\\xC1\\xA4.txt""#));
}

#[test]
fn a_target_that_is_a_file_is_not_called_no_file() {
    let folder = folder_with(&[("answer", RIGHT), ("key.csv", "a,b")]);
    let seen = twhile_in(folder.path(), &["verify", "answer", "--against", "key.csv"], b"");
    let reason = "is no program or judgment of TWhile, and names no file that holds one\n";
    assert!(seen.status == 2 && seen.err.ends_with(reason), "{seen:?}");
}
