//! Featherweight Java.

use crate::{example, system};

const CLASSES: &str = "class A extends Object { A() {super();} Object id(Object x) {return x;} }
class B extends A { A a; B(A a) {super(); this.a=a;} }";

#[test]
fn the_example_has_a_type_and_its_proofs_verify() {
    system("fj")
        .proves("check", &[&example("pair.fj"), &format!("{CLASSES} new B(new A()).id(new A())")]);
}

#[test]
fn the_class_table_must_be_sane() {
    let programs = [
        "new C()".to_owned(),
        "class A extends B { A() {super();} } class B extends A { B() {super();} } new A()"
            .to_owned(),
        format!("{CLASSES} class A extends Object {{ A() {{super();}} }} new A()"),
        format!("{CLASSES} class C extends B {{ C() {{super();}} }} new A()"),
        format!(
            "{CLASSES} class C extends A {{ C() {{super();}} A id(Object x) {{return this;}} }} new A()"
        ),
        "class A extends Object { A() {super();} A m(Object this) {return this;} } new A()"
            .to_owned(),
        format!("{CLASSES} new B()"),
        format!("{CLASSES} new B(new Object())"),
        format!("{CLASSES} new A().a"),
    ];
    system("fj").refutes("check", &Vec::from_iter(programs.iter().map(String::as_str)));
}

#[test]
fn an_inherited_method_is_called_with_its_arguments() {
    let goal = format!("{CLASSES} new B(new A()).id(new B(new A()).a) ⟶ ?").replace('\n', " ");
    assert!(system("fj").output("derive --all", &goal).ends_with(" new B(new A()).id(new A())\n"));
    system("fj").proves("derive", &[&goal, &goal.replace("id(new B(new A()).a)", "id(new A())")]);
}

#[test]
fn a_written_proof_may_go_round_about() {
    let proof = "class A extends Object {A() {super();}} (Object) new A() : Object   by T-Program
  ∅ ⊢ (Object) new A() : Object   by T-UCast
    A <: Object   by S-Trans
      A <: A   by S-Refl
      A <: Object   by S-Class
    ∅ ⊢ new A() : A   by T-New
  class A extends Object {A() {super();}} OK   by T-Class
  A <: Object   by S-Class";
    system("fj").output("verify", proof);
    assert_eq!(
        system("fj").wrong_line(&proof.replace("A <: A   by S-Refl", "A <: A   by S-Class")),
        4
    );
}
