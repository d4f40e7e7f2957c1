//! The corners of the region in which two features face each other, as seen along z.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};
use smallvec::SmallVec;

use super::feature::{Disc, Feature, Line, MOST_CORNERS, Plane, edges};
use super::{ONE, ZERO};
use crate::convert::float;
use crate::narrow::side;

/// Cutting one polygon by another leaves at most the corners of both.
const MOST_CUT: usize = 2 * MOST_CORNERS;

/// A point of the second shape, and how far it is above the first.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub point: Vec3,
    pub gap: Float32,
}

/// Collects the spots of two features. A polygon crosses a rim at most twice on each side.
pub(super) struct Clipper<'a> {
    pub spots: &'a mut SmallVec<[Spot; 4 * MOST_CORNERS]>,
    /// Flush features overhang by rounding alone, and cutting that off would double their corners.
    pub slack: Float32,
}

/// The shares of a segment between which it lies within some bounds.
#[derive(Clone, Copy)]
struct Stretch([Float32; 2]);

impl Stretch {
    const WHOLE: Self = Self([ZERO, ONE]);

    /// Keeps the part where a linear function with these values at the ends is not positive.
    #[inline(always)]
    fn cut(self, start: Float32, end: Float32) -> Option<Self> {
        let [low, high] = self.0;
        let kept = match (start > ZERO, end > ZERO) {
            (true, true) => return None,
            (true, false) => [low.max(start / (start - end)), high],
            (false, true) => [low, high.min(start / (start - end))],
            (false, false) => self.0,
        };
        (kept[0] <= kept[1]).then_some(Self(kept))
    }
}

#[inline(always)]
fn between([from, to]: [Vec3; 2], share: Float32) -> Vec3 {
    from + (to - from) * share
}

/// The z of a cross product.
#[inline(always)]
pub(super) fn turn(from: Vec3, to: Vec3) -> Float32 {
    from.x * to.y - from.y * to.x
}

/// Moving out the sides of a sliver moves its tips much farther. This share of the slack keeps that
/// to a few dozen times the slack, and is all of it for any other polygon.
#[inline(always)]
fn bluntness(corners: &[Vec3]) -> Float32 {
    let (area, perimeter) = edges(corners).fold((ZERO, ZERO), |(area, perimeter), [from, to]| {
        let edge = to - from;
        (area + turn(from - corners[0], edge), perimeter + edge.x.abs() + edge.y.abs())
    });
    (area.abs() * float(100.0) / (perimeter * perimeter)).min(ONE)
}

/// For each side of a polygon, a linear function that is positive beyond it.
#[inline(always)]
fn sides(
    plane: Plane,
    corners: &[Vec3],
    slack: Float32,
) -> impl Iterator<Item = impl Fn(Vec3) -> Float32> {
    /// A side shorter than this many times the slack has no direction to cut by.
    const SHORT: Float32 = float(4.0);
    let winding = side(plane.normal.z);
    edges(corners).filter_map(move |[from, to]| {
        let edge = (to - from) * winding;
        let length = edge.x.abs() + edge.y.abs();
        let beyond = move |point: Vec3| turn(point - from, edge) - slack * length;
        (length > slack * SHORT).then_some(beyond)
    })
}

impl Clipper<'_> {
    /// `point` is on shape `owner`, and `other` is the point of the other shape that it faces.
    #[inline(always)]
    fn add(&mut self, owner: usize, point: Vec3, other: Vec3) {
        let [first, second] = if owner == 0 { [point, other] } else { [other, point] };
        self.spots.push(Spot { point: second, gap: second.z - first.z });
    }

    /// Where two lines cross, or both ends of the stretch along which they run together.
    pub fn lines(&mut self, lines: [Line; 2]) -> Option<()> {
        /// Lines run together within this tangent of parallel.
        const TOGETHER: Float32 = float(0.1);
        // The points go on the sharper line, from which they cannot stray.
        let owner = usize::from(lines[1].width <= lines[0].width);
        let (sharp, wide) = (lines[owner].ends, lines[1 - owner]);
        let (axis, width) = (wide.ends[1] - wide.ends[0], wide.width + self.slack);
        let length = (axis.x * axis.x + axis.y * axis.y).sqrt();
        if length <= self.slack {
            return None;
        }
        let unit = Vec3::new(axis.x / length, axis.y / length, ZERO);
        let along = sharp.map(|end| unit.dot(end - wide.ends[0]));
        let aside = sharp.map(|end| turn(unit, end - wide.ends[0]));
        let Stretch([low, high]) = Stretch::WHOLE
            .cut(-along[0] - self.slack, -along[1] - self.slack)?
            .cut(along[0] - length - self.slack, along[1] - length - self.slack)?
            .cut(aside[0] - width, aside[1] - width)?
            .cut(-aside[0] - width, -aside[1] - width)?;
        let (run, drift) = (along[1] - along[0], aside[1] - aside[0]);
        let mut add = |share: Float32| {
            let point = between(sharp, share);
            // A steep line would climb far within the slack.
            let z =
                between(wide.ends, Lanes::clamp((along[0] + run * share) / length, ZERO, ONE)).z;
            self.add(owner, point, Vec3::new(point.x, point.y, z));
        };
        if drift.abs() <= run.abs() * TOGETHER {
            add(low);
            add(high);
        } else {
            add(Lanes::clamp(-aside[0] / drift, low, high));
        }
        Some(())
    }

    /// Clips the feature of shape `owner` to `face`, which is the other's polygon or disc.
    pub fn against(&mut self, owner: usize, feature: &Feature<'_>, face: &Feature<'_>) {
        if let (_, Feature::Polygon(_, corners)) | (Feature::Polygon(_, corners), _) =
            (feature, face)
        {
            self.slack *= bluntness(corners);
        }
        match (*feature, *face) {
            (Feature::Line(line), Feature::Polygon(plane, corners)) => {
                let stretch = sides(plane, corners, self.slack)
                    .try_fold(Stretch::WHOLE, |kept, beyond| {
                        kept.cut(beyond(line.ends[0]), beyond(line.ends[1]))
                    });
                self.add_stretch(owner, line.ends, stretch, plane);
            }
            (Feature::Line(line), Feature::Disc(disc)) => {
                self.add_stretch(owner, line.ends, self.chord(&disc, line.ends), disc.plane);
            }
            (Feature::Polygon(_, subject), Feature::Polygon(plane, corners)) => {
                self.polygons(owner, subject, plane, corners);
            }
            (Feature::Polygon(plane, corners), Feature::Disc(disc)) => {
                self.polygon_and_disc(owner, plane, corners, &disc);
            }
            (Feature::Disc(disc), Feature::Polygon(plane, corners)) => {
                self.polygon_and_disc(1 - owner, plane, corners, &disc);
            }
            (Feature::Disc(own), Feature::Disc(other)) if own.radius <= other.radius => {
                self.discs(owner, &own, &other);
            }
            (Feature::Disc(own), Feature::Disc(other)) => self.discs(1 - owner, &other, &own),
            _ => {}
        }
    }

    fn add_stretch(&mut self, owner: usize, ends: [Vec3; 2], kept: Option<Stretch>, plane: Plane) {
        for share in kept.into_iter().flat_map(|kept| kept.0) {
            let point = between(ends, share);
            self.add(owner, point, plane.under(point));
        }
    }

    /// By Sutherland and Hodgman's method.
    fn polygons(&mut self, owner: usize, subject: &[Vec3], plane: Plane, corners: &[Vec3]) {
        type Cut = SmallVec<[Vec3; MOST_CUT]>;
        let (mut kept, mut next) = (&mut Cut::new(), &mut Cut::new());
        kept.extend_from_slice(subject);
        for beyond in sides(plane, corners, self.slack) {
            if kept.iter().all(|&corner| beyond(corner) <= ZERO) {
                continue;
            }
            next.clear();
            for ends in edges(kept) {
                let (start, end) = (beyond(ends[0]), beyond(ends[1]));
                // Rounding can make a sliver cross a side many times; those corners repeat others.
                if (start > ZERO) != (end > ZERO) && next.len() < MOST_CUT {
                    next.push(between(ends, start / (start - end)));
                }
                if end <= ZERO && next.len() < MOST_CUT {
                    next.push(ends[1]);
                }
            }
            std::mem::swap(&mut kept, &mut next);
        }
        for &point in kept.iter() {
            self.add(owner, point, plane.under(point));
        }
    }

    /// The part of a segment that lies over a disc.
    fn chord(&self, disc: &Disc, ends: [Vec3; 2]) -> Option<Stretch> {
        let [from, to] = ends.map(|end| disc.plane.under(end) - disc.plane.point);
        let (edge, radius) = (to - from, disc.radius + self.slack);
        let square = edge.length_squared();
        if square <= self.slack * self.slack {
            return (from.length() <= radius).then_some(Stretch::WHOLE);
        }
        let middle = -from.dot(edge) / square;
        let room = radius * radius - (from + edge * middle).length_squared();
        let half = (room.max(ZERO) / square).sqrt();
        let kept = [(middle - half).max(ZERO), (middle + half).min(ONE)];
        (room >= ZERO && kept[0] <= kept[1]).then_some(Stretch(kept))
    }

    /// Adds the points of shape `owner`'s rim that `over` accepts: four, and those between them
    /// too unless the four are all accepted. Returns whether they were.
    fn rim(
        &mut self,
        owner: usize,
        disc: &Disc,
        other: Plane,
        over: impl Fn(Vec3) -> bool,
    ) -> bool {
        let before = self.spots.len();
        let [first, second] = disc.spokes;
        let diagonal = float(std::f32::consts::FRAC_1_SQRT_2);
        for [u, v] in [[first, second], [(first + second) * diagonal, (second - first) * diagonal]]
        {
            for point in [u, v, -u, -v].map(|spoke| disc.plane.point + spoke) {
                if over(point) {
                    self.add(owner, point, other.under(point));
                }
            }
            if u == first && self.spots.len() == before + 4 {
                return true;
            }
        }
        false
    }

    /// The polygon belongs to shape `owner`.
    fn polygon_and_disc(&mut self, owner: usize, plane: Plane, corners: &[Vec3], disc: &Disc) {
        let slack = self.slack;
        let over = |point: Vec3| sides(plane, corners, slack).all(|beyond| beyond(point) <= ZERO);
        if self.rim(1 - owner, disc, plane, over) {
            return;
        }
        for ends in edges(corners) {
            let Some(Stretch([low, high])) = self.chord(disc, ends) else { continue };
            // A corner within the disc is also the start of the next side.
            for share in [Some(low), (high < ONE).then_some(high)].into_iter().flatten() {
                let point = between(ends, share);
                self.add(owner, point, disc.plane.under(point));
            }
        }
    }

    /// The smaller disc belongs to shape `owner`. Where it overhangs it is taken as a polygon.
    fn discs(&mut self, owner: usize, small: &Disc, large: &Disc) {
        /// The cosine and sine of a sixteenth of a turn.
        const TURN: [Float32; 2] = [float(0.923_879_5), float(0.382_683_43)];
        let radius = large.radius + self.slack;
        let over = |point: Vec3| (large.plane.under(point) - large.plane.point).length() <= radius;
        if self.rim(owner, small, large.plane, over) {
            return;
        }
        self.spots.clear();
        let [mut u, mut v] = small.spokes;
        let corners = [(); 16].map(|()| {
            let corner = small.plane.point + u;
            (u, v) = (u * TURN[0] + v * TURN[1], v * TURN[0] - u * TURN[1]);
            corner
        });
        self.polygon_and_disc(owner, small.plane, &corners, large);
    }
}
