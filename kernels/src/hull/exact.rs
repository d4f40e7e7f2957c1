//! Integer vectors for building hulls.
//!
//! A hull is under 2^32 raw units across and the body of its differences under 2^33, so a cross
//! product needs 68 bits and a triple product 102.

/// A place or a step, in raw units.
pub type Point = [i64; 3];
/// A cross product.
pub type Area = [i128; 3];

/// Fraction bits of a [`Unit`]. Its rounding moves no height on any hull by 0.02 raw units.
pub const UNIT_BITS: u32 = 40;

#[inline(always)]
pub fn step(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

#[inline(always)]
pub fn cross(a: Point, b: Point) -> Area {
    let ([ax, ay, az], [bx, by, bz]) = (a.map(i128::from), b.map(i128::from));
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}

#[inline(always)]
pub fn dot(area: Area, [x, y, z]: Point) -> i128 {
    area[0] * i128::from(x) + area[1] * i128::from(y) + area[2] * i128::from(z)
}

#[inline(always)]
pub fn square(vector: Point) -> i128 {
    dot(vector.map(i128::from), vector)
}

/// Twice the area of a triangle, along the normal from which it runs counter-clockwise.
#[inline(always)]
pub fn area([a, b, c]: [Point; 3]) -> Area {
    cross(step(a, b), step(a, c))
}

/// Twice the area of a ring of points, which need not be flat.
pub fn ring_area(points: &[Point], ring: &[u32]) -> Area {
    ring[1..].windows(2).fold([0; 3], |sum, two| {
        let part = area([ring[0], two[0], two[1]].map(|vertex| points[vertex as usize]));
        std::array::from_fn(|axis| sum[axis] + part[axis])
    })
}

/// A unit vector with [`UNIT_BITS`] fraction bits.
#[derive(Clone, Copy)]
pub struct Unit(pub Point);

impl Unit {
    /// The direction and length of a vector that is not zero.
    pub fn and_length(vector: Area) -> (Self, i128) {
        /// The most bits whose three squares have a sum that fits.
        const BITS: i32 = 62;
        let shift = |value: i128, left: i32| if left < 0 { value >> -left } else { value << left };
        let largest = vector.iter().fold(1, |bits, part| bits | part.unsigned_abs());
        let left = BITS - 1 - largest.ilog2() as i32;
        let scaled = vector.map(|part| shift(part, left));
        let length = scaled.iter().map(|part| part * part).sum::<i128>().isqrt();
        (Self(scaled.map(|part| ((part << UNIT_BITS) / length) as i64)), shift(length, -left))
    }

    pub fn of(vector: Area) -> Self {
        Self::and_length(vector).0
    }

    /// The component of `point` along it, with [`UNIT_BITS`] more fraction bits.
    #[inline(always)]
    pub fn height(self, point: Point) -> i128 {
        dot(self.0.map(i128::from), point)
    }

    /// Two more that make a right-handed frame `(first, second, self)`.
    pub fn tangents(self) -> [Self; 2] {
        let least = (0..3).min_by_key(|&axis| self.0[axis].abs()).unwrap_or(0);
        let first = Self::of(cross(self.0, std::array::from_fn(|axis| i64::from(axis == least))));
        [first, Self::of(cross(self.0, first.0))]
    }
}

/// A raw distance at the scale of [`Unit::height`].
#[inline(always)]
pub fn as_height(distance: i64) -> i128 {
    i128::from(distance) << UNIT_BITS
}
