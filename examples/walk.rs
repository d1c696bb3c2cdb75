//! Checks a program, counts the rules that its proof uses, and prints the proof.

use std::collections::BTreeMap;
use std::error::Error;

use twhile::proof::{Options, Proof};
use twhile::{Arena, Keep, Language, Session, Source};

fn main() -> Result<(), Box<dyn Error>> {
    let language = Language::shipped("twhile")?;
    let arena = Arena::new();
    let mut session = Session::new(&language, &arena);

    let source = Source::new("gcd.tw", include_str!("gcd.tw"));
    let report = session.check(&source, Keep::Derivation);
    for diagnostic in &report.diagnostics {
        eprintln!("{diagnostic}");
    }
    let derivation = report.derivation.ok_or("the program does not parse")?;

    let mut uses = BTreeMap::new();
    for rule in derivation.root().descendants().filter_map(|step| step.rule()) {
        *uses.entry(&language.rules().rule(rule).name).or_insert(0) += 1;
    }
    for (rule, count) in uses {
        println!("{count:3} {rule}");
    }

    let options = Options { width: 80, ..Options::default() };
    println!("\n{}", Proof::new(&session, &derivation, &source, &options)?.tree());
    Ok(())
}
