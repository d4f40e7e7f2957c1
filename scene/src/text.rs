//! Turns a file's bytes into text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Room for several million bodies or triangles.
const MAX_BYTES: u64 = 1 << 30;

/// The file's bytes, or the reason there are none.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_bytes(path).map_err(|error| format!("cannot read the file: {error}"))
}

/// The text in `bytes`, or the reason there is none.
pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<String, String> {
    let text = decode(bytes);
    if text.contains('\0') {
        return Err("this is not UTF-8 or UTF-16 text".to_owned());
    }
    Ok(text)
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe reports no length, so the limit is checked again on what arrives.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Every keyword and number in these files is ASCII. So a zero among the first two bytes means
/// UTF-16, and a byte from some legacy code page is harmless in a comment and refused elsewhere.
fn decode(bytes: Vec<u8>) -> String {
    match bytes[..] {
        [0xff, 0xfe, ..] | [_, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd_byte) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Drops a byte-order mark and turns every style of line end into `\n`.
pub(crate) fn normalise(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}
