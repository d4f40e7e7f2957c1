//! Describing a set of particles.

use isostep_kernels::convert::{float, offset_vector};
use isostep_kernels::particle::{Fabric, Particles, Stiffness};
use isostep_math::{Float32, Number, Offset, Position, Vector, Velocity};

use super::particle_def::check_radius;
use super::{MOST_PARTICLES, Traits};
use crate::codec::{record, variants};
use crate::dynamics::{
    MASS_RANGE, check_compliance, check_damping, check_gravity_scale, check_yielding,
};
use crate::{BodyId, Error, Filter, input};

#[derive(Clone, Debug)]
enum Pattern {
    Loose,
    Rope(Vec<Vector>),
    Grid { origin: Vector, edges: [Vector; 2], resolution: [u32; 2] },
    Mesh(Vec<Vector>, Vec<[u32; 3]>),
}

variants!(Pattern {
    0 => Loose,
    1 => Rope(points),
    2 => Grid { origin, edges, resolution },
    3 => Mesh(vertices, triangles),
});

/// Particles to be added together: a rope, a cloth, or a set for loose ones. They rest in the shape
/// that they are given, and are numbered from zero in its order.
///
/// ```
/// # use isostep::{ParticleSetDef, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// let flag = ParticleSetDef::cloth([0, 5, 0], [0, -1, 0], [2, 0, 0], [16, 32]);
/// let flag = world.add_particle_set(flag.mass(0.3).pinned([0, 15]).wind([8, 0, 1]))?;
/// world.step()?;
/// let vertices = world.particle_set(flag)?.positions();
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ParticleSetDef {
    pub(crate) id: Option<BodyId>,
    pattern: Pattern,
    mass: Number,
    radius: Number,
    velocity: Vector,
    pinned: Vec<u32>,
    compliance: Number,
    shear_compliance: Option<Number>,
    bend_compliance: Number,
    damping: Number,
    linear_damping: Number,
    gravity_scale: Number,
    friction: Number,
    filter: Filter,
    self_collision: bool,
    wind: Option<Vector>,
    drag: Number,
    queryable: bool,
}

record!(ParticleSetDef {
    id,
    pattern,
    mass,
    radius,
    velocity,
    pinned,
    compliance,
    shear_compliance,
    bend_compliance,
    damping,
    linear_damping,
    gravity_scale,
    friction,
    filter,
    self_collision,
    wind,
    drag,
    queryable,
});

impl ParticleSetDef {
    fn new(pattern: Pattern) -> Self {
        Self {
            id: None,
            self_collision: !matches!(pattern, Pattern::Loose),
            pattern,
            mass: Number::new(1.0),
            radius: Number::new(0.01),
            velocity: [0, 0, 0].into(),
            pinned: Vec::new(),
            compliance: Number::new(0.0),
            shear_compliance: None,
            bend_compliance: Number::new(1e4),
            damping: Number::new(0.0),
            linear_damping: Number::new(0.0),
            gravity_scale: Number::new(1.0),
            friction: Number::new(0.6),
            filter: Filter::default(),
            wind: None,
            drag: Number::new(1.2),
            queryable: false,
        }
    }

    /// An empty set, for [`World::add_particle`](crate::World::add_particle).
    pub fn loose() -> Self {
        Self::new(Pattern::Loose)
    }

    /// A rope through two or more points in the world.
    pub fn rope(points: impl IntoIterator<Item: Into<Vector>>) -> Self {
        Self::new(Pattern::Rope(points.into_iter().map(Into::into).collect()))
    }

    /// A sheet with edges `u` and `v`. Where `resolution` is `[nu, nv]`, each at least 2, particle
    /// `i + nu × j` is at `origin + u × i / (nu − 1) + v × j / (nv − 1)`.
    pub fn cloth(
        origin: impl Into<Vector>,
        u: impl Into<Vector>,
        v: impl Into<Vector>,
        resolution: [u32; 2],
    ) -> Self {
        Self::new(Pattern::Grid { origin: origin.into(), edges: [u.into(), v.into()], resolution })
    }

    /// Cloth with a particle at each vertex, in the world, and triangles that index them from zero.
    /// It parts wherever triangles do not share their vertices.
    pub fn cloth_mesh(
        vertices: impl IntoIterator<Item: Into<Vector>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self::new(Pattern::Mesh(
            vertices.into_iter().map(Into::into).collect(),
            triangles.into_iter().collect(),
        ))
    }

    /// Sets share the ids of bodies. The default is one more than the largest so far.
    pub fn id(self, id: BodyId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Of the whole rope or cloth, or of each loose particle, in kilograms. A grid's particles share
    /// it equally, a mesh's by area and a rope's by length. Default 1.
    pub fn mass(self, mass: impl Into<Number>) -> Self {
        Self { mass: mass.into(), ..self }
    }

    /// Of each particle, from 0.0001 to 100 m: half the thickness. Default 0.01.
    pub fn radius(self, radius: impl Into<Number>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// What its particles start with, unless pinned. Default zero.
    pub fn velocity(self, velocity: impl Into<Vector>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The particles of infinite mass, which nothing moves.
    pub fn pinned(self, particles: impl IntoIterator<Item = u32>) -> Self {
        Self { pinned: particles.into_iter().collect(), ..self }
    }

    /// How far each link between neighbours gives, in m/N. Default 0, which is rigid.
    pub fn compliance(self, compliance: impl Into<Number>) -> Self {
        Self { compliance: compliance.into(), ..self }
    }

    /// Likewise for the links across a grid's cells. The default is the compliance.
    pub fn shear_compliance(self, compliance: impl Into<Number>) -> Self {
        Self { shear_compliance: Some(compliance.into()), ..self }
    }

    /// The inverse of the bending stiffness, which is in N m for cloth and N m² for rope. At the
    /// most, 1e12, bending is not solved at all. Default 10,000, which is limp.
    pub fn bend_compliance(self, compliance: impl Into<Number>) -> Self {
        Self { bend_compliance: compliance.into(), ..self }
    }

    /// The damping of each link that has compliance, in N s/m. Default 0.
    pub fn damping(self, damping: impl Into<Number>) -> Self {
        Self { damping: damping.into(), ..self }
    }

    /// As [`BodyDef::linear_damping`](crate::BodyDef::linear_damping), for each particle. Default 0.
    pub fn linear_damping(self, damping: impl Into<Number>) -> Self {
        Self { linear_damping: damping.into(), ..self }
    }

    /// As [`BodyDef::gravity_scale`](crate::BodyDef::gravity_scale). Default 1.
    pub fn gravity_scale(self, scale: impl Into<Number>) -> Self {
        Self { gravity_scale: scale.into(), ..self }
    }

    /// Up to 1,000. A pair takes the geometric mean of its two. Default 0.6.
    pub fn friction(self, friction: impl Into<Number>) -> Self {
        Self { friction: friction.into(), ..self }
    }

    /// Which shapes and other sets it collides with.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Whether it collides with itself. The default is true for rope and cloth, and false for loose
    /// particles.
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Puts it in air that moves at this velocity, which may be zero. By default there is no air.
    pub fn wind(self, wind: impl Into<Vector>) -> Self {
        Self { wind: Some(wind.into()), ..self }
    }

    /// Its drag coefficient in air of 1.2 kg/m³, up to 1e6. Default 1.2.
    pub fn drag(self, drag: impl Into<Number>) -> Self {
        Self { drag: drag.into(), ..self }
    }

    /// Whether queries see it: as shape 0 of its id, a [`Cluster`](crate::Cluster) of the set's
    /// radius that each step makes anew. Default false.
    pub fn queryable(self, queryable: bool) -> Self {
        Self { queryable, ..self }
    }

    pub(crate) fn check(self) -> Result<(Particles, Fabric, Traits), Error> {
        let (zero, stiffness) = (Float32::ZERO, self.check_stiffness()?);
        let (mass, radius) =
            (input::scalar("mass", self.mass, MASS_RANGE)?, check_radius(self.radius)?);
        let velocity = Velocity::from_raw(input::rate("velocity", self.velocity)?);
        let positions = self.pattern.positions()?;
        let count = positions.len();
        let mean = mass / Float32::from_i32(count.max(1) as i32);
        input::derived("mass", "each particle's share, in kg,", mean, MASS_RANGE)?;
        let traits = Traits {
            mass: mean,
            radius,
            velocity,
            damping: check_damping(self.linear_damping, Number::new(0.0))?[0],
            gravity_scale: check_gravity_scale(self.gravity_scale)?,
            friction: input::scalar("friction", self.friction, 0.0..=1000.0)?,
            filter: self.filter,
            self_collision: self.self_collision,
            wind: self.wind.map(input::wind).transpose()?,
            drag: input::scalar("drag", self.drag, 0.0..=1e6)?,
            queryable: self.queryable,
        };
        if let Some(pin) = self.pinned.iter().find(|&&pin| pin as usize >= count) {
            return Err(Error::invalid(
                "pinned",
                format!("there is no particle {pin} among {count}"),
            ));
        }

        let mut particles = Particles {
            positions,
            velocities: vec![velocity; count],
            inverse_masses: vec![Float32::ONE / mean; count],
            radii: vec![radius; count],
        };
        let even = matches!(self.pattern, Pattern::Loose | Pattern::Grid { .. });
        let mut fabric = match self.pattern {
            Pattern::Loose => Fabric::loose(&particles),
            Pattern::Rope(_) => Fabric::rope(&particles, stiffness),
            Pattern::Grid { resolution, .. } => Fabric::grid(&particles, resolution[0], stiffness),
            Pattern::Mesh(_, triangles) => Fabric::mesh(&particles, triangles, stiffness),
        };
        if stiffness.bend >= float(1e12) {
            fabric.bends = Vec::new();
        }
        if !even {
            share_out(mass, fabric.shares(&particles), &mut particles.inverse_masses);
        }
        for pin in self.pinned.into_iter().map(|pin| pin as usize) {
            (particles.inverse_masses[pin], particles.velocities[pin]) = (zero, Velocity::ZERO);
        }
        Ok((particles, fabric, traits))
    }

    fn check_stiffness(&self) -> Result<Stiffness, Error> {
        let stretch = check_compliance("compliance", self.compliance)?;
        let shear = match (&self.pattern, self.shear_compliance) {
            (_, None) => stretch,
            (Pattern::Grid { .. }, Some(shear)) => check_compliance("shear_compliance", shear)?,
            _ => return Err(Error::invalid("shear_compliance", "applies only to a grid")),
        };
        let [_, damping] =
            check_yielding(("compliance", stretch.max(shear).into()), ("damping", self.damping))?;
        Ok(Stiffness {
            stretch,
            shear,
            bend: check_compliance("bend_compliance", self.bend_compliance)?,
            damping,
        })
    }
}

/// Spreads `mass` in proportion to `shares`. A sliver's corner gets at least a twentieth of the mean.
fn share_out(mass: Float32, mut shares: Vec<Float32>, inverse_masses: &mut [Float32]) {
    // By blocks, because one long sum would round its later terms away.
    let total = |shares: &[Float32]| {
        let sum = |values: &mut dyn Iterator<Item = Float32>| {
            values.fold(Float32::ZERO, |sum, value| sum + value)
        };
        sum(&mut shares.chunks(1024).map(|block| sum(&mut block.iter().copied())))
    };
    let least =
        (total(&shares) / Float32::from_i32(shares.len() as i32) * float(0.05)).max(float(1e-20));
    shares.iter_mut().for_each(|share| *share = (*share).max(least));
    let total = total(&shares);
    for (inverse_mass, share) in inverse_masses.iter_mut().zip(shares) {
        *inverse_mass = total / share / mass;
    }
}

impl Pattern {
    fn positions(&self) -> Result<Vec<Position>, Error> {
        let placed = |field: &'static str, points: &[Vector], least: usize| {
            if !(least..=MOST_PARTICLES).contains(&points.len()) {
                let reason =
                    format!("must number from {least} to {MOST_PARTICLES}, not {}", points.len());
                return Err(Error::invalid(field, reason));
            }
            let positions = input::each(points, |&point| input::position(field, point))?;
            input::each(&positions, |&position| {
                input::local(field, (position - positions[0]).into())
            })
            .map_err(|_| Error::invalid(field, "must all be within 100 km of the first"))?;
            Ok(positions)
        };
        match self {
            Self::Loose => Ok(Vec::new()),
            Self::Rope(points) => placed("points", points, 2),
            Self::Grid { origin, edges, resolution } => grid(*origin, *edges, *resolution),
            Self::Mesh(vertices, triangles) => {
                input::count("triangles", triangles.len() as u64, 1..=4 * MOST_PARTICLES as u64)?;
                input::each(triangles, |&[a, b, c]| match a.max(b).max(c) {
                    last if last as usize >= vertices.len() => Err(Error::invalid(
                        "triangles",
                        format!("names vertex {last}, and there are {}", vertices.len()),
                    )),
                    _ if a == b || b == c || c == a => {
                        Err(Error::invalid("triangles", "names a vertex twice"))
                    }
                    _ => Ok(()),
                })?;
                placed("vertices", vertices, 3)
            }
        }
    }
}

fn grid(origin: Vector, [u, v]: [Vector; 2], [nu, nv]: [u32; 2]) -> Result<Vec<Position>, Error> {
    if nu.min(nv) < 2 || u64::from(nu) * u64::from(nv) > MOST_PARTICLES as u64 {
        let reason = format!(
            "must be at least 2 each way and at most {MOST_PARTICLES} in all, not {nu} by {nv}"
        );
        return Err(Error::invalid("resolution", reason));
    }
    let (origin, u, v) =
        (input::position("origin", origin)?, input::local("u", u)?, input::local("v", v)?);
    let (along, across) = (offset_vector(u), offset_vector(v));
    let spacing = |length: Float32, count: u32| length / Float32::from_i32(count as i32 - 1);
    input::derived(
        "u",
        "the spacing along it, in m,",
        spacing(along.length(), nu),
        input::SMALLEST..=1e6,
    )?;
    let height = along.cross(across).length() / along.length();
    input::derived(
        "v",
        "the spacing at right angles to u, in m,",
        spacing(height, nv),
        input::SMALLEST..=1e6,
    )?;
    let part = |edge: Offset, index: u32, count: u32| {
        let (index, steps) = (i64::from(index), i64::from(count - 1));
        Offset::from_raw(edge.raw().map(|raw| (2 * raw * index + steps).div_euclid(2 * steps)))
    };
    Ok((0..nv)
        .flat_map(|j| (0..nu).map(move |i| origin + part(u, i, nu) + part(v, j, nv)))
        .collect())
}
