//! Joints: their records, and their passes of a solve.
//!
//! A joint has up to six rows, remade from the poses in every substep and solved as one block.
//! Rows that always hold come first, and those with limits last. The very last one is the joint's
//! coordinate, on which its motor acts too. The axis is z of each body's joint frame.

mod assembly;
mod block;
mod geometry;
mod passes;
mod rows;
mod terms;

pub use assembly::{Assembly, AssemblySolver, Branch};
use bytemuck::{Pod, Zeroable};
pub use geometry::coordinate;
use isostep_math::lanes::{Float32x4, Lanes};
use isostep_math::{Float32, Offset};
pub use passes::{JointInput, SolveJoints, store_joints};

use crate::convert::{float, storable};

/// A limit that is never reached.
pub const UNLIMITED: Float32 = float(1e15);

/// Which rows a joint has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mechanism {
    /// The length.
    #[default]
    Distance,
    /// Three that keep the anchors together.
    Ball,
    /// Those, the swing and the twist.
    Cone,
    /// Those three, two that keep the axes together, and the angle.
    Hinge,
    /// Two across the axis, three against turning, and the travel.
    Slider,
    /// Three that keep the anchors together, and three against turning.
    Fixed,
}

impl Mechanism {
    #[inline(always)]
    const fn rows(self) -> usize {
        match self {
            Self::Distance => 1,
            Self::Ball => 3,
            Self::Cone => 5,
            Self::Hinge | Self::Slider | Self::Fixed => 6,
        }
    }

    /// How many rows always hold.
    #[inline(always)]
    const fn equalities(self) -> usize {
        match self {
            Self::Distance => 0,
            Self::Ball | Self::Cone => 3,
            Self::Hinge | Self::Slider => 5,
            Self::Fixed => 6,
        }
    }

    #[inline(always)]
    const fn is_angular(self, row: usize) -> bool {
        match self {
            Self::Slider => row >= 2 && row < 5,
            _ => row >= 3,
        }
    }
}

/// Which of a joint's bodies yield.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moved {
    /// Only `a`.
    A,
    /// Only `b`.
    #[default]
    B,
    /// Both.
    Both,
}

impl Moved {
    /// The sides that yield, with `a` as 0.
    #[inline(always)]
    pub const fn sides(self) -> std::ops::Range<usize> {
        match self {
            Self::A => 0..1,
            Self::B => 1..2,
            Self::Both => 0..2,
        }
    }
}

/// What all the joints of a batch have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct JointLayout {
    /// Their rows.
    pub mechanism: Mechanism,
    /// The sides that they move.
    pub moved: Moved,
}

/// What the solver reads of a joint.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointSpec {
    /// The slots of `a` and `b`.
    pub bodies: [u32; 2],
    /// From each centre of mass to the anchor, in that body's frame.
    pub anchors: [Offset; 2],
    /// The rotation of the joint's frame in each body's.
    pub frames: [Float32x4; 2],
    /// Compliance and damping of the linear rows, then of the angular ones.
    pub yielding: Float32x4,
    /// The coordinate's lower and upper limit, the swing's, and the length or travel that is zero.
    pub limits: Float32x4,
    /// The motor's target, speed and greatest force; then one if it seeks the target.
    pub motor: Float32x4,
    /// The motor's compliance and damping; the rest is unused.
    pub motor_yielding: Float32x4,
}

impl JointSpec {
    /// Whether it has a position motor with no compliance.
    pub fn has_servo(&self) -> bool {
        self.motor.to_array()[3] > Float32::ZERO
            && self.motor_yielding.to_array()[0] == Float32::ZERO
    }
}

/// What a joint keeps from one solve to the next.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct JointImpulses {
    /// Each row's multiplier and the motor's; then the coordinate, which counts whole turns.
    lambdas: [Float32x4; 2],
    /// The last substep's force on `b`, in newtons; then the square of the greatest in the solve.
    pub force: Float32x4,
    /// Likewise the torque about `b`'s anchor.
    pub torque: Float32x4,
}

impl JointImpulses {
    /// The coordinate at the start of the last substep.
    pub fn coordinate(&self) -> Float32 {
        self.lambdas[1].to_array()[3]
    }

    /// Whether the force or the torque passed its limit in the last solve.
    #[inline]
    pub fn passed(&self, [force, torque]: [Float32; 2]) -> bool {
        self.force.to_array()[3] > force * force || self.torque.to_array()[3] > torque * torque
    }

    /// Forgets all but the coordinate.
    pub fn clear_loads(&mut self) {
        self.scale(Float32::ZERO);
        (self.force, self.torque) = (Float32x4::ZERO, Float32x4::ZERO);
    }

    /// Multiplies every multiplier by `factor`, as a change of substep requires.
    pub fn scale(&mut self, factor: Float32) {
        let [first, second] = self.lambdas;
        self.lambdas = [
            storable(first * Float32x4::splat(factor)),
            storable(second * Float32x4::new([factor, factor, factor, Float32::ONE])),
        ];
    }
}
