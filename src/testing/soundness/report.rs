//! Words what a search found: a counterexample with its proof, or how much was tested.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Counterexample, Settings, Tally, Tester, has_programs, tested_rules, unreached};
use crate::core::rules::RuleId;
use crate::render::json::Document;
use crate::render::proof::{Options, Proof};
use crate::testing::generate::trial::Script;
use crate::text::escape;
use crate::text::wording::{self, counted, number};
use crate::{Arena, Diagnostic, Keep, Language, Refusal, RunOptions, Session, Source, Verdict};

/// What a finished search found.
pub struct Report<'l> {
    language: &'l Language,
    settings: Settings,
    tally: Tally,
    counterexample: Option<Counterexample>,
    unsatisfied: Option<Diagnostic>,
    /// What blocked each rule that no test used.
    blocked: Vec<Diagnostic>,
    time: Duration,
}

/// Refuses a language that has nothing to test.
pub fn testable(language: &Language) -> Result<(), Diagnostic> {
    let rules = language.rules();
    let line = match (&rules.check, rules.tested_run()) {
        _ if !rules.properties.is_empty() => return Ok(()),
        (Some(_), Some(_)) => return Ok(()),
        (None, Some(_)) => "check",
        (_, None) => "run",
    };
    Err(language.lacks(&format!("`{line}` line and no `property`, so there is nothing to test")))
}

impl<'l> Report<'l> {
    /// The report of a search that was started with `settings`, and took so much time.
    pub fn new(
        language: &'l Language,
        settings: Settings,
        tester: &Tester,
        time: Duration,
    ) -> Self {
        let (tally, counterexample, unsatisfied) =
            (tester.tally(), tester.counterexample(), tester.unsatisfied());
        let blocked = match (&counterexample, &unsatisfied) {
            (None, None) => unreached::explain(language, &tester.state.borrow()),
            _ => Vec::new(),
        };
        Self { language, settings, tally, counterexample, unsatisfied, blocked, time }
    }

    /// Whether the tests ran and all passed, whichever rules they reached.
    pub fn has_no_failure(&self) -> bool {
        self.counterexample.is_none() && self.outcome().is_ok()
    }

    /// A search that left something untested is no pass.
    pub fn verdict(&self) -> Verdict {
        match self.diagnostics() {
            _ if self.counterexample.is_some() => Verdict::Rejected,
            Ok(_) => Verdict::Accepted,
            Err(_) => Verdict::Unknown,
        }
    }

    fn has_programs(&self) -> bool {
        has_programs(self.language.rules())
    }

    /// How many programs were tested, or in a language without them, cases.
    fn tested(&self) -> (u64, &'static str) {
        let cases = self.tally.properties.iter().map(|property| property.cases);
        if self.has_programs() { (self.tally.tests, "program") } else { (cases.sum(), "case") }
    }

    fn untested(&self) -> impl Iterator<Item = Diagnostic> {
        let properties = self.language.rules().properties.iter().zip(&self.tally.properties);
        properties.filter(|(_, tally)| tally.cases == 0).map(|(property, tally)| {
            let message = format!("{} was never tested", property.name);
            Diagnostic::error("property", &property.place.source, property.place.span, message)
                .with_note(format!(
                    "in {} attempts, its premises never all held, or its conclusion was never \
                     decided",
                    number(tally.attempts)
                ))
        })
    }

    /// Where the counterexample fails, if there is one. The error says what went untested.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>, Refusal> {
        let found = self.outcome()?;
        if self.blocked.is_empty() { Ok(found) } else { Err(self.blocked.clone().into()) }
    }

    /// The same, but for the rules that were never reached.
    fn outcome(&self) -> Result<Vec<Diagnostic>, Refusal> {
        let refuse = |reason: &str| Err(reason.to_owned().into());
        match (&self.counterexample, &self.unsatisfied) {
            (Some(Counterexample::Stuck { text, .. }), _) => Ok(self.stuck(text).0),
            (Some(Counterexample::Refuted { property, .. }), _) => {
                let property = &self.language.rules().properties[*property];
                let (place, message) =
                    (&property.place, format!("{} does not hold", property.name));
                Ok(vec![Diagnostic::error("property", &place.source, place.span, message)])
            }
            (None, Some(reason)) => Err(reason.clone().into()),
            _ if self.has_programs() && self.tally.tests == 0 => refuse("no program was tested"),
            _ if self.has_programs() && self.tally.tests == self.tally.out_of_fuel => {
                refuse("every program ran out of fuel; raise `--fuel`")
            }
            _ if self.untested().next().is_some() => Err(Vec::from_iter(self.untested()).into()),
            _ => Ok(Vec::new()),
        }
    }

    /// Where a program gets stuck, and the input that it has read by then.
    fn stuck(&self, text: &str) -> (Vec<Diagnostic>, Vec<String>) {
        let (arena, source) = (Arena::new(), Source::new("<counterexample>", text));
        let (mut session, mut script) =
            (Session::new(self.language, &arena), Script::new(self.language.grammar()));
        let options =
            RunOptions { fuel: Some(self.settings.fuel()), derivation: false, unchecked: true };
        let run = session.check_and_run(&source, options, &mut script, |_| {});
        (run.map(|run| run.report.diagnostics).unwrap_or_default(), script.words)
    }

    /// Writes it for people. `options` are for its proofs, and all other text is escaped.
    pub fn write_text(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let (mut out, (count, noun)) = (escape::Writer(out), self.tested());
        let Some(counterexample) = &self.counterexample else {
            return if count == 0 { Ok(()) } else { self.write_tally(options.width, &mut out) };
        };
        let name = self.language.name();
        match counterexample {
            Counterexample::Stuck { text, .. } => {
                writeln!(out, "{name} is unsound. This program is well typed, and gets stuck:\n")?;
                writeln!(out, "    {text}\n")?;
                let (_, input) = self.stuck(text);
                if !input.is_empty() {
                    writeln!(out, "Its input is: {}\n", input.join(" "))?;
                }
                self.write_proof(text, options, out.0)?;
            }
            Counterexample::Refuted { property, premises, alternatives } => {
                let property = &self.language.rules().properties[*property].name;
                writeln!(out, "{property} does not hold in {name}. Here is a case:\n")?;
                premises.iter().try_for_each(|claim| writeln!(out, "    holds:  {claim}"))?;
                alternatives.iter().try_for_each(|claim| writeln!(out, "    fails:  {claim}"))?;
                writeln!(out)?;
                premises.iter().try_for_each(|claim| self.write_proof(claim, options, out.0))?;
            }
        }
        let (tested, replay) = (counted(count, noun), self.replay());
        writeln!(out, "Found after {tested} and shrunk. To replay it, give `{replay}`.\n")
    }

    /// The options that find the same counterexample again.
    fn replay(&self) -> String {
        let (Settings { seed, size, fuel, .. }, default) =
            (self.settings, Settings::for_language(self.language));
        let is_refuted = matches!(self.counterexample, Some(Counterexample::Refuted { .. }));
        let tests = self.tally.progress(self.language);
        let options = [
            Some(format!("--seed {seed}")),
            (size != default.size).then(|| format!("--size {size}")),
            fuel.map(|fuel| format!("--fuel {fuel}")),
            (tests > default.tests || is_refuted).then(|| format!("--tests {tests}")),
        ];
        Vec::from_iter(options.into_iter().flatten()).join(" ")
    }

    /// Writes the derivation of a program or a judgment. A side condition has none.
    fn write_proof(&self, text: &str, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let (arena, source) = (Arena::new(), Source::new("<counterexample>", text));
        let mut session = Session::new(self.language, &arena);
        let report = match self.counterexample {
            Some(Counterexample::Stuck { .. }) => session.check(&source, Keep::Derivation),
            _ => session.derive(&source, Keep::Derivation),
        };
        let Some(derivation) = report.derivation else { return Ok(()) };
        let Ok(mut proof) = Proof::new(&session, &derivation, &source, options) else {
            return Ok(());
        };
        proof.write_tree(out)?;
        writeln!(out)
    }

    fn write_tally(&self, width: usize, out: &mut impl Write) -> io::Result<()> {
        let (tally, rules) = (&self.tally, self.language.rules());
        let ((count, noun), name) = (self.tested(), self.language.name());
        let (tested, seed) = (counted(count, noun), self.settings.seed);
        let unreached = self.unreached();
        let gap = match unreached.len() as u64 {
            0 => "something went untested".to_owned(),
            1 => "1 rule was never reached".to_owned(),
            count => format!("{} rules were never reached", number(count)),
        };
        let found = format!("counterexample to {name} in {tested} (seed {seed})");
        match self.verdict() {
            Verdict::Accepted => writeln!(out, "No {found}.\n")?,
            _ => writeln!(out, "Incomplete: {gap}. There was no {found}.\n")?,
        }
        if self.has_programs() {
            let mean = |total: u64| total as f64 / tally.tests as f64;
            let statements = (tally.statements > 0)
                .then(|| format!("{:.1} statements and ", mean(tally.statements)));
            let (statements, phrases) = (statements.unwrap_or_default(), mean(tally.phrases));
            writeln!(out, "size      {statements}{phrases:.1} phrases on average")?;
            let [finished, faults, endless] =
                [tally.finished, tally.faults, tally.out_of_fuel].map(number);
            writeln!(
                out,
                "runs      {finished} finished, {faults} ended in a fault, {endless} ran out of \
                 fuel"
            )?;
        }
        for (property, tally) in rules.properties.iter().zip(&tally.properties) {
            writeln!(out, "property  {} held in {}", property.name, counted(tally.cases, "case"))?;
        }
        let others = if rules.check.is_some() { "other rules" } else { "rules" };
        for (title, group) in ["typing rules", others].iter().zip(tested_rules(rules)) {
            if !group.is_empty() {
                writeln!(out, "\nUses of the {title}:")?;
                self.write_uses(&group, width, out)?;
            }
        }
        match unreached[..] {
            [] => writeln!(out, "\nEvery rule was reached."),
            ref names => writeln!(out, "\nNever reached: {}.", wording::list(names, "and")),
        }
    }

    fn write_uses(&self, group: &[RuleId], width: usize, out: &mut impl Write) -> io::Result<()> {
        let cells: Vec<(&str, String)> = group
            .iter()
            .map(|&rule| self.uses(rule))
            .map(|(name, uses)| (name, number(uses)))
            .collect();
        let names =
            cells.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(width);
        let counts = cells.iter().map(|(_, uses)| uses.len()).max().unwrap_or(0);
        for row in cells.chunks((width / (names + counts + 5)).max(1)) {
            let row: Vec<_> =
                row.iter().map(|(name, uses)| format!("  {name:names$} {uses:>counts$}")).collect();
            writeln!(out, "{}", row.join("  "))?;
        }
        Ok(())
    }

    fn uses(&self, rule: RuleId) -> (&'l str, u64) {
        (&self.language.rules().rule(rule).name, self.tally.uses[rule.0 as usize])
    }

    fn coverage(&self) -> impl Iterator<Item = (&'l str, u64)> {
        tested_rules(self.language.rules()).into_iter().flatten().map(|rule| self.uses(rule))
    }

    fn unreached(&self) -> Vec<&'l str> {
        let rules = unreached::unreached(self.language.rules(), &self.tally);
        rules.into_iter().map(|rule| self.uses(rule).0).collect()
    }

    /// Writes it as one line of JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (tally, properties) = (&self.tally, &self.language.rules().properties);
        let cases = properties
            .iter()
            .zip(&tally.properties)
            .map(|(property, tally)| (&property.name, tally.cases));
        let (refuted, input) = match &self.counterexample {
            Some(Counterexample::Refuted { property, .. }) => {
                (Some(&properties[*property].name), Vec::new())
            }
            Some(Counterexample::Stuck { text, .. }) => (None, self.stuck(text).1),
            None => (None, Vec::new()),
        };
        let body = json!({
            "seed": self.settings.seed,
            "passed": self.verdict() == Verdict::Accepted,
            "tests": tally.tests,
            "discarded": tally.discarded,
            "statements": tally.statements,
            "phrases": tally.phrases,
            "outcomes": {
                "finished": tally.finished,
                "fault": tally.faults,
                "out_of_fuel": tally.out_of_fuel,
            },
            "properties": Value::from_iter(cases),
            "coverage": Value::from_iter(self.coverage()),
            "unreached": self.unreached(),
            "counterexample": self.counterexample.as_ref().map(Counterexample::text),
            "refuted": refuted,
            "input": input,
            "seconds": self.time.as_secs_f64(),
        });
        write_json("soundness", self.language, body, out)
    }
}

/// Writes a document about the language's own rule file.
pub(super) fn write_json(
    kind: &str,
    language: &Language,
    body: Value,
    out: &mut dyn Write,
) -> io::Result<()> {
    let file = language.sources().last().map_or("", Source::name);
    Document::new(kind, language, file, &[], body).write(out)
}
