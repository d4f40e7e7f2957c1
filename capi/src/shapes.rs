//! Shapes.

use std::mem::MaybeUninit;

use isostep::{BodyId, ShapeDef};

use crate::geometry::IsostepGeometry;
use crate::status::{IsostepStatus, Outcome, given, no_such, offer};
use crate::values::{IsostepBodyId, IsostepFilter, IsostepQuat, IsostepShapeId, IsostepVec3, When};
use crate::world::{IsostepWorld, change};

/// A sphere.
pub const ISOSTEP_SHAPE_SPHERE: u32 = 0;
/// A capsule along y.
pub const ISOSTEP_SHAPE_CAPSULE: u32 = 1;
/// A box.
pub const ISOSTEP_SHAPE_BOX: u32 = 2;
/// A cylinder along y.
pub const ISOSTEP_SHAPE_CYLINDER: u32 = 3;
/// A cone with its tip up.
pub const ISOSTEP_SHAPE_CONE: u32 = 4;
/// Whatever an `IsostepGeometry` is.
pub const ISOSTEP_SHAPE_GEOMETRY: u32 = 5;

/// Describes a shape. Start from `isostep_shape_def_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepShapeDef {
    /// For `ISOSTEP_SHAPE_GEOMETRY`.
    pub geometry: Option<&'static IsostepGeometry>,
    /// For a box.
    pub half_extents: IsostepVec3,
    /// For a sphere, capsule, cylinder or cone.
    pub radius: f64,
    /// For a capsule, without its caps, and for a cylinder or cone.
    pub half_height: f64,
    /// In its body's frame.
    pub position: IsostepVec3,
    pub rotation: IsostepQuat,
    pub density: f64,
    pub friction: f64,
    /// Zero takes the sliding one.
    pub static_friction: f64,
    pub restitution: f64,
    pub filter: IsostepFilter,
    /// One of `ISOSTEP_SHAPE_*`.
    pub kind: u32,
    /// A sensor has no mass and no contacts, and reports what enters and leaves it.
    pub sensor: bool,
}

impl IsostepShapeDef {
    pub fn get(&self) -> Outcome<ShapeDef> {
        let def = match self.kind {
            ISOSTEP_SHAPE_SPHERE => ShapeDef::sphere(self.radius),
            ISOSTEP_SHAPE_CAPSULE => ShapeDef::capsule(self.half_height, self.radius),
            ISOSTEP_SHAPE_BOX => ShapeDef::cuboid(self.half_extents),
            ISOSTEP_SHAPE_CYLINDER => ShapeDef::cylinder(self.half_height, self.radius),
            ISOSTEP_SHAPE_CONE => ShapeDef::cone(self.half_height, self.radius),
            ISOSTEP_SHAPE_GEOMETRY => given("geometry", self.geometry)?.shape(),
            kind => return Err(no_such("kind", kind, "ISOSTEP_SHAPE_")),
        };
        Ok(def
            .at(self.position)
            .rotation(self.rotation)
            .density(self.density)
            .friction(self.friction)
            .when(self.static_friction != 0.0, |def| def.static_friction(self.static_friction))
            .restitution(self.restitution)
            .filter(self.filter.into())
            .sensor(self.sensor))
    }
}

/// A shape of one of `ISOSTEP_SHAPE_*`, whose size is still to be set.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_shape_def_default(kind: u32) -> IsostepShapeDef {
    IsostepShapeDef {
        geometry: None,
        half_extents: IsostepVec3::default(),
        radius: 0.0,
        half_height: 0.0,
        position: IsostepVec3::default(),
        rotation: IsostepQuat::default(),
        density: 1000.0,
        friction: 0.6,
        static_friction: 0.0,
        restitution: 0.0,
        filter: IsostepFilter::default(),
        kind,
        sensor: false,
    }
}

/// Adds a shape to a body.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_shape_add(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    def: Option<&IsostepShapeDef>,
    id: Option<&mut MaybeUninit<IsostepShapeId>>,
) -> IsostepStatus {
    change(world, |world| {
        offer(id, world.add_shape(BodyId::new(body), given("def", def)?.get()?)?.into())
    })
}

/// Replaces all of a shape but its id.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_shape_set(
    world: Option<&mut IsostepWorld>,
    shape: IsostepShapeId,
    def: Option<&IsostepShapeDef>,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_shape(shape.into(), given("def", def)?.get()?)?))
}

/// Changes what a shape collides with.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_shape_set_filter(
    world: Option<&mut IsostepWorld>,
    shape: IsostepShapeId,
    filter: IsostepFilter,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_filter(shape.into(), filter.into())?))
}

/// Removes a shape from its body.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_shape_remove(
    world: Option<&mut IsostepWorld>,
    shape: IsostepShapeId,
) -> IsostepStatus {
    change(world, |world| Ok(world.remove_shape(shape.into())?))
}
