//! Every language of the project, with programs for the properties to range over.

use std::sync::LazyLock;

use twhile::generate::Samples;
use twhile::{Arena, Keep, Language, Session, Shipped, Source, Verdict};

use crate::common;

pub struct Corpus {
    pub language: Language,
    /// Its examples, then generated programs.
    pub well_typed: Vec<String>,
    /// Generated programs with one error each. Some languages have none.
    pub ill_typed: Vec<String>,
}

pub static CORPORA: LazyLock<Vec<Corpus>> = LazyLock::new(|| {
    let shipped = Shipped::ALL.iter().map(|shipped| shipped.source());
    let examples = common::files("examples/languages", "rules").into_iter();
    let examples =
        examples.map(|path| Source::new("rules", std::fs::read_to_string(path).unwrap()));
    shipped.chain(examples).map(|rules| Corpus::new(Language::load(rules).unwrap())).collect()
});

/// How many programs are generated in each language. `PROGRAMS=1000` makes a longer run.
pub fn generated() -> usize {
    std::env::var("PROGRAMS").map_or(20, |count| count.parse().unwrap())
}

impl Corpus {
    fn new(language: Language) -> Self {
        let files =
            common::files("examples", language.rules().extension.as_deref().unwrap_or("tw"));
        let mut well_typed: Vec<String> =
            files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
        well_typed.retain(|program| verdict(&language, program) == Some(Verdict::Accepted));
        let mut samples = Samples::new(&language, 6, 4);
        well_typed.extend((0..generated()).map(|_| samples.well_typed().unwrap().text));
        let ill_typed =
            (0..generated()).map_while(|_| Some(samples.ill_typed().ok()?.text)).collect();
        Self { language, well_typed, ill_typed }
    }
}

/// What `check` says of a program, if it parses.
pub fn verdict(language: &Language, program: &str) -> Option<Verdict> {
    let arena = Arena::new();
    let report = Session::new(language, &arena).check(&Source::new("p", program), Keep::Verdict);
    report.program.map(|_| report.verdict)
}
