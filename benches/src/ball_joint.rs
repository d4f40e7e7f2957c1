//! The one kind of joint that the peers' harnesses and the judge know.

use anyhow::{Context, Result, bail};
use isostep::JointKind;
use isostep_scene::{Joint, Scene};

/// A free ball joint, whose bodies do not collide.
pub(crate) struct BallJoint {
    /// Indices into the scene's bodies.
    pub bodies: [usize; 2],
    /// Each in its own body's frame.
    pub anchors: [[f64; 3]; 2],
}

impl BallJoint {
    /// The scene's bodies must be in order of id, as those of a built-in scene are.
    pub fn of(scene: &Scene, joint: &Joint) -> Result<Self> {
        let (JointKind::Ball, [Some(a), Some(b)]) = (joint.kind, joint.anchors) else {
            bail!("joint {} is not a ball joint with both anchors given", joint.id);
        };
        let index = |id| {
            let found = scene.bodies().binary_search_by_key(&id, |body| body.id);
            found.ok().with_context(|| format!("body {id} is out of order"))
        };
        Ok(Self { bodies: [index(joint.bodies[0])?, index(joint.bodies[1])?], anchors: [a, b] })
    }
}
