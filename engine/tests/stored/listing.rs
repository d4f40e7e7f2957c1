//! A world as its getters tell it, so that a stored field which came to mean another would show.

use crate::support::*;

pub fn listing(world: &World) -> String {
    let mut lines = vec![format!("frame {}", world.frame())];
    for id in world.body_ids() {
        let body = world.body(id).unwrap();
        lines.push(format!(
            "body {} {:?} asleep {} shapes {} mass {:.3e} at {:?} {:?} moving {:?} {:?}",
            id.get(),
            body.kind(),
            body.is_asleep(),
            body.shapes().count(),
            body.mass().to_f64(),
            body.center_of_mass().raw(),
            body.rotation().raw(),
            body.velocity().raw(),
            body.angular_velocity().raw(),
        ));
    }
    for id in world.joint_ids() {
        let joint = world.joint(id).unwrap();
        let (kind, bodies) = (joint.kind(), joint.bodies().map(BodyId::get));
        let anchors = joint.anchors().map(|anchor| anchor.to_f64().map(|part| part as f32));
        lines.push(format!("joint {} {kind:?} of {bodies:?} at {anchors:.3?}", id.get()));
    }
    for id in world.particle_set_ids() {
        let set = world.particle_set(id).unwrap();
        let (links, triangles) = (set.links().len(), set.triangles().len());
        let positions: Vec<_> = set.positions().iter().map(|at| at.raw()).collect();
        lines
            .push(format!("set {} links {links} triangles {triangles} at {positions:?}", id.get()));
    }
    for id in world.character_ids() {
        let character = world.character(id).unwrap();
        lines.push(format!(
            "character {} grounded {} radius {} height {} at {:?} walking {:?}",
            id.get(),
            character.is_grounded(),
            character.radius().to_f64(),
            character.height().to_f64(),
            character.position().raw(),
            character.walk().raw(),
        ));
    }
    for id in world.agent_ids() {
        let agent = world.agent(id).unwrap();
        lines.push(format!(
            "agent {} arrived {} radius {} height {} speed {} at {:?} moving {:?}",
            id.get(),
            agent.has_arrived(),
            agent.radius().to_f64(),
            agent.height().to_f64(),
            agent.speed().to_f64(),
            agent.position().raw(),
            agent.velocity().raw(),
        ));
    }
    lines.join("\n") + "\n"
}
