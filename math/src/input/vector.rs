//! [`Vector`] and [`Quaternion`], three and four unchecked numbers, and how they are normalised.

use super::{Number, NumberError};
use crate::binary::Dyadic;
use crate::{Direction, Rotation, scale};
use bytemuck::{Pod, Zeroable};

/// Any three numbers that a caller may pass, not yet checked.
///
/// ```
/// use isostep_math::{Direction, NumberError, Position, Vector};
///
/// let position = Position::try_from(Vector::from([0.0, 5.0, 0.0]))?;
/// assert_eq!(position.raw(), [0, 5 << 20, 0]);
/// assert_eq!(Direction::try_from(Vector::ZERO), Err(NumberError::Zero));
/// # Ok::<(), NumberError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Vector([f64; 3]);

impl Vector {
    /// All zeros.
    pub const ZERO: Self = Self([0.0; 3]);

    /// Carries `[x, y, z]`.
    #[inline]
    pub const fn new(components: [f64; 3]) -> Self {
        Self(components)
    }

    /// The components carried.
    #[inline]
    pub const fn get(self) -> [f64; 3] {
        self.0
    }

    /// Converts x, y and z in turn, and stops at the first that fails.
    #[inline]
    pub(crate) fn convert<T>(
        self,
        each: impl Fn(Number) -> Result<T, NumberError>,
    ) -> Result<[T; 3], NumberError> {
        let [x, y, z] = self.0.map(Number::new);
        Ok([each(x)?, each(y)?, each(z)?])
    }
}

impl<T: Into<Number>> From<[T; 3]> for Vector {
    #[inline]
    fn from(components: [T; 3]) -> Self {
        Self(components.map(|c| c.into().get()))
    }
}

/// Any quaternion that a caller may pass, in the order x, y, z, w, not yet checked or normalised.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Quaternion([f64; 4]);

impl Quaternion {
    /// No rotation. This is the default.
    pub const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// Carries `[x, y, z, w]`.
    #[inline]
    pub const fn new(components: [f64; 4]) -> Self {
        Self(components)
    }

    /// The components carried.
    #[inline]
    pub const fn get(self) -> [f64; 4] {
        self.0
    }
}

impl Default for Quaternion {
    #[inline]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Into<Number>> From<[T; 4]> for Quaternion {
    #[inline]
    fn from(components: [T; 4]) -> Self {
        Self(components.map(|c| c.into().get()))
    }
}

impl From<Rotation> for Quaternion {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        Self(rotation.to_f64())
    }
}

/// Normalises at any scale. The components of an existing [`Rotation`] come back unchanged.
impl TryFrom<Quaternion> for Rotation {
    type Error = NumberError;
    #[inline]
    fn try_from(quaternion: Quaternion) -> Result<Self, NumberError> {
        to_unit(quaternion.0, Self::TOLERANCE).map(Self::from_raw)
    }
}

/// Normalises at any scale. The components of an existing [`Direction`] come back unchanged.
impl TryFrom<Vector> for Direction {
    type Error = NumberError;
    #[inline]
    fn try_from(vector: Vector) -> Result<Self, NumberError> {
        to_unit(vector.0, Self::TOLERANCE).map(Self::from_raw)
    }
}

/// Input that needs no rounding and is already unit within the tolerance is kept, because
/// normalising twice can move the last bit and a value read from a world must go back unchanged.
fn to_unit<const N: usize>(components: [f64; N], tolerance: u32) -> Result<[i32; N], NumberError> {
    let mut parts = [Dyadic { significand: 0, exponent: 0 }; N];
    let mut raw = [0; N];
    let mut exact = true;
    for (i, number) in components.map(Number::new).into_iter().enumerate() {
        parts[i] = number.to_dyadic()?;
        let Dyadic { significand, exponent } = parts[i];
        let on_grid = significand == 0 || exponent + significand.trailing_zeros() as i32 >= -30;
        match number.to_fixed32::<30>() {
            Ok(fixed) if on_grid => raw[i] = fixed.raw(),
            _ => exact = false,
        }
    }
    if exact && scale::is_unit(raw, tolerance) {
        return Ok(raw);
    }
    scale::normalize_dyadic(parts).ok_or(NumberError::Zero)
}
