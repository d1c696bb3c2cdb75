//! Times whole processes.

use std::fmt;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// The best of several runs.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

/// A command is run again until it has had this long, and at least [`LEAST_RUNS`] times if it is quick.
const LEAST_TIME: Duration = Duration::from_secs(1);
const LEAST_RUNS: usize = 7;

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let program = words.next().filter(|&word| word != "twhile");
    let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_twhile")));
    command.args(words).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Cargo adds folders that each process would search for its libraries before it starts.
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// What a command costs, with its output thrown away, unless its program is not installed.
/// It must exit with `status`.
pub fn cost(line: &str, status: i32) -> Option<Cost> {
    let (begun, mut runs) = (Instant::now(), Vec::new());
    while begun.elapsed() < LEAST_TIME
        || runs.len() < LEAST_RUNS && begun.elapsed() < 10 * LEAST_TIME
    {
        let (mut command, start) = (command(line), Instant::now());
        let used = command.spawn().ok()?.wait4().expect("the process is ours");
        let seconds = start.elapsed().as_secs_f64();
        assert_eq!(used.status.code(), Some(status), "{line}");
        runs.push(Cost { seconds, megabytes: used.rusage.maxrss as f64 / 1e6 });
    }
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
}

/// Saves both of a command's streams in a file, and says how long it is.
pub fn save(line: &str, path: &str) -> Option<u64> {
    let file = File::create(path).ok()?;
    command(line).stdout(file.try_clone().ok()?).stderr(file.try_clone().ok()?).status().ok()?;
    Some(file.metadata().ok()?.len())
}

/// What a command prints.
pub fn printed(line: &str) -> Option<String> {
    String::from_utf8(command(line).stdout(Stdio::piped()).output().ok()?.stdout).ok()
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.1 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {:.0} MB", duration(self.seconds), self.megabytes)
    }
}
