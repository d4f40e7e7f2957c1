//! A body's mass properties, from its shapes and its overrides.
#![allow(clippy::disallowed_types, reason = "the ranges are compared with the caller's numbers")]

use std::ops::RangeInclusive;

use isostep_kernels::body::{Leeway, Response};
use isostep_kernels::convert::{float, inverse_above, offset_vector, rotation_quat, vector_offset};
use isostep_kernels::form::Form;
use isostep_kernels::mass::{Solid, gyration_about, principal_axes, solid, sorted};
use isostep_kernels::shape::{Geometry, Kind};
use isostep_kernels::sweep::ball_centres;
use isostep_math::lanes::{Quat, Sym3, Vec3};
use isostep_math::{Float32, Offset};

use super::{Axes, BodyKind, Properties};
use crate::collision::Shape;
use crate::{Error, input};

/// Within these, no product in the solver overflows or vanishes.
pub(crate) const MASS_RANGE: RangeInclusive<f64> = 1e-9..=1e15;
pub(super) const MOMENT_RANGE: RangeInclusive<f64> = 1e-20..=1e28;

/// All zero for a body that is not dynamic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties {
    /// The centre of mass in the body's frame.
    pub centre: Offset,
    pub mass: Float32,
    /// The principal moments, rising; zero if torque does not turn the body.
    pub moments: Vec3,
    /// Their axes in the body's frame.
    pub axes: Quat,
    /// The distance from the centre to the farthest point of any shape.
    pub reach: Float32,
    pub leeway: Leeway,
}

impl Default for MassProperties {
    fn default() -> Self {
        let zero = Float32::ZERO;
        Self {
            centre: Offset::ZERO,
            mass: zero,
            moments: Vec3::zero(),
            axes: Quat::identity(),
            reach: zero,
            leeway: Leeway::BOUNDLESS,
        }
    }
}

/// One shape's solid, placed on its body.
#[derive(Clone, Copy)]
struct Part {
    solid: Solid,
    centre: Offset,
    axes: Quat,
}

impl Part {
    fn of(shape: &Shape, density: Float32) -> Self {
        let (origin, axes) = (shape.centre(), rotation_quat(shape.rotation));
        let bulk = match shape.contact_form(true) {
            Form::Hull(hull) => hull.bulk,
            Form::Cluster(cluster) => cluster.bulk,
            Form::Sdf(sdf) => sdf.bulk,
            _ => {
                let Geometry { kind, core, .. } = shape.geometry;
                let drop = if kind == Kind::Cone { core.raw()[1] / 2 } else { 0 };
                let centre = origin + shape.rotation.rotate(Offset::from_raw([0, -drop, 0]));
                return Self {
                    solid: solid(kind, shape.geometry.extents(), density),
                    centre,
                    axes,
                };
            }
        };
        let (gyration, principal) = resolvable_axes(bulk.gyration);
        Self {
            solid: Solid { mass: bulk.volume * density, gyration },
            centre: origin + shape.rotation.rotate(bulk.centre),
            axes: axes * principal,
        }
    }
}

/// As [`principal_axes`], with no moment too small beside the others for a float to resolve.
fn resolvable_axes(tensor: Sym3) -> (Vec3, Quat) {
    let (moments, axes) = principal_axes(tensor);
    let least = (moments.x + moments.y + moments.z) * float(1e-7);
    (moments.to_array().map(|moment| moment.max(least)).into(), axes)
}

impl MassProperties {
    pub fn of<'a>(
        properties: &Properties,
        shapes: impl Iterator<Item = &'a Shape> + Clone,
    ) -> Result<Self, Error> {
        if properties.kind != BodyKind::Dynamic {
            return Ok(Self::default());
        }
        let shapes = shapes.filter(|shape| !shape.sensor);
        shapes.clone().try_for_each(|shape| shape.solid_form().map(drop))?;
        let overrides = properties.mass.as_deref().copied().unwrap_or_default();
        // Shapes of no density still say how a mass that is given outright is spread.
        let uniform =
            overrides.mass.is_some() && shapes.clone().all(|shape| shape.density == Float32::ZERO);
        let solids = shapes
            .clone()
            .filter(|shape| uniform || shape.density > Float32::ZERO)
            .map(|shape| Part::of(shape, if uniform { Float32::ONE } else { shape.density }));
        let natural = Self::per_kilogram(solids);
        let mass = overrides.mass.or(natural.map(|natural| natural.mass)).unwrap_or(Float32::ONE);
        let natural = natural.unwrap_or_default();
        if overrides.mass.is_none() {
            input::derived("density", "the mass that it gives the body, in kg,", mass, MASS_RANGE)?;
        }
        let (moments, axes) = match overrides.inertia {
            Some((moments, axes)) => sorted(moments, rotation_quat(axes)),
            None => sorted(natural.moments * mass, natural.axes),
        };
        let centre = overrides.centre.unwrap_or(natural.centre);
        let (mut reach, mut leeway) = (Float32::ZERO, Leeway::BOUNDLESS);
        for shape in shapes {
            let (summary, offset) = (shape.contact_form(true).summary(), shape.centre() - centre);
            reach = reach.max(offset_vector(offset).length() + summary.outer_radius);
            leeway.travel = leeway.travel.min(summary.inner_radius * float(0.5));
            for ball in ball_centres(shape.contact_form(true)) {
                let lever = offset_vector(offset + shape.rotation.rotate(ball));
                leeway.lever = leeway.lever.max(lever.length());
            }
        }
        Ok(Self { centre, mass, moments, axes, reach, leeway })
    }

    /// The parts' total mass and centre, with the moments of each kilogram.
    fn per_kilogram(parts: impl Iterator<Item = Part> + Clone) -> Option<Self> {
        let mut rest = parts.clone();
        let Part { solid: Solid { mass, gyration }, centre, axes } = rest.next()?;
        if rest.next().is_none() {
            return Some(Self { centre, mass, moments: gyration, axes, ..Self::default() });
        }
        let mass = parts.clone().fold(Float32::ZERO, |sum, part| sum + part.solid.mass);
        let per_mass = inverse_above(mass, float(1e-37));
        let shift = parts.clone().fold(Vec3::zero(), |sum, part| {
            sum + offset_vector(part.centre - centre) * (part.solid.mass * per_mass)
        });
        let centre = centre + vector_offset(shift);
        let tensor = parts.fold(Sym3::zero(), |sum, part| {
            let own = gyration_about(&part.solid, part.axes, offset_vector(part.centre - centre));
            let share = part.solid.mass * per_mass;
            sum + Sym3 { diagonal: own.diagonal * share, off: own.off * share }
        });
        let (moments, axes) = resolvable_axes(tensor);
        Some(Self { centre, mass, moments, axes, ..Self::default() })
    }

    /// The record that the solver reads.
    pub fn response(&self, properties: &Properties) -> Response {
        /// Moments this nearly equal differ by rounding, and give no gyroscopic torque.
        const EQUAL: Float32 = float(1.000_01);
        let (zero, one) = (Float32::ZERO, Float32::ONE);
        let inverse = |value: Float32| inverse_above(value, zero);
        let Properties { kind, lock_translation, lock_rotation, gyroscopic, gravity_scale, .. } =
            *properties;
        let [linear, angular] =
            if kind == BodyKind::Dynamic { properties.damping } else { [zero; 2] };
        let tumbles =
            gyroscopic && lock_rotation == Axes::NONE && self.moments.z > self.moments.x * EQUAL;
        let inverse_moments = Vec3::from(self.moments.to_array().map(inverse));
        Response {
            inverse_mass: Vec3::from(lock_translation.replace([inverse(self.mass); 3], zero))
                .with(gravity_scale),
            inverse_moments: inverse_moments.with(if tumbles { one } else { zero }),
            principal: self.axes.into(),
            spin_locks: Vec3::from(lock_rotation.replace([zero; 3], one)).with(zero),
            damping: Vec3::new(linear, angular, self.reach).with(zero),
        }
    }
}
