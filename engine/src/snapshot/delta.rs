//! [`Delta`]: the records by which one snapshot differs from another.

use std::fmt;

use super::{Snapshot, Table, get_tables, put_tables};
use crate::codec::{Bits, Field, Format, require};
use crate::collision::Library;
use crate::{Error, StateHash};

/// What turns one snapshot into another. Whatever slept or stood still between them costs nothing.
///
/// ```
/// # use isostep::{BodyDef, Delta, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// # world.add_body(BodyDef::dynamic())?;
/// let base = world.snapshot();
/// world.step()?;
/// let bytes = base.delta_to(&world.snapshot()).to_bytes();
/// assert_eq!(base.patched(&Delta::from_bytes(&bytes)?)?, world.snapshot());
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone)]
pub struct Delta {
    simulation: u32,
    /// The digests of the records before and after, and the state hash after.
    checks: [Bits; 3],
    /// The rows that came or changed, and with no record, those that went.
    tables: Vec<Table>,
    /// What the base does not name.
    geometry: Library,
}

impl Snapshot {
    /// The delta from this snapshot to `target`, which may be earlier or later.
    pub fn delta_to(&self, target: &Self) -> Delta {
        let changes = |(before, after): (&Table, &Table)| {
            let mut table = Table::new(before.arity);
            for (key, [_, record]) in before.beside(after).filter(|(_, [was, is])| was != is) {
                table.push(&key, record.unwrap_or_default());
            }
            table
        };
        let mut geometry = target.geometry.clone();
        if !geometry.is_empty() {
            let known = self.named();
            geometry.retain(|name| !known.contains(&name));
        }
        Delta {
            simulation: target.simulation,
            checks: [self.digest(), target.digest(), target.hash.0].map(Bits),
            tables: self.tables.iter().zip(&target.tables).map(changes).collect(),
            geometry,
        }
    }

    /// The snapshot that `delta` leads to from this one.
    ///
    /// # Errors
    /// If the delta was made from another snapshot.
    pub fn patched(&self, delta: &Delta) -> Result<Self, Error> {
        let [before, after, hash] = delta.checks.map(|bits| bits.0);
        if before != self.digest() {
            return Err(Error::invalid("delta", "was made from another snapshot"));
        }
        let patch = |(base, changes): (&Table, &Table)| {
            let mut table = Table::new(base.arity);
            for (key, [old, new]) in base.beside(changes) {
                if let Some(record) = new.or(old).filter(|record| !record.is_empty()) {
                    table.push(&key, record);
                }
            }
            table
        };
        let patched = Self {
            simulation: delta.simulation,
            frame: 0,
            hash: StateHash(hash),
            tables: self.tables.iter().zip(&delta.tables).map(patch).collect(),
            geometry: delta.geometry.clone(),
        };
        require!(patched.digest() == after, "it does not lead where it says");
        patched.with_geometry_of(self).with_frame()
    }
}

impl Delta {
    /// The file, which has its versions and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        Format::Delta.seal(self.simulation, |out| {
            self.checks.put(out);
            put_tables(&self.tables, out);
            self.geometry.put(out);
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// As for [`Snapshot::from_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (simulation, mut input) = Format::Delta.open(bytes)?;
        let (checks, tables) = (Field::get(&mut input)?, get_tables(&mut input, true)?);
        Ok(Self { simulation, checks, tables, geometry: input.whole()? })
    }
}

impl fmt::Debug for Delta {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records: usize = self.tables.iter().map(|table| table.rows().count()).sum();
        formatter.debug_struct("Delta").field("records", &records).finish_non_exhaustive()
    }
}
