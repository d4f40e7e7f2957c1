//! Snapshot and replay files.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isostep::{Replay, Snapshot};

use crate::destination::Destination;

/// How every snapshot and every replay begins.
const SNAPSHOT_MAGIC: &[u8] = b"\x89ISOSN";
const REPLAY_MAGIC: &[u8] = b"\x89ISORP";

pub enum Stored {
    Snapshot(Snapshot),
    Replay(Box<Replay<File>>),
}

impl Stored {
    /// Tells the two apart by their first bytes.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let (mut file, mut head) = (File::open(path)?, Vec::new());
            (&file).take(REPLAY_MAGIC.len() as u64).read_to_end(&mut head)?;
            if head != REPLAY_MAGIC {
                return Ok(Self::Snapshot(whole_snapshot(head.chain(file))?));
            }
            file.rewind().context(NOT_A_FILE)?;
            Ok(Self::Replay(Box::new(Replay::open(file)?)))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }
}

const NOT_A_FILE: &str = "a replay must be a regular file";

pub fn is_replay(path: &Path) -> bool {
    begins_with(path, REPLAY_MAGIC)
}

pub fn is_snapshot(path: &Path) -> bool {
    begins_with(path, SNAPSHOT_MAGIC)
}

/// Only a regular file is looked at, because a pipe can be read only once.
fn begins_with(path: &Path, magic: &[u8]) -> bool {
    let mut head = [0; REPLAY_MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head == magic
}

pub fn replay(path: &Path) -> Result<Replay<File>> {
    let read = || -> Result<_> {
        let mut file = File::open(path)?;
        ensure!(file.metadata()?.is_file(), NOT_A_FILE);
        file.rewind()?;
        Ok(Replay::open(file)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// `-` is standard input.
pub fn snapshot(path: &Path) -> Result<Snapshot> {
    if path == Path::new("-") {
        whole_snapshot(io::stdin().lock())
    } else {
        whole_snapshot(File::open(path)?)
    }
}

fn whole_snapshot(mut source: impl Read) -> Result<Snapshot> {
    let snapshot = Snapshot::from_reader(&mut source)?;
    ensure!(source.read(&mut [0])? == 0, "it has bytes after the snapshot's end");
    Ok(snapshot)
}

/// The file of `--save`. It is opened before the work, so that a bad path costs no time.
pub struct Save {
    path: PathBuf,
    destination: Destination,
}

impl Save {
    pub fn open(path: &Path) -> Result<Self> {
        let destination = Destination::open(path).with_context(|| cannot_save(path))?;
        Ok(Self { path: path.to_owned(), destination })
    }

    pub fn is_on_stdout(&self) -> bool {
        self.destination.is_stdout()
    }

    pub fn write(self, snapshot: &Snapshot) -> Result<()> {
        let Self { path, mut destination } = self;
        let written = destination.write_all(&snapshot.to_bytes());
        written.and_then(|()| destination.finish()).with_context(|| cannot_save(&path))
    }
}

fn cannot_save(path: &Path) -> String {
    format!("--save: cannot write {}", path.display())
}
