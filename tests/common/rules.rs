//! Puts commands to a rule file that a test has written.

use super::{Seen, twhile_in};

/// The text of a rule file.
pub struct Rules(pub String);

impl Rules {
    pub fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// A file of the project's.
    pub fn at(path: &str) -> Self {
        Self(std::fs::read_to_string(super::root().join(path)).unwrap())
    }

    /// The same file with more at its end.
    pub fn and(&self, more: &str) -> Self {
        Self(format!("{}\n\n{more}\n", self.0))
    }

    /// The same file, and the same again with its judgments left to the search.
    pub fn both_ways(&self) -> [Self; 2] {
        [Self::new(&self.0), Self(self.0.replace("\njudgment ", "\nrelation "))]
    }

    /// Runs `command` on one `subject`: a program, a goal or a derivation.
    pub fn ask(&self, command: &str, subject: &str) -> Seen {
        self.ask_reading(command, subject, "")
    }

    /// [`Rules::ask`], with `input` on standard input.
    pub fn ask_reading(&self, command: &str, subject: &str, input: &str) -> Seen {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("my.rules"), &self.0).unwrap();
        std::fs::write(folder.path().join("proof"), subject).unwrap();
        let mut arguments: Vec<&str> = command.split(' ').collect();
        match arguments[0] {
            "rules" => arguments.push("my.rules"),
            "verify" => arguments.extend(["--rules", "my.rules", "proof"]),
            "derive" => arguments.extend(["--rules", "my.rules", subject]),
            "generate" | "soundness" => arguments.extend(["--rules", "my.rules"]),
            _ => arguments.extend(["--rules", "my.rules", "-e", subject]),
        }
        twhile_in(folder.path(), &arguments, input.as_bytes())
    }

    /// What a command that succeeds prints.
    #[track_caller]
    pub fn output(&self, command: &str, subject: &str) -> String {
        let seen = self.ask(command, subject);
        assert_eq!(seen.status, 0, "{command} {subject}\n{}{}", seen.out, seen.err);
        seen.out
    }

    /// The report of so many tests of soundness, which all pass. They need not reach every rule.
    #[track_caller]
    pub fn passes(&self, tests: u32) -> String {
        let seen = self.ask(&format!("soundness --seed 1 --tests {tests}"), "");
        assert!(seen.status == 0 || seen.err.starts_with("error[unreached]"), "{seen:?}");
        seen.out
    }

    /// The diagnostics of a command that ends with `status`.
    #[track_caller]
    pub fn errors(&self, command: &str, subject: &str, status: i32) -> String {
        let seen = self.ask(command, subject);
        assert_eq!(seen.status, status, "{command} {subject}\n{}{}", seen.out, seen.err);
        seen.err
    }

    /// Each subject makes the command print that text, and no other.
    #[track_caller]
    pub fn prints(&self, command: &str, cases: &[(&str, &str)]) {
        for (subject, text) in cases {
            assert_eq!(self.output(command, subject).trim_end(), *text, "{subject}");
        }
    }

    /// Each subject has a proof, whose outline and JSON both pass `verify --strict`.
    #[track_caller]
    pub fn proves(&self, command: &str, subjects: &[&str]) {
        for (subject, format) in subjects.iter().flat_map(|own| [(own, "outline"), (own, "json")]) {
            let proof = self.output(&format!("{command} --format {format}"), subject);
            self.output("verify --strict", &proof);
        }
    }

    /// No subject has a proof.
    #[track_caller]
    pub fn refutes(&self, command: &str, subjects: &[&str]) {
        for subject in subjects {
            self.errors(command, subject, 1);
        }
    }

    /// The first line at which `verify` finds a derivation wrong.
    #[track_caller]
    pub fn wrong_line(&self, derivation: &str) -> usize {
        let seen = self.ask("verify --format csv", derivation);
        assert_eq!(seen.status, 1, "{derivation}\n{}{}", seen.out, seen.err);
        seen.out.lines().nth(1).unwrap().split(',').nth(6).unwrap().parse().unwrap()
    }
}
