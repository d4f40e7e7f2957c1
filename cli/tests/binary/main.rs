//! End-to-end tests of the `isostep` binary, and what they share.

mod bench;
mod crowds;
mod inspect;
#[cfg(unix)]
mod interruptions;
mod lockstep;
mod refusals;
mod replays;
mod run;
mod snapshots;
mod states;
mod trace;
mod view;

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A ball falls 0.5 m onto a floor, and is removed at frame 50.
const DROP: &str = r#"[world]
frames = 60

[[body]]
id = 2
position = [0, 1, 0]
shape = [{ type = "sphere", radius = 0.5 }]

[[body]]
id = 1
kind = "static"
position = [0, -1, 0]
shape = [{ type = "box", half_extents = [50, 1, 50] }]

[[command]]
frame = 50
type = "remove"
body = 2
"#;

/// A working directory of a test's own, which starts with `drop.toml` in it.
struct Folder(TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("drop.toml", DROP);
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isostep"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn isostep(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    /// Standard output of a run that succeeds and writes nothing else, not even a progress bar.
    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let outcome = self.isostep(arguments);
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{arguments}");
        outcome.stdout
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeeds(arguments)).unwrap()
    }

    /// Standard output of a `diff` that finds a difference.
    #[track_caller]
    fn differs(&self, arguments: &str) -> String {
        let outcome = self.isostep(arguments);
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), ""), "{arguments}");
        outcome.stdout
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, message: &str) {
        let Outcome { status, stdout, stderr } = self.isostep(arguments);
        assert_eq!((status, stdout.as_str()), (Some(2), ""), "{arguments}: {stderr}");
        assert!(stderr.contains(message), "{arguments}: {stderr}");
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
