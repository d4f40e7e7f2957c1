//! Describing a character, and checking the description.
#![allow(clippy::disallowed_types, reason = "the ranges are compared with the caller's numbers")]

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use isostep_kernels::character::{Capsule, Gait};
use isostep_kernels::convert::{RAW_PER_ROTATION, metres};
use isostep_math::{Angle, Distance, Float32, Number, Offset, Vector};

use super::Walker;
use crate::codec::record;
use crate::collision::Shape;
use crate::{BodyId, Error, Filter, ShapeDef, input};

const RADIUS: RangeInclusive<f64> = 0.01..=10.0;
const HEIGHT: RangeInclusive<f64> = 0.02..=40.0;
/// Up to 89°, rounded up.
const SLOPE: RangeInclusive<f64> = 0.0..=1.5534;
/// The cosine of the steepest of those, rounded down, and of the flattest.
const COSINE: RangeInclusive<f64> = 0.017..=1.0;
const SKIN: RangeInclusive<f64> = 0.001..=0.25;
const DROP: RangeInclusive<f64> = 0.0..=40.0;
const MASS: RangeInclusive<f64> = 0.0..=1e9;
const STRENGTH: RangeInclusive<f64> = 0.0..=1e12;

/// Describes a character: an upright capsule that walks, with y up.
///
/// ```
/// use isostep::{BodyDef, CharacterDef, Rules, ShapeDef, World};
///
/// let mut world = World::new(Rules::default())?;
/// let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
/// world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
/// let hero = world.add_character(CharacterDef::default().walk([2, 0]))?;
///
/// for _ in 0..60 {
///     world.step()?;
/// }
/// assert!(world.character(hero)?.is_grounded());
/// assert!((world.body(hero)?.position().to_f64()[0] - 2.0).abs() < 1e-3);
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CharacterDef {
    pub(crate) id: Option<BodyId>,
    pub(crate) filter: Filter,
    position: Vector,
    radius: Number,
    height: Number,
    max_slope: Number,
    step_height: Number,
    snap_distance: Option<Number>,
    skin: Number,
    mass: Number,
    strength: Number,
    walk: [Number; 2],
}

record!(CharacterDef {
    id,
    position,
    walk,
    radius,
    height,
    max_slope,
    step_height,
    snap_distance,
    skin,
    mass,
    strength,
    filter,
});

impl Default for CharacterDef {
    fn default() -> Self {
        Self {
            id: None,
            filter: Filter::default(),
            position: Vector::ZERO,
            radius: Number::new(0.3),
            height: Number::new(1.8),
            max_slope: Number::new(std::f64::consts::FRAC_PI_4),
            step_height: Number::new(0.3),
            snap_distance: None,
            skin: Number::new(0.005),
            mass: Number::new(80.0),
            strength: Number::new(1000.0),
            walk: [Number::new(0.0); 2],
        }
    }
}

impl CharacterDef {
    /// The id of its body. See [`BodyDef::id`](crate::BodyDef::id).
    pub fn id(self, id: BodyId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// The position of its feet, which are the lowest point of the capsule, within ±8e9 m.
    pub fn at(self, position: impl Into<Vector>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// From 0.01 to 10 m. Default 0.3.
    pub fn radius(self, radius: impl Into<Number>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// From the feet to the top of the head: at least twice the radius, up to 40 m. Default 1.8.
    pub fn height(self, height: impl Into<Number>) -> Self {
        Self { height: height.into(), ..self }
    }

    /// The steepest slope that it climbs or stands on, in radians, up to 89°. Default 45°.
    pub fn max_slope(self, radians: impl Into<Number>) -> Self {
        Self { max_slope: radians.into(), ..self }
    }

    /// The highest step that it climbs, up to 40 m. Default 0.3.
    pub fn step_height(self, height: impl Into<Number>) -> Self {
        Self { step_height: height.into(), ..self }
    }

    /// How far it is drawn down to stay on ground that drops away, up to 40 m. By default, its step
    /// height.
    pub fn snap_distance(self, distance: impl Into<Number>) -> Self {
        Self { snap_distance: Some(distance.into()), ..self }
    }

    /// The gap that it keeps from everything, the ground too, from 0.001 to 0.25 m. Default 0.005.
    pub fn skin(self, skin: impl Into<Number>) -> Self {
        Self { skin: skin.into(), ..self }
    }

    /// The mass with which it weighs on a dynamic body, up to 1e9 kg. Default 80.
    pub fn mass(self, mass: impl Into<Number>) -> Self {
        Self { mass: mass.into(), ..self }
    }

    /// The greatest force with which it pushes a dynamic body, up to 1e12 N. Default 1,000.
    pub fn strength(self, force: impl Into<Number>) -> Self {
        Self { strength: force.into(), ..self }
    }

    /// What it collides with. See [`ShapeDef::filter`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The velocity `[x, z]` at which it tries to walk, each within ±2,047 m/s. Default zero.
    pub fn walk(self, velocity: [impl Into<Number>; 2]) -> Self {
        Self { walk: velocity.map(Into::into), ..self }
    }

    pub(crate) fn check(&self) -> Result<Walker, Error> {
        input::check_float_environment()?;
        let length =
            |field, value, range| input::distance(field, value, range).map(|raw| raw as i32);
        let radius = length("radius", self.radius, RADIUS)?;
        let height = length("height", self.height, HEIGHT)?;
        // One unit is left for the rounding of each.
        if height + 1 < 2 * radius {
            let (radius, height) = (self.radius.get(), self.height.get());
            let reason = format!("must be at least twice the radius of {radius}, not {height}");
            return Err(Error::invalid("height", reason));
        }
        input::scalar("max_slope", self.max_slope, SLOPE)?;
        let slope = Angle::try_from(self.max_slope)
            .map_err(|error| Error::invalid("max_slope", error.to_string()))?;
        let build = Build {
            radius,
            half: (height / 2 - radius).max(0),
            skin: length("skin", self.skin, SKIN)?,
            step: length("step_height", self.step_height, DROP)?,
            snap: length("snap_distance", self.snap_distance.unwrap_or(self.step_height), DROP)?,
            slope_cosine: Float32::from_i32(slope.cos().raw()) / RAW_PER_ROTATION,
            mass: input::scalar("mass", self.mass, MASS)?,
            strength: input::scalar("strength", self.strength, STRENGTH)?,
        };
        Ok(Walker::new(build, input::position("position", self.position)?, check_walk(self.walk)?))
    }
}

/// A walking velocity in raw units.
pub(crate) fn check_walk(walk: [impl Into<Number>; 2]) -> Result<[i32; 2], Error> {
    let [x, z] = walk.map(Into::into);
    input::rate("walk", [x, Number::default(), z].into()).map(|[x, _, z]| [x, z])
}

/// The speed of a jump in raw units.
pub(crate) fn check_jump(speed: Number) -> Result<i32, Error> {
    input::distance("speed", speed, 0.0..=input::RATE_LIMIT).map(|raw| raw as i32)
}

/// What does not change of a character. Lengths are in raw units.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Build {
    pub radius: i32,
    /// Half the length of the capsule's axis.
    pub half: i32,
    pub skin: i32,
    pub step: i32,
    pub snap: i32,
    pub slope_cosine: Float32,
    pub mass: Float32,
    pub strength: Float32,
}

impl Build {
    #[inline]
    pub fn gait(&self) -> Gait {
        let [radius, half, skin, step, snap] =
            [self.radius, self.half, self.skin, self.step, self.snap].map(|raw| metres(raw.into()));
        Gait {
            capsule: Capsule { radius, half, skin },
            slope_cosine: self.slope_cosine,
            step,
            snap,
        }
    }

    /// From the feet to the capsule's centre.
    #[inline]
    pub fn waist(&self) -> Offset {
        Offset::from_raw([0, i64::from(self.radius) + i64::from(self.half), 0])
    }

    pub fn height(&self) -> Distance {
        Distance::from_raw(2 * self.waist().raw()[1])
    }

    /// The capsule, on a body whose origin is at the feet.
    pub fn shape(&self) -> ShapeDef {
        let [half, radius] = [self.half, self.radius].map(|raw| Distance::from_raw(raw.into()));
        ShapeDef::capsule(half, radius).at(self.waist())
    }

    /// Whether a shape is that capsule, whatever its material and filter.
    pub fn fits(&self, shape: &Shape) -> bool {
        let outline = |it: &Shape| (it.geometry, it.position, it.rotation, it.sensor);
        self.shape().check().is_ok_and(|own| outline(&own) == outline(shape))
    }

    /// Refuses what no description gives.
    pub fn check(&self) -> Result<(), Error> {
        let length = |field, raw: i64, range: RangeInclusive<f64>| {
            let [least, most] = [range.start(), range.end()]
                .map(|&end| input::distance(field, end.into(), range.clone()));
            if (least?..=most?).contains(&raw) {
                return Ok(());
            }
            input::distance(field, Distance::from_raw(raw).into(), range).map(drop)
        };
        length("radius", self.radius.into(), RADIUS)?;
        length("height", self.half.into(), DROP)?;
        length("height", self.height().raw(), HEIGHT)?;
        length("skin", self.skin.into(), SKIN)?;
        length("step_height", self.step.into(), DROP)?;
        length("snap_distance", self.snap.into(), DROP)?;
        check_stored("max_slope", self.slope_cosine, COSINE)?;
        check_stored("mass", self.mass, MASS)?;
        check_stored("strength", self.strength, STRENGTH)
    }
}

/// Refuses a float that is out of range, or not in the one form that is saved.
pub(super) fn check_stored(
    field: &'static str,
    value: Float32,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    let same = input::scalar(field, value.into(), range)?.to_bits() == value.to_bits();
    same.then_some(()).ok_or_else(|| Error::invalid(field, "is a negative or a vanishing zero"))
}
