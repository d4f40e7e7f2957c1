//! Adding the patches of one search, without the points that earlier ones make needless.
//!
//! A ball that one plane holds can reach another only by moving along the first. Where they are
//! nearly parallel, as on terrain, that closes little of the gap, however wide the margin is.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::Body;
use super::setting::Setting;
use crate::convert::float;
use crate::narrow::{Patch, Touch};

/// Points of a round probe that are closer than this share of its size are one.
const SAME: Float32 = float(1e-4);

pub(super) struct Output<'a> {
    touches: &'a mut Vec<Touch>,
    /// How many touches came before this search.
    earlier: usize,
    setting: &'a Setting,
    /// The centre of one end of a round probe. The other is opposite.
    end: Vec3,
    radius: Float32,
    /// For each end, the normal and gap of the first plane that holds it.
    held: [Option<(Vec3, Float32)>; 2],
}

impl<'a> Output<'a> {
    #[inline(always)]
    pub fn new(
        touches: &'a mut Vec<Touch>,
        setting: &'a Setting,
        (end, radius): (Vec3, Float32),
    ) -> Self {
        Self { earlier: touches.len(), touches, setting, end, radius, held: [None; 2] }
    }

    /// Whether an end, while it is held, cannot reach a plane at this gap.
    #[inline(always)]
    fn is_kept_from(&self, end: usize, normal: Vec3, gap: Float32) -> bool {
        self.held[end].is_some_and(|(holder, least)| {
            let (turn, margin) = (holder - normal, self.setting.margin);
            let spare = gap - least - turn.dot(self.setting.travel).max(Float32::ZERO);
            spare > Float32::ZERO && spare * spare > turn.length_squared() * margin * margin
        })
    }

    /// Whether the points so far keep the whole probe from a plane.
    #[inline(always)]
    pub fn keeps_from<B: Body>(&self, normal: Vec3, height: Float32) -> bool {
        let middle = -height - self.radius;
        if !B::ROUND || B::BALL {
            return B::BALL && self.is_kept_from(0, normal, middle);
        }
        let clear = |end: usize, gap: Float32| {
            self.setting.key(gap, normal).is_none() || self.is_kept_from(end, normal, gap)
        };
        let rise = normal.dot(self.end);
        clear(0, middle + rise) && clear(1, middle - rise)
    }

    /// Adds a patch that was found at a share of the travel, with the separations of now.
    #[inline(always)]
    pub fn add<B: Body>(&mut self, mut patch: Patch, part: u32, time: Float32) {
        let (normal, mut across) = (patch.normal, Vec3::zero());
        if time > Float32::ZERO {
            let closed = -normal.dot(self.setting.travel) * time;
            for point in &mut patch.points[..patch.count] {
                *point += Vec3::zero().with(closed);
            }
            across = self.setting.travel * time + normal * closed;
        }
        if B::BALL && patch.count > 0 {
            self.held[0].get_or_insert((normal, patch.points[0].to_array()[3]));
        } else if B::ROUND {
            self.thin(&mut patch);
        }
        if patch.count > 0 {
            self.touches.push(Touch { patch, across, parts: [part, 0] });
        }
    }

    /// Takes out a capsule's needless points, and moves others to the last patch if it has their
    /// normal and room for them.
    #[inline(always)]
    fn thin(&mut self, patch: &mut Patch) {
        let (normal, same) = (patch.normal, self.setting.size * SAME);
        for index in 0..std::mem::take(&mut patch.count) {
            let point = patch.points[index];
            let (on_skin, gap) = (Vec3::from(point), point.to_array()[3]);
            let is_near = |other: Vec3| (other - on_skin).length_squared() <= same * same;
            let end = usize::from(
                on_skin.dot(self.end) + normal.dot(self.end) * self.radius < Float32::ZERO,
            );
            if is_near(if end == 0 { self.end } else { -self.end } - normal * self.radius) {
                if self.is_kept_from(end, normal, gap) {
                    continue;
                }
                self.held[end].get_or_insert((normal, gap));
            }
            let last = self.touches[self.earlier..].last_mut().map(|touch| &mut touch.patch);
            let home = match last {
                Some(last) if last.normal == normal && last.count < last.points.len() => last,
                _ => &mut *patch,
            };
            if !home.points[..home.count].iter().any(|&other| is_near(other.into())) {
                home.points[home.count] = point;
                home.count += 1;
            }
        }
    }
}
