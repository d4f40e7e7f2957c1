//! Files that must not outlive the process, even if Ctrl-C or `kill` ends it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static DOOMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has the file removed if it is still there when such a signal comes. Only Unix has them.
pub fn remove_on_signal(path: &Path) {
    doomed().push(path.to_owned());
}

/// Creates such a file, with no moment at which a signal would leave it behind.
pub fn create_doomed(path: &Path) -> io::Result<File> {
    let mut doomed = doomed();
    File::create_new(path).inspect(|_| doomed.push(path.to_owned()))
}

fn doomed() -> MutexGuard<'static, Vec<PathBuf>> {
    #[cfg(unix)]
    {
        static WATCHING: std::sync::Once = std::sync::Once::new();
        WATCHING.call_once(watch);
    }
    DOOMED.lock().unwrap_or_else(PoisonError::into_inner)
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
