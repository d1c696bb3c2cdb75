//! Times `twhile lsp` from sending an edit to the last byte of its diagnostics.

#[path = "../../tests/editor/client.rs"]
mod client;

use std::time::Instant;

use serde_json::Value;
use twhile::Shipped;

use self::client::Client;
use crate::measure::duration;
use crate::{header, inputs};

const EDITS: usize = 200;

pub fn table() {
    header(&["edited file", "lines", "without errors", "with an error", "with a syntax error"]);
    let rules = Shipped::named("minic").unwrap().text.to_owned();
    // Each slip is typed after the first such text of the file's second half.
    for (name, text, slips) in [
        ("mixed.tw", inputs::contents("mixed-1000.tw"), [(":= ", "true + "), (":= ", "* ")]),
        (
            "minic.mc",
            inputs::contents("minic-1000.mc"),
            [("return ", "true + "), ("return ", "* ")],
        ),
        ("lets.ml", inputs::contents("lets-1000.ml"), [("(x, ", "true + "), ("(x, ", ", ")]),
        ("minic.rules", rules, [("⟨e", "₉"), ("⟨e", " ⊢")]),
    ] {
        let middle = text.floor_char_boundary(text.len() / 2);
        let [wrong, unreadable] = slips.map(|(after, slip)| {
            let (before, rest) =
                text.split_at(middle + text[middle..].find(after).unwrap() + after.len());
            median(name, &format!("{before}{slip}{rest}"), true)
        });
        let (lines, right) = (text.lines().count(), median(name, &text, false));
        println!("| `{name}` | {lines} | {right} | {wrong} | {unreadable} |");
    }
}

/// Each edit adds a line, so that no two texts are the same.
fn median(name: &str, text: &str, has_error: bool) -> String {
    let mut client = Client::start(&[], Value::Null);
    let mut times = Vec::from_iter((0..EDITS).map(|count| {
        let (edited, start) = (text.to_owned() + &"\n".repeat(count), Instant::now());
        client.edit(name, &edited);
        let published = client.published(name);
        let mut diagnostics = published["diagnostics"].as_array().unwrap().iter();
        assert_eq!(diagnostics.any(|own| own["severity"] == 1), has_error, "{published}");
        client.arrival - start
    }));
    times.sort();
    duration(times[EDITS / 2].as_secs_f64())
}
