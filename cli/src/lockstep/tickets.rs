//! Ticket files, which only their owner can read, and the folder in which a server leaves them.
//!
//! A client locks the file that it uses. Others on the machine then take the next, and the lock of
//! one that is killed ends with it, so that its successor gets the same seat.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use isostep_sync::Role;
use isostep_sync::udp::Ticket;
use serde::{Deserialize, Serialize};

use super::game::Source;
use super::news::role_name;
use crate::interrupt;

const LOCK: &str = "server.lock";
const MAX_FILE_BYTES: u64 = 16 << 10;

#[derive(Serialize, Deserialize)]
struct Contents {
    ticket: String,
    #[serde(flatten)]
    source: Source,
}

/// The user's own folder for the server on a port. No shared one will do, as others could lay a
/// link or a ticket there.
pub fn default_folder(port: u16) -> Result<PathBuf> {
    let from = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = from("XDG_STATE_HOME")
        .or_else(|| from("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))
        .context("there is no home folder for tickets: name one with --tickets")?;
    Ok(base.join("isostep/tickets").join(port.to_string()))
}

/// The ticket files of a role in a folder, by ascending id.
fn list(folder: &Path, role: Role) -> io::Result<Vec<(u32, PathBuf)>> {
    let id = |path: &Path| {
        let name = path.file_name()?.to_str()?.strip_prefix(role_name(role))?;
        name.strip_prefix('-')?.strip_suffix(".ticket")?.parse().ok()
    };
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(id(&path).map(|id| (id, path)));
    }
    files.sort();
    Ok(files)
}

/// A server's folder of tickets. They are deleted when it is dropped.
pub struct Office {
    folder: PathBuf,
    is_new: bool,
    _lock: File,
}

impl Office {
    pub fn open(folder: PathBuf) -> Result<Self> {
        let cannot = format!("cannot keep tickets in {}", folder.display());
        Self::lock(folder).context(cannot)
    }

    fn lock(folder: PathBuf) -> Result<Self> {
        let is_new = !folder.exists();
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        let lock = File::options().create(true).append(true).open(folder.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another server is using it"),
            outcome => outcome?,
        }
        interrupt::remove_on_signal(&folder.join(LOCK));
        let office = Self { folder, is_new, _lock: lock };
        office.clear()?;
        Ok(office)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write(&self, ticket: &Ticket, source: &Source) -> Result<()> {
        let name = format!("{}-{}.ticket", role_name(ticket.role()), ticket.player());
        let path = self.folder.join(name);
        interrupt::remove_on_signal(&path);
        let write = || -> Result<()> {
            let contents = Contents { ticket: ticket.to_text(), source: source.clone() };
            // Made for its owner alone, before anything is in it.
            let mut draft =
                tempfile::Builder::new().prefix(".isostep-").tempfile_in(&self.folder)?;
            writeln!(draft, "{}", serde_json::to_string(&contents)?)?;
            Ok(draft.persist(&path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    fn clear(&self) -> io::Result<()> {
        let files = [list(&self.folder, Role::Player)?, list(&self.folder, Role::Spectator)?];
        files.iter().flatten().try_for_each(|(_, path)| fs::remove_file(path))
    }
}

impl Drop for Office {
    fn drop(&mut self) {
        // What stays behind is harmless, as no other server will honour these keys.
        let _ = self.clear();
        let _ = fs::remove_file(self.folder.join(LOCK));
        if self.is_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

/// A ticket that this process is using.
pub struct Claim {
    pub ticket: Ticket,
    pub source: Source,
    path: PathBuf,
    bytes: Vec<u8>,
    _lock: File,
}

fn read(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

impl Claim {
    pub fn of_file(path: &Path) -> Result<Self> {
        let claim = Self::if_free(path)?;
        claim.with_context(|| format!("another client is using {}", path.display()))
    }

    /// The first free ticket of a role, or that with the id. `None` if the folder has no tickets.
    pub fn in_folder(folder: &Path, role: Role, id: Option<u32>) -> Result<Option<Self>> {
        let listed = |role| match list(folder, role) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            listed => listed.with_context(|| format!("cannot read {}", folder.display())),
        };
        // A server writes the ticket of player 1 last.
        if listed(Role::Player)?.first().is_none_or(|&(first, _)| first != 1)
            && folder.join(LOCK).exists()
        {
            return Ok(None);
        }
        let mut files = listed(role)?;
        if files.is_empty() && listed(Role::Player)?.is_empty() {
            return Ok(None);
        }
        files.retain(|&(own, _)| id.is_none_or(|id| id == own));
        for (_, path) in &files {
            if let Some(claim) = Self::if_free(path)? {
                return Ok(Some(claim));
            }
        }
        let (role, folder) = (role_name(role), folder.display());
        Err(match (id, files.len()) {
            (Some(id), 0) => anyhow!("there is no ticket for {role} {id} in {folder}"),
            (Some(id), _) => anyhow!("another client is using the ticket of {role} {id}"),
            (None, 0) => anyhow!("there is no ticket for a {role} in {folder}"),
            (None, _) => anyhow!("every ticket for a {role} in {folder} is in use"),
        })
    }

    fn if_free(path: &Path) -> Result<Option<Self>> {
        let claim = || -> Result<_> {
            let file = File::open(path)?;
            // A file that cannot be locked at all, such as a pipe, is still a ticket.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            let bytes = read(&file)?;
            // The parser's own message might quote the key.
            let Contents { ticket, source } = serde_json::from_slice(&bytes)
                .map_err(|_| anyhow!("it is not a file from `isostep serve`"))?;
            let ticket = Ticket::from_text(&ticket)?;
            Ok(Some(Self { ticket, source, path: path.to_owned(), bytes, _lock: file }))
        };
        claim().with_context(|| format!("cannot use the ticket {}", path.display()))
    }

    /// Whether a new server has written over the file, which one that was killed had left behind.
    pub fn is_superseded(&self) -> bool {
        let now = || File::open(&self.path).and_then(|file| read(&file));
        self.path.is_file() && now().is_ok_and(|bytes| bytes != self.bytes)
    }
}
