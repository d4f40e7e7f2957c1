//! The shapes and bodies around agents.

use isostep_kernels::convert::{UNIT_PER_RAW, float, offset_vector, rate_chunk};
use isostep_kernels::crowd::level::Obstacle;
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Distance, Float32, Position};

use crate::characters::Characters;
use crate::collision::{Colliders, Owner, Proxies};
use crate::dynamics::Bodies;
use crate::{BodyId, Filter};

/// How far outside its swept box a shape that can move is heeded: 0.5 m, which covers the next frame
/// of one that flies at 30 m/s.
const WARNING: Distance = Distance::from_raw(1 << 19);

#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub bodies: &'a Bodies,
    pub characters: &'a Characters,
    pub colliders: &'a Colliders,
    pub proxies: &'a Proxies,
}

/// A shape near a batch of agents.
pub(super) struct Nearby<'a> {
    pub obstacle: Obstacle<'a>,
    pub owner: Owner,
    /// An agent heeds it if its own box meets this one.
    pub bounds: Aabb,
    pub filter: Filter,
}

impl<'a> Level<'a> {
    /// Lists, by rising id, at least the solid shapes that an agent within `bounds` heeds.
    #[inline]
    pub fn find(
        &self,
        bounds: &Aabb,
        slots: &mut Vec<u32>,
        nearby: &mut smallvec::SmallVec<[Nearby<'a>; 16]>,
    ) {
        let Self { bodies, colliders, proxies, .. } = *self;
        slots.clear();
        proxies.overlapping(bounds, true, |slot| slots.push(slot));
        proxies.overlapping(&bounds.expanded(WARNING), false, |slot| slots.push(slot));
        slots.sort_unstable_by_key(|&slot| colliders.ids[slot as usize]);
        nearby.clear();
        for &slot in &*slots {
            let (collider, swept) =
                (&colliders.hot[slot as usize], proxies.boxes[slot as usize].swept);
            let owner = collider.owner;
            if !(collider.sensor || collider.removed || owner.ghost) {
                let placed = colliders.placed(slot, bodies.states[owner.slot as usize].pose());
                nearby.push(Nearby {
                    obstacle: Obstacle::new(placed, swept.max.raw()[1]),
                    owner,
                    bounds: if owner.fixed { swept } else { swept.expanded(WARNING) },
                    filter: colliders.shapes[slot as usize].filter,
                });
            }
        }
    }

    /// How far the last frame took the point of a body that was at `point`. That is nowhere if the
    /// body is gone, or has been put so far away that it cannot be under an agent of this radius.
    pub fn carry(
        &self,
        body: BodyId,
        (point, radius): (Position, Float32),
        frame: Float32,
    ) -> Vec3 {
        let Ok(slot) = self.bodies.slot(body) else { return Vec3::zero() };
        let state = &self.bodies.states[slot];
        let travel = Vec3::from(rate_chunk(state.velocity.raw(), UNIT_PER_RAW * frame));
        let turn = Vec3::from(rate_chunk(state.angular_velocity.raw(), UNIT_PER_RAW * frame));
        // Cayley's form of the rotation keeps the distance from the axis, so a rider does not drift.
        let (half, lever) = (turn * float(0.5), offset_vector(point - state.position) + travel);
        let beyond = lever.length() - (radius + radius);
        let shapes = self.bodies.records[slot].shapes.iter();
        let mut parts = shapes.map(|&shape| &self.colliders.hot[shape as usize]);
        if !parts.any(|part| beyond <= part.reach + part.outer_radius) {
            return Vec3::zero();
        }
        let across = half.cross(lever);
        travel
            + (across + half.cross(across)) * (float(2.0) / (Float32::ONE + half.length_squared()))
    }
}
