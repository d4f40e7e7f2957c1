//! The records of a body that kernels read, and the commit of a solved motion to fixed point.

use bytemuck::{Pod, Zeroable};
use isostep_math::lanes::{Float32x4, Lanes, Mask, Quat, Sym3, Vec3};
use isostep_math::{AngularVelocity, Float32, Pose, Position, Rotation, Velocity};

use crate::convert::{RAW_PER_ROTATION, UNIT_PER_RAW, float, inverse_above, rate_chunk};

/// The largest coordinate of a position, in raw units: 8e9 m, below which a binary64 holds every
/// position exactly.
pub const POSITION_LIMIT: i64 = 8_000_000_000 << 20;

/// Where a body is and how it moves: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct BodyState {
    /// The centre of mass.
    pub position: Position,
    /// The orientation.
    pub rotation: Rotation,
    /// The velocity of the centre of mass.
    pub velocity: Velocity,
    /// In world axes.
    pub angular_velocity: AngularVelocity,
}

/// How a body answers to forces. All zero for a body that is not dynamic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Response {
    /// The inverse mass along each world axis, zero if locked; then the gravity scale.
    pub inverse_mass: Float32x4,
    /// The inverse principal moments, the middle one second; then one if gyroscopic torque acts.
    pub inverse_moments: Float32x4,
    /// The rotation from the principal axes to the body's.
    pub principal: Float32x4,
    /// One for each world axis about which rotation is locked; then unused.
    pub spin_locks: Float32x4,
    /// Linear damping, angular damping, the farthest point's distance from the centre; unused.
    pub damping: Float32x4,
}

/// The force and torque that act during the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Load {
    /// In newtons, at the centre of mass.
    pub force: Float32x4,
    /// In newton metres.
    pub torque: Float32x4,
}

impl Load {
    /// No force and no torque.
    pub const NONE: Self = Self { force: Float32x4::ZERO, torque: Float32x4::ZERO };
}

/// A body's motion over one solve, ready to commit.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Motion {
    /// The change of position in raw units; then [`Notes`] as a number.
    pub shift: Float32x4,
    /// The change of each quaternion component, in raw units.
    pub turn: Float32x4,
    /// The displacement of the last substep, which is the velocity times the substep.
    pub linear: Float32x4,
    /// The rotation vector of the last substep.
    pub angular: Float32x4,
}

/// How far a body can move in a pass with no risk of passing through anything.
#[derive(Clone, Copy, Debug)]
pub struct Leeway {
    /// Half the least inner radius of its shapes.
    pub travel: Float32,
    /// From its centre of mass to the farthest centre of a ball inside a shape.
    pub lever: Float32,
}

impl Leeway {
    /// For a body that nothing stops.
    pub const BOUNDLESS: Self = Self { travel: Float32::INFINITY, lever: Float32::ZERO };

    /// Whether `motion` may take a shape farther.
    #[inline]
    pub fn is_exceeded_by(self, motion: &Motion) -> bool {
        let mut travel = Vec3::from(motion.shift).length() * UNIT_PER_RAW;
        if self.lever > Float32::ZERO {
            // A turn moves a point by at most twice the change of the quaternion.
            let turn = Quat::from(motion.turn);
            let change = (turn.v.length_squared() + turn.w * turn.w).sqrt() / RAW_PER_ROTATION;
            travel += (change + change) * self.lever;
        }
        travel > self.travel
    }
}

/// What a solve noticed about a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notes(pub(crate) i32);

impl Notes {
    /// It moved slowly enough to sleep.
    pub const CALM: Self = Self(1);
    /// Its velocity was capped.
    pub const VELOCITY: Self = Self(2);
    /// Its angular velocity was capped.
    pub const ANGULAR_VELOCITY: Self = Self(4);
    /// Its position was held within range.
    pub const POSITION: Self = Self(8);

    /// Those of two things together, which are calm only if both are.
    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self((self.0 | other.0) ^ ((self.0 ^ other.0) & Self::CALM.0))
    }

    /// Whether `note` is among these.
    #[inline]
    pub fn has(self, note: Self) -> bool {
        self.0 & note.0 != 0
    }

    /// Whether anything was clamped.
    #[inline]
    pub fn any_clamped(self) -> bool {
        self.0 > Self::CALM.0
    }
}

impl BodyState {
    /// The pose of the centre of mass.
    #[inline(always)]
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    /// Applies a motion that was solved with substeps of `substep` seconds.
    #[inline]
    pub fn commit(&mut self, motion: &Motion, substep: Float32) -> Notes {
        let [x, y, z, mut notes] = motion.shift.round_to_i32();
        let mut position = self.position.raw();
        for (coordinate, shift) in position.iter_mut().zip([x, y, z]) {
            *coordinate += i64::from(shift);
            if coordinate.abs() > POSITION_LIMIT {
                *coordinate = coordinate.signum() * POSITION_LIMIT;
                notes |= Notes::POSITION.0;
            }
        }
        self.position = Position::from_raw(position);

        let turn = motion.turn.round_to_i32();
        if turn != [0; 4] {
            self.rotation = turned(self.rotation, turn);
        }
        let scale = substep * UNIT_PER_RAW;
        self.velocity = Velocity::from_raw(rate(self.velocity.raw(), motion.linear, scale));
        self.angular_velocity =
            AngularVelocity::from_raw(rate(self.angular_velocity.raw(), motion.angular, scale));
        Notes(notes)
    }
}

/// Adds an increment, then takes one Newton step towards unit length. Adding, rather than
/// replacing, keeps the six bits that the stored rotation has beyond a float's.
#[inline]
fn turned(rotation: Rotation, increment: [i32; 4]) -> Rotation {
    let raw = rotation.raw();
    let sum: [i64; 4] = std::array::from_fn(|i| i64::from(raw[i]) + i64::from(increment[i]));
    let excess = (sum.iter().map(|part| part * part).sum::<i64>() - (1 << 60) + (1 << 29)) >> 30;
    Rotation::from_raw(sum.map(|part| (part - ((part * excess + (1 << 30)) >> 31)) as i32))
}

/// The raw velocity for a substep's displacement. A component that the solve left alone keeps its
/// bits, which a trip through floats would not guarantee.
#[inline]
fn rate(old: [i32; 3], displacement: Float32x4, scale: Float32) -> [i32; 3] {
    let changed = Float32x4::zero().less((displacement - rate_chunk(old, scale)).abs()).bits();
    let new = (displacement / Float32x4::splat(scale)).round_to_i32();
    std::array::from_fn(|axis| if changed >> axis & 1 == 1 { new[axis] } else { old[axis] })
}

/// The inverse inertia in world axes, for principal axes turned by `principal`, with rotation
/// about each axis whose entry in `locks` is one held still.
#[inline(always)]
pub fn world_inverse_inertia<L: Lanes>(
    principal: Quat<L>,
    inverse_moments: Vec3<L>,
    locks: Vec3<L>,
) -> Sym3<L> {
    let mut inverse = Sym3::from_principal(principal.to_matrix(), inverse_moments);
    let (zero, one) = (L::zero(), L::of(1.0));
    let count = locks.x + locks.y + locks.z;
    if (zero.less(count) & count.less(L::of(3.0))).any() {
        // A lock pushes back as a bearing does, which changes the response about the other axes:
        // eliminate its row and column, where merely zeroing them would overstate that response.
        for axis in 0..3 {
            let column = inverse.to_matrix().columns()[axis];
            let pivot = inverse_above(column.to_array()[axis], zero);
            inverse = inverse + Sym3::outer(column, -pivot * locks.to_array()[axis]);
        }
    }
    let free = Vec3::all(one) - locks;
    Sym3 {
        diagonal: inverse.diagonal.times(free),
        off: inverse.off.times(Vec3::new(free.y * free.z, free.z * free.x, free.x * free.y)),
    }
}

impl Response {
    /// The distance from the centre of mass to the farthest point of any shape.
    #[inline]
    pub fn reach(&self) -> Float32 {
        self.damping.to_array()[2]
    }

    /// The inverse inertia in world axes when the body is turned by `rotation`.
    pub fn inverse_inertia(&self, rotation: Quat) -> Sym3 {
        let principal = rotation * Quat::from(self.principal);
        world_inverse_inertia(principal, self.inverse_moments.into(), self.spin_locks.into())
    }

    /// The acceleration that `load` gives.
    #[inline]
    pub fn acceleration(&self, load: &Load) -> Vec3 {
        (load.force * self.inverse_mass).into()
    }

    /// An upper bound on the angular acceleration that `load` gives.
    #[inline]
    pub fn angular_acceleration_bound(&self, load: &Load) -> Float32 {
        let largest = self.inverse_moments.to_array()[0];
        Vec3::from(load.torque).abs().dot(Vec3::all(float(1.0))) * largest
    }
}
