//! Builds a world from a scene's description.

mod bodies;
mod builder;
mod joints;
mod particles;
mod people;
mod refusals;
mod workshop;

pub(crate) use builder::Builder;
use isostep::{Rules, World};
pub(crate) use joints::{motor_def, motor_fault};
pub(crate) use refusals::{reason, refusal};
pub(crate) use workshop::{Workshop, filter, shape_refusal};

use crate::description::{Combine, Contents, Settings};
use crate::place::Fault;

pub(crate) fn rules(settings: &Settings) -> Rules {
    Rules::default()
        .gravity(settings.gravity)
        .hz(settings.hz)
        .substeps(settings.substeps)
        .collision_passes(settings.collision_passes)
        .sleep(settings.sleep)
        .restitution_combine(match settings.restitution_combine {
            Combine::Max => isostep::Combine::Max,
            Combine::Min => isostep::Combine::Min,
        })
        .maybe(settings.max_speed, Rules::max_speed)
        .maybe(settings.max_angular_speed, Rules::max_angular_speed)
        .maybe(settings.contact_hz, Rules::contact_hz)
        .maybe(settings.contact_damping, Rules::contact_damping)
        .maybe(settings.push_speed, Rules::push_speed)
        .maybe(settings.margin, Rules::margin)
        .maybe(settings.reuse_distance, Rules::reuse_distance)
        .maybe(settings.sleep_speed, Rules::sleep_speed)
        .maybe(settings.sleep_time, Rules::sleep_time)
        .maybe(settings.exact_joints, Rules::exact_joints)
        .maybe(settings.particle_steps, Rules::particle_steps)
}

/// Makes a world with the scene's contents in it.
pub(crate) fn world(rules: Rules, scene: &Contents, workshop: &Workshop) -> Result<World, Fault> {
    let mut world = World::new(rules).map_err(|error| refusal(&error).within("world"))?;
    for (index, body) in scene.bodies.iter().enumerate() {
        bodies::add(&mut world, body, workshop)
            .map_err(|fault| fault.within_entry("body", index))?;
    }
    people::add_all(&mut world, scene)?;
    for (index, joint) in scene.joints.iter().enumerate() {
        joints::add(&mut world, joint).map_err(|fault| fault.within_entry("joint", index))?;
    }
    particles::add_all(&mut world, scene)?;
    Ok(world)
}
