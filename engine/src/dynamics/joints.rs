//! Every joint in the world, in columns by slot. A joint is awake while its bodies are.

use std::collections::BTreeMap;

use isostep_kernels::convert::float;
use isostep_kernels::reusing_clone;
use isostep_kernels::solver::joint::{JointImpulses, JointLayout, JointSpec, Moved};
use isostep_math::{Float32, Offset};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Bodies, BodyKind, Colour, Terms};
use crate::collision::Colliders;
use crate::hash::{self, Digest};
use crate::tracked::Tracked;
use crate::{Error, JointId};

/// A position motor that is nearer its target than this, in metres or radians, has arrived.
const ARRIVED: Float32 = float(1e-3);

/// How a joint is solved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Role {
    /// None if neither body yields, or the slot is free.
    pub layout: Option<JointLayout>,
    /// None until a step has seen it with this layout.
    pub colour: Option<Colour>,
}

#[derive(Default)]
pub(crate) struct Joints {
    pub specs: Tracked<Vec<JointSpec>>,
    pub impulses: Vec<JointImpulses>,
    pub roles: Tracked<Vec<Role>>,
    pub terms: Tracked<Vec<Terms>>,
    pub ids: Tracked<Vec<JointId>>,
    digests: Tracked<Vec<u64>>,
    pub slots: Tracked<BTreeMap<JointId, u32>>,
    /// By body slot, and only as long as it need be.
    of_body: Tracked<Vec<SmallVec<[u32; 4]>>>,
    /// Joints that may lack a colour.
    pending: Vec<u32>,
    /// The joints that were overloaded in this step.
    pub broken: Vec<u32>,
    free: Vec<u32>,
    /// Rises whenever a joint comes, goes, or changes in a way that could make its tree exact.
    pub version: u64,
    /// The largest id so far.
    pub last_id: u64,
    /// The sum of the digests of the joints that exist.
    pub hash: u64,
}

reusing_clone!(Joints {
    specs, impulses, roles, terms, ids, digests, slots, of_body, pending, broken, free, last_id, hash;
    version
});

impl Joints {
    pub fn slot(&self, id: JointId) -> Result<usize, Error> {
        self.slots.get(&id).map(|&slot| slot as usize).ok_or(Error::UnknownJoint(id))
    }

    /// A body's joints, in no order that matters.
    #[inline]
    pub fn of_body(&self, body: usize) -> &[u32] {
        self.of_body.get(body).map_or(&[], |joints| joints)
    }

    /// The body with whose island a joint is solved: `b`, unless only `a` yields.
    #[inline]
    pub fn leader(&self, joint: usize) -> u32 {
        let only_a = self.roles[joint].layout.is_some_and(|layout| layout.moved == Moved::A);
        self.specs[joint].bodies[usize::from(!only_a)]
    }

    /// The joints that a body leads. Each joint that is solved has one such body.
    #[inline]
    pub fn led_by(&self, body: u32) -> impl Iterator<Item = u32> {
        self.of_body(body as usize).iter().copied().filter(move |&joint| {
            self.roles[joint as usize].layout.is_some() && self.leader(joint as usize) == body
        })
    }

    /// The slots of the bodies that a joint moves.
    #[inline]
    pub fn moved(&self, joint: usize) -> &[u32] {
        &self.specs[joint].bodies
            [self.roles[joint].layout.map_or(0..0, |layout| layout.moved.sides())]
    }

    /// Adds a joint whose bodies are not asleep.
    pub fn add(
        &mut self,
        id: JointId,
        (spec, terms): (JointSpec, Terms),
        bodies: &Bodies,
        colliders: &mut Colliders,
    ) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.specs.push(spec);
            self.impulses.push(JointImpulses::default());
            self.roles.push(Role::default());
            self.terms.push(terms);
            self.ids.push(id);
            self.digests.push(0);
            self.ids.len() as u32 - 1
        });
        let index = slot as usize;
        (self.ids[index], self.specs[index], self.terms[index]) = (id, spec, terms);
        self.slots.insert(id, slot);
        self.last_id = self.last_id.max(id.get());
        for body in spec.bodies.map(|body| body as usize) {
            if self.of_body.len() <= body {
                self.of_body.resize(body + 1, SmallVec::new());
            }
            self.of_body[body].push(slot);
        }
        self.refit(index, bodies, &mut []);
        self.exempt(index, true, bodies, colliders);
    }

    /// Changes a joint whose bodies are not asleep, and stay the same.
    pub fn replace(
        &mut self,
        joint: usize,
        (spec, terms): (JointSpec, Terms),
        (bodies, colliders): (&Bodies, &mut Colliders),
        colours: &mut [u32],
    ) {
        if terms.collide != self.terms[joint].collide {
            self.exempt(joint, false, bodies, colliders);
            self.terms[joint] = terms;
            self.exempt(joint, true, bodies, colliders);
        }
        let old = &self.specs[joint];
        self.version +=
            u64::from((spec.anchors, spec.has_servo()) != (old.anchors, old.has_servo()));
        (self.specs[joint], self.terms[joint]) = (spec, terms);
        self.refit(joint, bodies, colours);
    }

    /// Removes a joint whose bodies are not asleep.
    pub fn remove(
        &mut self,
        joint: usize,
        (bodies, colliders): (&Bodies, &mut Colliders),
        colours: &mut [u32],
    ) {
        self.exempt(joint, false, bodies, colliders);
        self.set_layout(joint, None, colours);
        self.set_digest(joint, 0);
        self.impulses[joint] = JointImpulses::default();
        for body in self.specs[joint].bodies {
            let joints = &mut self.of_body[body as usize];
            if let Some(position) = joints.iter().rposition(|&other| other as usize == joint) {
                joints.swap_remove(position);
            }
        }
        self.slots.remove(&self.ids[joint]);
        self.free.push(joint as u32);
    }

    /// After a body changed its kind, or its centre of mass moved by `shift` in its own frame.
    pub fn follow(&mut self, body: usize, shift: Offset, bodies: &Bodies, colours: &mut [u32]) {
        for position in 0..self.of_body(body).len() {
            let joint = self.of_body[body][position] as usize;
            let spec = &mut self.specs[joint];
            spec.anchors[usize::from(spec.bodies[1] as usize == body)] -= shift;
            self.refit(joint, bodies, colours);
        }
    }

    /// Derives a joint's layout and digest.
    fn refit(&mut self, joint: usize, bodies: &Bodies, colours: &mut [u32]) {
        let (spec, terms, mut digest) = (&self.specs[joint], &self.terms[joint], Digest::default());
        let moved = match spec.bodies.map(|body| bodies.kinds[body as usize] == BodyKind::Dynamic) {
            [true, true] => Some(Moved::Both),
            [true, false] => Some(Moved::A),
            [false, true] => Some(Moved::B),
            [false, false] => None,
        };
        let layout = moved.map(|moved| JointLayout { mechanism: terms.mechanism(), moved });
        digest.plain(self.ids[joint].get());
        digest.plain(spec.bodies.map(|body| bodies.ids[body as usize].get()));
        digest.plain(terms.digest(spec));
        self.set_digest(joint, digest.finish());
        self.set_layout(joint, layout, colours);
    }

    fn set_digest(&mut self, joint: usize, digest: u64) {
        let old = std::mem::replace(&mut self.digests[joint], digest);
        self.hash = self.hash.wrapping_sub(old).wrapping_add(digest);
    }

    fn set_layout(&mut self, joint: usize, layout: Option<JointLayout>, colours: &mut [u32]) {
        if self.roles[joint].layout == layout {
            return;
        }
        if let Some(colour) = self.roles[joint].colour {
            self.moved(joint).iter().for_each(|&body| colours[body as usize] &= !colour.bit());
        }
        self.impulses[joint].clear_loads();
        self.roles[joint] = Role { layout, colour: None };
        self.pending.push(joint as u32);
        self.version += 1;
    }

    /// Starts or stops keeping a joint's bodies from colliding, if it is one that does.
    fn exempt(&self, joint: usize, exempt: bool, bodies: &Bodies, colliders: &mut Colliders) {
        if !self.terms[joint].collide && colliders.exempt(self.specs[joint].bodies, exempt) {
            // One side is enough for the pair to be looked at again, and this one is awake.
            for &body in self.moved(joint).iter().rev().take(1) {
                bodies.records[body as usize]
                    .shapes
                    .iter()
                    .for_each(|&shape| colliders.mark_edited(shape));
            }
        }
    }

    /// Gives each new joint, in order of id, the first colour that is free on its bodies.
    pub fn colour_pending(&mut self, colours: &mut [u32]) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_unstable_by_key(|&joint| self.ids[joint as usize]);
        for joint in pending.into_iter().map(|joint| joint as usize) {
            let moved = self.moved(joint);
            if moved.is_empty() || self.roles[joint].colour.is_some() {
                continue;
            }
            let taken = moved.iter().fold(0, |taken, &body| taken | colours[body as usize]);
            let colour = Colour::first_free(moved.len() == 2, taken);
            moved.iter().for_each(|&body| colours[body as usize] |= colour.bit());
            self.roles[joint].colour = Some(colour);
        }
    }

    /// Whether a motor means to go on moving, however slowly.
    pub fn drives(&self, joint: usize) -> bool {
        let (spec, zero) = (&self.specs[joint], Float32::ZERO);
        let ([target, speed, force, seeks], [low, high, ..]) =
            (spec.motor.to_array(), spec.limits.to_array());
        let left = (self.impulses[joint].coordinate() - target.max(low).min(high)).abs();
        force > zero && speed != zero && (seeks == zero || (spec.has_servo() && left > ARRIVED))
    }

    /// The hash of what changes from step to step, in the joints that a body leads.
    #[inline]
    pub fn hash_of_led(&self, body: u32) -> u64 {
        hash::sum(self.led_by(body).map(|joint| {
            let colour = self.roles[joint as usize].colour.map_or(u8::MAX, |colour| colour.0);
            let seed = self.digests[joint as usize].wrapping_add(colour.into());
            xxh3_64_with_seed(bytemuck::bytes_of(&self.impulses[joint as usize]), seed)
        }))
    }
}
