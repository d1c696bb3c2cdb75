//! What the command does with files, terminals, pipes and signals.

#[path = "../common/mod.rs"]
mod common;

mod escapes;
mod generate;
mod hints;
mod marks;
mod options;
#[cfg(unix)]
mod terminal;

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A scratch folder that holds `files`.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// `twhile` in a folder, for a test that connects the streams itself.
fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twhile"));
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command.env_remove("CLICOLOR_FORCE").env_remove("COLUMNS");
    command
}

/// A running command, which ends with the test even if that fails.
#[cfg(unix)]
struct Running(std::process::Child);

#[cfg(unix)]
impl Running {
    /// Presses Ctrl-C, which must end the command.
    fn interrupt(&mut self) {
        use std::os::unix::process::ExitStatusExt;

        use rustix::process::{Pid, Signal, kill_process};

        kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
        assert_eq!(self.0.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    }
}

#[cfg(unix)]
impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
