//! Runs the examples in the manual, so that they cannot go stale, and those in `transcripts.md`.
//!
//! In a `console` block, each `$ twhile …` must print the lines below it, where `…` stands for any
//! lines. A block with a file name after its language is saved under that name, and a `rules` block
//! without one must load. `UPDATE_EXPECT=1` rewrites the outputs that differ and have no `…`.

mod common;

use std::path::{Path, PathBuf};
use std::{env, fs};

use common::{files, root, twhile_in};

fn pages() -> Vec<PathBuf> {
    let places = ["README.md", "CHANGELOG.md", "docs", "examples", "tests/transcripts.md"];
    places.iter().flat_map(|place| files(place, "md")).collect()
}

#[test]
fn every_example_prints_what_the_page_shows() {
    let (mut commands, mut stale) = (0, Vec::new());
    for path in pages() {
        let mut page = Page::new();
        let old = fs::read_to_string(&path).unwrap();
        let new = page.run(&old);
        commands += page.commands;
        if new != old && env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&path, new).unwrap();
        }
        stale.extend(page.stale.iter().map(|problem| format!("{}: {problem}", path.display())));
    }
    assert!(stale.is_empty(), "{}", stale.join("\n\n"));
    assert!(commands >= 10, "only {commands} examples ran");
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for path in pages() {
        let text = fs::read_to_string(&path).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{} links to {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).any(|heading| {
        heading.replace(is_dropped, "").trim().replace(' ', "-").to_lowercase() == anchor
    })
}

struct Page {
    folder: tempfile::TempDir,
    commands: usize,
    stale: Vec<String>,
}

impl Page {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["examples", "rules"] {
            copy(&root().join(name), &folder.path().join(name));
        }
        Self { folder, commands: 0, stale: Vec::new() }
    }

    /// Runs a page's blocks, and returns it with fresh outputs.
    fn run(&mut self, text: &str) -> String {
        let (mut lines, mut page) = (text.lines(), String::new());
        while let Some(line) = lines.next() {
            page += &format!("{line}\n");
            let Some(info) = line.strip_prefix("```") else { continue };
            let mut block: String = lines
                .by_ref()
                .take_while(|line| *line != "```")
                .map(|line| format!("{line}\n"))
                .collect();
            match info.split_whitespace().collect::<Vec<_>>()[..] {
                ["console"] => {
                    block = format!("\n{block}")
                        .split("\n$ ")
                        .skip(1)
                        .map(|example| self.command(example))
                        .collect()
                }
                [_, name] => {
                    let path = self.folder.path().join(name);
                    fs::create_dir_all(path.parent().unwrap()).unwrap();
                    fs::write(path, &block).unwrap();
                }
                ["rules"] => {
                    let seen =
                        twhile_in(self.folder.path(), &["rules", "-q", "-"], block.as_bytes());
                    self.stale.extend((seen.status != 0).then_some(seen.err));
                }
                _ => {}
            }
            page += &format!("{block}```\n");
        }
        page
    }

    fn command(&mut self, example: &str) -> String {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let words = shlex::split(command).expect("its quotes are closed");
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut redirected = |sign| {
            let at = words.iter().position(|word| *word == sign)?;
            words.drain(at..at + 2).nth(1).map(|name| self.folder.path().join(name))
        };
        let (target, input) =
            (redirected(">"), redirected("<").map(|path| fs::read(path).unwrap()));
        assert_eq!(words[0], "twhile", "a console block runs only twhile");
        let mut seen = twhile_in(self.folder.path(), &words[1..], &input.unwrap_or_default());
        if let Some(target) = target {
            fs::write(target, std::mem::take(&mut seen.out)).unwrap();
        }
        self.commands += 1;
        let printed = seen.out + &seen.err;
        let lines = |text: &str| {
            text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
        };
        let is_fresh = matches(&lines(shown), &lines(&printed));
        let is_partial = shown.lines().any(|line| line.trim() == "…");
        if !is_fresh && (is_partial || env::var_os("UPDATE_EXPECT").is_none()) {
            self.stale.push(format!("`{command}` now prints\n{printed}"));
        }
        let kept = if is_fresh || is_partial { shown } else { &printed };
        format!("$ {command}\n{kept}").trim_end().to_owned() + "\n"
    }
}

fn matches(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((first, rest)) if first.trim() == "…" => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && matches(rest, &printed[1..]),
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}
