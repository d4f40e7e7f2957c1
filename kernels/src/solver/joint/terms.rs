//! The direct solve of rows that join bodies in a tree, in time linear in their number.
//!
//! As in Baraff's "Linear-Time Dynamics using Lagrange Multipliers", each leaf is folded into its
//! parent, which then answers to a push as the two do together. Inverse masses are folded, rather
//! than masses, so that locked axes need no care.

use std::ops::Range;

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};

use super::block::{Aim, SLACK};
use crate::convert::inverse_above;
use crate::solver::SolverMass;

/// The most terms between two bodies: six rows and a motor.
const MOST_TERMS: usize = 7;

/// A linear and an angular part. The fourth values are zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Six(pub [Float32x4; 2]);

impl Six {
    #[inline(always)]
    pub fn new(linear: Vec3, angular: Vec3) -> Self {
        Self([linear.with(Float32::ZERO), angular.with(Float32::ZERO)])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Float32 {
        let [x, y, z, _] = (self.0[0] * other.0[0] + self.0[1] * other.0[1]).to_array();
        x + y + z
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, factor: Float32) {
        self.0[0] += other.0[0] * Float32x4::splat(factor);
        self.0[1] += other.0[1] * Float32x4::splat(factor);
    }

    #[inline(always)]
    fn components(self) -> [Float32; 6] {
        let ([x, y, z, _], [p, q, r, _]) = (self.0[0].to_array(), self.0[1].to_array());
        [x, y, z, p, q, r]
    }
}

/// An inverse mass, by columns.
#[derive(Clone, Copy, Default)]
pub(super) struct Mobility([Six; 6]);

impl Mobility {
    pub fn of(mass: &SolverMass) -> Self {
        let (zero, (Vec3 { x, y, z }, inertia)) = (Float32::ZERO, mass.parts());
        let linear = [Vec3::new(x, zero, zero), Vec3::new(zero, y, zero), Vec3::new(zero, zero, z)];
        let angular = inertia.to_matrix().columns();
        Self(std::array::from_fn(|index| match index {
            0..3 => Six::new(linear[index], Vec3::zero()),
            _ => Six::new(Vec3::zero(), angular[index - 3]),
        }))
    }

    #[inline(always)]
    pub fn times(&self, push: Six) -> Six {
        let mut product = Six::default();
        for (column, factor) in self.0.iter().zip(push.components()) {
            product.add_scaled(*column, factor);
        }
        product
    }
}

/// A body of the tree. The first stands for all that do not yield, and stays zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub own: Mobility,
    pub step: Six,
    /// With its leaves folded in: its mobility, and the step that they alone would leave it with.
    folded: Mobility,
    trial: Six,
    /// What the terms solved so far do to it.
    push: Six,
}

/// One row, as it acts on a parent and a child.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub jacobian: [Six; 2],
    pub aim: Aim<Float32>,
    pub lambda: Float32,
    pub bounds: [Float32; 2],
    /// It is solved for. Otherwise its multiplier stays as it is.
    pub active: bool,
    /// The parent's response once the terms before it hold, and what is left of its residual.
    response: Six,
    wanted: Float32,
    inverse: Float32,
    lower: [Float32; MOST_TERMS - 1],
}

impl Term {
    pub fn new(jacobian: [Six; 2], lambda: Float32) -> Self {
        let zero = Float32::ZERO;
        Self {
            jacobian,
            aim: Aim { bias: zero, alpha: zero },
            lambda,
            bounds: [-Float32::INFINITY, Float32::INFINITY],
            active: true,
            response: Six::default(),
            wanted: zero,
            inverse: zero,
            lower: [zero; MOST_TERMS - 1],
        }
    }

    #[inline(always)]
    pub fn residual(&self, steps: [Six; 2]) -> Float32 {
        let opening = self.jacobian[0].dot(steps[0]) + self.jacobian[1].dot(steps[1]);
        opening + self.aim.bias + self.aim.alpha * self.lambda
    }

    /// Changes the multiplier, and moves the bodies.
    pub fn set(&mut self, lambda: Float32, ends: [usize; 2], members: &mut [Member]) {
        for (jacobian, end) in self.jacobian.into_iter().zip(ends) {
            let member = &mut members[end];
            member.step.add_scaled(member.own.times(jacobian), lambda - self.lambda);
        }
        self.lambda = lambda;
    }
}

/// The terms between a parent and a child. No later knot names the child.
#[derive(Clone)]
pub(super) struct Knot {
    pub ends: [usize; 2],
    pub terms: Range<usize>,
}

/// Meets every active term at once.
pub(super) fn solve(knots: &[Knot], terms: &mut [Term], members: &mut [Member]) {
    for member in members.iter_mut() {
        (member.folded, member.trial, member.push) = (member.own, member.step, Six::default());
    }
    for knot in knots {
        fold(knot.ends, &mut terms[knot.terms.clone()], members);
    }
    for knot in knots.iter().rev() {
        let (terms, later) = (&mut terms[knot.terms.clone()], members[knot.ends[0]].push);
        let mut changes = [Float32::ZERO; MOST_TERMS];
        for index in (0..terms.len()).rev() {
            let term = &terms[index];
            if !term.active {
                continue;
            }
            let mut change = (term.wanted - term.response.dot(later)) * term.inverse;
            for (after, known) in
                terms.iter().zip(changes).skip(index + 1).filter(|(after, _)| after.active)
            {
                change -= after.lower[index] * known;
            }
            for (jacobian, end) in term.jacobian.into_iter().zip(knot.ends) {
                members[end].push.add_scaled(jacobian, change);
            }
            changes[index] = change;
            terms[index].lambda += change;
        }
    }
    for member in &mut members[1..] {
        member.step.add_scaled(member.own.times(member.push), Float32::ONE);
    }
}

/// Eliminates a knot's terms, each from those after it and from the parent.
fn fold(ends: [usize; 2], terms: &mut [Term], members: &mut [Member]) {
    let [parent, child] = ends.map(|end| &members[end]);
    let (mut trials, mut responses) =
        ([parent.trial, child.trial], [[Six::default(); 2]; MOST_TERMS]);
    for index in 0..terms.len() {
        let (earlier, [term, ..]) = terms.split_at_mut(index) else { break };
        if !term.active {
            term.inverse = Float32::ZERO;
            continue;
        }
        let [on_parent, on_child] = term.jacobian;
        let opening = |[first, second]: [Six; 2]| on_parent.dot(first) + on_child.dot(second);
        let mut response = [parent.folded.times(on_parent), child.folded.times(on_child)];
        for ((lower, earlier), known) in term.lower.iter_mut().zip(earlier.iter()).zip(responses) {
            *lower = opening(known) * earlier.inverse;
            response[0].add_scaled(known[0], -*lower);
            response[1].add_scaled(known[1], -*lower);
        }
        let alone = opening([parent.own.times(on_parent), child.own.times(on_child)]);
        let pivot = opening(response).max(Float32::ZERO) + alone * SLACK + term.aim.alpha;
        term.inverse = inverse_above(pivot, Float32::of(1e-35));
        (term.wanted, term.response, responses[index]) =
            (-term.residual(trials), response[0], response);
        for (trial, response) in trials.iter_mut().zip(response) {
            trial.add_scaled(response, term.wanted * term.inverse);
        }
    }
    let parent = &mut members[ends[0]];
    parent.trial = trials[0];
    for term in terms.iter().filter(|term| term.active) {
        for (column, factor) in parent.folded.0.iter_mut().zip(term.response.components()) {
            column.add_scaled(term.response, -(factor * term.inverse));
        }
    }
}
