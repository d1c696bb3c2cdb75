//! The boundary with the worker's script, across which only JSON text passes.

use std::cell::RefCell;
use std::panic;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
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
