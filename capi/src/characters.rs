//! Characters.

use std::mem::MaybeUninit;

use isostep::{BodyId, CharacterDef};

use crate::status::{IsostepStatus, fill, given, offer};
use crate::values::{IsostepBodyId, IsostepFilter, IsostepFlat, IsostepShapeId, IsostepVec3, When};
use crate::world::{IsostepWorld, change, read};

/// Describes an upright capsule that walks. Start from `isostep_character_def_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepCharacterDef {
    /// Zero takes the next of the world's counter.
    pub id: IsostepBodyId,
    /// Of its feet.
    pub position: IsostepVec3,
    pub walk: IsostepFlat,
    pub radius: f64,
    pub height: f64,
    pub max_slope: f64,
    pub step_height: f64,
    /// How far it is drawn down to stay on ground that drops away.
    pub snap_distance: f64,
    /// The gap that it keeps from everything.
    pub skin: f64,
    pub mass: f64,
    /// The greatest force with which it pushes.
    pub strength: f64,
    pub filter: IsostepFilter,
}

/// A character as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepCharacter {
    /// Of its feet.
    pub position: IsostepVec3,
    pub velocity: IsostepVec3,
    /// What it stands on. This and the normal are zero in the air.
    pub ground: IsostepShapeId,
    pub ground_normal: IsostepVec3,
    pub grounded: bool,
    pub touches_wall: bool,
    pub touches_ceiling: bool,
}

impl IsostepCharacterDef {
    fn get(&self) -> CharacterDef {
        CharacterDef::default()
            .when(self.id != 0, |def| def.id(BodyId::new(self.id)))
            .at(self.position)
            .walk(self.walk.get())
            .radius(self.radius)
            .height(self.height)
            .max_slope(self.max_slope)
            .step_height(self.step_height)
            .snap_distance(self.snap_distance)
            .skin(self.skin)
            .mass(self.mass)
            .strength(self.strength)
            .filter(self.filter.into())
    }
}

/// A person who stands at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_character_def_default() -> IsostepCharacterDef {
    IsostepCharacterDef {
        id: 0,
        position: IsostepVec3::default(),
        walk: IsostepFlat::default(),
        radius: 0.3,
        height: 1.8,
        max_slope: std::f64::consts::FRAC_PI_4,
        step_height: 0.3,
        snap_distance: 0.3,
        skin: 0.005,
        mass: 80.0,
        strength: 1000.0,
        filter: IsostepFilter::default(),
    }
}

/// Adds a character. It is a kinematic body, and the functions for bodies take its id.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_character_add(
    world: Option<&mut IsostepWorld>,
    def: Option<&IsostepCharacterDef>,
    id: Option<&mut MaybeUninit<IsostepBodyId>>,
) -> IsostepStatus {
    change(world, |world| offer(id, world.add_character(given("def", def)?.get())?.get()))
}

/// Sets the velocity at which it tries to walk from now on.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_character_set_walk(
    world: Option<&mut IsostepWorld>,
    character: IsostepBodyId,
    velocity: IsostepFlat,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_walk(BodyId::new(character), velocity.get())?))
}

/// Gives it an upward speed, even in the air.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_character_jump(
    world: Option<&mut IsostepWorld>,
    character: IsostepBodyId,
    speed: f64,
) -> IsostepStatus {
    change(world, |world| Ok(world.jump(BodyId::new(character), speed)?))
}

/// Reads a character.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_character_get(
    world: Option<&IsostepWorld>,
    character: IsostepBodyId,
    state: Option<&mut MaybeUninit<IsostepCharacter>>,
) -> IsostepStatus {
    read(world, |world| {
        let character = world.character(BodyId::new(character))?;
        let (ground, ground_normal) = character
            .ground()
            .map(|it| (it.shape.into(), it.normal.to_f64().into()))
            .unwrap_or_default();
        fill("state", state, || {
            Ok(IsostepCharacter {
                position: character.position().to_f64().into(),
                velocity: character.velocity().to_f64().into(),
                ground,
                ground_normal,
                grounded: character.is_grounded(),
                touches_wall: character.touches_wall(),
                touches_ceiling: character.touches_ceiling(),
            })
        })
    })
}
