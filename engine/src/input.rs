//! Checking the caller's numbers and converting them to the engine's own.
//!
//! This is the only place that sees raw floats. It compares them and prints them, and leaves every
//! conversion to the math crate's integer code.
#![allow(clippy::disallowed_types)]

use std::ops::RangeInclusive;

use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::convert::{canonical, offset_vector};
use isostep_math::lanes::Vec3;
use isostep_math::{
    Direction, Float32, Number, NumberError, Offset, Pose, Position, Quaternion, Rotation, Vector,
};

use crate::Error;

/// The largest component of a velocity or an angular velocity.
pub(crate) const RATE_LIMIT: f64 = 2047.0;
/// The longest offset or half extent within a body, in metres.
pub(crate) const EXTENT_LIMIT: f64 = 1e5;
/// The smallest size of anything, in metres: a hundred raw units, once rounded.
pub(crate) const SMALLEST: f64 = 1e-4;

/// Refuses a thread whose float arithmetic would differ from every other's.
#[inline]
pub(crate) fn check_float_environment() -> Result<(), Error> {
    isostep_math::float_environment_is_standard().then_some(()).ok_or(Error::FloatEnvironment)
}

#[inline]
fn within(field: &'static str, value: f64, range: &RangeInclusive<f64>) -> Result<Number, Error> {
    if range.contains(&value) { Ok(Number::new(value)) } else { Err(outside(field, value, range)) }
}

#[cold]
fn outside(field: &'static str, value: f64, range: &RangeInclusive<f64>) -> Error {
    if !value.is_finite() {
        return Error::invalid(field, format!("must be a finite number, not {value}"));
    }
    let show = |x: f64| {
        if x == 0.0 || (1e-4..1e7).contains(&x.abs()) { format!("{x}") } else { format!("{x:e}") }
    };
    let (low, high) = (show(*range.start()), show(*range.end()));
    Error::invalid(field, format!("must be from {low} to {high}, not {}", show(value)))
}

fn refused(field: &'static str) -> impl Fn(NumberError) -> Error {
    move |error| Error::invalid(field, error.to_string())
}

pub(crate) fn count(
    field: &'static str,
    value: u64,
    range: RangeInclusive<u64>,
) -> Result<(), Error> {
    let (low, high) = (range.start(), range.end());
    let error = || Error::invalid(field, format!("must be from {low} to {high}, not {value}"));
    range.contains(&value).then_some(()).ok_or_else(error)
}

pub(crate) fn scalar(
    field: &'static str,
    value: Number,
    range: RangeInclusive<f64>,
) -> Result<Float32, Error> {
    // An end of the range may round to a float just outside it, which must be accepted in turn.
    let rounds_to_it =
        |end: f64| Number::new(end).to_float32().is_ok_and(|end| value == end.into());
    if !range.contains(&value.get()) && !rounds_to_it(*range.start()) && !rounds_to_it(*range.end())
    {
        return Err(outside(field, value.get(), &range));
    }
    Ok(canonical(value.to_float32().map_err(refused(field))?))
}

/// As [`scalar`], but takes a limit as it rounds too, so that what it returns would pass again.
pub(crate) fn scalar_near(
    field: &'static str,
    value: Number,
    range: RangeInclusive<f64>,
) -> Result<Float32, Error> {
    let rounded = |value: f64| Number::new(value).to_float32().ok();
    let limits = [rounded(*range.start()), rounded(*range.end())];
    match rounded(value.get()) {
        Some(limit) if limits.contains(&Some(limit)) => Ok(limit),
        _ => scalar(field, value, range),
    }
}

/// A setting that is off at zero.
pub(crate) fn zero_or(
    field: &'static str,
    value: Number,
    range: RangeInclusive<f64>,
) -> Result<Float32, Error> {
    if value.get() == 0.0 {
        return Ok(Float32::ZERO);
    }
    scalar(field, value, range).map_err(|error| match error {
        Error::Invalid { reason, .. } => {
            Error::invalid(field, reason.replace("from", "0, or from"))
        }
        other => other,
    })
}

/// A distance in raw units.
#[inline]
pub(crate) fn distance(
    field: &'static str,
    value: Number,
    range: RangeInclusive<f64>,
) -> Result<i64, Error> {
    Ok(within(field, value.get(), &range)?.to_fixed64::<20>().map_err(refused(field))?.raw())
}

/// A radius in raw units.
pub(crate) fn radius(value: Number) -> Result<i64, Error> {
    distance("radius", value, SMALLEST..=2000.0)
}

/// The side of a cell in raw units.
pub(crate) fn size(field: &'static str, value: Number) -> Result<i64, Error> {
    distance(field, value, SMALLEST..=EXTENT_LIMIT)
}

#[inline]
fn components<T>(
    value: Vector,
    convert: impl Fn(Number) -> Result<T, Error>,
) -> Result<[T; 3], Error> {
    let [x, y, z] = value.get().map(Number::new);
    Ok([convert(x)?, convert(y)?, convert(z)?])
}

pub(crate) fn vector(
    field: &'static str,
    value: Vector,
    range: RangeInclusive<f64>,
) -> Result<Vec3, Error> {
    components(value, |part| scalar(field, part, range.clone())).map(Vec3::from)
}

pub(crate) fn offset(
    field: &'static str,
    value: Vector,
    range: RangeInclusive<f64>,
) -> Result<Offset, Error> {
    components(value, |part| distance(field, part, range.clone())).map(Offset::from_raw)
}

/// An offset from a body's origin.
pub(crate) fn local(field: &'static str, value: Vector) -> Result<Offset, Error> {
    offset(field, value, -EXTENT_LIMIT..=EXTENT_LIMIT)
}

/// A place in the world as an anchor on the body whose origin is at `origin`.
pub(crate) fn anchor_at(
    field: &'static str,
    origin: Pose,
    place: Position,
) -> Result<Offset, Error> {
    let distance = offset_vector(place - origin.position).length();
    derived(field, "its distance from the body, in m,", distance, 0.0..=EXTENT_LIMIT)?;
    Ok(origin.to_local(place))
}

pub(crate) fn position(field: &'static str, value: Vector) -> Result<Position, Error> {
    let limit = (POSITION_LIMIT >> 20) as f64;
    Ok(Position::from_raw(offset(field, value, -limit..=limit)?.raw()))
}

/// A linear or angular velocity in raw units.
#[inline]
pub(crate) fn rate(field: &'static str, value: Vector) -> Result<[i32; 3], Error> {
    components(value, |part| Ok(distance(field, part, -RATE_LIMIT..=RATE_LIMIT)? as i32))
}

pub(crate) fn wind(value: Vector) -> Result<Vec3, Error> {
    vector("wind", value, -RATE_LIMIT..=RATE_LIMIT)
}

pub(crate) fn rotation(field: &'static str, value: Quaternion) -> Result<Rotation, Error> {
    Rotation::try_from(value).map_err(refused(field))
}

pub(crate) fn direction(field: &'static str, value: Vector) -> Result<Direction, Error> {
    Direction::try_from(value).map_err(refused(field))
}

/// A unit vector of the engine's own, in fixed point.
pub(crate) fn direction_of(unit: Vec3) -> Direction {
    Direction::try_from(Vector::from(unit.to_array())).unwrap_or(Direction::Y)
}

/// Checks a value that the engine derived from `field`, which is named as `what` in the error.
pub(crate) fn derived(
    field: &'static str,
    what: &str,
    value: Float32,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    scalar(field, value.into(), range).map(drop).map_err(|error| match error {
        Error::Invalid { reason, .. } => Error::invalid(field, format!("{what} {reason}")),
        other => other,
    })
}

/// Converts every item, and says which one is refused.
pub(crate) fn each<T, U>(
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> Result<U, Error>,
) -> Result<Vec<U>, Error> {
    let numbered = |(index, item): (usize, T)| convert(item).map_err(|error| in_item(error, index));
    items.into_iter().enumerate().map(numbered).collect()
}

/// As [`each`], for at most `most` items. A longer list is refused unread if it tells its length,
/// and otherwise at the first item too many.
pub(crate) fn at_most<T, U>(
    (field, most): (&'static str, usize),
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> Result<U, Error>,
) -> Result<Vec<U>, Error> {
    let mut items = items.into_iter();
    let count = match items.size_hint() {
        (least, bound) if least > most => bound.filter(|&bound| bound == least),
        _ => {
            let converted = each(items.by_ref().take(most), convert)?;
            if converted.len() < most || items.next().is_none() {
                return Ok(converted);
            }
            None
        }
    };
    let given = count.map_or(String::new(), |count| format!(", not {count}"));
    Err(Error::invalid(field, format!("must number at most {most}{given}")))
}

/// An error, as that of one item of a list.
#[cold]
pub(crate) fn in_item(error: Error, index: usize) -> Error {
    match error {
        Error::Invalid { field, reason } => Error::invalid(field, format!("item {index} {reason}")),
        other => other,
    }
}

/// Refuses a slice unless it has an item for each of `count` things.
pub(crate) fn check_length(
    field: &'static str,
    length: usize,
    count: usize,
    things: &str,
) -> Result<(), Error> {
    if length == count {
        return Ok(());
    }
    let reason = format!("must have an item for each of the {count} {things}, not {length}");
    Err(Error::invalid(field, reason))
}
