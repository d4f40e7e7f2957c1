//! Crowd agents: their records, the grid that finds neighbours, steering, and level geometry.
//!
//! An agent is an upright cylinder that walks in the horizontal plane. Each frame it reads only
//! what the others were when the frame began, and every sum over them is in integers, so no order
//! of agents can show in a result.

mod flat;
mod grid;
pub mod level;
mod route;
mod slide;
mod steer;

use bytemuck::{Pod, Zeroable};
pub use flat::Flat;
pub use grid::{Grid, Layout, Region};
use isostep_math::{Float32, Position, Velocity};
pub use route::{Pulse, Walker};
pub use slide::{Fence, slide};
pub use steer::{BATCH, Steering, Wish};

use crate::convert::float;

/// The time in which an agent's velocity goes most of the way to the one it wants, in seconds.
pub const RESPONSE: Float32 = float(0.2);
/// How fast an overlap is undone, in metres a second.
pub const PARTING_SPEED: Float32 = float(3.0);
/// An overlap of this many metres is left alone, so that rounding sets nothing moving.
pub const SLOP: Float32 = float(5e-4);

const ZERO: Float32 = Float32::ZERO;
const ONE: Float32 = Float32::ONE;

/// What a step changes of an agent: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Stride {
    /// Its feet.
    pub position: Position,
    /// The id of the body that it stands on, if that can move, or else zero.
    pub ground: u64,
    /// Along x and z it is over the ground.
    pub velocity: Velocity,
    /// The ground's raw velocity along x and z, which it keeps in the air.
    pub carried: [i32; 2],
    /// From its feet up to the level from which a step is measured, in raw units.
    pub footing: i32,
    /// How many points of its route it has passed.
    pub leg: u16,
    /// A sum of the constants below.
    pub flags: u16,
    /// For how many frames others have held it up.
    pub stalled: u16,
    /// For how many more frames it heads back to the waypoint that it passed last.
    pub detour: u16,
}

impl Stride {
    /// It stands on something.
    pub const GROUNDED: u16 = 1;
    /// It has a route.
    pub const ROUTED: u16 = 2;
    /// Its target is the last point of that route.
    pub const LAST_LEG: u16 = 4;
    /// It has been there.
    pub const ARRIVED: u16 = 8;

    /// Whether a flag is set.
    #[inline(always)]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Sets or clears a flag.
    #[inline(always)]
    pub fn set(&mut self, flag: u16, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }
}

/// What a step only reads of an agent: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Profile {
    /// Its id.
    pub id: u64,
    /// The raw x and z of the point that it heads for, if it has a route.
    pub target: [i64; 2],
    /// The raw velocity along x and z that it wants, if it has none.
    pub preferred: [i32; 2],
    /// In metres.
    pub radius: Float32,
    /// In metres.
    pub height: Float32,
    /// The highest ledge that it mounts, in metres.
    pub step_height: Float32,
    /// How fast it follows a route, in metres a second.
    pub speed: Float32,
    /// In kilograms.
    pub mass: Float32,
    /// The layers, mask and group that choose the shapes it meets.
    pub filter: [u32; 3],
}
