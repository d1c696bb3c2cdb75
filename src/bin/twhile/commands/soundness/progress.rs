//! The bar that says how far a search is.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal. Dropping it clears the line.
pub fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
}
