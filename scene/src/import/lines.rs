//! What the text formats share: numbered lines, words and numbers.

use super::Flaw;
use crate::place::excerpt;
use crate::text;

pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Flaw> {
    text::from_bytes(bytes).map(text::normalise).map_err(Flaw::whole)
}

/// The lines that say something, counted from 1, without their `#` comments and outer spaces.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

pub(super) fn is_one_of(word: &str, known: &[&str]) -> bool {
    known.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Any number, NaN and infinity too.
pub(super) fn float(word: &str) -> Result<f64, String> {
    word.parse().map_err(|_| {
        let has_decimal_comma = word.replacen(',', "", 1).parse::<f64>().is_ok();
        let advice = if has_decimal_comma {
            "; write decimals with a point, as in 0.5, and no commas in a number"
        } else {
            ""
        };
        format!("`{}` is not a number{advice}", excerpt(word))
    })
}

pub(super) fn finite(word: &str) -> Result<f64, String> {
    let number = float(word)?;
    if number.is_finite() { Ok(number) } else { Err(format!("`{}` is not finite", excerpt(word))) }
}

/// Takes three words.
pub(super) fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<[f64; 3], String> {
    let mut point = [0.0; 3];
    for (found, coordinate) in point.iter_mut().enumerate() {
        let short = || format!("a vertex needs 3 coordinates, and this one has {found}");
        *coordinate = finite(words.next().ok_or_else(short)?)?;
    }
    Ok(point)
}
