//! What a snapshot holds. The order of the sections and of their fields is the format's, and the
//! fields' names are those that a [`Diff`](crate::Diff) reports.

use isostep_kernels::contact::Surface;
use isostep_kernels::particle::{Bend, Fabric, Strand};
use isostep_kernels::shape::Kind;
use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{Aabb, AngularVelocity, Float32, Offset, Position, Random, Rotation, Velocity};

use super::Key;
use crate::agents::{AgentProfileRow, AgentRow};
use crate::characters::Walker;
use crate::codec::{Bits, Field, Reader, Shown, declare_record, record, stored_as, variants};
use crate::collision::GeometryName;
use crate::dynamics::{Properties, Start};
use crate::particles::Traits;
use crate::{BodyId, Error, Event, Filter, JointDef, ParticleId, Rules};

/// A kind of record, which has a table of its own.
pub(crate) trait Row: Field {
    const SECTION: usize;
}

/// What is done with a table whatever its records are.
pub(super) struct Section {
    pub arity: usize,
    /// Whether a key starts with the id of a body, or of something that shares those ids.
    pub of_body: bool,
    pub subject: fn(&Key) -> String,
    pub check: fn(&[u8]) -> Result<(), Error>,
    pub show: fn(&[u8]) -> Result<Shown, Error>,
}

macro_rules! sections {
    ($($index:literal $row:ty, $of_body:literal, [$($part:ident),*] $subject:literal;)*) => {
        $(impl Row for $row {
            const SECTION: usize = $index;
        })*

        pub(super) const SECTIONS: &[Section] = &[$(Section {
            arity: <[&str]>::len(&[$(stringify!($part)),*]),
            of_body: $of_body,
            subject: |&[$($part,)* ..]| format!($subject),
            check: |bytes| Reader::new(bytes).whole::<$row>().map(drop),
            show: |bytes| Ok(Reader::new(bytes).whole::<$row>()?.show()),
        }),*];
    };
}

sections! {
    0 WorldRow, false, [] "world";
    1 BodyRow, true, [id] "body {id}";
    2 ShapeRow, true, [body, ordinal] "shape {ordinal} of body {body}";
    3 JointRow, false, [id] "joint {id}";
    4 SetRow, true, [id] "set {id}";
    5 FabricRow, true, [id] "set {id}";
    6 ParticlesRow, true, [id] "set {id}";
    7 Walker, true, [id] "character {id}";
    8 DepartedRow, true, [body, ordinal] "removed shape {ordinal} of body {body}";
    9 OverlapRow, true, [a, i, b, j] "overlap of sensor {i} of body {a} with shape {j} of body {b}";
    10 ContactRow, true, [b, j, a, i, n] "contact {n} of shape {j} of body {b} with shape {i} of body {a}";
    11 EventsRow, false, [] "last step";
    12 AgentRow, true, [id] "agent {id}";
    13 AgentProfileRow, true, [id] "agent {id}";
}

declare_record! {
    WorldRow {
        frame: u64,
        rules: Rules,
        last_body_id: u64,
        last_joint_id: u64,
        random: Random,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sleep {
    Awake,
    /// Static, or kinematic and at rest.
    Still,
    /// In the group whose lowest id this is.
    AsleepWith(BodyId),
}

variants!(Sleep { 0 => Awake, 1 => Still, 2 => AsleepWith(lowest) });

declare_record! {
    BodyRow {
        /// Of the centre of mass.
        position: Position,
        rotation: Rotation,
        velocity: Velocity,
        angular_velocity: AngularVelocity,
        properties: Properties,
        next_shape: u32,
        sleep: Sleep,
        calm_passes: u32,
        force: Vec3,
        torque: Vec3,
        /// It takes the place of the set of particles with its id.
        stands_in: bool,
        user_data: u64,
    }
}

declare_record! {
    ShapeRow {
        kind: Kind,
        core: Offset,
        radius: i64,
        density: Float32,
        material: Surface,
        filter: Filter,
        /// It was added, changed or moved since the last step.
        edited: bool,
        position: Offset,
        rotation: Rotation,
        sensor: bool,
        geometry: Option<GeometryName>,
    }
}

declare_record! {
    JointRow {
        def: JointDef,
        start: Start,
        colour: Option<u8>,
        multipliers: [Float32x4; 2],
        force: Float32x4,
        torque: Float32x4,
    }
}

/// What a bond leads to.
#[derive(Clone, Copy)]
pub(crate) enum BondEnd {
    Body(BodyId, Offset),
    Particle(ParticleId),
}

variants!(BondEnd { 0 => Body(body, anchor), 1 => Particle(particle) });

declare_record! {
    BondRow { link: Strand, to: BondEnd }
}

declare_record! {
    SetRow {
        traits: Traits,
        bonds: Vec<BondRow>,
        /// While it sleeps: the box within which it can be disturbed, and the bodies that do not
        /// yield and hold it up.
        bounds: Option<Aabb>,
        supports: Vec<BodyId>,
    }
}

record!(Traits {
    mass,
    radius,
    velocity,
    damping,
    gravity_scale,
    friction,
    filter,
    self_collision,
    wind,
    drag,
    queryable,
});
record!(Strand { ends, length, compliance, damping, slack });
record!(Bend { particles, weights, rest, compliance });
record!(Fabric { links, bends, bend_arity, triangles, segments, rest });

declare_record! {
    /// What a step does not change, apart from the rest so that a delta can leave it out.
    FabricRow {
        ordinals: Vec<u32>,
        next_ordinal: u32,
        inverse_masses: Vec<Float32>,
        radii: Vec<Float32>,
        fabric: Fabric,
    }
}

declare_record! {
    ParticlesRow { positions: Vec<Position>, velocities: Vec<Velocity> }
}

declare_record! {
    /// A shape that was removed since the last step, and whose contacts or overlaps the next will end.
    DepartedRow { digest: Bits, with_body: bool }
}

/// The key says all that there is to say.
pub(crate) struct OverlapRow;

stored_as!(OverlapRow, u64, |_| 0, |mask| {
    if mask == 0 { Ok(Self) } else { Err(Error::unknown("field")) }
});

declare_record! {
    /// The solver's memory of a contact, less what follows from its shapes or from the poses.
    ContactRow {
        colour: u8,
        /// One less than their number.
        more_points: u8,
        offset: Offset,
        allowance: Float32,
        rotation_a: Rotation,
        rotation_b: Rotation,
        normal: Vec3,
        levers: [Vec3; 2],
        gaps: Float32x4,
        impulses: Float32x4,
        friction: Vec3,
        /// One if it slips, and two more if it touches.
        flags: u8,
        arms: [Float32x4; 2],
        /// Its pair may have others.
        shared: bool,
        /// By how much each side is rounded there, if not by its shape's radius.
        rounding: Option<[Float32; 2]>,
    }
}

declare_record! {
    EventsRow { events: Vec<Event> }
}
