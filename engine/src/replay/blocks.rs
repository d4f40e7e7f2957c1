//! The blocks that a replay is made of. Each can be checked alone, so one that was cut short can be
//! told from one that is damaged.

use std::io::{ErrorKind, Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Error;
use crate::codec::require;

/// The kind, the length, and a check of those two.
const HEAD: usize = 13;
const CHECKSUM: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    /// Large geometry, before its first use.
    Geometry = 1,
    /// A snapshot that names its geometry.
    KeyFrame = 2,
    /// The hash after a step, and the commands before it.
    Frame = 3,
    End = 4,
}

impl Block {
    /// Appends a block that will lie at `offset` in the file. Its checks start from that number, so a
    /// block that is out of place is damaged.
    pub fn write(self, offset: u64, payload: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.push(self as u8);
        out.extend((payload.len() as u64).to_le_bytes());
        let check = xxh3_64_with_seed(&out[start..], offset);
        out.extend((check as u32).to_le_bytes());
        out.extend_from_slice(payload);
        out.extend(xxh3_64_with_seed(payload, check).to_le_bytes());
    }

    /// Reads the block at `offset` into `payload`, and moves `offset` past it. There is none if the
    /// file, which is `len` long, ends first or has only zeros from there on, as a crash may leave it.
    pub fn read(
        source: &mut impl Read,
        (offset, len): (&mut u64, u64),
        payload: &mut Vec<u8>,
    ) -> Result<Option<Self>, Error> {
        let Some(room) = len.checked_sub(*offset + (HEAD + CHECKSUM) as u64) else {
            return Ok(None);
        };
        let (mut head, mut checksum) = ([0; HEAD], [0; CHECKSUM]);
        source.read_exact(&mut head)?;
        let check = xxh3_64_with_seed(&head[..9], *offset);
        if head[9..] != (check as u32).to_le_bytes() {
            require!(
                head[HEAD - 1] == 0 && only_zeros(source)?,
                "the block at byte {offset} has a wrong head"
            );
            return Ok(None);
        }
        let size: u64 = bytemuck::pod_read_unaligned(&head[1..9]);
        if size > room {
            return Ok(None);
        }
        payload.clear();
        source.by_ref().take(size).read_to_end(payload)?;
        source.read_exact(&mut checksum)?;
        if checksum != xxh3_64_with_seed(payload, check).to_le_bytes() {
            let unwritten = checksum[CHECKSUM - 1] == 0 && size < room && only_zeros(source)?;
            require!(unwritten, "the block at byte {offset} has a wrong checksum");
            return Ok(None);
        }
        *offset += size + (HEAD + CHECKSUM) as u64;
        let mut kinds = [Self::Geometry, Self::KeyFrame, Self::Frame, Self::End].into_iter();
        kinds.find(|&kind| kind as u8 == head[0]).map(Some).ok_or_else(|| Error::unknown("block"))
    }
}

fn only_zeros(source: &mut impl Read) -> Result<bool, Error> {
    let mut buffer = [0; 4096];
    loop {
        match source.read(&mut buffer) {
            Ok(0) => return Ok(true),
            Ok(len) if buffer[..len].iter().any(|&byte| byte != 0) => return Ok(false),
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error.into()),
            _ => {}
        }
    }
}
