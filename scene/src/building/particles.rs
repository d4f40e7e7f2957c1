//! Translates a scene's cloth, rope, particles and links into the engine's, and engine errors back.

use isostep::{BodyId, LinkDef, ParticleDef, ParticleId, ParticleSetDef, World};

use super::builder::Builder;
use super::refusals::{reason, refusal};
use super::workshop::filter;
use crate::description::{Attachment, Contents, ParticleSet, Pattern, Placed, Sheet, Tie};
use crate::place::Fault;

/// The scene's bodies must be in the world already.
pub(crate) fn add_all(world: &mut World, scene: &Contents) -> Result<(), Fault> {
    for (list, index, set) in scene.sets() {
        add(world, set).map_err(|fault| fault.within_entry(list, index))?;
    }
    for (index, link) in scene.links.iter().enumerate() {
        let [a, b] = link.ends.map(|(set, index)| ParticleId::new(BodyId::new(set), index));
        let joined = world.join_particles(a, b, link_def(link.tie));
        joined.map_err(|error| refusal(&error).within_entry("link", index))?;
    }
    Ok(())
}

fn add(world: &mut World, set: &ParticleSet) -> Result<(), Fault> {
    let id = world.add_particle_set(set_def(set)).map_err(|error| set_refusal(&error, set))?;
    if let Pattern::Loose { points, velocities } = &set.pattern {
        scatter(world, id, points, velocities)?;
        for &pin in &set.pinned {
            let pinned = world.set_particle_mass(ParticleId::new(id, pin), f64::INFINITY);
            pinned.map_err(|error| reason(&error).within("pinned"))?;
        }
    }
    for (index, attachment) in set.attachments.iter().enumerate() {
        let attached = attach(world, id, attachment);
        attached.map_err(|error| refusal(&error).within_entry("attach", index))?;
    }
    Ok(())
}

fn set_def(set: &ParticleSet) -> ParticleSetDef {
    let pinned = |def: ParticleSetDef| def.pinned(set.pinned.iter().copied());
    let def = match set.pattern {
        Pattern::Sheet(Sheet { origin, u, v, resolution }) => {
            pinned(ParticleSetDef::cloth(origin, u, v, resolution))
        }
        Pattern::Mesh(ref mesh) => {
            pinned(ParticleSetDef::cloth_mesh(mesh.points(), mesh.model.triangles.iter().copied()))
        }
        Pattern::Line { ends: [from, to], resolution } => {
            let shares = (0..resolution).map(|i| f64::from(i) / f64::from(resolution - 1));
            let points = shares.map(|t| [0, 1, 2].map(|i| from[i] * (1.0 - t) + to[i] * t));
            pinned(ParticleSetDef::rope(points))
        }
        Pattern::Rope(ref points) => pinned(ParticleSetDef::rope(points.points())),
        Pattern::Loose { .. } => ParticleSetDef::loose(),
    };
    def.id(BodyId::new(set.id))
        .mass(set.mass)
        .radius(set.radius)
        .velocity(set.velocity)
        .compliance(set.compliance)
        .maybe(set.shear_compliance, ParticleSetDef::shear_compliance)
        .maybe(set.bend_compliance, ParticleSetDef::bend_compliance)
        .damping(set.damping)
        .linear_damping(set.linear_damping)
        .gravity_scale(set.gravity_scale)
        .friction(set.friction)
        .filter(filter(set.sieve))
        .self_collision(set.self_collision)
        .maybe(set.wind, ParticleSetDef::wind)
        .maybe(set.drag, ParticleSetDef::drag)
        .queryable(set.queryable)
}

fn scatter(
    world: &mut World,
    set: BodyId,
    points: &Placed,
    velocities: &[[f64; 3]],
) -> Result<(), Fault> {
    for (index, point) in points.points().enumerate() {
        let def =
            ParticleDef::at(point).maybe(velocities.get(index).copied(), ParticleDef::velocity);
        world.add_particle(set, def).map_err(|error| {
            match (error.field(), points.model.file()) {
                (Some("velocity"), _) => reason(&error).within_entry("velocities", index),
                (_, Some(file)) => {
                    Fault::new(format!("{file}: vertex {index}: {error}")).within("file")
                }
                (_, None) => reason(&error).within_entry("points", index),
            }
        })?;
    }
    Ok(())
}

fn attach(world: &mut World, set: BodyId, attachment: &Attachment) -> Result<(), isostep::Error> {
    let Attachment { particles, body, anchor, tie } = attachment;
    particles.iter().try_for_each(|&index| {
        let def = link_def(*tie).maybe(*anchor, LinkDef::anchor);
        world.attach_particle(ParticleId::new(set, index), BodyId::new(*body), def)
    })
}

fn link_def(tie: Tie) -> LinkDef {
    LinkDef::default()
        .maybe(tie.length, LinkDef::length)
        .compliance(tie.compliance)
        .damping(tie.damping)
        .slack(tie.slack)
}

/// Places the engine's refusal of a set at the key that the scene gave.
fn set_refusal(error: &isostep::Error, set: &ParticleSet) -> Fault {
    match (error.field(), &set.pattern) {
        (_, Pattern::Loose { .. }) => refusal(error),
        (Some("radius"), _) => {
            let cause = format!("half of it is the radius, which {}", reason(error).cause);
            Fault::new(cause).within("thickness")
        }
        (Some("points"), Pattern::Line { .. }) => Fault::new(format!("its {error}")),
        (Some("points" | "vertices" | "triangles"), Pattern::Mesh(at) | Pattern::Rope(at)) => {
            let in_file = |file| Fault::new(format!("{file}: {error}")).within("file");
            at.model.file().map_or_else(|| refusal(error), in_file)
        }
        _ => refusal(error),
    }
}
