//! A contact of particles with a body that they can move.
//!
//! A particle that is pinched between the body and a shape that does not yield passes the load on to
//! that shape. Pushed in and out by turns, it would hold up no more than its own small mass can.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::{Grain, Mover, ShapeContact, Stencil};
use crate::convert::{float, inverse_above};

/// The share of an overlap that is pushed out in each step.
const SPRING: Float32 = float(0.5);
/// A wall can pinch if the product of its normal and the body's is below this.
const OPPOSED: Float32 = float(-0.8);
/// A particle within this many metres of such a wall lies on it.
const ON_WALL: Float32 = float(1e-4);

/// The share of what is left of a load that each pinched contact takes. With all of it, the first
/// few would carry the body, and the friction of the rest would be lost.
const SHARED: Float32 = float(0.25);

/// A shape that does not yield, behind a particle.
#[derive(Clone, Copy, Debug)]
struct Wall {
    normal: Vec3,
    gap: Float32,
    /// Its displacement in a step.
    step: Vec3,
    friction: Float32,
}

/// A contact with a body that yields, through a solve.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// Its particles are grains.
    contact: ShapeContact,
    walls: [Option<Wall>; 3],
    /// What an overlap added to the last step. It is taken back as the overlap goes, so that nothing
    /// bounces.
    sprung: Float32,
}

impl Press {
    /// For a set whose grains start at `first`. `walls_of` gives a grain's own contacts with shapes
    /// that do not yield.
    pub fn new<'a, I: Iterator<Item = &'a Stencil>>(
        contact: &ShapeContact,
        first: u32,
        walls_of: impl Fn(u32) -> I,
    ) -> Self {
        let contact = ShapeContact {
            particles: contact.particles.map(|particle| first + particle),
            ..*contact
        };
        let wall = |Stencil { record: [plane, _, surface], .. }: &Stencil| Wall {
            normal: (*plane).into(),
            gap: plane.to_array()[3],
            step: (*surface).into(),
            friction: surface.to_array()[3],
        };
        let walls = contact.particles.map(|grain| {
            let opposed =
                walls_of(grain).map(wall).filter(|wall| wall.normal.dot(contact.normal) < OPPOSED);
            opposed.reduce(|nearest, wall| if wall.gap < nearest.gap { wall } else { nearest })
        });
        Self { contact, walls, sprung: Float32::ZERO }
    }

    /// Solves it after `elapsed` steps. `push` is the most that an overlap adds to a step.
    #[inline]
    pub fn solve(
        &mut self,
        body: &mut Mover,
        grains: &mut [Grain],
        elapsed: Float32,
        push: Float32,
    ) {
        let ShapeContact { normal, lever, particles, weights, count, friction, .. } = self.contact;
        let (zero, mut pinches) = (Float32::ZERO, [None; 3]);
        let (mut from, mut step, mut mobility) = (Vec3::zero(), Vec3::zero(), zero);
        for member in 0..count {
            let (grain, weight) = (&grains[particles[member] as usize], weights[member]);
            let lies_on = |wall: &Wall| {
                wall.gap + wall.normal.dot(Vec3::from(grain.from) - wall.step * elapsed) < ON_WALL
            };
            pinches[member] =
                self.walls[member].filter(lies_on).filter(|_| grain.inverse_mass() > zero);
            from += Vec3::from(grain.from) * weight;
            step +=
                pinches[member].map_or(grain.step(), |wall| wall.step + wall.slide(grain)) * weight;
            if pinches[member].is_none() {
                mobility += weight * weight * grain.inverse_mass();
            }
        }
        let gap = self.contact.gap + normal.dot(from - body.surface_shift(lever));
        let (opening, wanted) =
            (normal.dot(step - body.step_at(lever)), -gap.max(gap * SPRING).max(-push));
        let (mut depth, spring) = (wanted - opening, wanted.max(zero));
        let before = std::mem::replace(&mut self.sprung, spring);
        if depth <= zero {
            (depth, self.sprung) = (spring - before.min(opening), spring.min(before));
            if depth >= zero {
                return;
            }
        }
        let pinch = pinches[0].filter(|_| pinches[..count].iter().all(Option::is_some));
        if pinch.is_some() && depth > zero {
            depth *= SHARED;
        }
        let load = depth * inverse_above(mobility + body.mobility(lever, normal), float(1e-30));
        body.push(lever, normal * -load);
        let (mut step, mut mobility) = (Vec3::zero(), zero);
        for member in 0..count {
            let (grain, weight) = (&mut grains[particles[member] as usize], weights[member]);
            match pinches[member] {
                Some(wall) => wall.hold(
                    grain,
                    if wall.friction < friction { zero } else { load.max(zero) * weight },
                ),
                None => grain.push(normal * (load * weight)),
            }
            step += grain.step() * weight;
            mobility += weight * weight * grain.inverse_mass();
        }
        if load <= zero {
            return;
        }

        // Of the two faces of a pinched particle, the smoother is the one that slides.
        match pinch {
            Some(wall) if wall.friction < friction => {
                self.rub(body, (wall.step, zero), wall.friction * load);
            }
            Some(_) => {
                self.rub(body, (step, zero), friction * load);
                return;
            }
            None => {}
        }
        let impulse = self.rub(body, (step, mobility), friction * load);
        (0..count)
            .for_each(|member| grains[particles[member] as usize].push(impulse * weights[member]));
    }

    /// Friction of at most `most` against something with this step and inverse mass. Returns the
    /// impulse on that.
    #[inline]
    fn rub(&self, body: &mut Mover, (step, mobility): (Vec3, Float32), most: Float32) -> Vec3 {
        let ShapeContact { normal, lever, .. } = self.contact;
        let moved = step - body.step_at(lever);
        let slip = moved - normal * normal.dot(moved);
        let along = slip * inverse_above(slip.length(), float(1e-12));
        let stopping =
            slip.length() * inverse_above(mobility + body.mobility(lever, along), float(1e-30));
        let drag = along * stopping.min(most);
        body.push(lever, drag);
        -drag
    }
}

impl Wall {
    /// A grain's step along it.
    #[inline]
    fn slide(&self, grain: &Grain) -> Vec3 {
        let moved = grain.step() - self.step;
        moved - self.normal * self.normal.dot(moved)
    }

    /// Keeps a grain on it, with the friction of `load`.
    #[inline]
    fn hold(&self, grain: &mut Grain, load: Float32) {
        let slide = self.slide(grain);
        let held = self.friction
            * load
            * grain.inverse_mass()
            * inverse_above(slide.length(), float(1e-12));
        grain.at = grain.from
            + (self.step + slide * (Float32::ONE - held).max(Float32::ZERO)).with(Float32::ZERO);
    }
}
