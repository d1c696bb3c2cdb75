//! What holds in every language: the kernel passes what the engine derives, and nothing false.

use quickcheck::{Arbitrary, Gen};
use twhile::engine::{Budget, Console};
use twhile::proof::{Options, Proof};
use twhile::verify::Grade;
use twhile::{Arena, Keep, Language, Report, Session, Source, Verdict};

use crate::corpus::{CORPORA, Corpus, generated, verdict};
use crate::{is_caught, marks, messages, outline};

struct Threes;

impl Console for Threes {
    fn read(&mut self) -> Option<String> {
        Some("3".to_owned())
    }

    fn write(&mut self, _: &str) -> bool {
        true
    }
}

/// A derivation as an outline, as a narrow outline in ASCII, and as JSON.
fn forms<'a>(session: &Session<'a>, report: &Report<'a>, source: &Source) -> [String; 3] {
    let (plain, mut json) = (Options::default(), Vec::new());
    let derivation = report.derivation.as_ref().unwrap();
    let outline = |options| Proof::new(session, derivation, source, options).unwrap().outline();
    twhile::json::write_report(session, report, source, &plain, &mut json).unwrap();
    let narrow = Options { ascii: true, width: 30, ..Options::default() };
    [outline(&plain), outline(&narrow), String::from_utf8(json).unwrap()]
}

#[track_caller]
pub fn assert_round_trips(language: &Language, program: &str) -> bool {
    let (arena, source) = (Arena::new(), Source::new("p", program));
    let mut session = Session::new(language, &arena);
    let checked = session.check(&source, Keep::Derivation);
    assert_eq!(checked.verdict, Verdict::Accepted, "{program}");
    let mut written = forms(&session, &checked, &source).map(|it| (it, Some(program))).to_vec();
    if let Some(entry) = &language.rules().run {
        let (parsed, fuel) =
            ((checked.program.unwrap(), &source), Budget::for_running(Some(1_000)));
        let (_, ran) = session.run(entry, parsed, fuel, Keep::Derivation, &mut Threes);
        if ran.verdict == Verdict::Accepted {
            written.extend(forms(&session, &ran, &source).map(|it| (it, None)));
        }
    }
    for (text, against) in &written {
        let marks = marks(language, text, *against, true);
        assert_eq!(marks.grade, Grade::Correct, "{program}\n{}{text}", messages(&marks));
    }
    written.len() > 3
}

#[test]
fn every_typing_and_evaluation_that_the_engine_derives_passes() {
    for Corpus { language, well_typed, .. } in CORPORA.iter() {
        let runs = well_typed.iter().filter(|it| assert_round_trips(language, it)).count();
        println!("{}: {} typings, {runs} evaluations", language.name(), well_typed.len());
        assert!(well_typed.len() >= generated() && runs >= generated() / 4);
    }
}

fn is_step(line: &str) -> bool {
    line.contains("   by ") && !line.contains("   by 𝒟")
}

/// The outline as a student would write it, with judgments only.
fn without_conditions(outline: &str) -> String {
    let (steps, definitions) = outline.split_at(outline.find("\nwhere ").unwrap_or(outline.len()));
    let kept = steps.lines().filter(|it| it.contains("   by ") || !it.starts_with(' '));
    kept.map(|it| it.to_owned() + "\n").collect::<String>() + definitions
}

#[test]
fn side_conditions_may_be_left_out() {
    for Corpus { language, well_typed, .. } in CORPORA.iter() {
        for program in well_typed {
            let text = without_conditions(&outline(language, program, &Options::default()));
            let marks = marks(language, &text, Some(program), false);
            assert_eq!(marks.grade, Grade::Correct, "{}{text}", messages(&marks));
        }
    }
}

#[test]
fn an_exercise_is_incomplete_and_has_no_wrong_step() {
    for Corpus { language, well_typed, .. } in CORPORA.iter() {
        for (program, levels) in well_typed.iter().zip((0..6).cycle()) {
            let options = Options { depth: Some(levels + 1), holes: true, ..Options::default() };
            let text = outline(language, program, &options);
            let (marks, holes) =
                (marks(language, &text, Some(program), true), text.matches("by ?").count());
            // What is to be worked out is `?` too, so there may be more holes.
            let grade = if text.contains('?') { Grade::Incomplete } else { Grade::Correct };
            assert_eq!(
                (marks.grade, marks.holes.len() >= holes),
                (grade, true),
                "{}{text}",
                messages(&marks)
            );
            assert!(holes > 0 || levels > 0);
        }
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, and the single characters between them.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let word = rest.len() - rest.trim_start_matches(is_letter).len();
        let piece;
        (piece, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some(piece)
    })
}

fn replace_word(text: &str, old: &str, new: &str) -> String {
    pieces(text).map(|it| if it == old { new } else { it }).collect()
}

/// The checker's partial derivation, with each `?` filled in.
fn patched(language: &Language, program: &str) -> [String; 3] {
    let partial = without_conditions(&outline(language, program, &Options::default()));
    ["int", "bool", "1"].map(|it| partial.replace('?', it))
}

/// Forgeries are patched partial derivations, and true ones with the same word changed throughout
/// as spoilt their program.
#[test]
fn no_derivation_passes_for_a_program_that_check_rejects() {
    let (mut random, mut total) = (Gen::from_size_and_seed(10, 4), 0);
    for Corpus { language, well_typed, ill_typed } in CORPORA.iter() {
        let mut forged = Vec::new();
        for program in ill_typed {
            forged.extend(patched(language, program).map(|it| (program.clone(), it)));
        }
        for program in well_typed {
            let honest = without_conditions(&outline(language, program, &Options::default()));
            let mut words: Vec<&str> =
                pieces(program).filter(|it| it.starts_with(is_letter)).collect();
            words.extend(["1", "true", "int", "bool"]);
            for _ in 0..6 {
                let [old, new] = [(); 2].map(|()| *random.choose(&words).unwrap());
                let spoilt = replace_word(program, old, new);
                if verdict(language, &spoilt) == Some(Verdict::Rejected) {
                    forged.push((spoilt, replace_word(&honest, old, new)));
                }
            }
        }
        let mut caught = 0;
        for (program, text) in &forged {
            let marks = marks(language, text, Some(program), false);
            assert_ne!(marks.grade, Grade::Correct, "{program}\n{text}");
            caught += usize::from(is_caught(&marks));
        }
        println!("{}: {caught} of {} forgeries caught", language.name(), forged.len());
        assert!(caught >= ill_typed.len(), "too few forgeries in {} are read", language.name());
        total += caught;
    }
    assert!(total >= 12 * generated(), "only {total} forgeries were read");
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The line that has this one as a premise, or that cites the subderivation that it starts.
fn parent(lines: &[&str], line: usize) -> Option<usize> {
    if indent(lines[line]) > 0 {
        return lines[..line].iter().rposition(|it| indent(it) < indent(lines[line]));
    }
    let name = lines[..line].last()?.strip_suffix(':')?;
    lines.iter().position(|it| it.ends_with(&format!("by {name}")))
}

#[derive(Clone, Copy, Debug)]
enum Slip {
    Type,
    Rule,
    DroppedPremise,
    Binding,
}

impl Slip {
    /// The outline with this slip in one step, if it can be made there.
    fn make(
        self,
        language: &Language,
        lines: &[&str],
        line: usize,
        random: &mut Gen,
    ) -> Option<String> {
        let (claim, rule) = lines[line].rsplit_once("   by ")?;
        let mut changed: Vec<String> = lines.iter().map(|it| it.to_string()).collect();
        match self {
            Slip::Type => {
                let mut words: Vec<&str> = pieces(claim).collect();
                let word = words.iter_mut().rfind(|it| ["int", "bool"].contains(it))?;
                *word = if *word == "int" { "bool" } else { "int" };
                changed[line] = format!("{}   by {rule}", words.concat());
            }
            Slip::Rule => {
                let other = random.choose(&language.rules().rules).filter(|it| it.name != rule)?;
                changed[line] = format!("{claim}   by {}", other.name);
            }
            Slip::DroppedPremise if indent(claim) == 0 => return None,
            Slip::DroppedPremise => {
                let above = lines[line + 1..].iter().take_while(|it| indent(it) > indent(claim));
                changed[line..=line + above.count()].fill(String::new());
            }
            Slip::Binding => {
                let name = pieces(claim).find(|it| it.starts_with('Γ'))?;
                lines.iter().find(|it| it.contains(&format!(" {name} = ")) && it.contains('↦'))?;
                changed[line] = lines[line].replacen(name, "∅", 1);
            }
        }
        Some(changed.join("\n"))
    }
}

#[test]
fn one_slip_is_reported_at_its_step_or_its_parent_and_nowhere_else() {
    let mut random = Gen::from_size_and_seed(10, 4);
    for Corpus { language, well_typed, .. } in CORPORA.iter() {
        let mut made = [0; 4];
        for program in well_typed {
            let text = outline(language, program, &Options::default());
            let lines: Vec<&str> = text.lines().collect();
            let steps: Vec<usize> = (0..lines.len()).filter(|&it| is_step(lines[it])).collect();
            for slip in [Slip::Type, Slip::Rule, Slip::DroppedPremise, Slip::Binding] {
                let Some((line, spoilt)) = (0..10).find_map(|_| {
                    let line = steps[usize::arbitrary(&mut random) % steps.len()];
                    Some((line, slip.make(language, &lines, line, &mut random)?))
                }) else {
                    continue;
                };
                let marks = marks(language, &spoilt, Some(program), true);
                let is_near = |it: &usize| it - 1 == line || Some(it - 1) == parent(&lines, line);
                assert!(
                    marks.grade == Grade::Wrong && marks.wrong.iter().all(is_near),
                    "{slip:?} at line {}\n{}{spoilt}",
                    line + 1,
                    messages(&marks)
                );
                made[slip as usize] += usize::from(is_caught(&marks));
            }
        }
        println!("{}: {made:?} slips", language.name());
        assert!(made.iter().sum::<usize>() >= generated());
    }
}
