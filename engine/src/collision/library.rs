//! Large geometry by content hash, stored as what it was built from.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use isostep_math::{Float32, Offset};

use super::Shared;
use crate::Error;
use crate::codec::{Bits, Field, Reader, Shown, Writer, require, stored_as, variants};

/// The content hash of some large geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GeometryName(pub u64);

stored_as!(GeometryName, Bits, |name| Bits(name.0), |bits| Ok(Self(bits.0)));

impl fmt::Display for GeometryName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// All that is needed to build the same geometry again. Lengths are in raw units.
pub(super) enum Source {
    Hull(Vec<Offset>),
    Mesh(Vec<Offset>, Vec<[u32; 3]>),
    HeightField { columns: usize, cell: [i64; 2], heights: Vec<Option<i64>> },
    Cluster { radius: i64, centres: Vec<Offset> },
    Samples { counts: [usize; 3], voxel: i64, samples: Vec<Float32> },
    Baked { voxel: i64, vertices: Vec<Offset>, triangles: Vec<[u32; 3]> },
}

variants!(Source {
    0 => Hull(points),
    1 => Mesh(vertices, triangles),
    2 => HeightField { columns, cell, heights },
    3 => Cluster { radius, centres },
    4 => Samples { counts, voxel, samples },
    5 => Baked { voxel, vertices, triangles },
});

type Built = Result<Shared, Error>;

#[derive(Clone)]
enum Entry {
    Built(Shared),
    /// A [`Source`] that was read, and is built when it is first wanted.
    Read(Arc<(Vec<u8>, OnceLock<Built>)>),
}

#[derive(Clone, Default)]
pub(crate) struct Library(BTreeMap<GeometryName, Entry>);

impl Library {
    pub fn add(&mut self, shared: &Shared) {
        self.0.insert(shared.name(), Entry::Built(shared.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, name: GeometryName) -> bool {
        self.0.contains_key(&name)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(GeometryName) -> bool) {
        self.0.retain(|&name, _| keep(name));
    }

    /// Takes `other`'s entry in place of its own, if it has one.
    pub fn borrow(&mut self, name: GeometryName, other: &Self) {
        self.0.extend(other.0.get(&name).map(|entry| (name, entry.clone())));
    }

    /// Takes the entries of `other` that it lacks.
    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, entry)| _ = self.0.entry(name).or_insert(entry));
    }

    pub fn get(&self, name: GeometryName) -> Result<Shared, Error> {
        match self.0.get(&name).ok_or(Error::MissingGeometry { hash: name.0 })? {
            Entry::Built(shared) => Ok(shared.clone()),
            Entry::Read(read) => {
                crate::input::check_float_environment()?;
                let build = || Shared::build(Reader::new(&read.0).whole()?);
                read.1.get_or_init(|| build().map_err(|error| error.within("geometry"))).clone()
            }
        }
    }
}

impl Field for Library {
    fn put(&self, out: &mut Writer) {
        out.count(self.0.len() as u64);
        for (name, entry) in &self.0 {
            name.put(out);
            match entry {
                Entry::Read(read) => out.run(&read.0),
                Entry::Built(shared) => {
                    let start = out.bytes.len();
                    shared.source().put(out);
                    out.prefix(start, (out.bytes.len() - start) as u64);
                }
            }
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let mut library = Self::default();
        for _ in 0..input.count()? {
            let (name, source) = (GeometryName::get(input)?, input.run()?);
            let entry = Entry::Read(Arc::new((source.to_vec(), OnceLock::new())));
            require!(library.0.insert(name, entry).is_none(), "geometry {name} comes twice");
        }
        Ok(library)
    }

    fn show(&self) -> Shown {
        Shown::List(self.0.keys().map(Field::show).collect())
    }
}

/// By name. Whoever frames the bytes stores the geometry itself.
impl Field for Shared {
    fn put(&self, out: &mut Writer) {
        self.name().put(out);
        out.named.push(self.clone());
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let name = GeometryName::get(input)?;
        input.library.ok_or(Error::MissingGeometry { hash: name.0 })?.get(name)
    }

    fn show(&self) -> Shown {
        self.name().show()
    }
}
