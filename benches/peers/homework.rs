//! A class's answers to one question, in several forms. Half of them have a slip.

use std::fs;

use crate::measure::printed;

/// Its derivation has 30 steps.
const QUESTION: &str =
    "int x; int y; bool b; x := 1 + 2 * y; b := x <= y + 1; while !b do { x := x - 1; y := y * x }";

/// Writes `question.tw`, and so many answers into a folder.
pub fn hand_in(folder: &str, count: usize) {
    fs::write("question.tw", QUESTION).unwrap();
    fs::create_dir_all(folder).unwrap();
    let formats =
        ["outline", "outline --ascii", "tree", "latex --fragment", "bussproofs --fragment"];
    let forms = formats
        .map(|format| printed(&format!("twhile check question.tw --format {format}")).unwrap());
    for index in 0..count {
        let mut answer = forms[index / 2 % forms.len()].clone();
        if index % 2 == 1 {
            let names: Vec<usize> = answer.match_indices("T-").map(|(start, _)| start).collect();
            answer.insert_str(names[index / 2 % names.len()] + 2, "Not");
        }
        fs::write(format!("{folder}/{index:04}.txt"), answer).unwrap();
    }
}
