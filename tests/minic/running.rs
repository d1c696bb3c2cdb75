//! What programs print, where they fault, and that wrong ones get stuck.

use crate::common::{files, root, twhile_in};
use crate::{command, main_of, marks};

#[track_caller]
fn prints(program: &str, output: &str) {
    let seen = command(&["run"], program, "");
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, output, ""));
}

#[track_caller]
fn faults(program: &str, input: &str, message: &str) {
    let seen = command(&["run"], program, input);
    let place = format!("p.mc:1:{}: ", marks(program)[0].0);
    let is_there =
        seen.err.starts_with(&place) && seen.err.ends_with(&format!("fault: {message}\n"));
    assert!(seen.status == 1 && is_there, "{program}\n{}", seen.err);
}

/// `.ci/checks/minic.sh` holds the same files against gcc.
#[test]
fn the_examples_print_what_gcc_does() {
    let expected = files("tests/minic/expected", "out");
    for output in &expected {
        let program = root().join("examples/minic").join(output.file_name().unwrap());
        let input = std::fs::read(program.with_extension("in")).unwrap_or_default();
        let program = program.with_extension("mc");
        let seen = twhile_in(root(), &["run", program.to_str().unwrap()], &input);
        assert_eq!((seen.status, seen.out), (0, std::fs::read_to_string(output).unwrap()));
    }
    let ill_typed = files("examples/minic/ill-typed", "mc");
    assert_eq!(expected.len() + ill_typed.len(), files("examples/minic", "mc").len());
}

#[test]
fn everything_starts_at_zero() {
    prints(
        "int g; float a[2] = {1}; int main(bool b, int p[2]) { float x; putInt(g + p[1]); \
         putFloat(x + a[1]); putBool(b); }",
        "00.0false",
    );
    prints(
        &main_of(
            "int i; for (; i < 2; i = i + 1) { int x, a[1]; putInt(x + a[0]); x = 1; a[0] = 1; }",
        ),
        "00",
    );
}

#[test]
fn an_int_becomes_a_float_wherever_one_is_wanted() {
    prints(
        "float one() { return 1; } float half(float x) { return x / 2; } \
         int main() { float x = 1, a[2] = {1}; putFloat(x / 2 + a[0] / 2 + one() / 2 + half(1)); \
         x = 1; a[1] = 1; putFloat(x / 2 + a[1] / 2); putFloat(1); }",
        "2.01.01.0",
    );
}

#[test]
fn arrays_are_shared_and_scalars_are_copied() {
    prints(
        "void set(int a[2], int b[2], int n) { a[0] = 7; b[1] = b[0]; n = 7; } \
         int main() { int a[2], n; set(a, a, n); putInt(a[1]); putInt(n); }",
        "70",
    );
}

#[test]
fn a_name_means_the_declaration_that_the_checker_found() {
    prints(
        "int x = 1; void show() { putInt(x); } \
         int main() { int x = x + 1; show(); { int x = x + 1, putLn = 4; putInt(x * putLn); } putInt(x); putLn(); }",
        "1122\n",
    );
}

#[test]
fn operands_and_arguments_run_from_the_left() {
    prints(
        "int a[3]; int say(int n) { putInt(n); return n; } void two(int x, int y) {} \
         int main() { a[say(1)] = say(2) + say(3); two(say(4), say(5)); }",
        "12345",
    );
}

#[test]
fn an_initialiser_may_call_a_function_whose_body_comes_later() {
    prints(
        "int f(); int x = f(); int y = 5; int f() { return y + 1; } int f(); \
         int main() { putInt(x); putInt(f()); }",
        "16",
    );
}

#[test]
fn jumps_leave_the_innermost_loop_or_the_function() {
    prints(
        "int main() { int i; for (i = 0;; i = i + 1) { if (i == 1) continue; \
         while (true) { if (i == 3) return 9; break; } putInt(i); } }",
        "02",
    );
}

#[test]
fn main_gives_zero_when_it_ends_without_return() {
    prints("int main(bool again) { if (!again) putInt(main(true)); }", "0");
}

#[test]
fn a_huge_array_costs_only_what_is_written() {
    prints(&main_of("int a[2147483647]; a[2147483646] = 3; putInt(a[2147483646] + a[5]);"), "3");
}

#[test]
fn faults_are_shown_at_their_place() {
    let overflow = |operation| format!("{operation} overflows 32 bits");
    for (body, message) in [
        (
            "int a[2]; putInt(«a[2]»);",
            "index 2 is out of range for `a`, whose size is 2".to_owned(),
        ),
        ("int a[2]; «a[-1]» = 0;", "index -1 is out of range for `a`, whose size is 2".to_owned()),
        ("int x; x = 1 + «1 / x»;", "division by zero".to_owned()),
        ("putFloat(«1 / -0.0»);", "division by zero".to_owned()),
        ("int x = 2147483647; x = «x + 1»;", overflow("2147483647 + 1")),
        ("putInt(«-2 - 2147483647»);", overflow("-2 - 2147483647")),
        ("putInt(«65536 * 32768»);", overflow("65536 * 32768")),
        ("int x = -2147483647 - 1; x = «x / -1»;", overflow("-2147483648 / -1")),
        ("int x = -2147483647 - 1; x = «-x»;", overflow("-(-2147483648)")),
        ("putFloat(«1e38 * 10»);", overflow("1e38 * 10")),
    ] {
        faults(&main_of(body), "", &message);
    }
    faults("int «f»() {} int main() { f(); }", "", "`f` ended without returning a value");
    faults("int f(); int main() { «f()»; }", "", "`f` has a prototype, but no body");
}

#[test]
fn input_that_does_not_parse_is_a_fault() {
    for input in ["", "x", "1.5", "2147483648"] {
        faults(&main_of("«getInt()»;"), input, "the input has no `int` next");
    }
    for input in ["1,5", "nan", "1e99"] {
        faults(&main_of("«getFloat()»;"), input, "the input has no `float` next");
    }
    faults(&main_of("«getBool()»;"), "1", "the input has no `true` or `false` next");
    faults(&main_of("getString(); «getString()»;"), "one", "the input has no word left");
}

#[test]
fn what_was_printed_before_a_fault_stays() {
    let seen = command(&["run"], &main_of("putInt(getInt()); putInt(1 / getInt());"), "-4\n0");
    assert_eq!((seen.status, seen.out.as_str()), (1, "-4"));
}

#[test]
fn ill_typed_programs_get_stuck() {
    for program in [
        "void f(int n) {} int main() { f(1.5); }",
        "void f(float x) {} int main() { f(true); }",
        "void f(int a[2]) {} int main() { int b[3]; f(b); }",
        "void f(float a[2]) {} int main() { int b[2]; f(b); }",
        "void f(int n) {} int main() { f(); }",
        "void f() {} int main() { f(1); }",
        "int f() { return true; } int main() { f(); }",
        "int f() { return; } int main() { f(); }",
        "void f() { return 1; } int main() { f(); }",
        "void f() { break; } int main() { while (true) f(); }",
        "int main() { return 1.5; }",
        "int main() { continue; }",
        "int main() { putInt(1.5); }",
        "int main() { int x = 1.5; }",
        "int main() { int a[1] = {1, 2}; }",
        "int main() { int a[1]; a[0] = true; }",
        "int main() { int a[1]; a = a; }",
        "int main() { int x; x(); }",
        "int main() { void x; }",
        "int main() { if (1) {} }",
        "int main() { putBool(1 == true); }",
        "int main() { putInt(1 + true); }",
    ] {
        let seen = command(&["run", "--unchecked"], program, "");
        assert!(seen.status == 1 && seen.err.contains(": stuck: "), "{program}\n{}", seen.err);
    }
}
