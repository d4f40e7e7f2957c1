//! Where output goes. A regular file is replaced whole or not at all; a stream is written as it is.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

use crate::interrupt;

pub enum Destination {
    /// Written through our own handle, so that it stays in order with what else is printed.
    Stdout,
    /// A pipe, a device, or a file that the shell has opened for us.
    Stream(File),
    /// A new file, which is of use however much of it gets written.
    Growing(File),
    /// A draft beside `target`. It is deleted if dropped without [`Destination::finish`].
    Replacement { draft: NamedTempFile, target: PathBuf },
}

/// How a draft's name begins, and what creates it.
type Drafting<'a> = (&'a OsStr, fn(&Path) -> io::Result<File>);

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::open_with_draft(path, (".isostep-".as_ref(), interrupt::create_doomed))
    }

    /// For a format that survives a crash. A new file is written in place, and the draft that is
    /// to replace an old one is named after it, so that it can be found.
    pub fn open_growing(path: &Path) -> io::Result<Self> {
        if !is_stdout(path) && fs::symlink_metadata(path).is_err() {
            return File::create_new(path).map(Self::Growing);
        }
        let mut prefix = path.file_name().unwrap_or_default().to_owned();
        prefix.push(".");
        Self::open_with_draft(path, (&prefix, |path| File::create_new(path)))
    }

    fn open_with_draft(path: &Path, drafting: Drafting<'_>) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Stdout);
        }
        // These may lead to a regular file, but replacing it would cut off whoever has it open.
        let is_inherited =
            ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|at| path.starts_with(at));
        match fs::metadata(path) {
            Ok(existing) if is_inherited || !existing.is_file() => {
                File::options().append(true).open(path).map(Self::Stream)
            }
            Ok(existing) if existing.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            // Resolved, so that a symbolic link stays and the file behind it is replaced.
            Ok(existing) => {
                Self::replace(fs::canonicalize(path)?, drafting, Some(existing.permissions()))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Self::replace(std::path::absolute(path)?, drafting, None)
            }
            Err(error) => Err(error),
        }
    }

    fn replace(
        target: PathBuf,
        (prefix, create): Drafting<'_>,
        permissions: Option<Permissions>,
    ) -> io::Result<Self> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Created like any other file. The library's own way would make it private to its owner.
        let draft =
            tempfile::Builder::new().prefix(prefix).suffix(".partial").make_in(folder, create)?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        Ok(Self::Replacement { draft, target })
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self, Self::Stdout)
    }

    /// Makes what was written final.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        match self {
            Self::Replacement { draft, target } => {
                draft.as_file().sync_all()?;
                draft.persist(target)?;
            }
            Self::Growing(file) => file.sync_all()?,
            Self::Stdout | Self::Stream(_) => {}
        }
        Ok(())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Stream(file) | Self::Growing(file) => file.write(bytes),
            Self::Replacement { draft, .. } => draft.as_file().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush(),
            // A `File` has no buffer of its own.
            Self::Stream(_) | Self::Growing(_) | Self::Replacement { .. } => Ok(()),
        }
    }
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path)
}

/// The files that a command is about to write, each with its flag.
pub struct Outputs<'a>(Vec<(&'a str, PathBuf)>);

impl<'a> Outputs<'a> {
    /// Fails if two are the same.
    pub fn new<const N: usize>(outputs: [(&'a str, Option<&PathBuf>); N]) -> Result<Self> {
        let mut known = Self(Vec::new());
        for (flag, place) in outputs.map(|(flag, path)| (flag, path.and_then(|path| place(path)))) {
            let Some(place) = place else { continue };
            if let Some((other, _)) = known.0.iter().find(|(_, taken)| *taken == place) {
                anyhow::bail!("{other} and {flag} cannot go to the same place");
            }
            known.0.push((flag, place));
        }
        Ok(known)
    }

    /// Fails if one of them would overwrite `input`, which is `what`.
    pub fn spare(&self, input: &Path, what: &str) -> Result<()> {
        let input = input.canonicalize().ok().filter(|input| input.is_file());
        for (flag, place) in &self.0 {
            ensure!(input.as_ref() != Some(place), "{flag}: this would overwrite {what}");
        }
        Ok(())
    }
}

/// One name for a file, whether or not it exists yet. A device such as `/dev/null` has none.
fn place(path: &Path) -> Option<PathBuf> {
    if is_stdout(path) {
        return Some("-".into());
    }
    if path.exists() {
        return path.canonicalize().ok().filter(|path| path.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
