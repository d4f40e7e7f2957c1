//! The frame around stored data: what it is, its versions, its length and its checksum.

use std::io::Read;

use xxhash_rust::xxh3::xxh3_64;

use super::{Reader, Writer, require};
use crate::Error;

/// The newest layout that this release reads, and the one that it writes.
pub(crate) const FORMAT_VERSION: u32 = 1;
/// The bytes of the signature, the two versions and the length.
const HEADER: usize = 24;
const CHECKSUM: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Snapshot,
    Delta,
    Replay,
}

impl Format {
    /// The first byte and the line end show up a transfer that took the file for text.
    const fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::Snapshot => b"\x89ISOSN\r\n",
            Self::Delta => b"\x89ISODT\r\n",
            Self::Replay => b"\x89ISORP\r\n",
        }
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Snapshot => "snapshot",
            Self::Delta => "delta",
            Self::Replay => "replay",
        }
    }

    pub fn begins(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.signature())
    }

    /// Frames whatever `fill` writes.
    pub fn seal(self, simulation: u32, fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut out = Writer::default();
        out.bytes.extend_from_slice(self.signature());
        out.bytes.extend([FORMAT_VERSION, simulation, 0, 0].into_iter().flat_map(u32::to_le_bytes));
        fill(&mut out);
        let mut bytes = out.bytes;
        let len = (bytes.len() - HEADER) as u64;
        bytes[HEADER - 8..HEADER].copy_from_slice(&len.to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The simulation version, and the length of the whole with its frame.
    fn header(self, bytes: &[u8]) -> Result<(u32, u64), Error> {
        let (name, start) = (self.name(), &bytes[..bytes.len().min(8)]);
        if start.is_empty() || !self.signature().starts_with(start) {
            let all = [Self::Snapshot, Self::Delta, Self::Replay];
            return Err(Error::unreadable(
                match all.into_iter().find(|other| other.begins(bytes)) {
                    Some(other) => format!("it is a {}, not a {name}", other.name()),
                    None if bytes.is_empty() => format!("it is empty, not a {name}"),
                    None => format!("it is not an Isostep {name}"),
                },
            ));
        }
        if bytes.len() < HEADER {
            return Err(Error::unreadable("it is cut short within its header"));
        }
        let mut input = Reader::new(&bytes[8..]);
        let (version, simulation) = (input.array()?, input.array()?);
        match u32::from_le_bytes(version) {
            0 => Err(Error::damaged("its format version is 0")),
            1..=FORMAT_VERSION => {
                let len = u64::from_le_bytes(input.array()?);
                Ok((u32::from_le_bytes(simulation), len.saturating_add((HEADER + CHECKSUM) as u64)))
            }
            newer => Err(Error::unreadable(format!(
                "it has format version {newer}, which is newer than this release's {FORMAT_VERSION}"
            ))),
        }
    }

    /// The simulation version, and what was framed.
    pub fn open(self, bytes: &[u8]) -> Result<(u32, Reader<'_>), Error> {
        let ((simulation, len), given) = (self.header(bytes)?, bytes.len() as u64);
        if given < len {
            return Err(Error::unreadable(format!("it is cut short, at {given} bytes of {len}")));
        }
        require!(given == len, "it has bytes after its end");
        let (framed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
        require!(xxh3_64(framed).to_le_bytes() == checksum, "its checksum is wrong");
        Ok((simulation, Reader::new(&framed[HEADER..])))
    }

    /// Reads one frame and no more, for [`open`](Self::open). Anything else is refused by its header.
    pub fn read(self, mut source: impl Read) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        source.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
        let (_, len) = self.header(&bytes)?;
        source.take(len - HEADER as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
