//! The fragments of lecture notes, as they stand.

use crate::{command, reports};

#[track_caller]
fn gives(snippet: &str, messages: &[&str]) {
    reports("minic-snippet", snippet, messages);
}

#[test]
fn each_gets_its_number() {
    gives("«x» = 20; int x;", &["#5:"]);
    gives("int x; x = «\"hello\"»;", &["#6:"]);
    gives("«break;»", &["#26:"]);
    gives("«2 + \"String\"»;", &["#9:"]);
    gives("int a[2]; «a[0][1]» = 1;", &["#12: `a[0]` is not an array, so it takes no subscript"]);
    gives("int a[2]; «a[0][1]»[2];", &["#12:"]);
    gives("«g»(«y»);", &["#5:", "#5:"]);
}

#[test]
fn declarations_and_statements_mix_in_blocks_too() {
    gives("int f(int n) { n + 1; float x = n; x = 2; int «n»; } f(1); { «f»; }", &["#2:", "#11:"]);
    gives("{ «x» = 1; int x; x = 2; } «x» = 3;", &["#5:", "#5:"]);
    gives("", &[]);
}

#[test]
fn the_top_level_runs_in_order() {
    let snippet = "int i = 1; putInt(i); int twice(int n) { n = n * 2; int m = n; return m; } \
                   int j = twice(i); while (true) { j = j + 1; int i = j; putInt(i); break; }";
    let seen = command(&["run", "--rules", "minic-snippet"], snippet, "");
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, "13", ""));
}
