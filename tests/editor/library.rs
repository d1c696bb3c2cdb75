//! The library's documents, on texts as they are in the middle of an edit.

use std::fs;
use std::path::PathBuf;

use twhile::editor::{Document, Position, Positions};
use twhile::{Shipped, Source};

use super::common;

fn rule_file(source: Source) -> Document {
    Document::rule_file(source, &mut |name, _| Err(format!("there is no `{name}`")))
}

/// The text with a random part cut out, or copied to another place.
fn damaged(text: &str, random: &mut fastrand::Rng) -> Source {
    let mut place = |most: usize| text.floor_char_boundary(random.usize(..=most));
    let (start, target, length) = (place(text.len()), place(text.len()), place(30));
    let (end, mut edited) = (text.floor_char_boundary(start + length), text.to_owned());
    match random.u8(..3) {
        0 => edited.replace_range(start..end, ""),
        1 => edited.insert_str(target, &text[start..end]),
        _ => edited.truncate(start),
    }
    Source::new("damaged", edited)
}

fn ask_everything(document: &Document, random: &mut fastrand::Rng) {
    let (tokens, text) = (document.tokens(), document.source().text());
    assert!(tokens.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{text}");
    document.diagnostics();
    for token in random.choose_multiple(tokens, 2) {
        let position = token.range.start;
        document.hover(position);
        document.completions(token.range.end);
        if document.definition(position).is_some() && document.renamed(position).is_some() {
            assert!(!document.references(position, &[]).is_empty(), "{text}");
        }
        _ = document.rename(position, "Fresh", &[]);
    }
}

/// `EDITS=100 cargo test --test editor damaged` tries more.
#[test]
fn damaged_documents_are_answered() {
    let random = &mut fastrand::Rng::with_seed(16);
    let edits = std::env::var("EDITS").map_or(2, |count| count.parse().unwrap());
    for (folder, extension) in [
        ("examples", "tw"),
        ("examples", "twp"),
        ("examples", "mc"),
        ("examples", "ml"),
        ("examples/derivations", "txt"),
        ("examples/textbook", "rules"),
    ] {
        let rules =
            rule_file(Shipped::for_file(format!("a.{extension}")).unwrap_or_default().source());
        for text in
            common::files(folder, extension).iter().map(|path| fs::read_to_string(path).unwrap())
        {
            for _ in 0..edits {
                let source = damaged(&text, random);
                let document = match extension {
                    "rules" => rule_file(source),
                    "txt" => Document::derivation(&rules, source),
                    _ => Document::program(&rules, source),
                };
                ask_everything(&document, random);
            }
        }
    }
}

#[test]
fn every_textbook_program_is_answered() {
    let (random, mut count) = (&mut fastrand::Rng::with_seed(16), 0);
    let read =
        |path: PathBuf| Source::new(path.to_str().unwrap(), fs::read_to_string(&path).unwrap());
    for path in common::files("examples/textbook", "rules") {
        let rules = rule_file(read(path));
        let heading = rules.source().text().lines().find(|line| line.starts_with("language "));
        let Some((_, extension)) = heading.and_then(|line| line.split_once(" .")) else { continue };
        for source in common::files("examples/textbook", extension).into_iter().map(read) {
            ask_everything(&Document::program(&rules, damaged(source.text(), random)), random);
            ask_everything(&Document::program(&rules, source), random);
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} programs were found");
}

#[test]
fn positions_and_offsets_agree_with_the_saved_text() {
    let source = Source::new("a", "a\r\nλe\u{301}😀 \"e\u{301}\" x\ry");
    let positions = Positions::new(&source);
    for (word, line, character) in [("é", 1, 1), ("😀", 1, 3), ("x", 1, 11), ("y", 2, 0)] {
        let (offset, position) =
            (source.text().find(word).unwrap() as u32, Position { line, character });
        assert_eq!((positions.position(offset), positions.offset(position)), (position, offset));
    }
    let inside_emoji = positions.offset(Position { line: 1, character: 4 });
    assert!(source.text()[inside_emoji as usize..].starts_with('😀'));
}

#[test]
fn a_goal_has_the_diagnostics_of_derive() {
    let rules = rule_file(Shipped::default().source());
    let goal = Document::goal(&rules, Source::new("goal", "|- 1 + true : ?"));
    let json = serde_json::to_value(goal.diagnostics()).unwrap();
    assert_eq!(
        (&json[0]["severity"], &json[0]["range"]["start"]["character"]),
        (&"error".into(), &7.into())
    );
    assert_eq!(goal.completions(Position { line: 0, character: 2 })[0].text, "⊢");
}
