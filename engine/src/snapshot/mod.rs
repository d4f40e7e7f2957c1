//! [`Snapshot`]: a world's whole state as tables of records in order of id, and its file.

mod delta;
mod diff;
pub(crate) mod records;
mod table;

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;

pub use delta::Delta;
pub use diff::{Diff, Difference};
use records::{Row, SECTIONS, SetRow, ShapeRow, WorldRow};
use table::Table;
pub(crate) use table::{Key, key};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::codec::{Bits, Field, Format, Reader, Shown, Writer};
use crate::collision::{GeometryName, Library};
use crate::{Error, SIMULATION_VERSION, StateHash};

/// Everything that decides a world's future, in a form that any platform and any later release reads.
///
/// Equal states give equal bytes. It holds the world's hulls, meshes, height fields, clusters and
/// distance fields too, unless they are [left out](Self::without_geometry).
///
/// ```
/// # use isostep::{BodyDef, Rules, Snapshot, World};
/// # let mut world = World::new(Rules::default())?;
/// # world.add_body(BodyDef::dynamic())?;
/// let bytes = world.snapshot().to_bytes();
/// let mut twin = World::from_snapshot(&Snapshot::from_bytes(&bytes)?)?;
/// world.step()?;
/// twin.step()?;
/// assert_eq!(twin.hash(), world.hash());
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    simulation: u32,
    frame: u64,
    hash: StateHash,
    tables: Vec<Table>,
    pub(crate) geometry: Library,
}

impl Snapshot {
    /// With no records yet.
    pub(crate) fn new(frame: u64, hash: StateHash) -> Self {
        let tables = SECTIONS.iter().map(|section| Table::new(section.arity)).collect();
        Self { simulation: SIMULATION_VERSION, frame, hash, tables, geometry: Library::default() }
    }

    /// Adds a record, whose key must be above the last of its kind.
    #[inline]
    pub(crate) fn push<R: Row>(&mut self, key: Key, record: &R) {
        self.tables[R::SECTION].push_with(&key, |out| record.put(out));
    }

    /// The records of one kind, by rising key.
    pub(crate) fn rows<R: Row>(&self) -> impl Iterator<Item = Result<(Key, R), Error>> {
        self.tables[R::SECTION].rows().map(|(key, bytes)| Ok((key, Reader::new(bytes).whole()?)))
    }

    /// Gives `take` each record of one kind, and says which one it refuses.
    pub(crate) fn each<R: Row>(
        &self,
        mut take: impl FnMut(Key, R) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.rows().try_for_each(|row| {
            let (key, record) = row?;
            take(key, record).map_err(|error| error.within((SECTIONS[R::SECTION].subject)(&key)))
        })
    }

    pub(crate) fn keys<R: Row>(&self) -> impl Iterator<Item = Key> {
        self.tables[R::SECTION].rows().map(|(key, _)| key)
    }

    pub(crate) fn world_row(&self) -> Result<WorldRow, Error> {
        Ok(self.rows().next().ok_or_else(|| Error::damaged("it has no rules"))??.1)
    }

    /// How many steps its world had taken.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Its world's hash.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// The [`SIMULATION_VERSION`] that took it. Another version restores it all the same, but makes
    /// its contacts anew and has another future.
    pub fn simulation_version(&self) -> u32 {
        self.simulation
    }

    /// Names its large geometry by content hash alone, so that its size does not depend on that.
    /// [`World::restore`](crate::World::restore) finds the geometry among the world's own shapes, or
    /// [`with_geometry_of`](Self::with_geometry_of) supplies it.
    #[must_use]
    pub fn without_geometry(mut self) -> Self {
        // The clusters that show particles to queries are made by steps, so no level has them.
        let sets: BTreeSet<u64> = self.keys::<SetRow>().map(|[id, ..]| id).collect();
        let shown = self.names().filter(|(body, _)| sets.contains(body));
        let shown: BTreeSet<GeometryName> = shown.map(|(_, name)| name).collect();
        self.geometry.retain(|name| shown.contains(&name));
        self
    }

    /// Leaves out only the geometry that `level` holds, and keeps what was added since.
    #[must_use]
    pub fn without_geometry_of(mut self, level: &Self) -> Self {
        self.geometry.retain(|name| !level.geometry.contains(name));
        self
    }

    /// Takes from `level` whatever of its geometry that one holds.
    #[must_use]
    pub fn with_geometry_of(self, level: &Self) -> Self {
        self.with_library(&level.geometry)
    }

    pub(crate) fn with_library(mut self, library: &Library) -> Self {
        if !library.is_empty() {
            self.named().into_iter().for_each(|name| self.geometry.borrow(name, library));
        }
        self
    }

    /// The geometry of each shape that has some, with its body's id.
    fn names(&self) -> impl Iterator<Item = (u64, GeometryName)> {
        self.rows::<ShapeRow>()
            .flatten()
            .filter_map(|([body, ..], row)| Some((body, row.geometry?)))
    }

    fn named(&self) -> BTreeSet<GeometryName> {
        self.names().map(|(_, name)| name).collect()
    }

    /// Of all its records, and so the same with or without geometry.
    fn digest(&self) -> u64 {
        let filled = (0..).zip(&self.tables).filter(|(_, table)| !table.bytes.is_empty());
        filled.fold(0, |seed, (index, table)| xxh3_64_with_seed(&table.bytes, seed ^ index))
    }

    /// The file, which has its versions and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        Format::Snapshot.seal(self.simulation, |out| {
            Bits(self.hash.0).put(out);
            put_tables(&self.tables, out);
            self.geometry.put(out);
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. It takes
    /// about as much memory as the bytes do.
    ///
    /// # Errors
    /// If they are something else, cut short, damaged, or from a release with a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (simulation, mut input) = Format::Snapshot.open(bytes)?;
        let hash = StateHash(Bits::get(&mut input)?.0);
        let tables = get_tables(&mut input, false)?;
        Self { simulation, frame: 0, hash, tables, geometry: input.whole()? }.with_frame()
    }

    /// As [`from_bytes`](Self::from_bytes). It reads no further than the snapshot's end, and no more
    /// than a header of anything else.
    ///
    /// # Errors
    /// As for `from_bytes`, or if the reader fails.
    pub fn from_reader(reader: impl Read) -> Result<Self, Error> {
        Self::from_bytes(&Format::Snapshot.read(reader)?)
    }

    fn with_frame(self) -> Result<Self, Error> {
        Ok(Self { frame: self.world_row()?.frame, ..self })
    }
}

fn put_tables(tables: &[Table], out: &mut Writer) {
    let used = tables.iter().rposition(|table| !table.bytes.is_empty()).map_or(0, |last| last + 1);
    out.bytes.reserve(tables.iter().map(|table| table.bytes.len() + 16).sum());
    out.count(used as u64);
    tables[..used].iter().for_each(|table| out.run(&table.bytes));
}

/// Tables at the end that are left out are empty. In a delta, a row with no record is a removal.
fn get_tables(input: &mut Reader<'_>, removals: bool) -> Result<Vec<Table>, Error> {
    let used = input.count()?;
    if used > SECTIONS.len() as u64 {
        return Err(Error::unknown("section"));
    }
    let table = |(index, section): (u64, &records::Section)| {
        Table::read(section.arity, if index < used { input.run()? } else { &[] }, |key, record| {
            if removals && record.is_empty() {
                return Ok(());
            }
            (section.check)(record).map_err(|error| error.within((section.subject)(key)))
        })
    };
    (0..).zip(SECTIONS).map(table).collect()
}

/// Within a command.
impl Field for Snapshot {
    fn put(&self, out: &mut Writer) {
        out.run(&self.to_bytes());
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        Self::from_bytes(input.run()?)
    }

    fn show(&self) -> Shown {
        Shown::text(self.hash)
    }
}

/// By state, whether or not either holds its geometry.
impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        (self.simulation, &self.tables) == (other.simulation, &other.tables)
    }
}

impl Eq for Snapshot {}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields.field("frame", &self.frame).field("hash", &self.hash).finish_non_exhaustive()
    }
}
