//! Files that must not outlive the process, even if Ctrl-C or `kill` ends it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static DOOMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has the file removed if it is still there when such a signal comes. Only Unix has them.
pub fn remove_on_signal(path: &Path) {
    let mut doomed = DOOMED.lock().unwrap_or_else(PoisonError::into_inner);
    #[cfg(unix)]
    if doomed.is_empty() {
        watch();
    }
    doomed.push(path.to_owned());
}

/// If the system refuses, the signals end the process all the same, and the files stay.
#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let _ = std::thread::Builder::new().spawn(move || {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        drop(ready);
        for signal in signals.forever() {
            let doomed = DOOMED.lock().unwrap_or_else(PoisonError::into_inner);
            doomed.iter().for_each(|path| _ = std::fs::remove_file(path));
            // To die of the signal, rather than to exit, is what stops a shell's loop.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let _ = is_ready.recv();
}
