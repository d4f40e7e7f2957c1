//! Boxes that stand upright, which most floors and walls are. They have closed forms.

use isostep_math::{Float32, Pose, Rotation};

use super::{Stance, Support, Wall};
use crate::convert::{metres, rotation_quat};
use crate::crowd::{Flat, ONE, ZERO};

/// A box as an agent finds it.
struct View {
    /// How far the axis is outside each pair of sides.
    beyond: Flat,
    /// The axis, in the box's frame.
    at: [i64; 2],
    bottom: Float32,
    top: Float32,
}

impl View {
    #[inline(always)]
    fn new(pose: &Pose, half: [i64; 3], stance: &Stance) -> Self {
        let offset = stance.feet - pose.position;
        let y = offset.raw()[1];
        let [x, _, z] = if pose.rotation == Rotation::IDENTITY {
            offset.raw()
        } else {
            pose.rotation.inverse().rotate(offset).raw()
        };
        Self {
            beyond: Flat::new(metres(x.abs() - half[0]), metres(z.abs() - half[2])),
            at: [x, z],
            bottom: metres(-half[1] - y),
            top: metres(half[1] - y),
        }
    }

    #[inline(always)]
    fn outside(&self) -> Flat {
        Flat::new(self.beyond.x.max(ZERO), self.beyond.z.max(ZERO))
    }

    /// How far the axis is inside the nearest side.
    #[inline(always)]
    fn depth(&self) -> Float32 {
        -self.beyond.x.max(self.beyond.z)
    }

    /// Whether the axis is in the box, and the shortest way out is up.
    #[inline(always)]
    fn lifts(&self, stance: &Stance) -> bool {
        self.depth() > ZERO && self.bottom < stance.waist && self.top < self.depth() + stance.radius
    }
}

#[inline]
pub(super) fn wall(pose: &Pose, half: [i64; 3], stance: &Stance) -> Option<Wall> {
    let view = View::new(pose, half, stance);
    let ducks = view.bottom >= stance.waist && stance.top - view.bottom < view.depth();
    if view.top <= stance.low || view.bottom >= stance.top || view.lifts(stance) || ducks {
        return None;
    }
    let (outside, depth) = (view.outside(), view.depth());
    let (way, distance) = if depth < ZERO {
        (outside.unit(), outside.length())
    } else if view.beyond.x >= view.beyond.z {
        (Flat::new(ONE, ZERO), -depth)
    } else {
        (Flat::new(ZERO, ONE), -depth)
    };
    let inward = |part: Float32, at: i64| if at < 0 { part } else { -part };
    let normal = Flat::new(inward(way.x, view.at[0]), inward(way.z, view.at[1]));
    let normal = Flat::of(rotation_quat(pose.rotation).rotate(normal.at(ZERO)));
    Some(Wall { normal, gap: distance - stance.radius })
}

#[inline]
pub(super) fn support(pose: &Pose, half: [i64; 3], stance: &Stance, drop: Float32) -> Support {
    let view = View::new(pose, half, stance);
    if view.top > stance.low && !view.lifts(stance) {
        return Support::NONE;
    }
    let distance = if view.depth() >= ZERO { ZERO } else { view.outside().length() };
    Support::of(stance, drop, [distance, view.top, ZERO, view.top])
}
