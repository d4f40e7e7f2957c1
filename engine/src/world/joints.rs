//! Adding, changing, removing and reading joints. A change wakes the joint's bodies.

use std::fmt;

use isostep_kernels::solver::joint::{JointSpec, coordinate};
use isostep_math::{Float32, Force, Position, Torque};

use super::World;
use crate::collision::CAPACITY;
use crate::dynamics::Terms;
use crate::{BodyId, BodyKind, Error, JointDef, JointId, JointKind, Motor, input};

impl World {
    /// Joins two bodies. The joint does nothing while neither is dynamic, and goes when either does.
    ///
    /// # Errors
    /// If a body is unknown, a value is out of range or does not suit the kind of joint, or a joint
    /// already has the id.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId, Error> {
        input::check_float_environment()?;
        let id = def.id.unwrap_or(JointId::new(self.joints.last_id + 1));
        input::count("id", id.get(), 1..=u64::MAX >> 1)?;
        if self.joints.slots.contains_key(&id) {
            return Err(Error::RepeatedJointId(id));
        }
        if self.joint_count() >= CAPACITY {
            return Err(Error::invalid(
                "joint",
                format!("a world holds at most {CAPACITY} joints"),
            ));
        }
        let checked = def.check(&self.bodies, None)?;
        self.wake_joined(checked.0.bodies);
        self.joints.add(id, checked, &self.bodies, &mut self.collision.colliders);
        Ok(id)
    }

    /// Removes a joint.
    ///
    /// # Errors
    /// If no joint has the id.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<(), Error> {
        self.remove_joint_at(self.joints.slot(joint)?);
        Ok(())
    }

    /// Gives a joint new settings. It keeps its starting pose.
    ///
    /// ```
    /// # use isostep::{BodyDef, JointDef, Rules, World};
    /// # let mut world = World::new(Rules::default())?;
    /// # let crane = world.add_body(BodyDef::fixed().at([0, 9, 0]))?;
    /// # let hook = world.add_body(BodyDef::dynamic())?;
    /// let cable = world.add_joint(JointDef::distance(crane, hook))?;
    /// world.set_joint(cable, world.joint(cable)?.def().length(8.9))?;
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no joint has the id, the description has another id, kind or pair of bodies, or as for
    /// [`add_joint`](Self::add_joint).
    pub fn set_joint(&mut self, joint: JointId, def: JointDef) -> Result<(), Error> {
        input::check_float_environment()?;
        let old = self.joint(joint)?;
        let changes = [
            ("id", def.id.is_some_and(|id| id != joint)),
            ("kind", def.kind != old.kind()),
            ("a", def.bodies[0] != old.bodies()[0]),
            ("b", def.bodies[1] != old.bodies()[1]),
        ];
        if let Some((field, _)) = changes.into_iter().find(|&(_, changed)| changed) {
            return Err(Error::invalid(field, "cannot change; remove the joint and add another"));
        }
        let (slot, checked) = (old.slot, def.check(&self.bodies, Some(old.terms().start))?);
        // A motor that is told again to stand still must not keep its bodies awake.
        if checked.1.digest(&checked.0) != old.terms().digest(old.spec()) {
            self.wake_joined(checked.0.bodies);
            let shapes = (&self.bodies, &mut self.collision.colliders);
            self.joints.replace(slot, checked, shapes, &mut self.contacts.colours);
        }
        Ok(())
    }

    /// Replaces a joint's motor, or takes it away. Setting the one that it has wakes nothing.
    ///
    /// # Errors
    /// If no joint has the id, a value is out of range, or the joint has nothing to drive.
    pub fn set_motor(&mut self, joint: JointId, motor: Option<Motor>) -> Result<(), Error> {
        let mut def = self.joint(joint)?.def();
        def.motor = motor;
        self.set_joint(joint, def)
    }

    /// A joint as it is now.
    ///
    /// # Errors
    /// If no joint has the id.
    pub fn joint(&self, joint: JointId) -> Result<Joint<'_>, Error> {
        Ok(Joint { world: self, slot: self.joints.slot(joint)? })
    }

    /// The number of joints.
    pub fn joint_count(&self) -> usize {
        self.joints.slots.len()
    }

    /// Every joint's id, rising.
    pub fn joint_ids(&self) -> Vec<JointId> {
        self.joints.slots.keys().copied().collect()
    }

    pub(super) fn remove_joint_at(&mut self, joint: usize) {
        self.wake_joined(self.joints.specs[joint].bodies);
        let shapes = (&self.bodies, &mut self.collision.colliders);
        self.joints.remove(joint, shapes, &mut self.contacts.colours);
    }

    fn wake_joined(&mut self, bodies: [u32; 2]) {
        for slot in bodies.map(|slot| slot as usize) {
            if self.bodies.kinds[slot] == BodyKind::Dynamic {
                self.change_state(slot, |_| ());
            }
        }
    }
}

/// A view of one joint.
#[derive(Clone, Copy)]
pub struct Joint<'a> {
    world: &'a World,
    slot: usize,
}

impl<'a> Joint<'a> {
    fn spec(&self) -> &'a JointSpec {
        &self.world.joints.specs[self.slot]
    }

    fn terms(&self) -> &'a Terms {
        &self.world.joints.terms[self.slot]
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.world.joints.ids[self.slot]
    }

    /// How it lets its bodies move.
    pub fn kind(&self) -> JointKind {
        self.terms().kind
    }

    /// Its bodies, `a` and `b`.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.spec().bodies.map(|slot| self.world.bodies.ids[slot as usize])
    }

    /// Its description, to change and pass to [`World::set_joint`].
    pub fn def(&self) -> JointDef {
        JointDef::of(self.id(), self.spec(), self.terms(), &self.world.bodies)
    }

    /// Where `a`'s anchor and `b`'s are in the world.
    pub fn anchors(&self) -> [Position; 2] {
        let JointSpec { bodies, anchors, .. } = self.spec();
        [0, 1].map(|side| {
            self.world.bodies.states[bodies[side] as usize].pose().to_world(anchors[side])
        })
    }

    /// How far `b` has moved from the starting pose, in what the joint leaves free: a hinge's angle,
    /// whole turns and all; a ball's twist; a slider's travel; or what a distance joint has beyond its
    /// length. Angles are right-handed about the axis. It is zero for a fixed joint.
    pub fn coordinate(&self) -> Float32 {
        let (spec, World { bodies, joints, .. }) = (self.spec(), self.world);
        let states = spec.bodies.map(|slot| &bodies.states[slot as usize]);
        coordinate(self.terms().mechanism(), spec, states, joints.impulses[self.slot].coordinate())
    }

    /// The force that it last put on `b` at its anchor, in newtons and world axes, with that of its
    /// limits and motor. `a` feels the opposite.
    pub fn force(&self) -> Force {
        let [x, y, z, _] = self.world.joints.impulses[self.slot].force.to_array();
        Force::new(x, y, z)
    }

    /// The torque that it last put on `b` besides its [`force`](Self::force), in newton metres.
    pub fn torque(&self) -> Torque {
        let [x, y, z, _] = self.world.joints.impulses[self.slot].torque.to_array();
        Torque::new(x, y, z)
    }
}

impl fmt::Debug for Joint<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Joint");
        fields.field("id", &self.id()).field("kind", &self.kind());
        fields.field("bodies", &self.bodies()).finish_non_exhaustive()
    }
}
