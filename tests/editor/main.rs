//! What a user sees in an editor, with the real binary as its server.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod derivations;
mod library;
mod programs;
mod projects;
mod rule_files;
mod server;

use std::collections::BTreeMap;
use std::fs;

use client::Client;
use lsp_types::{Location, Position, Range, TextEdit, Url};
use serde_json::{Value, from_value, json};

const SUMS: &str = "\
language Sums .sum

syntax
  numeral    n ::= INTEGER
  type       τ ::= nat
  expression e ::= n
                 | e + e @Add

precedence
  left @Add

check ⊢ e : τ

judgment ⊢ e : τ   gives τ

───────── T-Num
⊢ n : nat

⊢ e₁ : τ    ⊢ e2 : tau′
τ = τ'   else \"`{e₁}` has type `{τ}`\"
───────────── T-Add
⊢ e₁ + e₂ : τ
";

const PROJECT: (&str, &str) = (
    "twhile.toml",
    "[[language]]\nrules = \"sums.rules\"\nprograms = [\"*.sum\"]\nderivations = [\"answers/*\"]\n",
);

fn client() -> Client {
    Client::start(&[PROJECT, ("sums.rules", SUMS)], Value::Null)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The byte offset of a position, worked out as an editor does.
fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let units = Vec::from_iter(text[start..].encode_utf16().take(position.character as usize));
    start + String::from_utf16(&units).unwrap().len()
}

fn bytes(text: &str, range: Range) -> std::ops::Range<usize> {
    offset(text, range.start)..offset(text, range.end)
}

impl Client {
    /// Gives a file a text, and asks about the place of its `$`.
    fn ask(
        &mut self,
        method: &str,
        (name, marked): (&str, &str),
        mut params: Value,
    ) -> Result<Value, String> {
        let before = marked.split('$').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.edit(name, &marked.replacen('$', "", 1));
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        self.request(&format!("textDocument/{method}"), params).map_err(|error| error.message)
    }

    /// A file's name, and its text as the editor would show it.
    fn file(&self, uri: &Url) -> (String, String) {
        let path = uri.to_file_path().unwrap();
        let name = path.strip_prefix(self.path("")).unwrap_or(path.file_name().unwrap().as_ref());
        let name = name.to_str().unwrap().to_owned();
        let text =
            self.texts.get(&name).cloned().unwrap_or_else(|| fs::read_to_string(&path).unwrap());
        (name, text)
    }

    /// `FILE:LINE [TEXT]`
    fn place(&self, location: Value) -> String {
        let Location { uri, range } = from_value(location).unwrap();
        let (name, text) = self.file(&uri);
        format!("{name}:{} [{}]", range.start.line + 1, &text[bytes(&text, range)])
    }

    /// The first line of each diagnostic that is published next.
    fn problems(&mut self, name: &str) -> String {
        let params = self.published(name);
        let line = |problem: &Value| {
            let place = self.place(json!({ "uri": params["uri"], "range": problem["range"] }));
            let message = problem["message"].as_str().unwrap().lines().next().unwrap();
            let level = if problem["severity"] == 1 { "error" } else { "warning" };
            format!("{place} {level}: {}\n", message.replace(self.path("").to_str().unwrap(), ""))
        };
        list(&params["diagnostics"]).map(line).collect()
    }

    fn check(&mut self, name: &str, text: &str) -> String {
        self.edit(name, text);
        self.problems(name)
    }

    fn hover(&mut self, name: &str, marked: &str) -> String {
        let hover = self.ask("hover", (name, marked), json!({})).unwrap();
        let lines = hover["contents"]["value"].as_str().unwrap_or("nothing").lines();
        let lines = lines.filter(|line| !line.starts_with("```") && !matches!(*line, "" | "---"));
        lines.map(|line| format!("{line}\n")).collect()
    }

    fn definition(&mut self, name: &str, marked: &str) -> String {
        let location = self.ask("definition", (name, marked), json!({})).unwrap();
        if location.is_null() { "nothing".to_owned() } else { self.place(location) }
    }

    fn references(&mut self, name: &str, marked: &str) -> String {
        let params = json!({ "context": { "includeDeclaration": true } });
        let locations = self.ask("references", (name, marked), params).unwrap();
        Vec::from_iter(list(&locations).map(|own| self.place(own.clone()))).join(", ")
    }

    /// The lines that a renaming changes, or why it is refused.
    fn rename(&mut self, name: &str, marked: &str, new: &str) -> String {
        let mut answer = match self.ask("rename", (name, marked), json!({ "newName": new })) {
            Ok(answer) => answer,
            Err(reason) => {
                return format!(
                    "refused: {}\n",
                    reason.replace(self.path("").to_str().unwrap(), "")
                );
            }
        };
        let changes: BTreeMap<Url, Vec<TextEdit>> = from_value(answer["changes"].take()).unwrap();
        let mut seen = String::new();
        for (uri, edits) in changes {
            let (name, old) = self.file(&uri);
            let mut text = old.clone();
            for edit in edits.iter().rev() {
                text.replace_range(bytes(&old, edit.range), &edit.new_text);
            }
            let changed = text.lines().zip(old.lines()).filter(|(new, old)| new != old);
            seen.extend(changed.map(|(line, _)| format!("{name}: {line}\n")));
        }
        seen
    }

    /// The cursor's line after each completion.
    fn completions(&mut self, name: &str, marked: &str) -> Vec<String> {
        let answer = self.ask("completion", (name, marked), json!({})).unwrap();
        let completed = |item: &Value| {
            let TextEdit { range, new_text } = from_value(item["textEdit"].clone()).unwrap();
            let mut text = self.texts[name].clone();
            text.replace_range(bytes(&text, range), &new_text);
            text.lines().nth(range.start.line as usize).unwrap().to_owned()
        };
        list(&answer["items"]).map(completed).collect()
    }

    /// The words of each type but `operator`, in order.
    fn tokens(&mut self, name: &str, text: &str) -> String {
        let answer = self.ask("semanticTokens/full", (name, text), json!({})).unwrap();
        let legend = &self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
        let (mut start, mut words) = (Position::default(), BTreeMap::<&str, Vec<&str>>::new());
        for token in from_value::<Vec<u32>>(answer["data"].clone()).unwrap().chunks(5) {
            let margin = if token[0] == 0 { start.character } else { 0 };
            start = Position::new(start.line + token[0], margin + token[1]);
            let range = Range::new(start, Position::new(start.line, start.character + token[2]));
            let kind = legend[token[3] as usize].as_str().unwrap();
            words.entry(kind).or_default().push(&text[bytes(text, range)]);
        }
        words.remove("operator");
        words.iter().map(|(kind, words)| format!("{kind}: {}\n", words.join(" · "))).collect()
    }
}
