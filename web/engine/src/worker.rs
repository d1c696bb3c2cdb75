//! The boundary with the worker's script, across which only JSON text passes.

use std::cell::RefCell;
use std::panic;
use std::time::Duration;

use serde::Serialize;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    safe fn now() -> f64;
    safe fn send_progress(text: *const u8, length: usize);
    safe fn send_reply(text: *const u8, length: usize);
    safe fn send_panic(text: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request, which the script then writes there.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Replies to the request that was written.
#[unsafe(no_mangle)]
extern "C" fn respond() {
    panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        send_panic(text.as_ptr(), text.len());
    }));
    let reply = crate::reply(&REQUEST.take()).expect("the page follows the protocol");
    send_reply(reply.as_ptr(), reply.len());
}

/// `quickcheck` asks for entropy, for a generator that the library never draws from.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    start: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    // SAFETY: `getrandom` passes a buffer of this length.
    unsafe { start.write_bytes(0, length) };
    Ok(())
}

/// Times a request, and tells the page how far it has come.
pub struct Progress {
    start: f64,
    last_sent: Duration,
}

/// More reports than one in this time would keep the page busy.
const PAUSE: Duration = Duration::from_millis(100);

impl Progress {
    pub fn start() -> Self {
        Self { start: now(), last_sent: Duration::ZERO }
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64((now() - self.start) / 1000.0)
    }

    /// Sends a report, unless one was sent just now.
    pub fn report<Report: Serialize>(&mut self, report: impl FnOnce() -> Report) {
        let elapsed = self.elapsed();
        if elapsed >= self.last_sent + PAUSE {
            self.last_sent = elapsed;
            let json = serde_json::to_string(&report()).expect("a report is plain data");
            send_progress(json.as_ptr(), json.len());
        }
    }
}
