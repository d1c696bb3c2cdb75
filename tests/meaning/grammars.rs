//! In a random grammar, a printed term reads back as itself: as a program, and in a derivation.

use std::collections::BTreeMap;

use fastrand::Rng;
use twhile::term::Term;
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

use crate::compare::verify;
use crate::{assert_no_faults, chance, pick, seeds};

/// Some run together into others, if they are printed with no space between.
const TOKENS: [&str; 20] = [
    "+", "++", "-", "--", "*", "!", "!!", "<", "<<", "&", "^", "~", "%", "$", "op", "of", "to",
    "on", "up", "at",
];

/// Each kind of production, with `e` for a slot and `T` for a token, and the levels that it may have.
const SHAPES: [(&str, &str, &[&str]); 13] = [
    ("infix", "e T e", &["left", "right", "none"]),
    ("infix", "e T e", &["left", "right"]),
    ("prefix", "T e", &["prefix"]),
    ("postfix", "e T", &["postfix"]),
    ("juxtaposition", "e e", &["left", "right"]),
    ("mixfix", "T e T e", &["prefix"]),
    ("mixfix", "T x T e", &["prefix"]),
    ("mixfix", "e T e T e", &["left", "right", "none"]),
    ("mixfix", "e [ e ]", &["postfix"]),
    ("dangling", "if e then e", &["prefix"]),
    ("dangling", "e T e", &["left", "right"]),
    ("brackets", "T e T", &[]),
    ("brackets", "{ e , e }", &[]),
];

struct Grammar {
    text: String,
    /// The words of each production.
    productions: Vec<Vec<&'static str>>,
    kinds: Vec<&'static str>,
    has_signs: bool,
}

fn grammar(random: &mut Rng) -> Grammar {
    let (mut tokens, mut shapes) = (TOKENS.to_vec(), SHAPES.to_vec());
    random.shuffle(&mut tokens);
    random.shuffle(&mut shapes);
    shapes.truncate(random.usize(2..=6));
    let (mut productions, mut levels) = (Vec::new(), Vec::<(&str, String)>::new());
    let mut last_infix = None;
    for &(kind, shape, fixities) in &shapes {
        // A prefix operator may be an infix one too, as `-` is.
        let shared = last_infix.filter(|_| kind == "prefix" && random.bool());
        let word = |word| if word == "T" { shared.or(tokens.pop()).unwrap() } else { word };
        let words: Vec<&str> = shape.split(' ').map(word).collect();
        last_infix = (kind == "infix").then(|| words[1]).or(last_infix);
        let mut labels = format!(" @P{}", productions.len());
        productions.push(words.clone());
        if kind == "dangling" {
            labels += &format!(" @P{}", productions.len());
            productions.push([words, vec![tokens.pop().unwrap(), "e"]].concat());
        }
        let fixity = random.choice(fixities);
        match levels.iter_mut().find(|level| Some(&level.0) == fixity) {
            Some(level) if chance(random, 40) => level.1 += &labels,
            _ => levels.extend(fixity.map(|&fixity| (fixity, labels))),
        }
    }
    random.shuffle(&mut levels);
    let mut text =
        "language Random\n\nsyntax\n  name x ::= NAME\n  numeral n ::= INTEGER\n".to_owned();
    text += "  term e ::= x | n | (e) @group\n";
    for (index, words) in productions.iter().enumerate() {
        let is_tight =
            words.iter().all(|word| word.len() == 1 || !word.starts_with(char::is_alphabetic))
                && words != &["e", "e"]
                && chance(random, 40);
        text += &format!("    | {}  @P{index}\n", words.join(if is_tight { "" } else { " " }));
    }
    text += "\nprecedence\n";
    text.extend(levels.iter().map(|(fixity, labels)| format!("  {fixity}{labels}\n")));
    text += "\ncheck ⊢ e ⇓ e1\n\njudgment ⊢ e ⇓ e1   gives e1\n\n--- Same\n⊢ e ⇓ e\n";
    Grammar {
        text,
        productions,
        has_signs: false,
        kinds: shapes.iter().map(|shape| shape.0).collect(),
    }
}

/// A phrase with brackets around every part, so that it has one reading whatever the precedence.
fn phrase(random: &mut Rng, grammar: &Grammar, depth: u32) -> String {
    if depth == 0 || chance(random, 15) {
        // A numeral may have a sign, unless that could be something else.
        let is_signed = grammar.has_signs && chance(random, 25);
        return if is_signed { "-7" } else { pick(random, &["u", "w", "7", "0"]) }.to_owned();
    }
    let words = pick(random, &grammar.productions).into_iter().map(|word| match word {
        "e" => format!("({})", phrase(random, grammar, depth - 1)),
        "x" => "u".to_owned(),
        token => token.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn round_trip(language: &Language, phrase: &str, in_derivation: bool) -> Result<(), String> {
    let (arena, source) = (Arena::new(), Source::new("phrase", phrase));
    let mut session = Session::new(language, &arena);
    let report = session.check(&source, Keep::Derivation);
    let term = Term::Phrase(report.program.ok_or_else(|| report.diagnostics[0].to_string())?);
    let printer = session.printer();
    let rows: Vec<String> =
        printer.laid_out(&term, 20).iter().map(|row| row.text().to_owned()).collect();
    let line = printer.text(&term);
    for text in [line.clone(), rows.join("\n"), printer.ascii(true).text(&term)] {
        if !session
            .parse(&Source::new("printed", text.as_str()))
            .is_ok_and(|read| Term::Phrase(read) == term)
        {
            return Err(format!("the program `{text}` is read otherwise"));
        }
    }
    if in_derivation {
        let goal = session.derive(&Source::new("goal", format!("⊢ {line} ⇓ ?")), Keep::Verdict);
        if goal.verdict != Verdict::Accepted || goal.outputs != [term] {
            return Err(format!(
                "the goal `{line}` is read otherwise: {:?}",
                goal.diagnostics.first().map(|fault| &fault.message)
            ));
        }
        verify(&session, &report, &source)?;
    }
    Ok(())
}

#[test]
fn a_printed_term_of_any_grammar_reads_back_as_itself() {
    let (mut counts, mut faults) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (seed, mut random) in seeds(200) {
        let mut grammar = grammar(&mut random);
        *counts.entry("written").or_default() += 1;
        let Ok(language) = Language::load(Source::new("random.rules", grammar.text.as_str()))
        else {
            continue;
        };
        grammar.has_signs =
            Session::new(&language, &Arena::new()).parse(&Source::new("", "-7")).is_ok();
        for kind in grammar.kinds.iter().chain(&["loaded"]) {
            *counts.entry(kind).or_default() += 1;
        }
        faults.extend((0..20).find_map(|index| {
            let phrase = phrase(&mut random, &grammar, 2 + index / 8);
            let fault = round_trip(&language, &phrase, index % 2 == 0).err()?;
            Some(format!("seed {seed}, {phrase}: {fault}\n\n{}", grammar.text))
        }));
    }
    println!("{counts:?}");
    assert_no_faults(faults);
    assert!(counts["loaded"] * 2 >= counts["written"]);
    assert!(SHAPES.iter().all(|shape| counts[shape.0] * 10 >= counts["loaded"]));
}

#[test]
fn a_dangling_production_keeps_the_brackets_that_it_needs() {
    let rules = "language Dangling\n\nsyntax\n  name x ::= NAME\n\
        \x20 term e ::= x | (e) @group | if e then e @If | if e then e else e @Else | e + e | e + e but e\n\n\
        precedence\n  left +\n  prefix @If @Else\n\n\
        check ⊢ e ⇓ e1\n\njudgment ⊢ e ⇓ e1   gives e1\n\n--- Same\n⊢ e ⇓ e\n";
    let language = Language::load(Source::new("dangling.rules", rules)).unwrap();
    for program in ["if u then (u + w) else w", "u + (u + w) but w", "if u then u + w else w"] {
        let arena = Arena::new();
        let mut session = Session::new(&language, &arena);
        let parsed = session.parse(&Source::new("program", program)).ok().map(Term::Phrase);
        let printed = parsed.map(|term| session.printer().text(&term));
        assert_eq!(printed.as_deref(), program.contains('(').then_some(program));
    }
}
