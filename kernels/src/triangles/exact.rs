//! Vectors of raw units with exact products. No component may reach `2^62`.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

/// A point or a vector in raw units.
pub(super) type Raw = [i64; 3];
/// A triangle in raw units.
pub(super) type Corners = [Raw; 3];

/// Farther, in raw units, than any two points of a query can be from each other.
pub(super) const ENDLESS: i64 = 1 << 41;
/// The bits below a raw unit that constructed points keep, so that they are rounded only once.
pub(super) const FINE: u32 = 16;
/// The fraction bits of a [`share`].
pub(super) const WHOLE: u32 = 60;

#[inline(always)]
pub(super) fn add(a: Raw, b: Raw) -> Raw {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub(super) fn sub(a: Raw, b: Raw) -> Raw {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(super) fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

#[inline(always)]
pub(super) fn dot(a: Raw, b: Raw) -> i128 {
    product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2])
}

#[inline(always)]
pub(super) fn cross(a: Raw, b: Raw) -> [i128; 3] {
    [
        product(a[1], b[2]) - product(a[2], b[1]),
        product(a[2], b[0]) - product(a[0], b[2]),
        product(a[0], b[1]) - product(a[1], b[0]),
    ]
}

/// The caller keeps the result within range.
#[inline(always)]
pub(super) fn wide_dot(a: [i128; 3], b: Raw) -> i128 {
    a[0] * i128::from(b[0]) + a[1] * i128::from(b[1]) + a[2] * i128::from(b[2])
}

/// Twice the area, along the normal from which the corners run counter-clockwise.
#[inline(always)]
pub(super) fn area([a, b, c]: &Corners) -> [i128; 3] {
    cross(sub(*b, *a), sub(*c, *a))
}

/// The same direction, with a largest component of 42 bits. That is right to a raw unit over any
/// distance, and leaves room to multiply by a cross product.
#[inline]
pub(super) fn reduced([x, y, z]: [i128; 3]) -> Raw {
    let bits = 128 - (x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()).leading_zeros();
    if bits > 42 {
        [(x >> (bits - 42)) as i64, (y >> (bits - 42)) as i64, (z >> (bits - 42)) as i64]
    } else {
        [(x as i64) << (42 - bits), (y as i64) << (42 - bits), (z as i64) << (42 - bits)]
    }
}

/// `part / whole`, held between zero and one, with [`WHOLE`] fraction bits.
#[inline]
pub(super) fn share(part: i128, whole: i128) -> i64 {
    if part <= 0 {
        return 0;
    }
    if part >= whole {
        return 1 << WHOLE;
    }
    // A divisor of one word takes a single machine division.
    let excess = 64_u32.saturating_sub(whole.leading_zeros());
    ((((part >> excess) as u128) << WHOLE) / u128::from((whole >> excess) as u64)) as i64
}

/// `vector × factor / 2^bits`, rounded half up.
#[inline(always)]
pub(super) fn scaled(vector: Raw, factor: i64, bits: u32) -> Raw {
    let one = |component: i64| ((product(component, factor) + (1 << (bits - 1))) >> bits) as i64;
    [one(vector[0]), one(vector[1]), one(vector[2])]
}

/// With [`FINE`] more bits.
#[inline(always)]
pub(super) fn fine(vector: Raw) -> Raw {
    [vector[0] << FINE, vector[1] << FINE, vector[2] << FINE]
}

/// The inverse of [`fine`], rounded half up.
#[inline(always)]
pub(super) fn coarse(vector: Raw) -> Raw {
    vector.map(|component| (component + (1 << (FINE - 1))) >> FINE)
}

/// The nearest floats, in the same units.
#[inline(always)]
pub(super) fn floats([x, y, z]: Raw) -> Vec3 {
    Vec3::new(Float32::from_i64(x), Float32::from_i64(y), Float32::from_i64(z))
}

/// The unit vector along one that is not zero. Along an axis it is exact.
#[inline]
pub(super) fn unit(vector: Raw) -> Vec3 {
    let vector = floats(vector);
    let length = vector.length();
    Vec3::new(vector.x / length, vector.y / length, vector.z / length)
}

/// The unit normal of a triangle that has area.
#[inline]
pub(super) fn normal(corners: &Corners) -> Vec3 {
    unit(reduced(area(corners)))
}

/// The lowest and highest corners of the box around a triangle.
#[inline(always)]
pub(super) fn bounds([a, b, c]: &Corners) -> [Raw; 2] {
    [
        std::array::from_fn(|axis| a[axis].min(b[axis]).min(c[axis])),
        std::array::from_fn(|axis| a[axis].max(b[axis]).max(c[axis])),
    ]
}

/// Whether the box around a triangle meets the box from `low` to `high`.
#[inline(always)]
pub(super) fn meets(corners: &Corners, low: Raw, high: Raw) -> bool {
    let [min, max] = bounds(corners);
    (0..3).fold(true, |all, axis| all & (min[axis] <= high[axis]) & (low[axis] <= max[axis]))
}
