//! Decides the language and the target by which an answer is marked.

use super::{Demands, Grade, Marks, Row, Target, Written};
use crate::text::{Refusal, wording};
use crate::{Arena, Language, Session, Shipped, Source};

/// What every answer to one exercise is marked by.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// A shipped language or a rule file, which overrules the target's and the answer's.
    pub rules: Option<String>,
    /// The target: a program, or the judgment that the root must be.
    pub against: Option<Source>,
    /// Whether a program's evaluation is asked for, and not its typing.
    pub evaluation: bool,
    /// Whether every side condition must be written.
    pub strict: bool,
}

/// One file that was handed in.
#[derive(Debug)]
pub struct Answer<'s> {
    file: String,
    /// Its derivation, or the marks that it gets for having none.
    written: Result<Written<'s>, Marks>,
}

impl<'s> Answer<'s> {
    /// Reads a derivation in any form. One that is malformed still gets a row.
    pub fn read(source: &'s Source) -> Self {
        Self { file: source.name().into(), written: Written::read(source).map_err(Marks::refused) }
    }

    /// A file that cannot be checked, and still needs a row.
    pub fn unchecked(file: impl Into<String>) -> Self {
        Self { file: file.into(), written: Err(Marks::none(Grade::Unchecked)) }
    }

    /// Gives such a file's row its reason.
    pub fn because(self, reason: String) -> Self {
        Self { written: self.written.map_err(|marks| Marks { reason, ..marks }), ..self }
    }
}

impl Assignment {
    /// The name of the language to mark an answer in. Where there is a target, the answer has no
    /// say, so it cannot pick laxer rules. The error is that it names an unknown language.
    pub fn language_for(&self, answer: &Answer<'_>) -> Result<&str, Refusal> {
        let named = answer.written.as_ref().ok().and_then(Written::language);
        let shipped = match (&self.rules, &self.against, named) {
            (Some(rules), ..) => return Ok(rules),
            (None, Some(target), _) => Shipped::for_file(target.name()).unwrap_or_default(),
            (None, None, None) => Shipped::default(),
            (None, None, Some(name)) => {
                Shipped::for_language(name).or(Shipped::named(name)).ok_or_else(|| {
                    let (file, name) = (&answer.file, wording::quoted(name));
                    format!("`{file}` is in the language {name}: give its rule file with `--rules`")
                })?
            }
        };
        Ok(shipped.name)
    }

    /// Marks an answer. The error is a fault of the assignment, so no other answer can be marked.
    pub fn mark<'l>(&self, language: &'l Language, answer: Answer<'_>) -> Result<Row<'l>, Refusal> {
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        let target = self.against.as_ref().map(|against| self.target(&mut session, against));
        let demands = Demands { strict: self.strict, target: target.transpose()? };
        let marks = match answer.written {
            Ok(written) => written.verify(&mut session, &demands),
            Err(marks) => marks,
        };
        Ok(Row { file: answer.file, language, marks })
    }

    fn target<'a>(
        &self,
        session: &mut Session<'a>,
        source: &Source,
    ) -> Result<Target<'a>, Refusal> {
        let language = session.language();
        let entry = if self.evaluation { language.run_entry() } else { language.check_entry() };
        let target = match entry {
            // Rules that have no programs still have judgments.
            Err(_) if !self.evaluation => Target::judgment(session, source),
            entry => Target::read(session, entry?, source),
        };
        target.map_err(|diagnostics| {
            let name = language.name();
            let reason = format!(
                "`--against` is no program or judgment of {name}, and names no file that holds one"
            );
            Refusal { diagnostics, reason: Some(reason) }
        })
    }
}
