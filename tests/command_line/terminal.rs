//! A program's output is seen as it is written, and outlives Ctrl-C.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};

use crate::common::root;
use crate::{Running, command, folder_with};

/// A terminal's two ends: its screen, and what a command writes to.
fn terminal() -> (File, File) {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let device = File::options().write(true).open(std::ffi::OsStr::from_bytes(name.as_bytes()));
    (screen.into(), device.unwrap())
}

/// Runs a MiniC program that ends in a loop that counts, until the fuel is used up.
fn endless(statements: &str) -> Command {
    let program = format!(
        "int main() {{ int i, n; {statements} while (true) {{ for (i = 0; i < 9; i = i + 1) {{}} n = n + 1; }} }}"
    );
    command(root(), &["run", "--rules", "minic", "-e", &program])
}

fn assert_shows(mut stream: impl Read, text: &str) {
    let mut shown = vec![0; text.len()];
    stream.read_exact(&mut shown).unwrap();
    assert_eq!(String::from_utf8_lossy(&shown), text);
}

#[test]
fn a_terminal_shows_output_at_once_with_controls_escaped() {
    let (screen, device) = terminal();
    let statements = "putString(\"hello\\n\"); putString(\"\u{1b}[2J\u{9b}no line end\");";
    let mut running = Running(endless(statements).stdout(device).spawn().unwrap());
    assert_shows(&screen, "hello\r\n\\u001b[2J\\u009bno line end");
    running.interrupt();
}

#[test]
fn a_pipe_gets_the_programs_own_bytes_while_it_runs() {
    let mut command = endless("putString(\"\u{1b}[2Jhello\");");
    let mut running = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    assert_shows(running.0.stdout.as_mut().unwrap(), "\u{1b}[2Jhello");
    running.interrupt();
}

#[test]
fn an_interrupt_leaves_no_write_cut_short() {
    let folder = folder_with(&[]);
    let path = folder.path().join("log");
    let mut command = endless("while (true) putString(\"seven!\\n\");");
    let mut running = Running(command.stdout(File::create(&path).unwrap()).spawn().unwrap());
    while path.metadata().unwrap().len() == 0 {
        assert_eq!(running.0.try_wait().unwrap(), None);
    }
    running.interrupt();
    assert_eq!(fs::read_to_string(path).unwrap().replace("seven!\n", ""), "");
}

#[test]
fn a_reader_that_takes_nothing_more_cannot_hold_up_an_interrupt() {
    let mut command = endless(&format!("while (true) putString(\"{}\");", "a".repeat(100_000)));
    let mut running = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    assert_shows(running.0.stdout.as_mut().unwrap(), "a");
    running.interrupt();
}

#[test]
fn a_rule_file_is_escaped_on_a_terminal_and_exact_in_a_copy() {
    let folder = folder_with(&[("odd.rules", "# \u{1b}[2J\nextends twhile\n")]);
    let source = || command(folder.path(), &["rules", "odd.rules", "--source"]);
    assert_eq!(source().output().unwrap().stdout, b"# \x1b[2J\nextends twhile\n");
    let (screen, device) = terminal();
    let _running = Running(source().stdout(device).spawn().unwrap());
    assert_shows(&screen, "# \\u001b[2J\r\n");
}

#[test]
fn a_silent_run_draws_its_progress_on_a_line_of_its_own() {
    let (screen, device) = terminal();
    let mut command = endless("putString(\"so far\");");
    command.env("TERM", "xterm").stdout(device.try_clone().unwrap()).stderr(device);
    let _running = Running(command.spawn().unwrap());
    assert_shows(&screen, "so far\r\nrunning: ");
}

#[test]
fn a_search_draws_its_progress_on_a_terminal() {
    let (screen, device) = terminal();
    let mut command = command(root(), &["soundness", "--tests", "100000000"]);
    let _running = Running(command.env("TERM", "xterm").stderr(device).spawn().unwrap());
    assert_shows(&screen, &format!("{}   0%", "░".repeat(24)));
}
