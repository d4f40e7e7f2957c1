//! The drag of air, and so the push of wind.

use isostep_math::Float32;
use isostep_math::lanes::{Sym3, Vec3};

use super::{Fabric, Pace, Particles};
use crate::convert::{float, inverse_above};
use crate::solver::Settings;

/// Half the density of air, in kilograms a cubic metre.
const HALF_DENSITY: Float32 = float(0.6);
/// The drag along a surface, as a share of that across it.
const SKIN: Float32 = float(0.02);

/// The air around a set.
#[derive(Clone, Copy, Debug)]
pub struct Air {
    /// In metres a second.
    pub wind: Vec3,
    /// The drag coefficient.
    pub drag: Float32,
}

/// Writes the area that each particle shows to air from any direction: its share of its triangles
/// or of its rope, or else a ball's.
pub fn exposures(particles: &Particles, fabric: &Fabric, areas: &mut [Sym3]) {
    let even = |area: Float32| Sym3 { diagonal: Vec3::all(area), off: Vec3::zero() };
    areas.fill(Sym3::zero());
    let mut share = |among: &[u32], area: Sym3| {
        among
            .iter()
            .for_each(|&particle| areas[particle as usize] = areas[particle as usize] + area);
    };
    for corners @ &[a, b, c] in &fabric.triangles {
        let normal = particles.between(a, b).cross(particles.between(a, c));
        let twice = normal.length();
        let across = Sym3::outer(normal, inverse_above(twice * float(6.0), float(1e-20)));
        share(corners, across + even(twice * (SKIN / float(6.0))));
    }
    for ends @ &[a, b] in &fabric.segments {
        let (along, radius) = (particles.between(a, b), particles.radii[a as usize]);
        let length = along.length();
        let lengthwise = Sym3::outer(
            along,
            -radius * (Float32::ONE - SKIN) * inverse_above(length, float(1e-10)),
        );
        share(ends, even(radius * length) + lengthwise);
    }
    for (area, &radius) in areas.iter_mut().zip(&particles.radii) {
        if *area == Sym3::zero() {
            *area = even(radius * radius * float(std::f32::consts::PI));
        }
    }
}

impl Air {
    /// Sets what `gravity` and the air add to a particle's steps through the next substep. It is
    /// implicit, so no wind takes a particle past its own speed.
    #[inline]
    pub fn blow(
        &self,
        pace: &mut Pace,
        (area, inverse_mass): (&Sym3, Float32),
        gravity: Vec3,
        settings: &Settings,
    ) {
        if inverse_mass == Float32::ZERO {
            return;
        }
        let step = settings.particle_step();
        let flow = self.wind - pace.step() * (Float32::ONE / step);
        let rate = HALF_DENSITY * self.drag * flow.length() * inverse_mass * settings.substep;
        let whole = area.diagonal.dot(Vec3::all(Float32::ONE));
        let gained = (*area * flow) * (rate / (rate * whole).max(Float32::ONE));
        pace.kick =
            (gravity * (step * step) + gained * (step / settings.steps())).with(Float32::ZERO);
    }
}
