//! `generate --out` writes a whole set or nothing.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::common::{Seen, twhile_in};
use crate::folder_with;

fn generate(folder: &Path, options: &str) -> Seen {
    let arguments = ["generate", "--size", "3", "--out", "set"];
    twhile_in(folder, &arguments.into_iter().chain(options.split(' ')).collect::<Vec<_>>(), b"")
}

/// The text of each entry of `set`. A folder has none.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let entries = folder.join("set").read_dir().unwrap().map(Result::unwrap);
    let text = |path| fs::read_to_string(path).unwrap_or_default();
    entries.map(|entry| (entry.file_name().into_string().unwrap(), text(entry.path()))).collect()
}

fn names(folder: &Path) -> String {
    contents(folder).into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_in_the_way_is_refused() {
    for name in ["key.csv", "001.tw", "003.tw"] {
        let text = "file,verdict,line,column,rule,message";
        let folder = folder_with(&[(&format!("set/{name}"), text)]);
        let seen = generate(folder.path(), "--count 3");
        let message = format!(
            "error: cannot write to `set`: `{name}` is there already; `--force` replaces the \
             programs and their key\n"
        );
        assert_eq!((seen.status, seen.err), (2, message));
        assert_eq!(contents(folder.path()), [(name.into(), text.into())].into());
    }
}

#[test]
fn force_replaces_the_whole_old_set_and_nothing_else() {
    let folder = folder_with(&[("set/notes.txt", "mine"), ("set/2024.tw", "mine")]);
    let folder = folder.path();
    assert_eq!(generate(folder, "--count 4").status, 0);
    assert_eq!(generate(folder, "--count 2 --force").status, 0);
    assert_eq!(names(folder), "001.tw 002.tw 2024.tw key.csv notes.txt");
    assert_eq!(generate(folder, "--count 1 --force --rules ml").status, 0);
    assert_eq!(names(folder), "001.ml 2024.tw key.csv notes.txt");
    let key = "\u{FEFF}file,verdict,line,column,rule,message\n001.ml,accepted,,,,\n";
    assert_eq!(contents(folder)["key.csv"], key);
}

#[test]
fn an_edited_key_cannot_have_other_files_removed() {
    let key = "file,verdict,line,column,rule,message\nnotes.txt,,,,,\n../005.tw,,,,,\n";
    let folder = folder_with(&[("set/key.csv", key), ("set/notes.txt", ""), ("005.tw", "")]);
    assert_eq!(generate(folder.path(), "--count 1 --force").status, 0);
    assert_eq!(names(folder.path()), "001.tw key.csv notes.txt");
    assert!(folder.path().join("005.tw").exists());
}

#[test]
fn force_stops_at_what_it_did_not_write() {
    for (file, reason) in [
        ("set/002.tw/a", "is a folder"),
        ("set/003.tw", "is in no key"),
        ("set/key.csv", "has other columns"),
    ] {
        let folder = folder_with(&[("set/001.tw", "mine"), (file, "mine")]);
        let before = contents(folder.path());
        let seen = generate(folder.path(), "--count 2 --force");
        assert!(seen.status == 2 && seen.err.contains(reason), "{seen:?}");
        assert_eq!(contents(folder.path()), before);
    }
}

#[test]
fn a_failed_run_changes_nothing() {
    let rules = "syntax\n  numeral n ::= INTEGER\ncheck n ok\njudgment n ok\n\n\
                 n < 0   n > 0\n---- Ok\nn ok\n";
    let folder = folder_with(&[("none.rules", rules)]);
    let folder = folder.path();
    assert_eq!(generate(folder, "--rules none.rules").status, 2);
    assert_eq!(folder.read_dir().unwrap().count(), 1);
    assert_eq!(generate(folder, "--count 2").status, 0);
    let before = contents(folder);
    let seen = generate(folder, "--rules none.rules --force");
    assert!(seen.status == 2 && seen.err.contains("none.rules:6"), "{seen:?}");
    assert_eq!(contents(folder), before);
}

#[test]
fn a_message_in_the_key_is_no_formula() {
    for start in ["=", "+", "-", "@", " ="] {
        let rules = format!(
            "syntax\n  numeral n ::= INTEGER\ncheck n ok\njudgment n ok\n\n\
             n < 2   else \"{start}SUM(1)\"\n---- Ok\nn ok\n"
        );
        let folder = folder_with(&[("sum.rules", &rules)]);
        let seen = generate(folder.path(), "--rules sum.rules --ill-typed --count 1 --seed 1");
        assert_eq!((seen.status, seen.err.as_str()), (0, ""));
        let key = &contents(folder.path())["key.csv"];
        assert!(key.ends_with(&format!(",Ok,'{start}SUM(1)\n")), "{key}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let folder = folder_with(&[("thesis", "mine"), ("set/notes.txt", "")]);
    let path = |name| folder.path().join(name);
    std::os::unix::fs::symlink("../absent", path("set/001.tw")).unwrap();
    assert_eq!(generate(folder.path(), "--count 2").status, 2);
    std::os::unix::fs::symlink("../thesis", path("set/key.csv")).unwrap();
    fs::hard_link(path("thesis"), path("set/002.tw")).unwrap();
    assert_eq!(generate(folder.path(), "--count 2 --force").status, 0);
    assert_eq!(fs::read_to_string(path("thesis")).unwrap(), "mine");
    assert!(!path("absent").exists() && !path("set/key.csv").is_symlink());
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_changes_nothing() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    assert_eq!(generate(folder, "--count 2").status, 0);
    let before = contents(folder);
    let arguments = ["generate", "--out", "set", "--force", "--count", "100000000"];
    let mut running = crate::Running(crate::command(folder, &arguments).spawn().unwrap());
    while contents(folder).len() == before.len() {
        assert_eq!(running.0.try_wait().unwrap(), None);
    }
    running.interrupt();
    assert_eq!(contents(folder), before);
}
