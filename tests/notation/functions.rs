//! Functions by equations.

use expect_test::expect;

use crate::common::rules::Rules;

fn levels() -> Rules {
    Rules::new(
        "syntax
  name x ::= NAME
  numeral n ::= INTEGER
  level τ ::= L | H
  expression e ::= n | x | e + e | if e then e else e | (e) @group
  context Γ ::= x ↦ τ
precedence
  prefix if
  left + ⊔

check x:H, y:L ⊢ e : τ

function τ₁ ⊔ τ₂ = τ
  L ⊔ τ = τ
  H ⊔ τ = H

function size(e) = n
  size(e₁ + e₂)               = ⟦size(e₁) + size(e₂) + 1⟧
  size(if e then e₁ else e₂)  = size(e₁)   if size(e₁) > size(e₂)
  size(if e then e₁ else e₂)  = size(e₂)
  size(e)                     = 1

judgment Γ ⊢ e : τ   gives τ

──── Numeral
Γ ⊢ n : L

──── Name
Γ ⊢ x : Γ(x)

Γ ⊢ e₁ : τ₁    Γ ⊢ e₂ : τ₂    size(e₁) ≤ 3
──── Sum
Γ ⊢ e₁ + e₂ : τ₁ ⊔ τ₂

Γ ⊢ e : τ    Γ ⊢ e₁ : τ₁    Γ ⊢ e₂ : τ₂    τ ⊔ τ₁ ⊔ τ₂ = τ′
──── If
Γ ⊢ if e then e₁ else e₂ : τ′
"
        .replace("x:H, y:L", "`x`:H, `y`:L")
        .as_str(),
    )
}

#[test]
fn calls_take_no_steps() {
    for rules in levels().both_ways() {
        let proof = rules.output("derive --format outline", "x:H ⊢ if 1 then 2 + x else 3 : ?");
        expect![[r#"
            Γ₁ ⊢ if 1 then 2 + x else 3 : H   by If
              Γ₁ ⊢ 1 : L   by Numeral
              Γ₁ ⊢ 2 + x : H   by Sum
                Γ₁ ⊢ 2 : L   by Numeral
                Γ₁ ⊢ x : H   by Name
                size(2) ≤ 3
              Γ₁ ⊢ 3 : L   by Numeral
              L ⊔ H ⊔ L = H

            where Γ₁ = ∅[x ↦ H]
        "#]]
        .assert_eq(proof.split_once("\n\n").unwrap().1);
        rules.proves("check", &["1 + y", "if y then x + 1 else 2"]);
        rules.refutes("check -q", &["1 + 2 + 3 + 4"]);
    }
}

#[test]
fn the_first_equation_that_fits_applies() {
    levels().prints(
        "derive --all",
        &[
            ("size(1 + 2) = ?", "size(1 + 2) = 3"),
            ("size(if 1 then 1 + 2 else 3) = ?", "size(if 1 then 1 + 2 else 3) = 3"),
            ("size(if 1 then 3 else 1 + 2 + 3) = ?", "size(if 1 then 3 else 1 + 2 + 3) = 5"),
        ],
    );
}

#[test]
fn an_equation_that_fits_and_has_no_value_does_not_give_way() {
    let rules = Rules::new(
        "syntax\n numeral n ::= INTEGER\n
function inverse(n) = n′
  inverse(n) = ⟦100 / n⟧   if n < 10
  inverse(n) = 0           otherwise",
    );
    rules.prints(
        "derive --all",
        &[("inverse(5) = ?", "inverse(5) = 20"), ("inverse(50) = ?", "inverse(50) = 0")],
    );
    rules.refutes("derive", &["inverse(0) = ?"]);
    rules.refutes("derive --all", &["inverse(0) = ?"]);
}

#[test]
fn a_guard_is_derived_once() {
    let rules = Rules::at("examples/textbook/while.rules");
    let deep = format!("{}false{}", "(".repeat(60), " ∧ true)".repeat(60));
    assert!(rules.output("derive --all", &format!("ℬ⟦{deep}⟧∅ = ?")).ends_with("= false\n"));
}

#[test]
fn a_call_with_no_value_fails_its_premise() {
    let rules = Rules::at("examples/textbook/while.rules");
    let error = rules.errors("derive", "⟨x := y + 1, x ↦ 1⟩ ⇒ ?", 1);
    assert!(error.contains("`𝒜⟦y + 1⟧s` has no value"), "{error}");
}

#[test]
fn a_student_writes_the_call_or_its_value() {
    let proof = |level: &str, size: &str| {
        format!(
            "x:H ⊢ x + 1 : {level}   by Sum\n  x:H ⊢ x : H   by Name\n  x:H ⊢ 1 : L   by Numeral\n  {size}\n"
        )
    };
    for (level, size) in [("H", "1 ≤ 3"), ("H ⊔ L", "size(x) ≤ 3"), ("L ⊔ H", "")] {
        levels().output("verify", &proof(level, size));
    }
    assert_eq!(levels().wrong_line(&proof("L ⊔ L", "")), 1);
    assert_eq!(levels().wrong_line(&proof("H", "2 ≤ 3")), 1);
}

#[test]
fn a_function_is_typed_in_ascii() {
    let rules = Rules::new(
        "syntax\n numeral n ::= INTEGER\n expression e ::= n | e + e\nprecedence\n left +\n
function V[[e]] = n
  V[[n]] = n
  V[[e1 + e2]] = [[V[[e1]] + V[[e2]]]]",
    );
    rules.prints("derive --all", &[("V⟦1 + 2⟧ = ?", "V⟦1 + 2⟧ = 3")]);
}

#[test]
fn an_extension_s_equations_come_first() {
    let files = [
        ("base.rules", levels().0),
        ("my.rules", "extends base.rules\n\nfunction size(e) = n\n  size(x) = 7\n".into()),
    ];
    let seen = crate::common::twhile_with(
        &files,
        &["derive", "--rules", "my.rules", "--all", "size(x + 1) = ?"],
    );
    assert_eq!(seen.out, "size(x + 1) = 9\n", "{}", seen.err);
}

#[test]
fn a_slip_says_what_to_write() {
    let slip = |text: &str| {
        let rules = Rules::new(&format!("syntax\n numeral n ::= INTEGER\n\n{text}\n"));
        let error = rules.errors("rules", "", 2);
        let lines =
            error.lines().filter(|line| line.starts_with("error") || line.contains("help:"));
        lines.map(|line| format!("{}\n", line.trim())).collect::<String>()
    };
    let slips = [
        "function f(n) = n′",
        "function f(n) = n′\n  f(n) = n₁",
        "function f(n) = n′\n  n < 3",
        "function f(n) = n′\n  f(n) 3",
        "function n₁ n₂ = n\n  1 2 = 3",
        "function f(n)\n  f(n) = n",
        "function f(n) = n′\n  f(0) = 0\n\n─── One\nf(1) = 1",
    ];
    expect![[r#"
        error[function]: this function has no equations
        = help: write them on the lines right below

        error[unbound]: nothing gives `n₁` a value
        = help: did you mean `n`?

        error[function]: this is no equation of the function above
        = help: an equation has the form `f(n) = n`, and then perhaps `if` and premises

        error[phrase]: this is neither a judgment nor a side condition
        = help: check each phrase against the grammar; in a rule file, two spaces or more end a premise
        = help: an equation has the form `f(n) = n`, and then perhaps `if` and premises

        error[grammar]: a function needs a name or a symbol before the `=`, and a metavariable after it
        = help: write it like `function size(t) = n`

        error[grammar]: a function needs a name or a symbol before the `=`, and a metavariable after it
        = help: write it like `function size(t) = n`

        error[rule]: a function has equations, and no rules
        = help: write this under its `function` line, with any premises after `if`
    "#]].assert_eq(&slips.map(slip).join("\n"));
}
