//! How numbers, quantities and ids are stored. What is read is safe to do arithmetic on.

use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{
    Aabb, AngularVelocity, Float32, Number, Offset, Position, Quaternion, Random, Rotation, Vector,
    Velocity,
};

use super::{Field, Reader, Shown, Writer, record, require, stored_as};
use crate::{BodyId, Error, JointId, ParticleId, ShapeId};

/// The largest raw coordinate: a little beyond any position, since a centre of mass may be.
const FARTHEST: u64 = 1 << 53;

impl Field for u64 {
    #[inline]
    fn put(&self, out: &mut Writer) {
        out.count(*self);
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.count()
    }

    fn show(&self) -> Shown {
        Shown::text(self)
    }
}

impl Field for bool {
    fn put(&self, out: &mut Writer) {
        out.bytes.push((*self).into());
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let [byte] = input.array()?;
        require!(byte < 2, "a flag is neither set nor clear");
        Ok(byte == 1)
    }

    fn show(&self) -> Shown {
        Shown::text(self)
    }
}

/// Zigzag, so that a small number of either sign is short.
impl Field for i64 {
    #[inline]
    fn put(&self, out: &mut Writer) {
        out.count((self << 1 ^ self >> 63).cast_unsigned());
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let folded = input.count()?;
        require!(folded <= 4 * FARTHEST, "a coordinate is out of range");
        Ok((folded >> 1).cast_signed() ^ -(folded & 1).cast_signed())
    }

    fn show(&self) -> Shown {
        Shown::text(self)
    }
}

impl Field for Float32 {
    #[inline]
    fn put(&self, out: &mut Writer) {
        out.bytes.extend_from_slice(&self.to_bits().to_le_bytes());
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let value = Self::from_bits(u32::from_le_bytes(input.array()?));
        require!(!value.is_nan(), "a number is NaN");
        Ok(value)
    }

    fn show(&self) -> Shown {
        Shown::text(self)
    }
}

/// A mask, then the lanes that are not zero.
impl Field for Float32x4 {
    #[inline]
    fn put(&self, out: &mut Writer) {
        let start = out.bytes.len();
        out.bytes.push(0);
        for (lane, value) in self.to_array().iter().enumerate() {
            out.bytes[start] |= u8::from(out.unless_blank(value)) << lane;
        }
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let (mut mask, mut lanes) = (input.count()?, [Float32::ZERO; 4]);
        require!(mask < 16, "a chunk has more than four lanes");
        for lane in &mut lanes {
            *lane = input.masked(&mut mask)?;
        }
        Ok(Self::new(lanes))
    }

    fn show(&self) -> Shown {
        self.to_array().show()
    }
}

/// Its bytes in reverse, so that a round number is short.
impl Field for Number {
    fn put(&self, out: &mut Writer) {
        out.count(bytemuck::cast::<Self, u64>(*self).swap_bytes());
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(bytemuck::cast(input.count()?.swap_bytes()))
    }

    fn show(&self) -> Shown {
        Shown::text(self.get())
    }
}

/// Its raw components, with bit 30 of `w` flipped so that the identity is blank.
impl Field for Rotation {
    #[inline]
    fn put(&self, out: &mut Writer) {
        let [x, y, z, w] = self.raw();
        out.bytes.extend_from_slice([x, y, z, w ^ 1 << 30].map(i32::to_le_bytes).as_flattened());
    }

    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        let [x, y, z, w]: [i32; 4] = bytemuck::cast(input.array::<16>()?);
        let rotation = Self::from_raw([x, y, z, w ^ 1 << 30]);
        require!(rotation.is_normalized(), "a rotation is not a unit quaternion");
        Ok(rotation)
    }

    fn show(&self) -> Shown {
        self.to_f64().map(Number::new).show()
    }
}

/// A hash, in all of its eight bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bits(pub u64);

impl Field for Bits {
    fn put(&self, out: &mut Writer) {
        out.bytes.extend_from_slice(&self.0.to_le_bytes());
    }

    fn get(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self(u64::from_le_bytes(input.array()?)))
    }

    fn show(&self) -> Shown {
        Shown::Text(format!("{:016x}", self.0))
    }
}

fn narrow<T: TryFrom<U>, U>(value: U) -> Result<T, Error> {
    T::try_from(value).map_err(|_| Error::damaged("a number is out of range"))
}

/// Any that can be negated.
fn negatable(value: i64) -> Result<i32, Error> {
    narrow::<i32, _>(-value).and(narrow(value))
}

fn position(raw: [i64; 3]) -> Result<Position, Error> {
    require!(raw.iter().all(|part| part.unsigned_abs() <= FARTHEST), "a position is out of range");
    Ok(Position::from_raw(raw))
}

stored_as!(u8, u64, |&value| value.into(), narrow);
stored_as!(u16, u64, |&value| value.into(), narrow);
stored_as!(u32, u64, |&value| value.into(), narrow);
stored_as!(usize, u64, |&value| value as u64, narrow);
stored_as!(i32, i64, |&value| value.into(), negatable);

stored_as!(Vec3, [Float32; 3], |vector| vector.to_array(), |parts| Ok(parts.into()));
stored_as!(Vector, [Number; 3], |&vector| bytemuck::cast(vector), |parts| Ok(parts.into()));
stored_as!(Quaternion, [Number; 4], |&turn| bytemuck::cast(turn), |parts| Ok(parts.into()));
stored_as!(Random, [Bits; 4], |random| random.to_words().map(Bits), |words| {
    Ok(Self::from_words(words.map(|word| word.0)))
});

macro_rules! quantity {
    ($name:ty, $raw:ty, $from:expr) => {
        stored_as!($name, [$raw; 3], |value| value.raw(), $from, |value| {
            Vector::new(value.to_f64())
        });
    };
}
quantity!(Position, i64, position);
quantity!(Offset, i64, |raw| Ok(Self::from_raw(raw)));
quantity!(Velocity, i32, |raw| Ok(Self::from_raw(raw)));
quantity!(AngularVelocity, i32, |raw| Ok(Self::from_raw(raw)));
record!(Aabb { min, max });

stored_as!(BodyId, u64, |id| id.get(), |number| Ok(Self::new(number)));
stored_as!(JointId, u64, |id| id.get(), |number| Ok(Self::new(number)));
stored_as!(ShapeId, (BodyId, u32), |id| (id.body(), id.ordinal()), |(body, ordinal)| {
    Ok(Self::new(body, ordinal))
});
stored_as!(ParticleId, (BodyId, u32), |id| (id.set(), id.ordinal()), |(set, ordinal)| {
    Ok(Self::new(set, ordinal))
});
