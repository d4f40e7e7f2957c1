//! The progress bar.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error that clears itself when dropped. It draws only on a terminal.
pub fn frames(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} frame {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
