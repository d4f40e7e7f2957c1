//! How a batch of bodies turns during a solve: gyroscopic torque, and the frame of slender bodies.
//!
//! Rows hold each body's inertia as it was at the start. For a rod that is ruinous: spin that they
//! give it about its old long axis, where it costs almost nothing, would be a tumble about the new
//! one. So rows see a slender body's rotation with its swing since the start taken out. In that
//! frame its inertia really is constant, and contacts cannot give it energy.

use isostep_math::lane_record;
use isostep_math::lanes::{Lanes, Mask, Mat3, Quat, Vec3};

lane_record! {
    pub(super) struct Turning<L> {
        /// The rotation so far.
        pub turn: Quat<L>,
        /// The principal axes at the start.
        principal: Quat<L>,
        /// Zero unless gyroscopic torque acts.
        inverse_moments: Vec3<L>,
        /// One for a body that turns far more easily about its first axis than about the others.
        slender: L,
        /// How far the free displacement is ahead of the substep's mean, by which the pose turns.
        /// Turning by the final value would leave the pose half a substep behind.
        lead: Vec3<L>,
    }
}

impl<L: Lanes> Turning<L> {
    /// `gyroscopic` and each of `locks` are one or zero.
    #[inline(always)]
    pub fn new(
        principal: Quat<L>,
        inverse_moments: Vec3<L>,
        gyroscopic: L,
        locks: Vec3<L>,
    ) -> Self {
        let free = (locks.x + locks.y + locks.z).less(L::of(0.5));
        let slender = free & (inverse_moments.y * L::of(3.0)).less(inverse_moments.x);
        Self {
            turn: Quat::identity(),
            principal,
            inverse_moments: inverse_moments * gyroscopic,
            slender: L::select(slender, L::of(1.0), L::zero()),
            lead: Vec3::zero(),
        }
    }

    /// The next substep's rotation vector with no torque, given the last one's.
    #[inline(always)]
    pub fn coast(&mut self, step: Vec3<L>) -> Vec3<L> {
        let tumbles = L::zero().less(self.inverse_moments.x);
        let uneven = tumbles | L::zero().less(self.slender);
        if !uneven.any() {
            return step;
        }
        let (world, axes) = (self.in_world(step), (self.turn * self.principal).to_matrix());
        let change = Vec3::select(
            tumbles,
            gyroscopic_change(axes, self.inverse_moments, world),
            Vec3::zero(),
        );
        // The change is in the body's axes, and is carried round as the body turns.
        let mean = world + change * L::of(0.5);
        let increment = exponential(mean).normalized();
        let next = self.swung(increment * self.turn, increment.rotate(world + change), true);
        self.lead = Vec3::select(uneven, self.in_world(next) - mean, Vec3::zero());
        Vec3::select(uneven, next, step)
    }

    /// Turns by a substep's rotation vector.
    #[inline(always)]
    pub fn advance(&mut self, step: Vec3<L>) {
        let angular = self.in_world(step) - self.lead;
        let turns = L::zero().less(angular.length_squared());
        if turns.any() {
            let (old, new) = (self.turn, (exponential(angular) * self.turn).normalized());
            self.turn =
                Quat { v: Vec3::select(turns, new.v, old.v), w: L::select(turns, new.w, old.w) };
        }
    }

    /// A rotation vector as rows see it, in world axes.
    #[inline(always)]
    pub fn in_world(&self, step: Vec3<L>) -> Vec3<L> {
        self.swung(self.turn, step, false)
    }

    /// For slender bodies, `vector` turned by the least rotation that moves the long axis as `turn`
    /// does, or with `back` by its inverse.
    #[inline(always)]
    fn swung(&self, turn: Quat<L>, vector: Vec3<L>, back: bool) -> Vec3<L> {
        let slender = L::zero().less(self.slender);
        if !slender.any() {
            return vector;
        }
        let swing = self.swing_of(turn);
        Vec3::select(slender, if back { swing.conjugate() } else { swing }.rotate(vector), vector)
    }

    /// The rotation that [`in_world`](Self::in_world) applies.
    #[inline(always)]
    pub fn swing(&self) -> Quat<L> {
        let (slender, swing) = (L::zero().less(self.slender), self.swing_of(self.turn));
        Quat {
            v: Vec3::select(slender, swing.v, Vec3::zero()),
            w: L::select(slender, swing.w, L::of(1.0)),
        }
    }

    /// What is left of a turn without its twist about the long axis. Half a turn has no one answer.
    #[inline(always)]
    fn swing_of(&self, turn: Quat<L>) -> Quat<L> {
        let axis = self.principal.to_matrix().x;
        let twist = Quat { v: axis * axis.dot(turn.v), w: turn.w };
        let defined = L::of(1e-12).less(twist.v.length_squared() + twist.w * twist.w);
        let untwist = Quat { v: -twist.v, w: L::select(defined, twist.w, L::of(1.0)) };
        (turn * untwist).normalized()
    }
}

/// The quaternion of a rotation vector, not yet normalised.
#[inline(always)]
pub(super) fn exponential<L: Lanes>(turn: Vec3<L>) -> Quat<L> {
    // The series of tan(θ/2)/θ. The bound is far beyond where it holds, and only keeps it finite.
    let square = turn.length_squared().min(L::of(1e4));
    let tail = L::of(1.0 / 240.0) + square * L::of(17.0 / 40_320.0);
    let scale = L::of(0.5) + square * (L::of(1.0 / 24.0) + square * tail);
    Quat { v: turn * scale, w: L::of(1.0) }
}

/// The change over one substep of `turn`, a substep's rotation vector, for a body whose principal
/// axes are `axes`.
///
/// With the middle moment as the reference, Euler's equations are the sum of two flows, each of
/// which turns the angular momentum about one axis at a steady rate. Turning keeps its length
/// exactly and the energy bounded, where an implicit step bleeds both and an explicit one gains.
#[inline(always)]
fn gyroscopic_change<L: Lanes>(axes: Mat3<L>, inverse_moments: Vec3<L>, turn: Vec3<L>) -> Vec3<L> {
    let (local, inverse) = (axes.transpose_mul(turn), inverse_moments);
    let start = Vec3::new(local.x / inverse.x, local.y / inverse.y, local.z / inverse.z);
    let (about_x, about_z) = ((inverse.x - inverse.y) * L::of(0.5), inverse.z - inverse.y);
    let Vec3 { mut x, mut y, mut z } = start;
    (y, z) = turned(y, z, about_x * x);
    (x, y) = turned(x, y, about_z * z);
    (y, z) = turned(y, z, about_x * x);
    axes * (Vec3::new(x, y, z) - start).times(inverse)
}

/// `(first, second)` in axes turned by `angle`, in Cayley's form, which needs no trigonometry.
#[inline(always)]
fn turned<L: Lanes>(first: L, second: L, angle: L) -> (L, L) {
    let tangent = angle * (L::of(0.5) + angle * angle * L::of(1.0 / 24.0));
    let sine = (tangent + tangent) / (L::of(1.0) + tangent * tangent);
    (first + sine * (second - tangent * first), second - sine * (first + tangent * second))
}
