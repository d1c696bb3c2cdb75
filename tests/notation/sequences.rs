//! Sequences with `…`, indices and overbars.

use expect_test::expect;

use crate::common::rules::Rules;

fn records() -> Rules {
    Rules::at("examples/textbook/records.rules")
}

const SYNTAX: &str = "syntax
  name x ::= NAME
  numeral n, j ::= INTEGER
  type T ::= Int | Bool | [T₁, …, Tₙ] | List T | (T̄) → T
  term t ::= n | x | true | [t̄] | {t₁; …; tₙ} | list(t̄) | t.j | fun (x̄:T̄) t  binds x̄ in t | call t(t̄) | next
  value v ::= n | true | [v̄] | fun (x̄:T̄) t
  context Γ ::= x ↦ T
precedence
  prefix fun List
  right →
  postfix .
";

fn tuples() -> Rules {
    Rules::new(SYNTAX).and(
        "check ∅ ⊢ t : T
judgment Γ ⊢ t : T   gives T

─── T-Int
Γ ⊢ n : Int

─── T-Next
Γ ⊢ next : Int

─── T-True
Γ ⊢ true : Bool

x:T ∈ Γ
─── T-Var
Γ ⊢ x : T

Γ ⊢ t₁ : T₁   Γ ⊢ t₂ : T₂   …   Γ ⊢ tₙ : Tₙ
─── T-Tuple
Γ ⊢ [t₁, t₂, …, tₙ] : [T₁, …, Tₙ]

Γ ⊢ t : [T₁, …, Tₙ]
─── T-Proj
Γ ⊢ t.j : Tⱼ

for each i   Γ ⊢ tᵢ : Tᵢ
─── T-Block
Γ ⊢ {t₁; …; tₙ} : Tₙ

Γ ⊢ t̄ : T
─── T-List
Γ ⊢ list(t̄) : List T

Γ, x₁:T₁, …, xₙ:Tₙ ⊢ t : T
─── T-Fun
Γ ⊢ fun (x₁:T₁, …, xₙ:Tₙ) t : (T₁, …, Tₙ) → T

Γ ⊢ t₀ : (T̄) → T    Γ ⊢ t̄ : T̄
─── T-Call
Γ ⊢ call t₀(t̄) : T

judgment t, n ⇓ v, n′   gives v, n′

─── E-Int
n₁, n ⇓ n₁, n

─── E-Next
next, n ⇓ n, ⟦n + 1⟧

─── E-Fun
fun (x̄:T̄) t, n ⇓ fun (x̄:T̄) t, n

t₁, n₀ ⇓ v₁, n₁   …   tₖ, nₖ₋₁ ⇓ vₖ, nₖ
─── E-Tuple
[t₁, …, tₖ], n₀ ⇓ [v₁, …, vₖ], nₖ

t₀, n ⇓ fun (x̄:T̄) t, n₁    [t̄], n₁ ⇓ [v̄], n₂    [x̄ ↦ v̄]t, n₂ ⇓ v, n₃
─── E-Call
call t₀(t̄), n ⇓ v, n₃",
    )
}

/// The type that a term has in the empty context.
#[track_caller]
fn type_of(rules: &Rules, term: &str) -> String {
    let answer = rules.output("derive --all", &format!("∅ ⊢ {term} : ?"));
    answer.trim_end().rsplit_once(" : ").unwrap().1.to_owned()
}

#[test]
fn a_proof_has_a_premise_for_each_item() {
    expect![[r#"
        ─────────────── T-True   ─────────── T-Rcd   ──────────────── T-False
        ∅ ⊢ true : Bool          ∅ ⊢ {} : {}         ∅ ⊢ false : Bool
        ───────────────────────────────────────────────────────────── T-Rcd
            ∅ ⊢ {a=true, b={}, c=false} : {a:Bool, b:{}, c:Bool}
            ──────────────────────────────────────────────────── T-Proj
                     ∅ ⊢ {a=true, b={}, c=false}.b : {}
    "#]]
    .assert_eq(&records().output("check", "{a=true, b={}, c=false}.b"));
}

#[test]
fn every_form_gives_the_same_by_the_machine_and_by_search() {
    let cases = [
        ("[]", "[]"),
        ("[1, true, [2]]", "[Int, Bool, [Int]]"),
        ("[1, true, [2]].2", "Bool"),
        ("{1; [2]; true}", "Bool"),
        ("list(1, 2, 3)", "List Int"),
        ("fun (a:Int, b:Bool) [b, a]", "(Int, Bool) → [Bool, Int]"),
        ("fun (a:Int, a:Bool) a", "(Int, Bool) → Bool"),
        ("call fun (a:Int, b:Bool) b(1, true)", "Bool"),
    ];
    let wrong = [
        "[1].2",
        "[1].0",
        "{}",
        "list(1, true)",
        "call fun (a:Int) a()",
        "call fun (a:Int) a(1, 2)",
        "call fun (a:Int) a(true)",
    ];
    for rules in tuples().both_ways() {
        for (term, wanted) in cases {
            assert_eq!(type_of(&rules, term), wanted);
            rules.proves("check", &[term]);
        }
        rules.refutes("check", &wrong);
    }
}

#[test]
fn a_value_is_handed_from_item_to_item() {
    let goal = "call fun (a:Int, b:Int) [b, next, a](next, next), 5 ⇓ ?, ?";
    for rules in tuples().both_ways() {
        assert!(rules.output("derive --all", goal).ends_with("⇓ [6, 7, 5], 8\n"));
        rules.proves("derive", &[goal, "[], 0 ⇓ ?, ?"]);
    }
}

#[test]
fn an_index_splits_a_sequence_at_every_place() {
    let rules = Rules::new(SYNTAX).and(
        "relation t ⟶ t′   gives t′

─── Next
next ⟶ 0

tⱼ ⟶ tⱼ′
─── Any
[t₁, …, tⱼ₋₁, tⱼ, tⱼ₊₁, …, tₙ] ⟶ [t₁, …, tⱼ₋₁, tⱼ′, tⱼ₊₁, …, tₙ]

t ⟶ t′
─── Leftmost
list(v̄, t, t̄) ⟶ list(v̄, t′, t̄)",
    );
    let answers = |goal: &str| {
        let mut lines: Vec<String> = rules
            .output("derive --all", goal)
            .lines()
            .map(|line| line.split_once("⟶ ").unwrap().1.into())
            .collect();
        lines.sort();
        lines
    };
    assert_eq!(answers("[next, 1, next] ⟶ ?"), ["[0, 1, next]", "[next, 1, 0]"]);
    assert_eq!(answers("list(1, next, next) ⟶ ?"), ["list(1, 0, next)"]);
    rules.output("verify", "[next, 1, next] ⟶ [next, 1, 0]   by Any\n  next ⟶ 0   by Next\n");
    assert_eq!(
        rules.wrong_line("list(next, next) ⟶ list(next, 0)   by Leftmost\n  next ⟶ 0   by Next\n"),
        1
    );
}

#[test]
fn written_premises_may_come_in_any_order_and_none_may_be_missing() {
    let lines = ["  ∅ ⊢ true : Bool   by T-True\n", "  ∅ ⊢ {} : {}   by T-Rcd\n"];
    let proof = |conclusion: &str, premises: &[&str]| {
        format!("∅ ⊢ {{a=true, b={{}}}} : {conclusion}   by T-Rcd\n{}", premises.concat())
    };
    let right = "{a:Bool, b:{}}";
    records().output("verify", &proof(right, &[lines[1], lines[0]]));
    for wrong in [
        proof(right, &lines[..1]),
        proof(right, &[lines[0], lines[1], lines[0]]),
        proof("{b:{}, a:Bool}", &lines),
    ] {
        assert_eq!(records().wrong_line(&wrong), 1, "{wrong}");
    }
    let twice =
        "∅ ⊢ {a=true, a=true} : {a:Bool, a:Bool}   by T-Rcd\n".to_owned() + lines[0] + lines[0];
    assert_eq!(records().wrong_line(&twice), 1);
}

#[test]
fn a_fault_in_a_program_is_reported_once_in_the_rule_s_own_terms() {
    let variant = "<a=true> as <a:Bool, b:{}>";
    let errors = [
        records().errors("check -q --message-format short", "{a=true, b=true true}.c", 1),
        records().errors("check -q --message-format short", "{a=true, a=false}", 1),
        records().errors(
            "check -q --message-format short",
            &format!("case {variant} of <a=x> ⇒ x end"),
            1,
        ),
        records().errors(
            "check -q --message-format short",
            &format!("case {variant} of <a=x> ⇒ x | <b=y> ⇒ y end"),
            1,
        ),
        tuples().errors("check -q --message-format short", "call fun (a:Int) a(1, 2)", 1),
    ];
    expect![[r#"
        <text>:1:12: error[T-App]: expected `T₁₁ → T₁₂`, found `Bool`
        <text>:1:1: error[T-Proj]: no item of `a:Bool, b:?` matches `c:Tⱼ`
        <text>:1:1: error[T-Rcd]: a label stands twice in `a=true, a=false`
        <text>:1:1: error[T-Case]: `a:Bool, b:{}` and `<a=x> ⇒ x` do not agree item by item
        <text>:1:56: error[T-Case]: expected `Bool`, found `{}`
        <text>:1:1: error[T-Call]: `t̄` has 2 items, but `T̄` has 1
    "#]]
    .assert_eq(&errors.concat());
}

#[test]
fn a_sequence_is_typed_in_ascii() {
    let rules = Rules::new(
        "syntax
  type T ::= Unit | {T_1, ..., T_n} | f(T_bar)

judgment T ok

--- Unit
Unit ok

T_1 ok  ...  T_n ok
--- Tuple
{T_1, ..., T_n} ok

T_bar ok
--- Call
f(T_bar) ok

relation T --> T'   gives T'

--- Drop
{T_1, ..., T_{j-1}, T_j, T_{j+1}, ..., T_n} --> {T_1, ..., T_{j-1}, T_{j+1}, ..., T_n}",
    );
    rules.proves("derive", &["{Unit, f(Unit, {})} ok", "{Unit, {}} --> {Unit}"]);
    expect![[r#"
        my

        type  T ::= Unit | {T₁, …, Tₙ} | f(T₁, …, Tₙ)


        T ok
        ════

                        T₁ ok    …    Tₙ ok           T̄ ok
        ─────── Unit    ─────────────────── Tuple    ─────── Call
        Unit ok           {T₁, …, Tₙ} ok             f(T̄) ok


        T ⟶ T′   (relation)
        ═══════════════════

        ─────────────────────────────────────────────────────────── Drop
        {T₁, …, Tⱼ₋₁, Tⱼ, Tⱼ₊₁, …, Tₙ} ⟶ {T₁, …, Tⱼ₋₁, Tⱼ₊₁, …, Tₙ}
        my

        type  T ::= Unit | {T_1, ..., T_n} | f(T_1, ..., T_n)


        T ok
        ====

                        T1 ok    ...    T_n ok           T_bar ok
        ------- Unit    ---------------------- Tuple    ----------- Call
        Unit ok           {T1, ..., T_n} ok             f(T_bar) ok


        T --> T'   (relation)
        =====================

        ------------------------------------------------------------------------------------ Drop
        {T1, ..., T_{j-1}, T_j, T_{j+1}, ..., T_n} --> {T1, ..., T_{j-1}, T_{j+1}, ..., T_n}
    "#]]
    .assert_eq(&(rules.output("rules", "") + &rules.output("rules --ascii", "")));
}

#[test]
fn a_record_of_ten_thousand_fields_is_checked_and_verified() {
    let fields: Vec<String> = (0..10_000).map(|field| format!("f{field}=true")).collect();
    let folder =
        [("my.rules", records().0), ("wide.rcd", format!("{{{}}}.f9999", fields.join(", ")))];
    let seen = crate::common::twhile_with(
        &folder,
        &["check", "--rules", "my.rules", "--format", "outline", "wide.rcd"],
    );
    assert_eq!(seen.out.matches("by T-True").count(), 10_000, "{}", seen.err);
    records().output("verify", &seen.out);
}

#[test]
fn a_root_may_have_a_bar_of_its_own() {
    let rules = Rules::new(
        "syntax\n term e ::= z | f(ē)\n terms ē ::= ε | e, ē @list\n
judgment ē ok\n\n─── None\nε ok\n\nē ok\n─── More\ne, ē ok",
    );
    assert_eq!(rules.output("derive --format outline", "z, z ok").matches("by More").count(), 2);
}

#[test]
fn a_slip_says_what_to_write() {
    let slip = |text: &str| {
        let error =
            Rules::new(SYNTAX).and("judgment t : T   gives T").and(text).errors("rules", "", 2);
        let lines =
            error.lines().filter(|line| line.starts_with("error") || line.contains("help:"));
        lines.map(|line| format!("{}\n", line.trim())).collect::<String>()
    };
    let slips = [
        "─── R\n[t₁, …, vₙ] : Int",
        "─── R\n[t₁, …, tₙ] : [T₁, …, Tₙ]",
        "t₁ : T₁   …\n─── R\n[t̄] : [T̄]",
        "t₁ : T₁   …   tₙ : Int\n─── R\n[t̄] : Int",
        "for each i   t : T\n─── R\n[t̄] : Int",
        "t̄ : T̄\n─── R\ntrue : Int",
        "tⱼ : T\n─── R\n[t̄] : T",
        "t : T\n─── R\n[v̄, t, t̄] : T",
        "t₁ : Int   …   tₘ : Int\n─── R\n[t₁, …, tₙ] : Int",
        "t₁ : Int   …   tₙ : Int\n─── R\n[t₁, …, tⱼ, …, tₙ].j : Int",
        "distinct t̄\n─── R\n[t̄] : Int",
        "─── R\nt̄ : Int",
        "syntax\n term t ::= <t₁, …, Tₙ>",
    ];
    expect![[r#"
        error[sequence]: this differs from what stands before the `…` in more than its indices
        = help: write the first item and the last alike, as in `l₁=t₁, …, lₙ=tₙ`

        error[sequence]: nothing gives the `Tᵢ` of this sequence
        = help: write the sequence in an input of the conclusion, or in an output of an earlier premise

        error[sequence]: a premise must follow this
        = help: write it like `Γ ⊢ t₁ : T₁   …   Γ ⊢ tₙ : Tₙ` or `for each i   Γ ⊢ tᵢ : Tᵢ`

        error[sequence]: this differs from what stands before the `…` in more than its indices
        = help: write the first item and the last alike, as in `l₁=t₁, …, lₙ=tₙ`

        error[sequence]: nothing in this premise has the index of its `for each`
        = help: write it like `for each i   Γ ⊢ tᵢ : Tᵢ`, or `t_i` for `tᵢ`

        error[sequence]: nothing says how many of this premise there are
        = help: write one of its sequences in an input of the conclusion, or in an output of an earlier premise

        error[sequence]: nothing says which item `tⱼ` is, and a judgment cannot choose
        = help: equate a part of the item with a known term, or find it with `∈`,

        error[sequence]: this can split a sequence in several ways, and a judgment cannot choose
        = help: declare the form with `relation` in place of `judgment`

        error[sequence]: one sequence ends at both `tₘ` and `tₙ`
        = help: give one of them another letter, or a prime

        error[sequence]: the sequence of `tᵢ` is whole in one place and split in another
        = help: split it alike everywhere, or pick an item by its index alone

        error[sequence]: `distinct` takes names, numerals or single words
        = help: write it like `distinct l̄`

        error[sequence]: a rule has one conclusion, and not one for each item
        = help: write the overbar inside a phrase that has a sequence, or leave it out

        error[grammar]: `Tₙ` has an index, but is in no sequence
        = help: write the first item and the last alike, as in `{l₁=t₁, …, lₙ=tₙ}`
    "#]].assert_eq(&slips.map(slip).join("\n"));
}

#[test]
fn binders_in_a_sequence_may_be_recursive() {
    let rules = Rules::new(
        "syntax
  name x ::= NAME
  pattern p ::= x | ⟨p, p⟩
  term t ::= x | unit | letrec x₁=t₁ and … and xₙ=tₙ in t   binds xᵢ in t
           | match p = t₁ in t₂   binds p in t₂
           | (t) @group
precedence
  prefix letrec match

relation t ⟶ t′   gives t′

─── Unfold
letrec x̄=t̄ in t ⟶ [x̄ ↦ letrec x̄=t̄ in t̄]t",
    );
    let answer = rules.output("derive --all", "letrec a=b and b=unit in a ⟶ ?");
    assert!(answer.ends_with("⟶ letrec a=b and b=unit in b\n"), "{answer}");
}
