//! The exact mass properties of a closed surface of triangles.
//!
//! Each triangle makes a signed tetrahedron with the origin. Their moments are summed in integers
//! wide enough to round nothing, so neither the order of the triangles nor the size or place of the
//! solid costs any accuracy.

mod closure;
mod shells;
mod wide;

use isostep_math::lanes::{Sym3, Vec3};
use isostep_math::{Float32, Offset};

use self::wide::Wide;
use crate::target::{Bulk, Refusal};

/// The most triangles of a surface, so that their corners can be numbered.
pub const MOST_TRIANGLES: usize = 1 << 28;
/// 131 km, in raw units. A triple product of differences then needs 117 bits.
const FARTHEST: i64 = 1 << 37;

type Point = [i64; 3];

/// The solid that `triangles` enclose. Corners at equal positions are one vertex. A surface that
/// is open, wound inconsistently or has no volume is refused; one wholly inside out is not.
///
/// Triangles without area are ignored, and an edge may be matched by several that lie exactly along
/// it. There may be many shells, which may touch. One wound against the rest must be a cavity.
/// Where shells overlap, the volume counts once for each.
pub fn enclosed(triangles: &[[Offset; 3]]) -> Result<Bulk, Refusal> {
    if triangles.len() > MOST_TRIANGLES {
        let count = triangles.len();
        return Err(refusal(format!("number {count}, and a solid has at most {MOST_TRIANGLES}")));
    }
    let far = |corner: &Offset| corner.raw().iter().any(|c| !(-FARTHEST..=FARTHEST).contains(c));
    if let Some(index) = triangles.iter().position(|corners| corners.iter().any(far)) {
        let reason = format!("must lie within 131 km of the origin, and triangle {index} does not");
        return Err(refusal(reason));
    }
    let surface = Surface::weld(triangles);
    closure::check(&surface)?;
    let sign = shells::check(&surface)?;
    let outward = surface
        .triangles
        .iter()
        .map(|&[a, b, c]| surface.corners(if sign < 0 { [a, c, b] } else { [a, b, c] }));
    bulk_of(outward).ok_or_else(|| refusal("cross each other, so that part is inside out"))
}

/// The solid within a closed surface that faces outwards. `None` if no solid has its moments.
pub(crate) fn bulk_of(triangles: impl Iterator<Item = [Point; 3]> + Clone) -> Option<Bulk> {
    // With `d` six times a tetrahedron's volume and `s` the sum of its corners, the first moment is
    // d s / 24 and the second is d (s sᵀ + Σ c cᵀ) / 120.
    let (mut six, mut twenty_four, mut first) = (Wide::ZERO, Wide::ZERO, [Wide::ZERO; 3]);
    for corners in triangles.clone() {
        let (d, s) = tetrahedron(corners);
        six += d.into();
        twenty_four += (4 * d).into();
        (0..3).for_each(|axis| first[axis] += Wide::product(d, s[axis].into()));
    }
    if six.signum() <= 0 {
        return None;
    }
    let coordinate =
        |axis: usize| first[axis].rounded_over(twenty_four).filter(|c| c.abs() <= FARTHEST);
    let centre = [coordinate(0)?, coordinate(1)?, coordinate(2)?];

    // About the rounded centre, so that nothing large is left to cancel in floats.
    let (mut divisor, mut first) = (Wide::ZERO, [Wide::ZERO; 3]);
    let (mut squares, mut products) = ([Wide::ZERO; 3], [Wide::ZERO; 3]);
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| step(centre, corner));
        let (d, s) = tetrahedron([a, b, c]);
        let second = |i: usize, j: usize| {
            let terms = [a, b, c, s].map(|point| i128::from(point[i]) * i128::from(point[j]));
            Wide::product(d, terms.iter().sum())
        };
        divisor += (20 * d).into();
        for axis in 0..3 {
            first[axis] += Wide::product(d, s[axis].into());
            squares[axis] += second(axis, axis);
            products[axis] += second((axis + 1) % 3, (axis + 2) % 3);
        }
    }
    if squares.iter().any(|square| square.signum() <= 0) {
        return None;
    }
    let rest = Vec3::from(first.map(|moment| moment.over(twenty_four, -20)));
    let Sym3 { diagonal: rest_squares, off: rest_products } = Sym3::outer(rest, Float32::ONE);
    let mean = |sums: [Wide; 3]| Vec3::from(sums.map(|sum| sum.over(divisor, -40)));
    let Vec3 { x, y, z } = mean(squares) - rest_squares;
    Some(Bulk {
        volume: six.over(6.into(), -60),
        centre: Offset::from_raw(centre),
        gyration: Sym3 {
            diagonal: Vec3::new(y + z, z + x, x + y),
            off: rest_products - mean(products),
        },
    })
}

/// The triangles that have area, over distinct vertices in rising order.
struct Surface {
    vertices: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn weld(triangles: &[[Offset; 3]]) -> Self {
        let raw = triangles.iter().map(|corners| corners.map(Offset::raw));
        let mut corners: Vec<(Point, u32)> =
            raw.filter(|&corners| normal(corners) != [0; 3]).flatten().zip(0..).collect();
        corners.sort_unstable_by_key(|corner| corner.0);
        let (mut vertices, mut triangles) = (Vec::new(), vec![[0; 3]; corners.len() / 3]);
        for same in corners.chunk_by(|a, b| a.0 == b.0) {
            for &(_, place) in same {
                triangles.as_flattened_mut()[place as usize] = vertices.len() as u32;
            }
            vertices.push(same[0].0);
        }
        Self { vertices, triangles }
    }

    fn corners(&self, triangle: [u32; 3]) -> [Point; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize])
    }

    /// A vertex in metres, for a refusal.
    fn describe(&self, vertex: u32) -> String {
        let Offset { x, y, z } = Offset::from_raw(self.vertices[vertex as usize]);
        format!("({x}, {y}, {z})")
    }
}

fn refusal(reason: impl Into<String>) -> Refusal {
    Refusal::new("triangles", reason)
}

#[inline]
fn step(from: Point, to: Point) -> Point {
    std::array::from_fn(|axis| to[axis] - from[axis])
}

/// Twice the area, along the normal.
#[inline]
fn normal([a, b, c]: [Point; 3]) -> [i128; 3] {
    let [[ux, uy, uz], [vx, vy, vz]] = [b, c].map(|corner| step(a, corner).map(i128::from));
    [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx]
}

/// Six times the volume between a triangle and the origin, and the sum of its corners.
#[inline]
fn tetrahedron(corners @ [a, b, c]: [Point; 3]) -> (i128, Point) {
    let volume = normal(corners).into_iter().zip(a).map(|(n, part)| n * i128::from(part)).sum();
    (volume, std::array::from_fn(|axis| a[axis] + b[axis] + c[axis]))
}
