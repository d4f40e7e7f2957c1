//! Translates a scene's description into the engine's definitions, and engine errors back.

use isostep::{Axes, BodyDef, BodyId, BodyKind, MassDef, Rules, World};

use crate::description::{Body, Combine, Contents, Kind, Mass, Settings};
use crate::place::Fault;
use crate::workshop::{Workshop, shape_refusal};
use crate::{joining, peopling, weaving};

/// Lets a chain of builder calls skip the values that a scene leaves to the engine.
pub(crate) trait Builder: Sized {
    fn maybe<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<B> Builder for B {}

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
        add(&mut world, body, workshop).map_err(|fault| fault.within_entry("body", index))?;
    }
    peopling::add_all(&mut world, scene)?;
    for (index, joint) in scene.joints.iter().enumerate() {
        joining::add(&mut world, joint).map_err(|fault| fault.within_entry("joint", index))?;
    }
    weaving::add_all(&mut world, scene)?;
    Ok(world)
}

fn add(world: &mut World, body: &Body, workshop: &Workshop) -> Result<(), Fault> {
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

/// The engine's fields have the names of the scene's keys, but for one inside its `MassDef`.
pub(crate) fn refusal(error: &isostep::Error) -> Fault {
    match error.field() {
        Some("center") => reason(error).within("center_of_mass"),
        Some(key) => reason(error).within(key),
        None => reason(error),
    }
}

/// The engine's message without the name of the field, which the fault's place will give.
pub(crate) fn reason(error: &isostep::Error) -> Fault {
    let message = error.to_string();
    let reason = error.field().and_then(|field| message.strip_prefix(field)?.strip_prefix(": "));
    Fault::new(reason.unwrap_or(&message))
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
