//! Checks a derivation that somebody wrote, in any form, and gives it marks.
//!
//! Invariant: a derivation is [`Grade::Correct`] only if the kernel has made a theorem of its root.
//!
//! ```
//! use twhile::verify::{Demands, Grade, Written};
//! use twhile::{Arena, Language, Session, Source};
//!
//! let source = Source::new("answer.txt", "|- !true : bool by T-Not\n  |- true : bool by T-Int");
//! let (language, arena) = (Language::shipped("twhile")?, Arena::new());
//! let mut session = Session::new(&language, &arena);
//! let marks = Written::read(&source)?.verify(&mut session, &Demands::default());
//! assert_eq!((marks.grade, marks.right, marks.wrong), (Grade::Wrong, 1, vec![2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `forms` gives lines of text, and `phrases` reads each. `steps` has the solver complete each step
//! to an instance of its rule, and `inferences` hands those to the kernel. `faults` words what is
//! wrong, and `score` says what that costs.

mod agreement;
mod assertions;
mod assignment;
mod auxiliary;
mod binders;
mod bookkeeping;
mod builtins;
mod choice;
mod conditions;
mod elisions;
mod expansion;
mod failures;
mod faults;
mod forms;
mod inferences;
mod lines;
mod marker;
mod model;
mod pairing;
mod phrases;
mod refutation;
mod root;
mod row;
mod rule_names;
mod score;
mod slips;
mod steps;
mod target;
mod written;

pub use assignment::{Answer, Assignment};
pub use forms::Written;
pub(crate) use forms::{SYNONYMS, without_comment};
pub use row::Row;
pub use target::Target;

use crate::core::rules::RuleId;
use crate::text::{Severity, Span};
use crate::{Diagnostic, Verdict};

/// What a derivation must do besides following the rules.
#[derive(Clone, Debug, Default)]
pub struct Demands<'a> {
    /// Every side condition must be written.
    pub strict: bool,
    /// What its root must be.
    pub target: Option<Target<'a>>,
}

/// What a written derivation is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Every step is an instance of its rule.
    Correct,
    /// So is every step, if its obligations hold. Those were tested, and are not proved.
    Tested,
    /// The root has no derivation, and every step is right up to one that is marked where it fails.
    Refuted,
    /// No step is wrong, but it has holes.
    Incomplete,
    /// A step is wrong.
    Wrong,
    /// It is not laid out as a derivation, so no step was checked.
    Malformed,
    /// There is no answer, as when a limit is passed.
    Unchecked,
}

/// The result of checking one derivation. Each step is right, wrong or a hole. One that fails
/// where it is marked to is right.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The answer.
    pub grade: Grade,
    /// From 0 to 100, which only a right answer gets.
    pub score: u8,
    /// Why, in one line.
    pub reason: String,
    /// How many steps are instances of their rules.
    pub right: usize,
    /// The line of each wrong step, in order.
    pub wrong: Vec<usize>,
    /// The line of each hole, in order.
    pub holes: Vec<usize>,
    /// The line of each step that assumes an obligation, in order.
    pub assumed: Vec<usize>,
    /// The line of each `✗` that is borne out, in order.
    pub fails: Vec<usize>,
    /// What is wrong or missing, in order of place.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) citations: Vec<Citation>,
}

/// A written step, and the rule that it was checked by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Citation {
    pub claim: Span,
    /// The rule's name, if the source has it as plain text.
    pub name: Option<Span>,
    pub rule: RuleId,
}

impl Grade {
    /// Its name in reports, such as `incomplete`.
    pub fn word(self) -> &'static str {
        match self {
            Grade::Correct => "correct",
            Grade::Tested => "tested",
            Grade::Refuted => "refuted",
            Grade::Incomplete => "incomplete",
            Grade::Wrong => "wrong",
            Grade::Malformed => "malformed",
            Grade::Unchecked => "unchecked",
        }
    }

    /// What it means for the exit status.
    pub fn verdict(self) -> Verdict {
        match self {
            Grade::Correct | Grade::Tested => Verdict::Accepted,
            Grade::Refuted | Grade::Incomplete | Grade::Wrong | Grade::Malformed => {
                Verdict::Rejected
            }
            Grade::Unchecked => Verdict::Unknown,
        }
    }
}

impl Marks {
    /// The marks of a file in which no step was checked.
    pub fn none(grade: Grade) -> Self {
        let (reason, wrong, holes, assumed, fails, diagnostics, citations) = Default::default();
        Self {
            grade,
            score: 0,
            reason,
            right: 0,
            wrong,
            holes,
            assumed,
            fails,
            diagnostics,
            citations,
        }
    }

    /// The marks of a file that [`Written::read`] refused.
    pub fn refused(reason: Diagnostic) -> Self {
        let at_limit = reason.severity == Severity::Limit;
        let grade = if at_limit { Grade::Unchecked } else { Grade::Malformed };
        Self { reason: marker::cite(&reason), diagnostics: vec![reason], ..Self::none(grade) }
    }

    /// How many steps there are.
    pub fn steps(&self) -> usize {
        self.right + self.wrong.len() + self.holes.len()
    }
}
