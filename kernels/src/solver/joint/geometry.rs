//! Each row's Jacobian and error, from where the bodies are at the start of a substep.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mat3, Quat, Vec3};

use super::rows::Rows;
use super::{JointSpec, Mechanism};
use crate::body::BodyState;
use crate::convert::{offset_vector, rotation_quat};
use crate::solver::Stance;

/// The anchors, and how they move.
struct Anchors<L> {
    levers: [Vec3<L>; 2],
    /// From `a`'s to `b`'s.
    between: Vec3<L>,
    /// What `between` gains in a substep, to first order and then to second.
    slip: Vec3<L>,
    curve: Vec3<L>,
    /// From the world's axes to those in which rows see each body's rotation.
    unswing: [Mat3<L>; 2],
}

impl<L: Lanes> Rows<'_, L> {
    /// Remakes the rows. The errors that they held tell how many turns a hinge has made.
    #[inline(always)]
    pub fn place(&mut self, stances: &[Stance<L>; 2]) {
        let (zero, anchors) = (L::zero(), self.anchors(stances));
        let mechanism = self.mechanism();
        if mechanism == Mechanism::Distance {
            let length = anchors.between.length();
            let up = Vec3::new(zero, L::of(1.0), zero);
            let along =
                Vec3::select(L::of(1e-9).less(length), anchors.between * (L::of(1.0) / length), up);
            let across = (anchors.slip - along * along.dot(anchors.slip)).length_squared();
            let reach = length + (length * length + across).sqrt();
            let bend = along.dot(anchors.curve) + across / reach.max(L::of(1e-9));
            return self.set_linear(
                0,
                &anchors,
                (along, anchors.levers[0]),
                length - self.zero(),
                bend,
            );
        }
        if mechanism != Mechanism::Slider {
            for (index, axis) in Quat::identity().to_matrix().columns().into_iter().enumerate() {
                let (error, bend) = (anchors.between.to_array(), anchors.curve.to_array());
                self.set_linear(
                    index,
                    &anchors,
                    (axis, anchors.levers[0]),
                    error[index],
                    bend[index],
                );
            }
        }
        if mechanism == Mechanism::Ball {
            return;
        }
        let frames = [
            stances[0].turn * self.head.sides[0].frame,
            stances[1].turn * self.head.sides[1].frame,
        ];
        let (axes, turn) = (frames[0].to_matrix(), relative(frames));
        if matches!(mechanism, Mechanism::Slider | Mechanism::Fixed) {
            let first = if mechanism == Mechanism::Fixed { 3 } else { 2 };
            for (index, axis) in axes.columns().into_iter().enumerate() {
                let half = turn.v.to_array()[index];
                self.set_angular(first + index, &anchors, axis, half + half);
            }
            if mechanism == Mechanism::Slider {
                self.place_rail(&anchors, axes, stances[0].velocity[1]);
            }
            return;
        }

        // The turn is a twist about the axis, then a swing of the axis.
        let cosine = (turn.w * turn.w + turn.v.z * turn.v.z).sqrt();
        let defined = L::of(1e-6).less(cosine);
        let (w, z) = (
            L::select(defined, turn.w / cosine, L::of(1.0)),
            L::select(defined, turn.v.z / cosine, zero),
        );
        let swing = [turn.v.x * w - turn.v.y * z, turn.v.y * w + turn.v.x * z];
        if mechanism == Mechanism::Hinge {
            self.set_angular(3, &anchors, axes.x, swing[0] + swing[0]);
            self.set_angular(4, &anchors, axes.y, swing[1] + swing[1]);
            let angle = nearest_turn(angle_of(z, w), self.rows[5].error);
            return self.set_angular(5, &anchors, axes.z, angle);
        }
        let sine = (swing[0] * swing[0] + swing[1] * swing[1]).sqrt();
        let about = (axes.x * swing[0] + axes.y * swing[1]) * (L::of(1.0) / sine);
        let about = Vec3::select(L::of(1e-9).less(sine), about, axes.x);
        self.set_angular(3, &anchors, about, angle_of(sine, cosine));
        let other = frames[1].to_matrix().z;
        let halfway =
            (axes.z + other) * (L::of(1.0) / (L::of(1.0) + axes.z.dot(other)).max(L::of(0.01)));
        let middle = match &self.drive {
            Some(drive) => (drive.limits[0] + drive.limits[1]) * L::of(0.5),
            None => zero,
        };
        self.set_angular(4, &anchors, halfway, nearest_turn(angle_of(z, w), middle));
    }

    #[inline(always)]
    fn anchors(&mut self, stances: &[Stance<L>; 2]) -> Anchors<L> {
        let (mut levers, mut moved) = ([Vec3::zero(); 2], [Vec3::zero(); 2]);
        let (mut slip, mut curve) = (moved, moved);
        for (side, (own, stance)) in self.head.sides.iter_mut().zip(stances).enumerate() {
            let (swept, spin) = (stance.turn.sweep(own.lever), stance.velocity[1]);
            (levers[side], moved[side]) = (own.lever + swept, stance.shift + swept);
            let around = spin.cross(levers[side]);
            slip[side] = stance.velocity[0] + around;
            curve[side] = spin.cross(around) * (trust(spin) * L::of(0.5));
            own.swing = stance.swing;
        }
        Anchors {
            levers,
            between: self.head.offset + (moved[1] - moved[0]),
            slip: slip[1] - slip[0],
            curve: curve[1] - curve[0],
            unswing: [
                stances[0].swing.conjugate().to_matrix(),
                stances[1].swing.conjugate().to_matrix(),
            ],
        }
    }

    /// A slider's linear rows, whose directions turn with `a` at `spin`.
    #[inline(always)]
    fn place_rail(&mut self, anchors: &Anchors<L>, axes: Mat3<L>, spin: Vec3<L>) {
        let lever = anchors.levers[0] + anchors.between;
        for (index, axis) in [(0, axes.x), (1, axes.y), (5, axes.z)] {
            let turning = spin.cross(axis);
            let turned =
                turning.dot(anchors.slip) + spin.cross(turning).dot(anchors.between) * L::of(0.5);
            let error =
                axis.dot(anchors.between) - if index == 5 { self.zero() } else { L::zero() };
            self.set_linear(
                index,
                anchors,
                (axis, lever),
                error,
                axis.dot(anchors.curve) + turned * trust(spin),
            );
        }
    }

    #[inline(always)]
    fn zero(&self) -> L {
        match &self.drive {
            Some(drive) => drive.zero,
            None => L::zero(),
        }
    }

    /// A row along `axis` that acts on `a` at `lever`.
    #[inline(always)]
    fn set_linear(
        &mut self,
        index: usize,
        anchors: &Anchors<L>,
        (axis, lever): (Vec3<L>, Vec3<L>),
        error: L,
        bend: L,
    ) {
        let row = &mut self.rows[index];
        (row.linear, row.error, row.bend) = (axis, error, bend);
        row.angular = [
            anchors.unswing[0] * lever.cross(axis),
            anchors.unswing[1] * anchors.levers[1].cross(axis),
        ];
    }

    #[inline(always)]
    fn set_angular(&mut self, index: usize, anchors: &Anchors<L>, axis: Vec3<L>, error: L) {
        let row = &mut self.rows[index];
        (row.linear, row.error, row.bend) = (Vec3::zero(), error, L::zero());
        row.angular = [anchors.unswing[0] * axis, anchors.unswing[1] * axis];
    }
}

/// How much of the curve of a body's motion to follow, given its turn in a substep. A light link
/// that is whipped about does not keep its speed, and a guess from that would feed it energy.
#[inline(always)]
fn trust<L: Lanes>(spin: Vec3<L>) -> L {
    let square = spin.length_squared() * L::of(10.0);
    L::of(1.0) / (L::of(1.0) + square * square)
}

/// The second frame as the first sees it, the short way round.
#[inline(always)]
fn relative<L: Lanes>([first, second]: [Quat<L>; 2]) -> Quat<L> {
    let turn = first.conjugate() * second;
    let sign = L::select(turn.w.less(L::zero()), L::of(-1.0), L::of(1.0));
    Quat { v: turn.v * sign, w: turn.w * sign }
}

/// The angle whose half has this sine and this cosine, which is not negative.
#[inline(always)]
fn angle_of<L: Lanes>(sine: L, cosine: L) -> L {
    // Halved twice more, the tangent is at most 0.42, where the series is good to 2e-8.
    let one = L::of(1.0);
    let quarter = sine / (one + cosine);
    let tangent = quarter / (one + (one + quarter * quarter).sqrt());
    let (square, mut series) = (tangent * tangent, L::zero());
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = L::of(8.0 / odd) - square * series;
    }
    tangent * series
}

/// `angle`, with as many whole turns added as bring it nearest to `near`.
#[inline(always)]
fn nearest_turn<L: Lanes>(angle: L, near: L) -> L {
    // Adding one and a half times 2^23 leaves no bits for a fraction.
    let (turn, rounder) = (L::of(6.283_185_5), L::of(12_582_912.0));
    angle + (((near - angle) / turn + rounder) - rounder) * turn
}

/// A joint's coordinate when its bodies are in `states`, given a recent value of it.
pub fn coordinate(
    mechanism: Mechanism,
    spec: &JointSpec,
    states: [&BodyState; 2],
    recent: Float32,
) -> Float32 {
    let [a, b] = [0, 1].map(|side| states[side].pose().to_world(spec.anchors[side]));
    let frames = [0, 1].map(|side| rotation_quat(states[side].rotation) * spec.frames[side].into());
    let (between, [low, high, _, zero]) = (offset_vector(b - a), spec.limits.to_array());
    let turn = relative(frames);
    let size = (turn.w * turn.w + turn.v.z * turn.v.z).sqrt().max(Float32::of(1e-6));
    let twist = angle_of(turn.v.z / size, turn.w / size);
    match mechanism {
        Mechanism::Distance => between.length() - zero,
        Mechanism::Slider => frames[0].to_matrix().z.dot(between) - zero,
        Mechanism::Hinge => nearest_turn(twist, recent),
        Mechanism::Ball | Mechanism::Cone => nearest_turn(twist, (low + high) * Float32::of(0.5)),
        Mechanism::Fixed => Float32::ZERO,
    }
}
