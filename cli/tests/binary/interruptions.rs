//! A full disk, Ctrl-C and a closed pipe leave earlier files whole.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Folder;

const WRITERS: [&str; 5] = [
    "run mixed --save old",
    "run mixed --states old",
    "run mixed --trace old",
    "view mixed --output old",
    "record mixed --output old",
];

fn with_an_old_file() -> Folder {
    let folder = Folder::new();
    folder.write("old", "precious");
    folder
}

fn files(folder: &Folder) -> usize {
    std::fs::read_dir(folder.0.path()).unwrap().count()
}

#[test]
fn a_write_that_runs_out_of_room_is_an_error_and_leaves_only_the_old_file() {
    for writer in WRITERS {
        let folder = with_an_old_file();
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {writer} --frames 20");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_isostep")]).current_dir(folder.0.path());
        let output = shell.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{writer}: {stderr}");
        assert!(stderr.contains("old") && stderr.contains("too large"), "{writer}: {stderr}");
        assert_eq!((folder.read("old").as_str(), files(&folder)), ("precious", 2), "{writer}");
    }
}

#[test]
fn ctrl_c_leaves_the_old_file_and_no_draft_but_that_of_a_replay() {
    // `record` sets no handler, so it ignores SIGINT (2) if these tests run in the background.
    for (writer, signal) in WRITERS.into_iter().zip([2, 15, 2, 2, 15]) {
        let folder = with_an_old_file();
        let mut child = folder.command(&format!("{writer} --frames 1000000")).spawn().unwrap();
        let start = Instant::now();
        while files(&folder) == 2 && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal), "{writer}");
        let left = if writer.starts_with("record") { 3 } else { 2 };
        assert_eq!((folder.read("old").as_str(), files(&folder)), ("precious", left), "{writer}");
    }
}

#[test]
fn a_reader_that_leaves_before_the_snapshot_is_saved_is_an_error() {
    let folder = with_an_old_file();
    let mut command = folder.command("run mixed --states - --save old");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("other outputs were not written"));
    assert_eq!((folder.read("old").as_str(), files(&folder)), ("precious", 2));
}
