//! [`Command`]: a change to a world as a value, which can be queued, sent and recorded.

use isostep_math::{Number, Quaternion, Random, Vector};

use crate::codec::{FORMAT_VERSION, Field, Reader, Writer, variants};
use crate::collision::Library;
use crate::{
    AgentDef, Axes, BodyDef, BodyId, BodyKind, CharacterDef, Error, Filter, IdMap, JointDef,
    JointId, LinkDef, MassDef, Material, Motor, ParticleDef, ParticleId, ParticleSetDef, Rules,
    ShapeDef, ShapeId, Snapshot, World,
};

/// A call that changes a [`World`], to be made later by [`World::apply`]. There is one for each such
/// method, with its name and arguments. Nothing is checked until then.
///
/// ```
/// # use isostep::{BodyDef, Command, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// # let ball = world.add_body(BodyDef::dynamic())?;
/// let bytes = Command::apply_impulse(ball, [0, 5, 0]).to_bytes();
/// world.apply(&Command::from_bytes(&bytes)?)?;
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Command(pub(crate) Call);

/// What a [`Command`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// Nothing new.
    Done,
    /// A body, or something else that shares the ids of bodies.
    Body(BodyId),
    /// A shape.
    Shape(ShapeId),
    /// A joint.
    Joint(JointId),
    /// A particle.
    Particle(ParticleId),
    /// All that was in another world.
    Merged(IdMap),
}

/// What a constructor takes for an argument that is stored as this type.
macro_rules! parameter {
    (Number) => { impl Into<Number> };
    (Vector) => { impl Into<Vector> };
    (Quaternion) => { impl Into<Quaternion> };
    ($kind:ident) => { $kind };
}

/// Each line is the tag that is stored, the method and its arguments, and what it makes. Those after
/// the divide have their constructors written out.
macro_rules! commands {
    (
        $($tag:literal $name:ident($($argument:ident: $kind:ident),*) $(-> $made:ident)?;)*
        ===
        $($own_tag:literal $own:ident($($part:ident: $part_kind:ty),*) $(-> $own_made:ident)?;)*
    ) => {
        #[allow(non_camel_case_types, reason = "they are the methods' names")]
        #[derive(Clone, Debug)]
        pub(crate) enum Call {
            $($name($($kind),*),)*
            $($own($($part_kind),*),)*
        }

        variants!(Call { $($tag => $name($($argument),*),)* $($own_tag => $own($($part),*),)* });

        impl Command {
            $(
                #[doc = concat!("As [`World::", stringify!($name), "`].")]
                pub fn $name($($argument: parameter!($kind)),*) -> Self {
                    Self(Call::$name($($argument.into()),*))
                }
            )*
        }

        impl World {
            /// Makes the call that a command stands for.
            ///
            /// # Errors
            /// As for that call.
            pub fn apply(&mut self, command: &Command) -> Result<Applied, Error> {
                match &command.0 {
                    $(Call::$name($($argument),*) => {
                        self.$name($($argument.clone()),*).map(commands!(@made $($made)?))
                    })*
                    $(Call::$own($($part),*) => {
                        self.$own($($part.clone()),*).map(commands!(@made $($own_made)?))
                    })*
                }
            }
        }
    };
    (@made) => { |_| Applied::Done };
    (@made $made:ident) => { Applied::$made };
}

commands! {
    0 set_velocity(body: BodyId, velocity: Vector);
    1 set_angular_velocity(body: BodyId, velocity: Vector);
    2 set_position(body: BodyId, position: Vector);
    3 set_rotation(body: BodyId, rotation: Quaternion);
    4 apply_force(body: BodyId, force: Vector);
    5 apply_force_at(body: BodyId, force: Vector, point: Vector);
    6 apply_torque(body: BodyId, torque: Vector);
    7 apply_impulse(body: BodyId, impulse: Vector);
    8 apply_impulse_at(body: BodyId, impulse: Vector, point: Vector);
    9 apply_angular_impulse(body: BodyId, impulse: Vector);
    10 add_body(def: BodyDef) -> Body;
    11 remove_body(body: BodyId);
    12 wake(body: BodyId);
    13 set_kind(body: BodyId, kind: BodyKind);
    14 set_mass(body: BodyId, mass: MassDef);
    15 set_locks(body: BodyId, translation: Axes, rotation: Axes);
    16 set_damping(body: BodyId, linear: Number, angular: Number);
    17 set_gravity_scale(body: BodyId, scale: Number);
    18 set_gyroscopic(body: BodyId, gyroscopic: bool);
    19 set_ccd(body: BodyId, ccd: bool);
    20 add_shape(body: BodyId, def: ShapeDef) -> Shape;
    21 set_shape(shape: ShapeId, def: ShapeDef);
    22 remove_shape(shape: ShapeId);
    23 set_half_extents(shape: ShapeId, half_extents: Vector);
    24 set_local_position(shape: ShapeId, position: Vector);
    25 set_local_rotation(shape: ShapeId, rotation: Quaternion);
    26 set_material(shape: ShapeId, material: Material);
    27 set_filter(shape: ShapeId, filter: Filter);
    28 add_joint(def: JointDef) -> Joint;
    29 set_joint(joint: JointId, def: JointDef);
    31 remove_joint(joint: JointId);
    32 add_particle_set(def: ParticleSetDef) -> Body;
    33 remove_particle_set(set: BodyId);
    34 add_particle(set: BodyId, def: ParticleDef) -> Particle;
    36 set_particle_position(particle: ParticleId, position: Vector);
    37 set_particle_velocity(particle: ParticleId, velocity: Vector);
    38 set_particle_mass(particle: ParticleId, mass: Number);
    39 join_particles(a: ParticleId, b: ParticleId, link: LinkDef);
    40 part_particles(a: ParticleId, b: ParticleId);
    41 attach_particle(particle: ParticleId, body: BodyId, link: LinkDef);
    42 detach_particle(particle: ParticleId, body: BodyId);
    44 set_rules(rules: Rules);
    48 add_character(def: CharacterDef) -> Body;
    49 jump(character: BodyId, speed: Number);
    51 add_agent(def: AgentDef) -> Body;
    52 set_agent_speed(agent: BodyId, speed: Number);
    ===
    30 set_motor(joint: JointId, motor: Option<Motor>);
    35 remove_particles(particles: Vec<ParticleId>);
    43 set_air(set: BodyId, wind: Option<Vector>);
    45 steer(body: BodyId, velocity: [Number; 2]);
    46 set_random(random: Random);
    47 merge_snapshot(other: Box<Snapshot>) -> Merged;
    50 set_walk(character: BodyId, velocity: [Number; 2]);
    53 set_goal_via(agent: BodyId, goal: [Number; 2], waypoints: Vec<[Number; 2]>);
    54 prefer_velocities(agents: Vec<BodyId>, velocities: Vec<[Number; 2]>);
    55 set_user_data(body: BodyId, user_data: u64);
}

impl World {
    fn set_random(&mut self, random: Random) -> Result<(), Error> {
        *self.random() = random;
        Ok(())
    }

    fn prefer_velocities(
        &mut self,
        agents: Vec<BodyId>,
        velocities: Vec<[Number; 2]>,
    ) -> Result<(), Error> {
        self.set_preferred_velocities(&agents, &velocities)
    }
}

impl Command {
    /// As [`World::set_motor`].
    pub fn set_motor(joint: JointId, motor: Option<Motor>) -> Self {
        Self(Call::set_motor(joint, motor))
    }

    /// As [`World::remove_particles`].
    pub fn remove_particles(particles: impl IntoIterator<Item = ParticleId>) -> Self {
        Self(Call::remove_particles(particles.into_iter().collect()))
    }

    /// As [`World::set_wind`].
    pub fn set_wind(set: BodyId, wind: impl Into<Vector>) -> Self {
        Self(Call::set_air(set, Some(wind.into())))
    }

    /// As [`World::remove_air`].
    pub fn remove_air(set: BodyId) -> Self {
        Self(Call::set_air(set, None))
    }

    /// As [`World::steer`].
    pub fn steer(body: BodyId, velocity: [impl Into<Number>; 2]) -> Self {
        Self(Call::steer(body, velocity.map(Into::into)))
    }

    /// As [`World::set_user_data`].
    pub fn set_user_data(body: BodyId, user_data: u64) -> Self {
        Self(Call::set_user_data(body, user_data))
    }

    /// As [`World::set_walk`].
    pub fn set_walk(character: BodyId, velocity: [impl Into<Number>; 2]) -> Self {
        Self(Call::set_walk(character, velocity.map(Into::into)))
    }

    /// As [`World::set_goal`].
    pub fn set_goal(agent: BodyId, goal: [impl Into<Number>; 2]) -> Self {
        Self::set_goal_via(agent, goal, [[0; 2]; 0])
    }

    /// As [`World::set_goal_via`].
    pub fn set_goal_via<T: Into<Number>>(
        agent: BodyId,
        goal: [impl Into<Number>; 2],
        waypoints: impl IntoIterator<Item = [T; 2]>,
    ) -> Self {
        let via = waypoints.into_iter().map(|point| point.map(Into::into)).collect();
        Self(Call::set_goal_via(agent, goal.map(Into::into), via))
    }

    /// As [`World::set_preferred_velocities`].
    pub fn set_preferred_velocities<T: Into<Number> + Copy>(
        agents: &[BodyId],
        velocities: &[[T; 2]],
    ) -> Self {
        let velocities = velocities.iter().map(|velocity| velocity.map(Into::into)).collect();
        Self(Call::prefer_velocities(agents.to_vec(), velocities))
    }

    /// Replaces the generator of [`World::random`]. After drawing from a copy of it, this records the draws.
    pub fn set_random(random: Random) -> Self {
        Self(Call::set_random(random))
    }

    /// As [`World::merge`], with `other` as it is now.
    pub fn merge(other: &World) -> Self {
        Self(Call::merge_snapshot(Box::new(other.snapshot())))
    }

    /// A portable form, with any large geometry that it uses. It has a version but no checksum, so
    /// that a small command takes a dozen bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut call, mut out, mut geometry) =
            (Writer::default(), Writer::default(), Library::default());
        self.0.put(&mut call);
        call.named.iter().for_each(|shared| geometry.add(shared));
        FORMAT_VERSION.put(&mut out);
        geometry.put(&mut out);
        out.bytes.append(&mut call.bytes);
        out.bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and builds its geometry.
    ///
    /// # Errors
    /// If the bytes are not a command, or are from a release with a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut input = Reader::new(bytes);
        if !(1..=FORMAT_VERSION).contains(&u32::get(&mut input)?) {
            return Err(Error::unknown("format version"));
        }
        let geometry = <Library as Field>::get(&mut input)?;
        Reader { library: Some(&geometry), ..input }.whole().map(Self)
    }
}
