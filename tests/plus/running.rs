//! What `twhile run` makes of TWhile+ programs.

use expect_test::expect;

use crate::common::{files, root, twhile, twhile_in};
use crate::{check_cases, short};

fn check_gives(program: &str, variables: &str) {
    let seen = short(&["run"], "twhile-plus", program);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""), "{program}");
    assert_eq!(seen.out.lines().collect::<Vec<_>>().join("; "), variables, "{program}");
}

#[test]
fn arithmetic_is_c_s() {
    check_gives("int q := -7 / 2, r := -7 % 2, p := 1 + 2 * 3 - -4", "q = -3; r = -1; p = 11");
    check_gives("char c := 127; int i := c + c", "c = 127; i = 254");
    check_gives("char c := (char) 200; short s := (short) -40000", "c = -56; s = 25536");
    check_gives("long l := (long) 65536 * 65536; int i := (int) (l + 5)", "l = 4294967296; i = 5");
    check_gives("bool a := true || 1 / 0 = 1, b := false && 1 / 0 = 1", "a = true; b = false");
    check_gives("bool a := (1 > 2) != (2 >= 2), b := a = (1 < 1)", "a = true; b = false");
}

#[test]
fn jumps_leave_the_nearest_loop_and_its_scopes() {
    check_gives(
        "int s; for (int i; i < 9; i := i + 1) { if i = 2 continue; if i = 5 break; s := s + i }",
        "s = 8",
    );
    check_gives(
        "int n; while n < 3 { n := n + 1; for (;;) { bool n; { int m; break } } }",
        "n = 3",
    );
    check_gives("int n; while n < 3 { n := n + 1; { bool n; continue }; n := 9 }", "n = 3");
    check_gives("int x; if true if false x := 1 else x := 2", "x = 2");
}

#[test]
fn arrays_and_structs_are_values() {
    check_gives("int a[2][2]; a[1][0] := 7", "a = {0 ↦ {0 ↦ 0, 1 ↦ 0}, 1 ↦ {0 ↦ 7, 1 ↦ 0}}");
    check_gives(
        "struct P { int x := 3; bool b }; struct P p; struct P q := p; q.x := 1",
        "p = {x ↦ 3, b ↦ false}; q = {x ↦ 1, b ↦ false}",
    );
}

#[test]
fn an_array_may_have_very_many_dimensions() {
    let (sizes, place) = ("[1]".repeat(50_000), "[0]".repeat(50_000));
    let program = format!("int x; {{ int a{sizes}; a{place} := 7; x := a{place} }}");
    let seen = twhile_in(root(), &["run", "--rules", "twhile-plus", "-"], program.as_bytes());
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, "x = 7\n", ""));
}

#[test]
fn a_huge_array_is_not_printed() {
    let program = "int a[3000][3000][3000]; a[1][2][3] := 7; int x := a[1][2][3]";
    check_gives(program, "a = (too large to print); x = 7");
}

#[test]
fn faults_are_shown_at_their_place() {
    check_cases(
        &["run"],
        "twhile-plus",
        "E-Arith@10 | int x := 2147483647 + 1
         E-Arith@11 | long x := 9223372036854775807 * 2
         E-Neg@28 | int x := -2147483648; x := -x
         E-Divide@28 | int x := -2147483648; x := x / -1
         E-Divide@13 | int x; x := 1 % x
         E-Index@13 | int a[2]; a[2] := 1
         E-Index@28 | int a[2][3]; int x := a[1][-1]
         E-Array@7 | int a[1000001]",
    );
}

#[test]
fn what_typing_forbids_is_stuck() {
    for program in [
        "char c := 100 + 100",
        "int i; i := (long) 65536 * 65536",
        "struct P { bool b }; struct P p; p.b := 1",
        "struct P { bool b }; struct P p; int i := p.b + 1",
        "int a[2]; a := 1",
        "break",
    ] {
        let seen = short(&["run", "--unchecked"], "twhile-plus", program);
        assert!(seen.status == 1 && seen.err.contains("stuck"), "{program}: {seen:?}");
    }
}

#[test]
fn the_examples_run() {
    let mut results = String::new();
    for path in files("examples/twhile-plus", "twp") {
        let seen = twhile(&["run", path.to_str().unwrap()]);
        assert_eq!(seen.status, 0, "{seen:?}");
        results += &format!("# {}\n{}", path.file_name().unwrap().display(), seen.out);
    }
    expect![[r#"
        # collatz.twp
        n = 1
        peak = 9232
        steps = 111
        # matrix.twp
        a = {0 ↦ {0 ↦ 0, 1 ↦ 1, 2 ↦ 2}, 1 ↦ {0 ↦ 10, 1 ↦ 11, 2 ↦ 12}}
        t = {0 ↦ {0 ↦ 0, 1 ↦ 10}, 1 ↦ {0 ↦ 1, 1 ↦ 11}, 2 ↦ {0 ↦ 2, 1 ↦ 12}}
        # rectangle.twp
        r = {low ↦ {x ↦ 1, y ↦ 2}, high ↦ {x ↦ 5, y ↦ 5}}
        area = 12
        # sieve.twp
        count = 15
        largest = 47
        # widths.twp
        c = 100
        s = 1000
        sum = 1100
        square = 1210000000000
        low = 76
    "#]]
    .assert_eq(&results);
}
