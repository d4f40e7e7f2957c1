//! Where output goes. A regular file is replaced whole or not at all; a stream is written as it is.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub enum Destination {
    /// Written through our own handle, so that it stays in order with what else is printed.
    Stdout,
    /// A pipe, a device, or a file that the shell has opened for us.
    Stream(File),
    /// A draft beside `target`. It is deleted if dropped without [`Destination::finish`].
    Replacement { draft: NamedTempFile, target: PathBuf },
}

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        if ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path) {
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
            Ok(existing) => Self::replace(fs::canonicalize(path)?, Some(existing.permissions())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Self::replace(std::path::absolute(path)?, None)
            }
            Err(error) => Err(error),
        }
    }

    fn replace(target: PathBuf, permissions: Option<Permissions>) -> io::Result<Self> {
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Created like any other file. The library's own way would make it private to its owner.
        let draft = tempfile::Builder::new()
            .prefix(".isostep-")
            .suffix(".partial")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        Ok(Self::Replacement { draft, target })
    }

    /// Makes what was written final.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if let Self::Replacement { draft, target } = self {
            draft.as_file().sync_all()?;
            draft.persist(target)?;
        }
        Ok(())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Stream(file) => file.write(bytes),
            Self::Replacement { draft, .. } => draft.as_file().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush(),
            // A `File` has no buffer of its own.
            Self::Stream(_) | Self::Replacement { .. } => Ok(()),
        }
    }
}
