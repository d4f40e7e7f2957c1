//! Triangles in floats around a probe's centre.
//!
//! Corners are moved in integers first, and a triangle that reaches far away is cut down, so floats
//! never hold a length much greater than the probe's.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Mask, Vec3};

use super::exact::{
    Corners, ENDLESS, Raw, WHOLE, add, area, coarse, fine, floats, reduced, scaled, share, sub,
};
use crate::convert::{UNIT_PER_RAW, float, raw_distance};
use crate::convex::{Convex, Posed};

/// Within this many raw units, 8 m, floats hold corners and edges exactly.
pub(super) const EXACT: i64 = 1 << 23;
/// Brings an area in raw units to square metres, where its square cannot overflow.
const AREA_PER_RAW: Float32 = float(1.0 / 1_099_511_627_776.0);

/// A triangle, or a piece of one.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub corners: [Float32x4; 3],
    /// Along the whole triangle's normal. It is worked out in integers, so a sliver's is as good as
    /// any, and it is never zero.
    pub upward: Float32x4,
    pub part: u32,
}

impl Facet {
    /// A triangle as seen from `centre`, if floats hold it exactly.
    #[inline(always)]
    pub fn small(part: u32, &[a, b, c]: &Corners, centre: Raw) -> Option<Self> {
        let [a, b, c] = [sub(a, centre), sub(b, centre), sub(c, centre)];
        let bits = |[x, y, z]: Raw| (x + EXACT) | (y + EXACT) | (z + EXACT);
        if (bits(a) | bits(b) | bits(c)) as u64 >= 2 * EXACT as u64 {
            return None;
        }
        let (u, v) = (sub(b, a), sub(c, a));
        let upward =
            [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let chunk = |[x, y, z]: Raw| {
            Float32x4::from_i32([x as i32, y as i32, z as i32, 0]) * Float32x4::splat(UNIT_PER_RAW)
        };
        let upward = floats(upward).with(Float32::ZERO) * Float32x4::splat(AREA_PER_RAW);
        Some(Self { corners: [chunk(a), chunk(b), chunk(c)], upward, part })
    }

    #[inline(always)]
    pub fn points(&self) -> [Vec3; 3] {
        [self.corners[0].into(), self.corners[1].into(), self.corners[2].into()]
    }

    /// As seen by a probe that has moved by `shift`.
    #[inline(always)]
    pub fn seen_from(&self, shift: Vec3) -> Self {
        let ([a, b, c], shift) = (self.corners, shift.with(Float32::ZERO));
        Self { corners: [a - shift, b - shift, c - shift], ..*self }
    }

    /// The heights of its lowest and highest corners along a direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3) -> [Float32; 2] {
        let [a, b, c] = self.points();
        let [a, b, c] = [a.dot(direction), b.dot(direction), c.dot(direction)];
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// For each edge, a corner on it and a vector across `normal` that points inwards, as long as
    /// the edge.
    #[inline(always)]
    pub fn sides(&self, normal: Vec3) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.points();
        let up = if normal.dot(self.upward.into()) < Float32::ZERO { -normal } else { normal };
        [(a, up.cross(b - a)), (b, up.cross(c - b)), (c, up.cross(a - c))]
    }

    /// Whether `point`, which is in the plane across `normal`, is within `slack` of the face.
    #[inline(always)]
    pub fn holds(&self, point: Vec3, normal: Vec3, slack: Float32) -> bool {
        // The box comes first, because slack at the edges reaches far past a sharp corner.
        let ([a, b, c], at) = (self.corners, point.with(Float32::ZERO));
        let beyond = (a.min(b).min(c) - at).max(at - a.max(b).max(c));
        !Float32x4::splat(slack + slack).less(beyond).any()
            && self.sides(normal).iter().all(|&(corner, inward)| {
                let inside = inward.dot(point - corner);
                inside >= Float32::ZERO
                    || inside * inside <= inward.length_squared() * slack * slack
            })
    }

    /// As a convex shape.
    #[inline]
    pub fn posed(&self) -> Posed<'static> {
        Posed::upright(Convex::Triangle(self.points()), Vec3::zero())
    }
}

/// A cube within which triangles keep their shape.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub centre: Raw,
    half: i64,
    /// A triangle with a coordinate beyond this is cut down.
    far: i64,
}

impl Window {
    /// For a probe that looks no farther than `reach` from `centre`.
    #[inline(always)]
    pub fn new(centre: Raw, reach: Float32) -> Self {
        // The edges that cutting makes are well out of reach.
        let half = raw_distance(reach * float(1.5) + float(0.01)).min(ENDLESS);
        Self { centre, half, far: (4 * half).max(EXACT) }
    }

    /// Calls `found` with a triangle that has area, or with pieces that cover what the window holds
    /// of it.
    #[inline(always)]
    pub fn place(&self, part: u32, corners: &Corners, mut found: impl FnMut(Facet)) {
        match Facet::small(part, corners, self.centre) {
            Some(facet) => found(facet),
            None => self.place_large(part, corners.map(|at| sub(at, self.centre)), &mut found),
        }
    }

    #[inline(never)]
    fn place_large(&self, part: u32, corners: Corners, found: &mut dyn FnMut(Facet)) {
        let upward = (floats(reduced(area(&corners))) * AREA_PER_RAW).with(Float32::ZERO);
        let mut piece = |corners: Corners| {
            let corners = corners.map(|at| (floats(at) * UNIT_PER_RAW).with(Float32::ZERO));
            found(Facet { corners, upward, part });
        };
        if corners.as_flattened().iter().all(|value| value.abs() <= self.far) {
            return piece(corners);
        }
        let mut polygon = Polygon { corners: [[0; 3]; Polygon::CAPACITY], count: 3 };
        polygon.corners[..3].copy_from_slice(&corners.map(fine));
        for axis in 0..3 {
            for sign in [1, -1] {
                polygon.cut(|corner| sign * corner[axis] - fine([self.half; 3])[0]);
            }
        }
        for pair in polygon.corners[..polygon.count].windows(2).skip(1) {
            let corners = [polygon.corners[0], pair[0], pair[1]].map(coarse);
            if area(&corners) != [0; 3] {
                piece(corners);
            }
        }
    }
}

/// A convex polygon in fine units.
#[derive(Clone, Copy)]
struct Polygon {
    corners: [Raw; Self::CAPACITY],
    count: usize,
}

impl Polygon {
    /// Six cuts of a triangle leave at most nine corners.
    const CAPACITY: usize = 9;

    /// Keeps the part that is not beyond a plane, by Sutherland and Hodgman's method.
    fn cut(&mut self, beyond: impl Fn(Raw) -> i64) {
        if self.corners[..self.count].iter().all(|&corner| beyond(corner) <= 0) {
            return;
        }
        let whole = *self;
        let mut from = whole.corners[whole.count - 1];
        self.count = 0;
        for &to in &whole.corners[..whole.count] {
            let (start, end) = (beyond(from), beyond(to));
            if (start > 0) != (end > 0) {
                let share = share(start.abs().into(), (start - end).abs().into());
                self.push(add(from, scaled(sub(to, from), share, WHOLE)));
            }
            if end <= 0 {
                self.push(to);
            }
            from = to;
        }
    }

    /// Rounding can make a sliver cross a plane more than twice; the extra corners repeat others.
    fn push(&mut self, corner: Raw) {
        if self.count < Self::CAPACITY {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }
}
