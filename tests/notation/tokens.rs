//! Numerals as tokens, long subscripts, and productions that start alike.

use crate::common::rules::Rules;

/// A language whose `run` prints its program back.
fn echo(syntax: &str) -> Rules {
    Rules(format!(
        "syntax\n{syntax}\nrun t ⇓ t′\njudgment t ⇓ t′  gives t′\n\n─── Same\nt₁₂ ⇓ t12\n"
    ))
}

#[track_caller]
fn echoes(rules: &Rules, programs: &[&str]) {
    for program in programs {
        rules.prints("run", &[(program, program)]);
        rules.proves("derive", &[&format!("{program} ⇓ ?")]);
    }
}

#[test]
fn a_numeral_that_is_a_token_is_still_a_number() {
    let rules = echo(
        "  numeral n ::= INTEGER\n  decimal d ::= FLOAT\n  \
         term t ::= n | d | {t, t} | t.1 | t.2",
    );
    echoes(&rules, &["{1, 2}.1", "{{1.5, -1}, 12}.1.2"]);
    rules.refutes("run", &["{1, 2}.3", "{1, 2}.12"]);
    let sums = rules.and("judgment t ⇒ n  gives n\n\n─── Sum\n{n₁, n₂}.1 ⇒ ⟦n₁ + n₂ + 1⟧");
    let sums = Rules(sums.0.replace("run t ⇓ t′", "run t ⇒ n"));
    sums.prints("run", &[("{1, 2}.1", "4"), ("{-2, 10}.1", "9")]);
}

const JAVA: &str = "  variable x, f ::= NAME\n  class C ::= NAME\n  terms ts ::= ε | t, ts @list
  term t ::= x | t.f | t.f(ts) | new C(ts) | (C) t @Cast | (t) @group";

#[test]
fn a_cast_stands_beside_brackets() {
    let rules = echo(&format!("{JAVA}\nprecedence\n  prefix @Cast\n  postfix ."));
    echoes(&rules, &["(A) x", "(A) (B) x.f", "((A) x).m(y, (B) new C(z))"]);
    rules.prints("run", &[("(x)", "x"), ("(A) (x).f", "(A) x.f"), ("(A)((x.f))", "(A) x.f")]);
}

#[test]
fn a_cast_may_be_to_any_type() {
    let rules = echo(
        "  name x, C ::= NAME\n  type T ::= C | int | T[]\n  \
         term t ::= x | t + t | (T) t @Cast | (t) @group\nprecedence\n  left +\n  prefix @Cast",
    );
    echoes(&rules, &["(A) x + (int) y", "(A[]) (x + y)"]);
    rules.prints("run", &[("(x) + y", "x + y")]);
}

#[test]
fn a_cast_that_could_be_an_application_is_told_what_to_write() {
    let rules =
        echo(&format!("{JAVA} | t t @App\nprecedence\n  prefix @Cast\n  left @App\n  postfix ."));
    let errors = rules.errors("rules", "", 2);
    assert!(errors.contains("as in `⟨C⟩ t` or `cast (C) t`"), "{errors}");
}

#[test]
fn abstractions_over_terms_and_types_start_alike() {
    let rules = echo(
        "  name x ::= NAME\n  tyvar X ::= NAME\n  type T ::= X | Unit | T → T | (T) @group\n  \
         term t ::= x | unit | λx:T. t  binds x in t\n | λX. t  binds X in t\n | t t @App \
         | t [T] @TApp | (t) @group\nprecedence\n  prefix λ\n  right →\n  left @App @TApp",
    );
    echoes(&rules, &["λX. λx:X. x", "λf:Unit → Unit. f unit", "(λA. λf:A → A. f) [Unit]"]);
    rules.proves("derive", &["\\f:Unit -> Unit. \\X. f unit ==> λf:Unit → Unit. λX. f unit"]);
}
