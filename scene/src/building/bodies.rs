//! Adds a scene's bodies to a world.

use isostep::{Axes, BodyDef, BodyId, BodyKind, MassDef, World};

use super::builder::Builder;
use super::refusals::{reason, refusal};
use super::workshop::{Workshop, shape_refusal};
use crate::description::{Body, Kind, Mass};
use crate::place::Fault;

pub(super) fn add(world: &mut World, body: &Body, workshop: &Workshop) -> Result<(), Fault> {
    // A dynamic body is weighed anew for each shape, so one with many becomes dynamic last.
    let weigh_once = body.kind == Kind::Dynamic && body.shapes.len() > 16;
    let kind = if weigh_once { Kind::Kinematic } else { body.kind };
    let id = world.add_body(body_def(body, kind)).map_err(|error| refusal(&error))?;
    for (index, shape) in body.shapes.iter().enumerate() {
        let add = |def| world.add_shape(id, def).map_err(|error| shape_refusal(&error, shape));
        let added = workshop.shape_def(shape).and_then(add);
        added.map_err(|fault| fault.within_entry("shape", index))?;
    }
    if weigh_once {
        world.set_kind(id, BodyKind::Dynamic).map_err(|error| reason(&error).within("shape"))?;
    }
    Ok(())
}

fn body_def(body: &Body, kind: Kind) -> BodyDef {
    let kind = match kind {
        Kind::Static => BodyKind::Static,
        Kind::Kinematic => BodyKind::Kinematic,
        Kind::Dynamic => BodyKind::Dynamic,
    };
    BodyDef::new(kind)
        .id(BodyId::new(body.id))
        .at(body.position)
        .rotation(body.rotation)
        .velocity(body.velocity)
        .angular_velocity(body.angular_velocity)
        .lock_rotation(axes(body.lock_rotation))
        .lock_translation(axes(body.lock_translation))
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .ccd(body.ccd)
        .gravity_scale(body.gravity_scale)
        .maybe(body.gyroscopic, BodyDef::gyroscopic)
        .maybe(body.mass.as_deref().map(mass_def), BodyDef::mass)
}

fn axes([x, y, z]: [bool; 3]) -> Axes {
    let only_if = |chosen, axis| if chosen { axis } else { Axes::NONE };
    only_if(x, Axes::X) | only_if(y, Axes::Y) | only_if(z, Axes::Z)
}

fn mass_def(mass: &Mass) -> MassDef {
    MassDef::default()
        .maybe(mass.mass, MassDef::mass)
        .maybe(mass.center, MassDef::center)
        .maybe(mass.inertia, MassDef::inertia)
        .maybe(mass.inertia_rotation, MassDef::inertia_rotation)
}
