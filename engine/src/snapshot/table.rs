//! A section of a snapshot: records by rising key, kept as they are stored.

use std::cmp::Ordering;

use crate::Error;
use crate::codec::{Field, Reader, Writer, require};

/// The ids that name a record. A table stores as many as it uses, and the rest are zero.
pub(crate) type Key = [u64; 5];

pub(crate) fn key<const N: usize>(parts: [u64; N]) -> Key {
    std::array::from_fn(|index| parts.get(index).copied().unwrap_or(0))
}

/// Each row is its key, its length and its record.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Table {
    /// How many parts its keys have.
    pub arity: usize,
    pub bytes: Vec<u8>,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self { arity, bytes: Vec::new() }
    }

    /// Checks the rows' order and lengths, and gives each to `check`.
    pub fn read(
        arity: usize,
        bytes: &[u8],
        check: impl Fn(&Key, &[u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut input, mut last) = (Reader::new(bytes), None);
        while !input.rest.is_empty() {
            let (key, record) = row(arity, &mut input)?;
            require!(last.replace(key) < Some(key), "its records are out of order");
            check(&key, record)?;
        }
        Ok(Self { arity, bytes: bytes.to_vec() })
    }

    pub fn rows(&self) -> impl Iterator<Item = (Key, &[u8])> {
        let mut input = Reader::new(&self.bytes);
        std::iter::from_fn(move || {
            (!input.rest.is_empty()).then(|| row(self.arity, &mut input).ok())?
        })
    }

    /// Adds a row, whose key must be above the last.
    #[inline]
    pub fn push_with(&mut self, key: &Key, fill: impl FnOnce(&mut Writer)) {
        let mut out = Writer { bytes: std::mem::take(&mut self.bytes), named: Vec::new() };
        key[..self.arity].iter().for_each(|part| part.put(&mut out));
        let start = out.bytes.len();
        fill(&mut out);
        out.prefix(start, (out.bytes.len() - start) as u64);
        self.bytes = out.bytes;
    }

    pub fn push(&mut self, key: &Key, record: &[u8]) {
        self.push_with(key, |out| out.bytes.extend_from_slice(record));
    }

    /// Every key of either table, rising, with the record that each has for it.
    pub fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Key, [Option<&'a [u8]>; 2])> {
        let (mut ours, mut theirs) = (self.rows().peekable(), other.rows().peekable());
        std::iter::from_fn(move || {
            let (key, order) = match (ours.peek(), theirs.peek()) {
                (Some((x, _)), Some((y, _))) => (*x.min(y), x.cmp(y)),
                (Some(&(key, _)), None) => (key, Ordering::Less),
                (None, second) => (second?.0, Ordering::Greater),
            };
            let rows = [ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge())];
            Some((key, rows.map(|row| Some(row?.1))))
        })
    }
}

#[inline]
fn row<'a>(arity: usize, input: &mut Reader<'a>) -> Result<(Key, &'a [u8]), Error> {
    let mut key = Key::default();
    for part in &mut key[..arity] {
        *part = input.count()?;
    }
    Ok((key, input.run()?))
}
