//! What both halves of the narrow phase do with a pair: judge how it closes, and turn a patch into
//! a manifold.

use isostep_kernels::contact::{
    Impulses, Link, Manifold, Placement, Reference, build, carry_impulses, relative_motion,
};
use isostep_kernels::convert::{float, offset_vector};
use isostep_kernels::convex::is_beyond;
use isostep_kernels::narrow::Patch;
use isostep_kernels::solver::Layout;
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Position};

use super::Arrival;
use crate::collision::{Collider, Colliders, combined};
use crate::dynamics::{Bodies, Contact, contact_key};
use crate::rules::Constants;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub rules: &'a Constants,
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
}

/// How fast two shapes can close, in metres a second.
pub(super) struct Closing {
    /// Of `b`'s centre of mass against `a`'s.
    pub velocity: Vec3,
    /// Its size.
    pub linear: Float32,
    /// What rotation can add.
    pub swing: Float32,
    /// Both, and what gravity and forces can add within the pass.
    pub speed: Float32,
}

/// Where a patch was found.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub shapes: [u32; 2],
    /// The patch's first shape is side `b`.
    pub swapped: bool,
    /// The point from which it is measured.
    pub origin: Position,
}

/// A new manifold.
#[derive(Clone, Copy)]
pub(super) struct Made {
    pub manifold: Manifold,
    pub reference: Reference,
    pub layout: Layout,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn hot(&self, [a, b]: [u32; 2]) -> [&'a Collider; 2] {
        [&self.colliders.hot[a as usize], &self.colliders.hot[b as usize]]
    }

    /// How far ahead travel counts. The last velocity pass looks one substep past the pass.
    #[inline(always)]
    pub fn horizon(&self) -> Float32 {
        self.rules.pass + self.rules.solver.substep
    }

    #[inline]
    pub fn closing(&self, a: &Collider, b: &Collider) -> Closing {
        let (slots, time) = ([a.owner.slot as usize, b.owner.slot as usize], self.rules.pass);
        let states = &self.bodies.states;
        let (velocity, [linear, swing]) =
            relative_motion(&states[slots[0]], &states[slots[1]], [a.reach, b.reach]);
        let mut speed = linear + swing;
        if !a.owner.yields {
            speed += self.rules.gravity_strength * time;
        }
        if self.bodies.any_loaded() {
            for (slot, reach) in slots.into_iter().zip([a.reach, b.reach]) {
                let (response, load) = (&self.bodies.responses[slot], self.bodies.load(slot));
                let surge = response.acceleration(load).length()
                    + response.angular_acceleration_bound(load) * reach;
                speed += (surge * time).min(self.rules.solver.max_speed);
            }
        }
        Closing { velocity, linear, swing, speed }
    }

    /// Whether two convex shapes are clearly too far apart for a contact. Most candidates are, and this
    /// tells without their exact poses.
    pub fn are_apart(&self, shapes: [u32; 2]) -> bool {
        let [a, b] = self.hot(shapes);
        let Closing { linear, swing, speed, .. } = self.closing(a, b);
        // The swing of a shape that has an axis is reckoned in two parts, which add up to less than this.
        let sideways = (speed - linear + swing * float(0.5)) * self.rules.pass;
        let limit = (self.rules.reuse.margin + sideways + linear * self.horizon()) * float(1.001);
        let (from, to) = (
            &self.bodies.states[a.owner.slot as usize],
            &self.bodies.states[b.owner.slot as usize],
        );
        let offset = offset_vector(to.position - from.position);
        let reach = a.reach + a.extents.radius() + b.reach + b.extents.radius();
        let limit = limit + reach * float(1e-5);
        offset.length() > (reach + limit) * float(1.001) + float(1e-3)
            || is_beyond(
                &self.colliders.roughly_posed(shapes[0], -offset, from.rotation),
                &self.colliders.roughly_posed(shapes[1], Vec3::zero(), to.rotation),
                limit,
            )
    }

    /// `across` is how far the patch will have moved over the first shape when they meet, and
    /// `radii` are those by which each side is rounded there.
    #[inline(always)]
    pub fn make(
        &self,
        Site { shapes, swapped, origin }: Site,
        patch: &Patch,
        across: Option<&Vec3>,
        radii: [Float32; 2],
    ) -> Made {
        let [a, b] = self.hot(shapes);
        let place = |collider: &Collider, radius: Float32, is_first: bool| {
            let state = &self.bodies.states[collider.owner.slot as usize];
            let to_origin = offset_vector(origin - state.position);
            Placement {
                state,
                to_origin: across
                    .filter(|_| is_first)
                    .map_or(to_origin, |&across| to_origin + across),
                reach: collider.reach,
                radius,
                inner_radius: collider.inner_radius,
            }
        };
        let placements = [place(a, radii[0], !swapped), place(b, radii[1], swapped)];
        let surface = combined(a.surface, b.surface, self.rules.restitution_combine);
        let (manifold, reference) = build(patch, swapped, placements, surface, self.rules.reuse);
        let layout = Layout::of(reference.points, a.owner.spins || b.owner.spins);
        Made { manifold, reference, layout }
    }

    /// The multipliers that `made` takes over from a contact of the same shapes.
    #[inline(always)]
    pub fn carry(
        &self,
        shapes: [u32; 2],
        (manifold, reference, impulses): (&Manifold, &Reference, &Impulses),
        made: &Made,
    ) -> Impulses {
        // The points travel with the smaller shape.
        let [a, b] = self.hot(shapes);
        let anchor = usize::from(b.outer_radius <= a.outer_radius);
        let new = (&made.manifold, made.reference.points);
        carry_impulses((manifold, reference.points), impulses, new, anchor)
    }

    #[inline(always)]
    pub fn arrival(
        &self,
        shapes: [u32; 2],
        feature: u8,
        &Made { manifold, reference, layout }: &Made,
    ) -> Arrival {
        let [a, b] = self.hot(shapes);
        let bodies = [a.owner.slot, b.owner.slot];
        let link =
            Link { bodies, shapes, feature, shared: !a.is_convex_with(b), colour: 0, layout };
        Arrival {
            key: contact_key(&link, self.colliders),
            paired: a.owner.yields,
            contact: Contact { link, manifold, reference, impulses: Impulses::default() },
        }
    }
}
