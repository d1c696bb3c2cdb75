//! The shipped languages mean the same when each judgment is a relation, which only the solver runs.

use twhile::engine::{Budget, Silent, Specialising};
use twhile::generate::Samples;
use twhile::{Arena, Keep, Language, Session, Shipped, Source, Verdict};

use crate::compare::verify;
use crate::seeds;

fn as_relations(shipped: Shipped) -> Source {
    // Only lints warn, and a relation may not.
    let text = shipped.text.replace("\njudgment ", "\nrelation ").replace("else warn ", "else ");
    Source::new(shipped.name, text)
}

/// The verdict on a program and what it gives, then the same for its run, recorded and specialised.
fn outcomes(language: &Language, program: &str) -> Vec<(Verdict, Vec<String>)> {
    let (arena, source) = (Arena::new(), Source::new("program", program));
    let mut session = Session::new(language, &arena);
    let mut reports = vec![session.check(&source, Keep::Derivation)];
    if let (Verdict::Accepted, Ok(entry)) = (reports[0].verdict, language.run_entry()) {
        let (parsed, fuel) =
            ((reports[0].program.unwrap(), &source), Budget::for_running(Some(2_000)));
        reports.push(session.run(entry, parsed, fuel, Keep::Derivation, &mut Silent).1);
        session.specialising = Specialising::Always;
        reports.push(session.run(entry, parsed, fuel, Keep::Verdict, &mut Silent).1);
    }
    let outcomes = reports.iter().map(|report| {
        if report.verdict != Verdict::Accepted {
            return (report.verdict, Vec::new());
        }
        if report.derivation.is_some() {
            verify(&session, report, &source).unwrap_or_else(|fault| panic!("{program}\n{fault}"));
        }
        (
            report.verdict,
            report.outputs.iter().map(|output| session.printer().text(output)).collect(),
        )
    });
    outcomes.collect()
}

#[test]
fn the_solver_checks_and_runs_generated_programs_as_the_machine_does() {
    for &shipped in Shipped::ALL.iter() {
        let judgments = Language::load(shipped.source()).unwrap();
        let mut resolve = |name: &str, _: &Source| Ok(as_relations(Shipped::named(name).unwrap()));
        let relations = Language::load_with(as_relations(shipped), &mut resolve)
            .unwrap_or_else(|error| panic!("{error}"));
        let (mut samples, mut compared, mut unknown) = (Samples::new(&judgments, 6, 1), [0; 3], 0);
        for _ in seeds(12) {
            let programs = [
                (samples.well_typed(), Verdict::Accepted),
                (samples.ill_typed(), Verdict::Rejected),
            ];
            for (sample, verdict) in programs {
                let program = sample.unwrap().text;
                let [machine, solver] =
                    [&judgments, &relations].map(|language| outcomes(language, &program));
                assert_eq!(machine[0].0, verdict, "{program}");
                for (phase, (machine, solver)) in machine.iter().zip(&solver).enumerate() {
                    if machine.0 != Verdict::Unknown && solver.0 == Verdict::Unknown {
                        unknown += 1;
                    } else if machine.0 != Verdict::Unknown {
                        assert_eq!(machine, solver, "{}: {program}", shipped.name);
                        compared[phase] += 1;
                    }
                }
            }
        }
        let [checks, runs, specialised] = compared;
        println!("{}: {checks} checks, {runs} runs, {unknown} without a verdict", shipped.name);
        assert!(
            unknown * 20 <= checks + runs + specialised && runs.min(specialised) * 4 >= checks,
            "{}",
            shipped.name
        );
    }
}
