//! Spares the binary work at each start, where a small check spends a third of its time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // The unwinder is linked in, so that the C library is the only one to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
        // At a fixed address there are no pointers to relocate.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
