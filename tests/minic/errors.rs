//! Each numbered error with its place, and the programs next to it that are right.

use crate::common::twhile;
use crate::{accepts, main_of, rejects};

/// A name of each kind, for the statements under test to use.
const NAMES: &str = "int i; float r; bool b; int a[2]; float fs[2]; void v() {} \
                     int f(int n, float x) { return n; } void g(int p[2]) {}";

fn program(body: &str) -> String {
    format!("{NAMES} {}", main_of(body))
}

#[track_caller]
fn refuses(body: &str, message: &str) {
    rejects(&program(body), &[message]);
}

#[test]
fn error_0_no_main() {
    rejects("«int f() { return 1; }»", &["#0: the program defines no function `main`"]);
    rejects("«int main;»", &["#0:"]);
    rejects("«int main();»", &["#0:"]);
    rejects("«»", &["#0:"]);
    rejects("«int f() { return «y»; }»", &["#5:", "#0:"]);
    accepts("int main(float x, bool a[2]) { return main(1, a); }");
}

#[test]
fn error_1_result_of_main() {
    rejects("void «main»() {}", &["#1: `main` must return `int`, not `void`"]);
    rejects("«float «main»();»", &["#1:", "#0:"]);
}

#[test]
fn error_2_declared_twice() {
    refuses("int x; float «x»;", "#2: `x` is already declared in this scope");
    refuses("int x, «x»[2];", "#2:");
    for program in [
        "int «putInt»;",
        "void «putLn»() {}",
        "void «putLn»();",
        "int f; int «f»() {}",
        "int f; int «f»();",
        "int f(); int «f»;",
        "int f() {} int «f»() {}",
        "int f() {} int f(); int «f»() {}",
        "int f(int x, int «x») {}",
        "int f(int x, bool «x»[2]);",
        "int f(int x) { int «x»; }",
    ] {
        rejects(&format!("{program} int main() {{}}"), &["#2:"]);
    }
    accepts("int x; int f(int f, int x) { { bool x, putInt; } } int main() { int main; }");
}

#[test]
fn errors_3_and_4_void() {
    refuses("«void x»;", "#3: the variable `x` cannot have type `void`");
    refuses("«void x[2]»;", "#4: `x` cannot be an array of `void`");
    rejects("int main(«void x») {}", &["#3: the parameter `x` cannot have type `void`"]);
    rejects("int f(int n, «void x[2]»); int main() {}", &["#4:"]);
}

#[test]
fn error_5_not_declared() {
    refuses("«y» = 1;", "#5: `y` is not declared");
    for body in ["i = «y»[1];", "«h»(1);", "int z = «z»;", "{ int z; } «z» = 1;"] {
        refuses(body, "#5:");
    }
    rejects("int main() { «later»(); } void later() {}", &["#5:"]);
    rejects("int f(int n); int main() { return «n»; }", &["#5:"]);
    rejects(&program("«h»(«y», «1 + true»);"), &["#5:", "#5:", "#9:"]);
    accepts(&program("int i = i, j = i;"));
}

#[test]
fn a_name_used_too_early_is_shown_its_declaration() {
    for program in ["int main() { f(); } void f() {}", "int x = y; int y; int main() {}"] {
        let seen = twhile(&["check", "-q", "--rules", "minic", "-e", program]);
        assert!(seen.err.contains("it is declared only later, here"), "{}", seen.err);
    }
}

#[test]
fn error_6_value_does_not_fit() {
    refuses("i = «1.5»;", "#6: cannot assign `float` to `i`, which has type `int`");
    refuses("«int x = true»;", "#6: cannot initialise `x`, which has type `int`, with `bool`");
    for body in [
        "a = «a»;",
        "i = «a»;",
        "a[0] = «b»;",
        "i = «v()»;",
        "b = «\"s\"»;",
        "for (i = «r»;;) {}",
        "for (;; b = «1») {}",
    ] {
        refuses(body, "#6:");
    }
    accepts(&program("float x = i; r = 1; fs[0] = a[1]; for (r = 0;; r = i) {}"));
}

#[test]
fn error_8_return() {
    refuses("return «r»;", "#8: cannot return `float` where the result type is `int`");
    refuses("«return;»", "#8: `return` needs a value, as the result type is `int`");
    refuses("return «a»;", "#8:");
    rejects("void f() { return «f()»; } int main() {}", &["#8:"]);
    accepts("float f() { return 1; } void g() { return; } int main() {}");
}

#[test]
fn error_9_binary_operands() {
    refuses("i = «1 + true»;", "#9: `+` cannot be applied to `int` and `bool`");
    for operation in [
        "b * b",
        "b < b",
        "i == b",
        "i && b",
        "r || r",
        "a + 1",
        "a == a",
        "v() == v()",
        "\"s\" == \"s\"",
    ] {
        refuses(&format!("b = «{operation}»;"), "#9:");
    }
    refuses("i = «i / r»;", "#6:");
    accepts(&program("b = i < r && r >= i || b == b && i != r; i = i / i; r = r - i * r;"));
}

#[test]
fn error_10_unary_operand() {
    refuses("b = «!i»;", "#10: unary `!` cannot be applied to `int`");
    for body in ["i = «-b»;", "i = «+a»;", "i = -«+\"s\"»;"] {
        refuses(body, "#10:");
    }
    accepts(&program("i = -+-i; r = -r; b = !!b;"));
}

#[test]
fn error_11_function_as_variable() {
    refuses("i = «f» + 1;", "#11: `f` is a function, but is used as a variable");
    for body in ["«f» = 1;", "putInt(«getInt»);", "for («f» = 1;;) {}"] {
        refuses(body, "#11:");
    }
}

#[test]
fn error_12_not_an_array() {
    refuses("«i[0]» = 1;", "#12: `i` is not an array, so it takes no subscript");
    refuses("b = «f[0]»;", "#12:");
}

#[test]
fn errors_13_to_16_initialisers() {
    refuses("int x[3] = {1, «2.5», 3};", "#13: an array of `int` cannot hold `float`");
    refuses("«int x = {true}»;", "#14: `x` is not an array, so it takes no list in braces");
    refuses("«int x[2] = a»;", "#15: the array `x[2]` needs a list in braces");
    refuses(
        "«int x[1] = {1, 2}»;",
        "#16: too many elements: `x[1]` has room for 1, but is given 2",
    );
    rejects(&program("«int x[1] = {«b», «r»}»;"), &["#16:", "#13:", "#13:"]);
    rejects(&program("«int x = {«y»}»;"), &["#14:", "#5:"]);
    accepts("int none[0]; float x[3] = {1, getFloat()}; int n = none[5]; int main() {}");
}

#[test]
fn error_17_subscript() {
    refuses("i = a[«r»];", "#17: a subscript must be an `int`");
    refuses("a[«b»] = 1;", "#17:");
}

#[test]
fn error_19_call_of_a_variable() {
    refuses("«i»(1);", "#19: `i` is a variable, so it cannot be called");
    refuses("int putLn; «putLn»();", "#19:");
}

#[test]
fn errors_20_to_22_conditions() {
    refuses("if («i») {}", "#20: the condition of `if` must be a `bool`");
    refuses("if («a») {} else {}", "#20:");
    refuses("for (; «r»;) {}", "#21: the condition of `for` must be a `bool`");
    refuses("while («i + 1») {}", "#22: the condition of `while` must be a `bool`");
}

#[test]
fn errors_23_and_24_count_of_arguments() {
    refuses("«f(1, 2, 3)»;", "#23: too many arguments: `f` takes 2, but is given 3");
    refuses("«f(1)»;", "#24: too few arguments: `f` takes 2, but is given 1");
    refuses("b = «f(true, true, true)»;", "#23:");
    refuses("«f(true)»;", "#24:");
    rejects(&program("«v(1, «y»)»;"), &["#23:", "#5:"]);
}

#[test]
fn error_25_argument() {
    refuses("«f(1, b)»;", "#25: argument 2 has type `bool`, but its parameter has type `float`");
    for body in ["«g(fs)»;", "«g(1)»;", "int c[3]; «g(c)»;", "«putInt(a)»;", "«putString(1)»;"]
    {
        refuses(body, "#25:");
    }
    rejects(&program("««f(r, v())»»;"), &["#25:", "#25:"]);
    accepts(&program("f(i, i); g(a); putString(getString()); getInt();"));
}

#[test]
fn errors_26_and_27_outside_a_loop() {
    refuses("if (b) «break;»", "#26: `break` is not inside a loop");
    refuses("while (b) {} «continue;»", "#27: `continue` is not inside a loop");
    accepts(&program("while (b) { if (b) break; else { continue; } } for (;;) break;"));
}

#[test]
fn error_28_heads_disagree() {
    rejects(
        "int f(int n); int «f»(float n) {} int main() {}",
        &["#28: `f` has type `(float) → int` here, but was declared with `(int) → int`"],
    );
    for heads in ["int f(); void «f»();", "int f(int a[2]) {} int «f»(int a[3]);"] {
        rejects(&format!("{heads} int main() {{}}"), &["#28:"]);
    }
    accepts("int f(int a); int f(int b); int f(int c) {} int f(int d); int g(); int main() {}");
}

#[test]
fn a_faulty_expression_suits_every_context() {
    for context in [
        "i = $;",
        "b = true + $;",
        "b = $ && 1;",
        "b = !$;",
        "a = $;",
        "i = a[$];",
        "f($, 1);",
        "g($);",
        "if ($) {}",
        "while ($) {}",
        "for (; $;) {}",
        "return $;",
        "int x = $;",
        "int x[2] = {$};",
    ] {
        refuses(&context.replace('$', "«y»"), "#5:");
        refuses(&context.replace('$', "(«1 < b»)"), "#9:");
    }
    rejects("void f() { return «y»; } int main() { «z» = f(); }", &["#5:", "#5:"]);
}

#[test]
fn a_faulty_declaration_suits_every_use() {
    refuses("«void x» = 1; x = true; i = x[0];", "#3:");
    refuses("«void x[2]»; x[0] = 1; g(x);", "#4:");
    refuses("int x; bool «x»; x = 1; x = true;", "#2:");
    rejects("int f(«void p») { return p; } int main() { f(1); }", &["#3:"]);
    rejects("int f(int p, float «p») { return p; } int main() {}", &["#2:"]);
    rejects("int «putInt»; int main() { putInt(1); }", &["#2:"]);
    rejects("int main() {} int «main»;", &["#2:"]);
    rejects("int f(int n); int «f»() {} int main() { f(1); f(); }", &["#28:"]);
}

#[test]
fn a_later_declarator_is_pointed_at_alone() {
    rejects(&program("int x = «y», «z = true»; «void p», «q[2]»;"), &["#5:", "#6:", "#3:", "#4:"]);
}

#[test]
fn a_wrong_initialiser_leaves_its_variable_its_type() {
    rejects(&program("«int x = true»; x = «false»;"), &["#6:", "#6:"]);
}
