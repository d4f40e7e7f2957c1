//! Packing columns of integers as text. `page/data.js` unpacks them.
//!
//! A column is its length and then each value's difference from the last, all as zigzag LEB128. The
//! columns are deflated together, and written in base 64.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;

/// Lengths and speeds are in 4,096ths, so that the whole range of a world fits JavaScript's integers.
pub fn coarse(raw: impl Into<i64>) -> i64 {
    (raw.into() + 128) >> 8
}

#[derive(Default)]
pub struct Columns(Vec<u8>);

impl Columns {
    pub fn push(&mut self, values: impl ExactSizeIterator<Item = i64>) {
        self.integer(values.len() as i64);
        let mut last = 0;
        values.for_each(|value| self.integer(value - std::mem::replace(&mut last, value)));
    }

    /// A column for each field.
    pub fn push_rows<const N: usize>(&mut self, rows: &[[i64; N]]) {
        (0..N).for_each(|field| self.push(rows.iter().map(|row| row[field])));
    }

    fn integer(&mut self, value: i64) {
        let mut rest = (value << 1 ^ value >> 63).cast_unsigned();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    pub fn finish(self) -> String {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
        let deflated = encoder.write_all(&self.0).and_then(|()| encoder.finish());
        base64::prelude::BASE64_STANDARD.encode(deflated.expect("a Vec accepts any write"))
    }
}
