//! Solving one joint's rows together.
//!
//! The rows that always hold are eliminated first, so a limit or a motor feels the body as the joint
//! lets it move: a small weight on a long arm as `m r²`, and not as its own tiny inertia.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mask, Vec3};

use super::rows::{Drive, Row, Rows, Wrench};
use crate::convert::{float, inverse_above};
use crate::solver::bounce::CLOSE_ENOUGH;
use crate::solver::rows::Steps;
use crate::solver::{Settings, Stance};

/// The share of its own response that a row is given as compliance, so that rows which repeat each
/// other still have a solution.
pub(super) const SLACK: Float32 = float(2e-6);
/// The fastest that a gap is closed, in metres a second, and the most that an angle is in a
/// substep. A longer stride would leave the range in which a Jacobian holds.
const MOST_PUSH: [Float32; 2] = [float(12.0), float(0.25)];
/// The share of the way to its target that a motor goes in a substep, if it is strong enough.
const APPROACH: Float32 = float(0.1);
/// The least compliance of a spring, over the square of the substep and its row's inverse mass. A
/// stiffer one would shake a heavy load that hangs from a light link.
const STIFFEST: Float32 = float(0.6);

/// A row's equation: `J D + bias + α λ = 0`.
#[derive(Clone, Copy)]
pub(super) struct Aim<L> {
    pub bias: L,
    pub alpha: L,
}

impl<L: Lanes> Aim<L> {
    /// The multiplier that meets it, for a row of inverse mass `pivot` that opens by `opening`.
    #[inline(always)]
    fn met(self, lambda: L, opening: L, pivot: L) -> L {
        (lambda * pivot - (opening + self.bias)) / (pivot + self.alpha)
    }
}

/// Which half of a substep a pass is.
#[derive(Clone, Copy)]
pub(super) enum Half<'a, L> {
    /// The position pass, in which rigid rows are this soft.
    Position(L),
    /// The velocity pass, after the poses advanced by this.
    Velocity(&'a Steps<L>),
}

impl<L: Lanes> Rows<'_, L> {
    /// Remakes the rows for a new substep, and moves the warm start from the old ones to them. In
    /// the `first` there are no old ones. `soft` is `a`.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        mut stances: [Stance<L>; 2],
        steps: &mut Steps<L>,
        (first, soft): (bool, L),
        settings: &Settings,
    ) {
        let side = usize::from(self.yields(0));
        if let Some(given) = &mut self.given {
            if !first {
                given.coast();
            }
            stances[side] = **given;
        }
        if !first {
            steps.subtract(&self.response(&self.wrench()));
        }
        self.place(&stances);
        let diagonal = self.factor(L::select(L::zero().less(soft), L::splat(STIFFEST), L::zero()));
        self.ease();
        let own = self.response(&self.wrench());
        steps.add(&own);
        for (index, diagonal) in
            diagonal.into_iter().enumerate().take(self.mechanism().equalities())
        {
            let most = self.most_push(index, settings);
            let row = &mut self.rows[index];
            let give = row.opening(&own) * soft + diagonal * L::splat(SLACK) * row.lambda;
            row.push =
                (row.error * L::splat(settings.joint_softness.bias) + give).clamp(-most, most);
        }
    }

    /// Lets go of part of the warm start where a joint has been pulled far apart. Its multipliers
    /// lag the motion, and left whole they would swing it wider each time.
    #[inline(always)]
    fn ease(&mut self) {
        let (zero, mut squares) = (L::zero(), [L::zero(); 2]);
        for (index, row) in self.rows.iter().enumerate() {
            let mut error = row.error;
            if let Some(drive) =
                self.drive.as_deref().filter(|_| index >= self.mechanism().equalities())
            {
                let [low, high] = self.limits(index, drive);
                error -= error.clamp(low, high);
            }
            squares[usize::from(self.mechanism().is_angular(index))] +=
                L::select(zero.less(self.spring(index).alpha), zero, error * error);
        }
        let [a, b] = &self.head.sides;
        let size = a.lever.length_squared() + b.lever.length_squared() + L::of(0.01);
        let strain = (squares[0] / size + squares[1]) * L::of(10.0);
        let kept = L::of(1.0) - (strain * strain).min(L::of(0.5));
        for row in self.rows.iter_mut() {
            row.lambda = row.lambda * kept;
        }
    }

    #[inline(always)]
    fn most_push(&self, row: usize, settings: &Settings) -> L {
        let angular = self.mechanism().is_angular(row);
        L::splat(if angular { MOST_PUSH[1] } else { MOST_PUSH[0] * settings.substep })
    }

    /// `L D Lᵀ`, in which rows with limits are not eliminated from each other: there `lower` holds
    /// what is left of their coupling. Returns the diagonal of `J M⁻¹ Jᵀ`.
    #[inline(always)]
    fn factor(&mut self, floor: L) -> [L; 6] {
        let (zero, equalities, mut diagonal) =
            (L::zero(), self.mechanism().equalities(), [L::zero(); 6]);
        let [a, b] = self.head.sides;
        let (mass, ones) = (a.mass + b.mass, Vec3::all(L::of(1.0)));
        let inertia = [a.inertia.diagonal.dot(ones), b.inertia.diagonal.dot(ones)];
        for (index, diagonal) in diagonal.iter_mut().enumerate().take(self.rows.len()) {
            let Row { linear, angular, .. } = self.rows[index];
            let response = self.response(&Wrench { linear, angular });
            *diagonal = self.rows[index].opening(&response);
            let (mut pivot, mut couplings) =
                (*diagonal * L::splat(Float32::ONE + SLACK), [zero; 5]);
            for earlier in 0..index {
                let mut coupling = self.rows[earlier].opening(&response);
                for (lower, known) in
                    self.rows[earlier].lower.iter().zip(couplings).take(earlier.min(equalities))
                {
                    coupling -= *lower * known;
                }
                couplings[earlier] = coupling;
                if earlier < equalities {
                    let lower = coupling * self.rows[earlier].inverse;
                    pivot -= lower * coupling;
                    coupling = lower;
                }
                self.rows[index].lower[earlier] = coupling;
            }
            // A row all but along a locked axis would need a boundless push to move at all.
            let turning =
                inertia[0] * angular[0].length_squared() + inertia[1] * angular[1].length_squared();
            let immovable =
                mass.dot(ones) * linear.length_squared() * L::of(1e-7) + turning * L::of(1e-9);
            let moves = immovable.less(pivot);
            self.rows[index].floor = pivot * floor;
            let alpha = if index < equalities { self.spring(index).alpha } else { zero };
            let row = &mut self.rows[index];
            row.pivot = L::select(moves, pivot + alpha, zero);
            row.inverse = inverse_above(row.pivot, zero);
            row.lambda = L::select(moves, row.lambda, zero);
        }
        diagonal
    }

    /// The equation of a row that always holds, and the share of its residual to remove.
    #[inline(always)]
    pub fn equality_aim(&self, index: usize, half: Half<'_, L>) -> (Aim<L>, L) {
        let (row, spring, one) = (&self.rows[index], self.spring(index), L::of(1.0));
        let (push, scale) = match half {
            Half::Position(soft) => (row.push, one / (one + soft)),
            Half::Velocity(_) => (L::zero(), one),
        };
        let springy = L::zero().less(spring.alpha);
        let bias = row.bend + L::select(springy, spring.share * row.error, push);
        (Aim { bias, alpha: spring.alpha }, L::select(springy, one, scale))
    }

    /// The limits of a row that has them.
    #[inline(always)]
    pub fn limits(&self, index: usize, drive: &Drive<L>) -> [L; 2] {
        if index + 1 == self.rows.len() {
            drive.limits
        } else {
            [-L::splat(super::UNLIMITED), drive.swing_limit]
        }
    }

    /// The equations of the lower and the upper limit. The first may only push, and the second only
    /// pull. Where the limits are equal, so are they.
    #[inline(always)]
    pub fn limit_aims(
        &self,
        index: usize,
        drive: &Drive<L>,
        half: Half<'_, L>,
        settings: &Settings,
    ) -> [Aim<L>; 2] {
        let (zero, row, spring) = (L::zero(), &self.rows[index], self.spring(index));
        let (limits, most) = (self.limits(index, drive), self.most_push(index, settings));
        let (springy, ranged) = (zero.less(spring.alpha), limits[0].less(limits[1]));
        let mut aims = [Aim { bias: zero, alpha: zero }; 2];
        for ((aim, limit), sign) in aims.iter_mut().zip(limits).zip([L::of(1.0), L::of(-1.0)]) {
            let error = row.error - limit;
            let open = ranged & zero.less(error * sign);
            let rigid = match half {
                Half::Position(soft) => {
                    let give = row.pivot * row.lambda * soft;
                    let push = error * L::splat(settings.joint_softness.bias);
                    let push = (push + give).clamp(-most, most) - give;
                    Aim {
                        bias: L::select(open, error, push),
                        alpha: L::select(open, zero, row.pivot * soft),
                    }
                }
                Half::Velocity(advanced) => {
                    let left = error + row.opening(advanced) + row.bend;
                    Aim {
                        bias: L::select(ranged & zero.less(left * sign), left, zero),
                        alpha: zero,
                    }
                }
            };
            let stretched = L::select(open, error, spring.share * error);
            aim.bias = row.bend + L::select(springy, stretched, rigid.bias);
            aim.alpha = L::select(springy, spring.alpha, rigid.alpha);
        }
        aims
    }

    /// The motor's equation, which is the same in both passes.
    #[inline(always)]
    pub fn motor_aim(&self, drive: &Drive<L>) -> Aim<L> {
        let (zero, row) = (L::zero(), &self.rows[self.rows.len() - 1]);
        let error = row.error - drive.target;
        // No faster than half its force could stop it in the distance left.
        let reach = drive.speed.min((drive.cap * row.pivot * error.abs()).sqrt());
        let seeking = L::select(
            zero.less(drive.spring.alpha),
            (drive.spring.share * error).clamp(-drive.speed, drive.speed),
            (error * L::splat(APPROACH)).clamp(-reach, reach),
        );
        let back = L::select(zero.less(drive.seeks), seeking, -drive.speed);
        let alpha =
            L::select(zero.less(drive.seeks), row.tame(drive.spring).alpha, drive.spring.alpha);
        // A rigid motor stops at a limit, where its whole force would bend it.
        let within = back.clamp(
            (row.error - drive.limits[1]).min(zero),
            (row.error - drive.limits[0]).max(zero),
        );
        Aim { bias: row.bend + L::select(zero.less(drive.spring.alpha), back, within), alpha }
    }

    /// One pass.
    #[inline(always)]
    pub fn solve(&mut self, steps: &mut Steps<L>, half: Half<'_, L>, settings: &Settings) {
        let (zero, equalities, count) = (L::zero(), self.mechanism().equalities(), self.rows.len());
        let mut wanted = [zero; 6];
        for (index, (wanted, row)) in wanted.iter_mut().zip(self.rows.iter()).enumerate() {
            *wanted = -row.opening(steps);
            if index < equalities {
                let (aim, scale) = self.equality_aim(index, half);
                *wanted = (*wanted - (aim.bias + aim.alpha * row.lambda)) * scale;
            }
        }
        self.eliminate(&mut wanted);

        let mut changes = [zero; 6];
        if let Some(mut drive) = self.drive.as_deref().copied() {
            for index in equalities..count {
                let Row { lambda, pivot, lower, .. } = self.rows[index];
                let (mut opening, moves) = (-wanted[index], zero.less(pivot));
                if index > equalities {
                    opening += lower[equalities] * changes[equalities];
                }
                if index + 1 == count {
                    let next = self.motor_aim(&drive).met(drive.lambda, opening, pivot);
                    let next = L::select(moves, next.clamp(-drive.cap, drive.cap), zero);
                    changes[index] = next - std::mem::replace(&mut drive.lambda, next);
                    opening += changes[index] * pivot;
                }
                let [low, high] = self.limit_aims(index, &drive, half, settings);
                let next = low.met(lambda, opening, pivot).max(zero)
                    + high.met(lambda, opening, pivot).min(zero);
                self.rows[index].lambda = L::select(moves, next, zero);
                changes[index] += self.rows[index].lambda - lambda;
            }
            if let Some(stored) = &mut self.drive {
                stored.lambda = drive.lambda;
            }
        }
        self.substitute(&wanted, &mut changes, steps);
        for (row, change) in self.rows.iter_mut().zip(changes).take(equalities) {
            row.lambda += change;
        }
    }

    /// Takes from each residual what meeting the equalities before it will do.
    #[inline(always)]
    fn eliminate(&self, wanted: &mut [L; 6]) {
        for (index, row) in self.rows.iter().enumerate() {
            for earlier in 0..index.min(self.mechanism().equalities()) {
                let done = row.lower[earlier] * wanted[earlier];
                wanted[index] -= done;
            }
        }
    }

    /// Finds the equalities' `changes`, given the others', and moves the bodies by them all.
    #[inline(always)]
    fn substitute(&self, wanted: &[L; 6], changes: &mut [L; 6], steps: &mut Steps<L>) {
        for index in (0..self.mechanism().equalities()).rev() {
            let mut change = wanted[index] * self.rows[index].inverse;
            for (later, known) in self.rows.iter().zip(*changes).skip(index + 1) {
                change -= later.lower[index] * known;
            }
            changes[index] = change;
        }
        let mut wrench = Wrench::zero();
        for (row, change) in self.rows.iter().zip(*changes) {
            wrench.add(row, change);
        }
        steps.add(&self.response(&wrench));
    }

    /// Notes how each row opens, for [`hold`](Self::hold) to tell whether a bounce has reached it.
    #[inline(always)]
    pub fn mark(&mut self, steps: &Steps<L>) {
        for row in self.rows.iter_mut() {
            row.push = row.opening(steps);
        }
    }

    /// Passes a bounce on through the rigid rows. Returns the lanes that it changed.
    #[inline(always)]
    pub fn hold(&mut self, steps: &mut Steps<L>, settings: &Settings) -> L::Mask {
        let (zero, equalities) = (L::zero(), self.mechanism().equalities());
        let (mut wanted, mut changes, mut held) = ([zero; 6], [zero; 6], [zero.less(zero); 6]);
        let mut astray = zero.less(zero);
        for (index, row) in self.rows.iter().enumerate() {
            held[index] = !zero.less(self.spring(index).alpha) & zero.less(row.pivot);
            if let Some(drive) = self.drive.as_deref().filter(|_| index >= equalities) {
                let [low, high] = self.limits(index, drive);
                held[index] = held[index] & high.less_equal(low);
            }
            let off = (row.push - row.opening(steps)).abs();
            astray = astray | (held[index] & L::splat(CLOSE_ENOUGH * settings.substep).less(off));
        }
        if !astray.any() {
            return astray;
        }
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.push = L::select(astray, -row.bend, row.push);
            wanted[index] = L::select(astray & held[index], row.push - row.opening(steps), zero);
        }
        self.eliminate(&mut wanted);
        for (index, row) in self.rows.iter().enumerate().skip(equalities) {
            changes[index] = L::select(held[index], wanted[index] * row.inverse, zero);
        }
        self.substitute(&wanted, &mut changes, steps);
        astray
    }
}
