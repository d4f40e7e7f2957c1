//! Building sets, and measuring them in `f64`.

use crate::support::*;

pub fn dot(a: V, b: V) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A level square of side `size`, centred above the origin.
pub fn sheet(size: f64, height: f64, side: u32) -> ParticleSetDef {
    ParticleSetDef::cloth(
        [-size / 2.0, height, -size / 2.0],
        [size, 0.0, 0.0],
        [0.0, 0.0, size],
        [side; 2],
    )
}

pub fn corners(side: u32) -> [u32; 4] {
    [0, side - 1, side * (side - 1), side * side - 1]
}

pub fn line(from: V, to: V, count: u32) -> ParticleSetDef {
    let share = move |i: u32| f64::from(i) / f64::from(count - 1);
    ParticleSetDef::rope(
        (0..count).map(|i| [0, 1, 2].map(|k| from[k] + (to[k] - from[k]) * share(i))),
    )
}

pub trait Gauge {
    fn spawn(&mut self, def: ParticleSetDef) -> BodyId;
    /// A loose set of one particle.
    fn grain(&mut self, set: ParticleSetDef, particle: ParticleDef) -> ParticleId;
    fn places(&self, set: BodyId) -> Vec<V>;
    fn place(&self, particle: ParticleId) -> V;
    fn pace(&self, particle: ParticleId) -> V;
    fn fastest(&self, set: BodyId) -> f64;
    fn lowest(&self, set: BodyId) -> f64;
    fn momentum(&self, set: BodyId) -> V;
    fn sleeps(&self, set: BodyId) -> bool;
    /// How many times an edge of either set passes through a triangle of the other.
    fn crossings(&self, first: BodyId, second: BodyId) -> usize;
}

impl Gauge for World {
    fn spawn(&mut self, def: ParticleSetDef) -> BodyId {
        self.add_particle_set(def).unwrap()
    }

    fn grain(&mut self, set: ParticleSetDef, particle: ParticleDef) -> ParticleId {
        let set = self.spawn(set);
        self.add_particle(set, particle).unwrap()
    }

    fn places(&self, set: BodyId) -> Vec<V> {
        self.particle_set(set).unwrap().positions().iter().map(|place| place.to_f64()).collect()
    }

    fn place(&self, particle: ParticleId) -> V {
        let set = self.particle_set(particle.set()).unwrap();
        set.positions()[set.index_of(particle).unwrap()].to_f64()
    }

    fn pace(&self, particle: ParticleId) -> V {
        let set = self.particle_set(particle.set()).unwrap();
        set.velocities()[set.index_of(particle).unwrap()].to_f64()
    }

    fn fastest(&self, set: BodyId) -> f64 {
        self.particle_set(set)
            .unwrap()
            .velocities()
            .iter()
            .map(|v| length(v.to_f64()))
            .fold(0.0, f64::max)
    }

    fn lowest(&self, set: BodyId) -> f64 {
        self.places(set).iter().map(|place| place[1]).fold(f64::MAX, f64::min)
    }

    fn momentum(&self, set: BodyId) -> V {
        let set = self.particle_set(set).unwrap();
        [0, 1, 2].map(|k| {
            set.masses().zip(set.velocities()).map(|(mass, v)| mass.to_f64() * v.to_f64()[k]).sum()
        })
    }

    fn sleeps(&self, set: BodyId) -> bool {
        self.particle_set(set).unwrap().is_asleep()
    }

    fn crossings(&self, first: BodyId, second: BodyId) -> usize {
        let count = |of_edges: BodyId, of_faces: BodyId| {
            let (ends, corners) = (self.places(of_edges), self.places(of_faces));
            let set = self.particle_set(of_edges).unwrap();
            let mut edges: Vec<[u32; 2]> =
                set.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            if edges.is_empty() {
                edges.extend(set.links());
            }
            let faces = self.particle_set(of_faces).unwrap().triangles();
            let through = |edge: &[u32; 2]| {
                let apart = |face: &&[u32; 3]| {
                    of_edges != of_faces || !edge.iter().any(|end| face.contains(end))
                };
                let ends = edge.map(|end| ends[end as usize]);
                faces
                    .iter()
                    .filter(apart)
                    .filter(|face| pierces(ends, face.map(|i| corners[i as usize])))
                    .count()
            };
            edges.iter().map(through).sum::<usize>()
        };
        count(first, second) + if first == second { 0 } else { count(second, first) }
    }
}

fn pierces([p, q]: [V; 2], [a, b, c]: [V; 3]) -> bool {
    let volume = |o: V, x: V, y: V, z: V| dot(cross(sub(x, o), sub(y, o)), sub(z, o));
    if (0..3).any(|k| {
        p[k].max(q[k]) < a[k].min(b[k]).min(c[k]) || p[k].min(q[k]) > a[k].max(b[k]).max(c[k])
    }) {
        return false;
    }
    let sides = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
    volume(a, b, c, p) * volume(a, b, c, q) < -1e-18
        && (sides.iter().all(|&s| s > 0.0) || sides.iter().all(|&s| s < 0.0))
}

/// The mean and the largest stretch along the rows and columns of a square grid, as shares.
pub fn stretch(places: &[V], side: usize, size: f64) -> [f64; 2] {
    let rest = size / (side - 1) as f64;
    let along = (0..side * side).filter(|i| i % side + 1 < side).map(|i| (i, i + 1));
    let links = along.chain((0..side * (side - 1)).map(|i| (i, i + side)));
    let each: Vec<f64> =
        links.map(|(a, b)| (length(sub(places[a], places[b])) / rest - 1.0).abs()).collect();
    [each.iter().sum::<f64>() / each.len() as f64, each.iter().copied().fold(0.0, f64::max)]
}
