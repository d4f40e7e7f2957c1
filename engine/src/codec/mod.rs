//! The binary encoding that snapshots, commands and replays share. `docs/formats.md` defines it.
//!
//! A record is a mask and then the fields that the mask names. A field whose bytes would all be
//! zero is left out, so a field that is added at the end of a record needs no new format version.

mod container;
mod numbers;
mod shown;

pub(crate) use container::{FORMAT_VERSION, Format};
pub(crate) use numbers::Bits;
pub(crate) use shown::Shown;

use crate::Error;
use crate::collision::{Library, Shared};

/// Anything that is stored.
pub(crate) trait Field: Sized {
    fn put(&self, out: &mut Writer);
    fn get(input: &mut Reader<'_>) -> Result<Self, Error>;
    /// For a report of differences. Values that differ must look different.
    fn show(&self) -> Shown;
}

#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// The large geometry that was named, for whoever frames these bytes to store.
    pub named: Vec<Shared>,
}

impl Writer {
    #[inline]
    pub fn count(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    /// Bytes, after their length.
    pub fn run(&mut self, bytes: &[u8]) {
        self.count(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes `value` before everything from `start` on.
    #[inline]
    pub fn prefix(&mut self, start: usize, value: u64) {
        let end = self.bytes.len();
        self.count(value);
        let added = self.bytes.len() - end;
        self.bytes[start..].rotate_right(added);
    }

    /// Writes a record's field unless it is blank, and returns whether it did.
    #[inline]
    pub fn unless_blank(&mut self, field: &impl Field) -> bool {
        let start = self.bytes.len();
        field.put(self);
        let blank = self.bytes[start..].iter().all(|&byte| byte == 0);
        if blank {
            self.bytes.truncate(start);
        }
        !blank
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub rest: &'a [u8],
    /// Where large geometry is looked up.
    pub library: Option<&'a Library>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, library: None }
    }

    #[inline]
    pub fn take(&mut self, len: u64) -> Result<&'a [u8], Error> {
        let split = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len));
        let (taken, rest) = split.ok_or_else(|| Error::damaged("a value runs past its end"))?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        Ok(bytemuck::pod_read_unaligned(self.take(N as u64)?))
    }

    #[inline]
    pub fn count(&mut self) -> Result<u64, Error> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && (shift < 63 || byte < 2) {
                return Ok(value);
            }
        }
        Err(Error::damaged("a number has more than 64 bits"))
    }

    /// What [`Writer::run`] wrote.
    #[inline]
    pub fn run(&mut self) -> Result<&'a [u8], Error> {
        let len = self.count()?;
        self.take(len)
    }

    /// A record's field, if the lowest bit of `mask` says that it is there.
    #[inline]
    pub fn masked<T: Field>(&mut self, mask: &mut u64) -> Result<T, Error> {
        let present = *mask & 1 == 1;
        *mask >>= 1;
        if present { T::get(self) } else { T::get(&mut Reader::new(&[0; 64])) }
    }

    /// One value, which must be all that is left.
    #[inline]
    pub fn whole<T: Field>(mut self) -> Result<T, Error> {
        let value = T::get(&mut self)?;
        self.end().map(|()| value)
    }

    pub fn end(self) -> Result<(), Error> {
        self.rest.is_empty().then_some(()).ok_or_else(|| Error::damaged("it has bytes left over"))
    }
}

/// Stores a struct as a record. The order of its fields is part of the format.
macro_rules! record {
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::codec::Field for $name {
            fn put(&self, out: &mut $crate::codec::Writer) {
                let (Self { $($field),* }, start) = (self, out.bytes.len());
                let present = [$(out.unless_blank($field)),*];
                out.prefix(start, present.iter().rfold(0, |mask, &is| mask << 1 | u64::from(is)));
            }

            fn get(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::Error> {
                let mut mask = input.count()?;
                let record = Self { $($field: input.masked(&mut mask)?),* };
                if mask == 0 { Ok(record) } else { Err($crate::Error::unknown("field")) }
            }

            fn show(&self) -> $crate::codec::Shown {
                $crate::codec::Shown::Record(vec![
                    $((stringify!($field), $crate::codec::Field::show(&self.$field))),*
                ])
            }
        }
    };
}
pub(crate) use record;

/// Declares a struct, and stores it as a record.
macro_rules! declare_record {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? }) => {
        $(#[$doc])*
        pub(crate) struct $name {
            $($(#[$note])* pub $field: $kind),*
        }
        $crate::codec::record!($name { $($field),* });
    };
}
pub(crate) use declare_record;

/// Stores an enum as a tag and then that variant's fields.
macro_rules! variants {
    ($name:ty {
        $($tag:literal => $variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* $(,)?
    }) => {
        impl $crate::codec::Field for $name {
            fn put(&self, out: &mut $crate::codec::Writer) {
                match self {
                    $(Self::$variant $(($($part),*))? $({ $($field),* })? => {
                        out.count($tag);
                        $($($crate::codec::Field::put($part, out);)*)?
                        $($($crate::codec::Field::put($field, out);)*)?
                    })*
                }
            }

            fn get(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::Error> {
                match input.count()? {
                    $($tag => {
                        $($(let $part = $crate::codec::Field::get(input)?;)*)?
                        $($(let $field = $crate::codec::Field::get(input)?;)*)?
                        Ok(Self::$variant $(($($part),*))? $({ $($field),* })?)
                    })*
                    _ => Err($crate::Error::unknown("kind of value")),
                }
            }

            fn show(&self) -> $crate::codec::Shown {
                match self {
                    $(Self::$variant $(($($part),*))? $({ $($field),* })? => {
                        $crate::codec::Shown::variant(stringify!($variant), &[
                            $($($crate::codec::Field::show($part),)*)?
                            $($($crate::codec::Field::show($field),)*)?
                        ])
                    })*
                }
            }
        }
    };
}
pub(crate) use variants;

/// Stores a type as another, and shows it as that one unless a third is given.
macro_rules! stored_as {
    ($name:ty, $stored:ty, $to:expr, $from:expr) => {
        $crate::codec::stored_as!($name, $stored, $to, $from, |value| {
            let to: fn(&Self) -> $stored = $to;
            to(value)
        });
    };
    ($name:ty, $stored:ty, $to:expr, $from:expr, $shown:expr) => {
        impl $crate::codec::Field for $name {
            #[inline]
            fn put(&self, out: &mut $crate::codec::Writer) {
                let to: fn(&Self) -> $stored = $to;
                $crate::codec::Field::put(&to(self), out);
            }

            #[inline]
            fn get(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::Error> {
                let from: fn($stored) -> Result<Self, $crate::Error> = $from;
                from($crate::codec::Field::get(input)?)
            }

            fn show(&self) -> $crate::codec::Shown {
                $crate::codec::Field::show(&Some(self).map($shown))
            }
        }
    };
}
pub(crate) use stored_as;

/// Refuses stored data unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::Error::damaged(format!($($message)*)));
        }
    };
}
pub(crate) use require;

impl<T: Field> Field for Option<T> {
    fn put(&self, out: &mut Writer) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        bool::get(input)?.then(|| T::get(input)).transpose()
    }

    fn show(&self) -> Shown {
        self.as_ref().map_or_else(|| Shown::text("none"), T::show)
    }
}

impl<T: Field> Field for Box<T> {
    fn put(&self, out: &mut Writer) {
        (**self).put(out);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        T::get(input).map(Self::new)
    }

    fn show(&self) -> Shown {
        (**self).show()
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn put(&self, out: &mut Writer) {
        self.0.put(out);
        self.1.put(out);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok((A::get(input)?, B::get(input)?))
    }

    fn show(&self) -> Shown {
        Shown::tuple(&[self.0.show(), self.1.show()])
    }
}

impl<T: Field + Copy + Default, const N: usize> Field for [T; N] {
    #[inline]
    fn put(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.put(out));
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::get(input)?;
        }
        Ok(items)
    }

    fn show(&self) -> Shown {
        Shown::tuple(&self.each_ref().map(T::show))
    }
}

/// It grows only as items arrive, so a false length cannot take memory.
impl<T: Field> Field for Vec<T> {
    fn put(&self, out: &mut Writer) {
        out.count(self.len() as u64);
        self.iter().for_each(|item| item.put(out));
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let len = input.count()?;
        require!(len <= input.rest.len() as u64, "a list runs past its end");
        (0..len).map(|_| T::get(input)).collect()
    }

    fn show(&self) -> Shown {
        Shown::List(self.iter().map(T::show).collect())
    }
}
