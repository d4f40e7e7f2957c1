//! How far a joint has come apart: the distance between its two anchors.

use anyhow::Result;
use isostep_scene::Scene;

use crate::ball_joint::BallJoint;
use crate::pose::Pose;

/// The widest gap among the scene's joints with its bodies at `poses`, if it has any joints.
pub(crate) fn widest_gap_mm(scene: &Scene, poses: &[Pose]) -> Result<Option<f64>> {
    let mut widest = None::<f64>;
    for joint in scene.joints() {
        let BallJoint { bodies, anchors } = BallJoint::of(scene, joint)?;
        let [a, b] = [0, 1].map(|side| poses[bodies[side]].to_world(anchors[side].into()));
        widest = Some(widest.unwrap_or(0.0).max(1000.0 * a.distance(b)));
    }
    Ok(widest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_that_is_moved_or_turned_opens_a_gap() {
        let scene = Scene::builtin("chains", Some(40)).unwrap();
        let mut poses: Vec<_> =
            scene.bodies().iter().map(|body| Pose::new(body.position, body.rotation)).collect();
        let gap = |poses: &[Pose]| widest_gap_mm(&scene, poses).unwrap().unwrap();
        assert!(gap(&poses) < 1e-9);
        poses[30].position.z += 0.007;
        assert!((gap(&poses) - 7.0).abs() < 1e-9);
        poses[5].rotation = glam::DQuat::IDENTITY;
        assert!((gap(&poses) - 250.0 * 2.0_f64.sqrt()).abs() < 1e-9);
        assert_eq!(widest_gap_mm(&Scene::builtin("pile", Some(1)).unwrap(), &[]).unwrap(), None);
    }
}
