//! Words what a search found: a counterexample with its proof, or how much was tested.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use twhile::engine::Budget;
use twhile::proof::Proof;
use twhile::rules::RuleId;
use twhile::soundness::{Counterexample, Script, Settings, Tally, Tester, tested_rules};
use twhile::text::wording::{self, counted, number};
use twhile::{Arena, Diagnostic, Keep, Language, Session, Source, Verdict};

use crate::output::Output;

pub struct Report<'l> {
    language: &'l Language,
    settings: Settings,
    tally: Tally,
    counterexample: Option<Counterexample>,
    unsatisfied: Option<Diagnostic>,
    time: Duration,
}

impl<'l> Report<'l> {
    pub fn new(
        language: &'l Language,
        settings: Settings,
        tester: &Tester,
        time: Duration,
    ) -> Self {
        let (tally, counterexample, unsatisfied) =
            (tester.tally(), tester.counterexample(), tester.unsatisfied());
        Self { language, settings, tally, counterexample, unsatisfied, time }
    }

    /// A search that left something untested is no pass.
    pub fn verdict(&self) -> Verdict {
        match self.counterexample {
            Some(_) => Verdict::Rejected,
            None if self.unsatisfied.is_some() || self.emptiness().is_some() => Verdict::Unknown,
            None if self.untested().next().is_some() => Verdict::Unknown,
            None => Verdict::Accepted,
        }
    }

    fn emptiness(&self) -> Option<&'static str> {
        match self.tally.tests {
            0 => Some("no program was tested"),
            tests if tests == self.tally.out_of_fuel => {
                Some("every program ran out of fuel; raise `--fuel`")
            }
            _ => None,
        }
    }

    fn untested(&self) -> impl Iterator<Item = Diagnostic> {
        let properties = self.language.rules().properties.iter().zip(&self.tally.properties);
        properties.filter(|(_, it)| it.cases == 0).map(|(property, tally)| {
            let message = format!("{} was never tested", property.name);
            Diagnostic::error("property", &property.place.source, property.place.span, message)
                .with_note(format!(
                    "in {} attempts, its premises never all held, or its conclusion was never \
                     decided",
                    number(tally.attempts)
                ))
        })
    }

    /// Says on standard error where the counterexample fails, or why there is no answer.
    pub fn explain(&self, output: &mut Output) {
        match (&self.counterexample, &self.unsatisfied, self.emptiness()) {
            (Some(Counterexample::Stuck { text, .. }), ..) => output.report(&self.stuck(text).0),
            (Some(Counterexample::Refuted { property, .. }), ..) => {
                let property = &self.language.rules().properties[*property];
                let (place, message) =
                    (&property.place, format!("{} does not hold", property.name));
                output.report(&[Diagnostic::error("property", &place.source, place.span, message)]);
            }
            (None, Some(reason), _) => output.report(std::slice::from_ref(reason)),
            (None, None, Some(reason)) => output.refuse(reason),
            (None, None, None) => output.report(&self.untested().collect::<Vec<_>>()),
        }
    }

    /// Where a program gets stuck, and the input that it has read by then.
    fn stuck(&self, text: &str) -> (Vec<Diagnostic>, Vec<String>) {
        let (arena, source) = (Arena::new(), Source::new("<counterexample>", text));
        let (mut session, mut script) =
            (Session::new(self.language, &arena), Script::new(self.language.grammar()));
        let budget = Budget::for_running(Some(self.settings.fuel()));
        let run = self.language.rules().run.as_ref().zip(session.parse(&source).ok());
        let report = run.map(|(entry, program)| {
            session.run(entry, (program, &source), budget, Keep::Verdict, &mut script).1
        });
        (report.map(|it| it.diagnostics).unwrap_or_default(), script.words)
    }

    pub fn write_text(&self, replay: &str, output: &mut Output) -> io::Result<()> {
        let Some(counterexample) = &self.counterexample else {
            return if self.tally.tests == 0 { Ok(()) } else { self.write_tally(output) };
        };
        let name = self.language.name();
        match counterexample {
            Counterexample::Stuck { text, .. } => {
                writeln!(
                    output.out,
                    "{name} is unsound. This program is well typed, and gets stuck:\n\n    \
                     {text}\n"
                )?;
                let (_, input) = self.stuck(text);
                if !input.is_empty() {
                    writeln!(output.out, "Its input is: {}\n", input.join(" "))?;
                }
                self.write_proof(text, output)?;
            }
            Counterexample::Refuted { property, premises, alternatives } => {
                let property = &self.language.rules().properties[*property].name;
                writeln!(output.out, "{property} does not hold in {name}. Here is a case:\n")?;
                premises.iter().try_for_each(|it| writeln!(output.out, "    holds:  {it}"))?;
                alternatives.iter().try_for_each(|it| writeln!(output.out, "    fails:  {it}"))?;
                writeln!(output.out)?;
                premises.iter().try_for_each(|it| self.write_proof(it, output))?;
            }
        }
        let tests = self.tally.tests;
        let more = if tests > Settings::default().tests
            || matches!(counterexample, Counterexample::Refuted { .. })
        {
            format!(" --tests {tests}")
        } else {
            String::new()
        };
        writeln!(
            output.out,
            "Found after {} and shrunk. To replay it, give `{replay}{more}`.\n",
            counted(tests, "program")
        )
    }

    /// Prints the derivation of a program or a judgment. A side condition has none.
    fn write_proof(&self, text: &str, output: &mut Output) -> io::Result<()> {
        let (arena, source) = (Arena::new(), Source::new("<counterexample>", text));
        let mut session = Session::new(self.language, &arena);
        let report = match self.counterexample {
            Some(Counterexample::Stuck { .. }) => session.check(&source, Keep::Derivation),
            _ => session.derive(&source, Keep::Derivation),
        };
        let Some(derivation) = report.derivation else { return Ok(()) };
        let options = output.options();
        let Ok(mut proof) = Proof::new(&session, &derivation, &source, &options) else {
            return Ok(());
        };
        proof.write_tree(output.for_proof()?)?;
        writeln!(output.out)
    }

    fn write_tally(&self, output: &mut Output) -> io::Result<()> {
        let width = output.options().width;
        let (tally, rules, out) = (&self.tally, self.language.rules(), &mut output.out);
        let (programs, seed) = (counted(tally.tests, "program"), self.settings.seed);
        writeln!(
            out,
            "No counterexample to {} in {programs} (seed {seed}).\n",
            self.language.name()
        )?;
        let mean = |total: u64| total as f64 / tally.tests as f64;
        let statements = (tally.statements > 0)
            .then(|| format!("{:.1} statements and ", mean(tally.statements)));
        writeln!(
            out,
            "size      {}{:.1} phrases on average",
            statements.unwrap_or_default(),
            mean(tally.phrases)
        )?;
        if rules.run.is_some() {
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
        for (title, group) in ["typing rules", "other rules"].iter().zip(tested_rules(rules)) {
            if !group.is_empty() {
                writeln!(out, "\nUses of the {title}:")?;
                self.write_uses(&group, width, out)?;
            }
        }
        match self.unreached()[..] {
            [] => writeln!(out, "\nEvery rule was reached."),
            ref names => writeln!(out, "\nNever reached: {}.", wording::list(names, "and")),
        }
    }

    fn write_uses(&self, group: &[RuleId], width: usize, out: &mut impl Write) -> io::Result<()> {
        let cells: Vec<(&str, String)> = group
            .iter()
            .map(|&it| self.uses(it))
            .map(|(name, uses)| (name, number(uses)))
            .collect();
        let names = cells.iter().map(|it| it.0.chars().count()).max().unwrap_or(0).min(width);
        let counts = cells.iter().map(|it| it.1.len()).max().unwrap_or(0);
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
        self.coverage().filter(|(_, uses)| *uses == 0).map(|(name, _)| name).collect()
    }

    pub fn json(&self) -> Value {
        let (tally, properties) = (&self.tally, &self.language.rules().properties);
        let cases =
            properties.iter().zip(&tally.properties).map(|(it, tally)| (&it.name, tally.cases));
        let (refuted, input) = match &self.counterexample {
            Some(Counterexample::Refuted { property, .. }) => {
                (Some(&properties[*property].name), Vec::new())
            }
            Some(Counterexample::Stuck { text, .. }) => (None, self.stuck(text).1),
            None => (None, Vec::new()),
        };
        json!({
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
        })
    }
}
