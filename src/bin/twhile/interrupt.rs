//! Puts off Ctrl-C, and a request to terminate, until a command has put its files in order.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signal that has arrived, or 0.
#[derive(Clone)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on, these signals end the process only through [`Interrupt::obey`].
    pub fn defer() -> io::Result<Self> {
        let arrived = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&arrived), signal as usize)?;
        }
        Ok(Self(arrived))
    }

    pub fn has_arrived(&self) -> bool {
        self.0.load(Ordering::SeqCst) != 0
    }

    /// If a signal has arrived, ends the process by it, so that a shell's loop stops too.
    pub fn obey(&self) {
        if self.has_arrived() {
            let signal = self.0.load(Ordering::SeqCst) as i32;
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    }
}
