//! The ways in which people write one derivation.

use expect_test::expect;
use twhile::verify::Grade::{Incomplete, Malformed, Unchecked, Wrong};

use crate::properties::assert_round_trips;
use crate::{graded, passes, shipped};

#[test]
fn notation_is_ascii_or_unicode_and_contexts_are_written_out_or_named() {
    let twhile = shipped("twhile");
    for context in [
        "x:int, y:bool",
        "y : bool, x : int",
        "{x ↦ int, y ↦ bool}",
        "empty[x |-> int][y |-> bool]",
        "Gamma1",
        "Γ₁",
        "G",
        "H, y:bool",
    ] {
        passes(
            &twhile,
            &format!(
                "x:int |- bool y; y := true by T-Decl
                   {context} ⊢ y := true by T-Assign
                     {context} |- true : bool by T-True
                 where Gamma1 = H[y ↦ bool]
                       H = x:int
                       G = H, y:bool"
            ),
        );
    }
}

#[test]
fn layout_is_free() {
    let twhile = shipped("twhile");
    for text in [
        "|- !true : bool by T-Not\n |- true : bool by T-True",
        "```text\n|- !true : bool by T-Not\n |- true : bool by T-True\n```",
        "|- !true : bool by T-Not\r\n\t|- true : bool\tby\tT-True\r\n",
        "\u{FEFF}    ⊢ not true : bool BY t-not\n\n\u{A0}\u{A0}\u{A0}\u{A0}\u{A0}⊢ (true) : bool by (T-TRUE)  ",
        "# Ann\nformat 1\nlanguage TWhile\n|- !true : bool by T-Not # one\n// two\n  |- true : bool by T-True",
        "Γ = x:int\nD0:\nΓ |- !true : bool by T-Not\n  Γ |- true : bool by D1\n𝒟₁:\n  Γ |- true : bool by T-True",
        "where\n  Γ = x:int\nΓ |- x := 1 by T-Assign\n  Γ |- 1 : int by T-Int\n  int = int\n  Γ(x) = int",
    ] {
        passes(&twhile, text);
    }
}

#[test]
fn premises_may_come_in_any_order() {
    passes(
        &shipped("twhile"),
        "|- 1 + 2 : int by T-Add\n  |- 2 : int by T-Int\n  |- 1 : int by T-Int",
    );
}

#[test]
fn a_written_context_need_not_show_its_scopes() {
    passes(
        &shipped("twhile"),
        "x:int |- { bool x; skip } by T-Block
           x:int |- bool x; skip by T-Decl
             x notin scope(x:int)
             x:bool |- skip by T-Skip",
    );
}

#[test]
fn an_evaluation_may_write_its_stores_out() {
    passes(
        &shipped("twhile"),
        "<{ int x }, {x |-> 7}> ==> {x |-> 7} by E-Block
           <int x, {x |-> 7}> ==> {x |-> 0} by E-DeclInt",
    );
}

#[test]
fn a_program_may_use_the_words_of_the_outline_as_names() {
    let names = "by where format language FAILS open close in empty eps fresh read dom scope size D1 e1 e_1 S1 Gamma1 sigma2 Γ τ ε 값 forall";
    let (twhile, minic, ml) = (shipped("twhile"), shipped("minic"), shipped("ml"));
    for x in names.split(' ') {
        assert_round_trips(
            &twhile,
            &format!("int {x}; {x} := 1 + 1 + 1 + 1 + 1 + 1 + {x}; {{ bool {x}; skip }}"),
        );
        if x.is_ascii() && x != "in" {
            assert_round_trips(
                &minic,
                &format!("int f(int {x}) {{ return {x}; }} int main() {{ int {x}; f({x}); }}"),
            );
        }
        if x.starts_with(|first: char| first.is_ascii_lowercase()) && !["in", "open"].contains(&x) {
            assert_round_trips(
                &ml,
                &format!("let f {x} = [{x}] in let g (y, {x}) = y {x} 1 in f g"),
            );
        }
    }
}

#[test]
fn strings_stay_text() {
    let text =
        r#"int main() { putString("stand by me  # ✗ FAILS ? Γ₁ ` 'a\n"); putString("a by b"); }"#;
    assert!(assert_round_trips(&shipped("minic"), text));
}

#[test]
fn negative_values_read_back_where_minus_is_an_operator() {
    assert!(assert_round_trips(&shipped("ml"), "let x = 0 - 5 in (-x, [x; -1])"));
    assert!(assert_round_trips(
        &shipped("minic"),
        "int main() { float f; f = -1.5 * 2; putInt(-2147483647 - 1); }"
    ));
}

#[test]
fn a_binding_may_be_hidden_by_the_next_in_the_same_rule() {
    assert_round_trips(&shipped("ml"), "let (_, _) = ([], fun x -> x) in fun (_, _) -> -0");
}

#[test]
fn a_list_of_lists_is_not_arithmetic_in_ascii() {
    assert!(assert_round_trips(&shipped("ml"), "let x = [[1 + 2]] in (x, [[-(3)]])"));
}

#[test]
fn a_hole_is_incomplete_and_the_rest_is_still_checked() {
    let twhile = shipped("twhile");
    graded(
        &twhile,
        Incomplete,
        "|- !true : bool by T-Not\n  |- true : ? by T-True",
        expect![[r#"
        d:2:13: warning[hole]: this is left to be done
    "#]],
    );
    graded(
        &twhile,
        Incomplete,
        "|- !true : bool by T-Not …",
        expect![[r#"
        d:1:20: warning[hole]: this is left to be done
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "|- 1 + 2 : int by T-Add\n  |- 1 : int by ?\n  |- 2 : bool by ?",
        expect![[r#"
        d:1:19: error[T-Add]: wrong type in line 3: T-Add needs `∅ ⊢ 2 : int`
        d:2:17: warning[hole]: this is left to be done
        d:3:18: warning[hole]: this is left to be done
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "|- !true : bool by ?\n  |- true : bool by T-Int",
        expect![[r#"
        d:1:20: warning[hole]: this is left to be done
        d:2:21: error[T-Int]: wrong rule: T-Int concludes `Γ ⊢ n : int`
    "#]],
    );
}

#[test]
fn a_faulty_layout_is_named() {
    let twhile = shipped("twhile");
    graded(
        &twhile,
        Malformed,
        "# nothing\n",
        expect![[r#"
        d:1:1: error[layout]: this file holds no derivation
    "#]],
    );
    graded(
        &twhile,
        Malformed,
        "|- skip by D1\nD1:\n|- skip by T-Skip\nD1:\n|- skip by T-Skip",
        expect![[r#"
            d:4:1: error[layout]: there are two subderivations called `D1`
        "#]],
    );
    graded(
        &twhile,
        Unchecked,
        "format 2\n|- skip by T-Skip",
        expect![[r#"
        d:1:8: error[layout]: this is version 2 of the format, but only 1 is known
    "#]],
    );
}

#[test]
fn a_derivation_cannot_rest_on_itself() {
    let twhile = shipped("twhile");
    graded(
        &twhile,
        Malformed,
        "|- 1 : bool by D1\nD1:\n|- 1 : bool by D1",
        expect![[r#"
            d:3:16: error[layout]: this step rests on itself
        "#]],
    );
    graded(
        &twhile,
        Malformed,
        "D1:\n|- 1 : bool by D1",
        expect![[r#"
            d:2:16: error[layout]: this step rests on itself
        "#]],
    );
    graded(
        &twhile,
        Wrong,
        "Γ |- skip by T-Skip\nwhere Γ = Γ1, x:int\n Γ1 = Γ",
        expect![[r#"
        d:2:7: error[syntax]: `Γ` is defined in terms of itself
    "#]],
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    let twhile = shipped("twhile");
    graded(
        &twhile,
        Wrong,
        "|- !true : bool by T-Not\n  Γ |- true : bool by T-True",
        expect![[r#"
        d:2:3: error[syntax]: `Γ` is not defined
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "|- 1 + : int by T-Int",
        expect![[r#"
        d:1:1: error[syntax]: this is neither a judgment nor a side condition
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "|- 1 ÷ 2 : int by T-Sub",
        expect![[r#"
        d:1:6: error[syntax]: `÷` is neither a token of the language nor a metavariable
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "Γ |- skip by T-Skip\nwhere Γ = x:int\n Gamma = x:bool",
        expect![[r#"
        d:3:2: error[syntax]: `Gamma` is defined twice
    "#]],
    );
    graded(
        &twhile,
        Wrong,
        "close(x:int) |- skip by T-Skip",
        expect![[r#"
        d:1:1: error[syntax]: this is undefined
    "#]],
    );
}

#[test]
fn a_colour_code_is_named() {
    graded(
        &shipped("twhile"),
        Malformed,
        "|- \u{1b}[1mskip\u{1b}[0m by T-Skip",
        expect![[r#"
        d:1:4: error[layout]: stray control character U+001B in `\u001b[1mskip\u001b[0m`
    "#]],
    );
}
