//! The files that are measured, each made on demand from its name: `KIND-SIZE.EXTENSION`.
//!
//! `mixed` has ordinarily nested statements over 50 variables. In `decls` half of them are
//! declarations, in `nested` blocks are 200 deep, and in `exprs` each has 100 operators. The other
//! kinds grow in what they name: `errors`, the bytes of a `line`, the letters of a `name`, and so on.

use std::path::Path;
use std::process::Command;

use crate::programs::{Dialect, Program, Shape};

/// Not a seed that anything was tuned on.
const SEED: u64 = 2027;

/// Makes the file if it is missing, and returns its name. Another process makes it, since a child's
/// peak memory starts from its parent's.
pub fn file(name: &str) -> &str {
    if !Path::new(name).exists() {
        let status =
            Command::new(std::env::current_exe().unwrap()).args(["--write", name]).status();
        assert!(status.unwrap().success(), "{name}");
    }
    name
}

pub fn contents(name: &str) -> String {
    let (kind, rest) = name.rsplit_once('-').unwrap();
    let (size, extension) = rest.split_once('.').unwrap();
    let size: usize = size.parse().unwrap();
    let numbered = |line: fn(usize) -> String| (0..size).map(line).collect::<String>();
    let shape = match kind {
        "mixed" => Shape::Mixed,
        "decls" => Shape::Decls,
        "nested" => Shape::Nested,
        "exprs" => Shape::Exprs,
        "minic" if extension == "c" => {
            return include_str!("../../examples/minic/prelude.h").to_owned()
                + &crate::minic::program(size, SEED);
        }
        "minic" => return crate::minic::program(size, SEED),
        "loop" => {
            return format!(
                "int i; int s; while i <= {} do {{ s := s + i; i := i + 1 }}",
                size - 1
            );
        }
        "lets" => {
            return numbered(|index| format!("let f{index} x = (x, {index}) in\n")) + "f0 true";
        }
        "shallow" | "under" | "choices" => {
            return crate::lambda::term(kind, size, extension == "redex");
        }
        "records" => return include_str!("../../examples/textbook/records.rules").to_owned(),
        "fields" => {
            return format!("{{{}last=true}}.last", numbered(|index| format!("f{index}=true, ")));
        }
        "errors" => return "int x;\n".to_owned() + &numbered(|index| format!("x := y{index};\n")),
        "line" => return format!("int x; x := x{} + true", " + 1".repeat(size / 4)),
        "name" => return format!("int {0}; {0} := {0}", "n".repeat(size)),
        "deep" => return format!("{}skip{}", "{ int x; ".repeat(size), " }".repeat(size)),
        "rules" => {
            let productions = numbered(|index| format!("  statement S ::= op{index} e\n"));
            let rules =
                numbered(|index| format!("\nΓ ⊢ e : int\n--- T-Op{index}\nΓ ⊢ op{index} e\n"));
            return format!("extends twhile\nsyntax\n{productions}{rules}");
        }
        _ => panic!("no input is called {name}"),
    };
    Program::new(shape, size, SEED).text(match extension {
        "c" => Dialect::C,
        "prolog" => Dialect::Prolog,
        "redex" => Dialect::Redex,
        _ => Dialect::TWhile,
    })
}
