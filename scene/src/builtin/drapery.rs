//! A small yard that has cloth, rope and loose particles, for determinism tests and a first look.

use super::benchmarks::Jitter;
use super::groups_for;
use super::yard::{Yard, dynamic};
use crate::description::{
    Attachment, Body, Contents, Kind, ParticleSet, Pattern, Placed, Shape, Sheet, Tie,
};
use crate::import::Model;
use crate::shared::Shared;

/// The particles of one yard.
pub(super) const YARD_PARTICLES: usize = 480;

/// Size changes the number of yards.
pub(super) fn yards(size: usize) -> Contents {
    let mut scene = Contents::default();
    for index in 0..groups_for(size, YARD_PARTICLES) {
        let yard = &mut Yard::new(&mut scene, index);
        veil(yard);
        hammock(yard);
        flag(yard);
        rope(yard);
        beads(yard);
    }
    scene
}

fn sheet(
    yard: &Yard<'_>,
    origin: [f64; 3],
    [u, v]: [[f64; 3]; 2],
    resolution: [u32; 2],
) -> ParticleSet {
    ParticleSet::new(Pattern::Sheet(Sheet { origin: yard.to_world(origin), u, v, resolution }))
}

/// A sheet falls over a ball in mid-air, and its skirts close on each other underneath.
fn veil(yard: &mut Yard<'_>) {
    let ball = Shape { friction: 1.0, ..Shape::sphere(0.3) };
    yard.add(Body::new(Kind::Static, [-6.02, 1.7, 0.01], [ball]));
    let veil = sheet(yard, [-7.0, 2.1, -1.0], [[2.0, 0.0, 0.0], [0.0, 0.0, 2.0]], [16, 16]);
    yard.add_set(ParticleSet { radius: 0.02, friction: 1.0, linear_damping: 0.5, ..veil });
}

/// A sheet that is pinned at its corners catches a ball of four times its mass.
fn hammock(yard: &mut Yard<'_>) {
    let hammock = sheet(yard, [-1.0, 1.5, -1.0], [[2.0, 0.0, 0.0], [0.0, 0.0, 2.0]], [10, 10]);
    let (pinned, compliance, damping) = (vec![0, 9, 90, 99], 1e-3, 5.0);
    yard.add_set(ParticleSet { mass: 2.0, radius: 0.02, pinned, compliance, damping, ..hammock });
    yard.add(dynamic([0.1, 2.1, 0.05], Shape { density: 70.0, ..Shape::sphere(0.3) }));
}

/// It starts across the wind, and is blown round.
fn flag(yard: &mut Yard<'_>) {
    let flag = sheet(yard, [4.0, 4.0, 0.0], [[0.0, -0.75, 0.0], [0.0, 0.0, 1.35]], [6, 10]);
    let (pinned, wind) = ((0..6).collect(), Some([12.0, 0.0, 1.0]));
    yard.add_set(ParticleSet { mass: 0.15, pinned, wind, ..flag });
}

/// A box of ten times the rope's mass swings from it.
fn rope(yard: &mut Yard<'_>) {
    let load =
        yard.add(dynamic([1.2, 2.2, -6.0], Shape { density: 185.0, ..Shape::cuboid([0.15; 3]) }));
    let ends = [[0.0, 3.95, -6.0], [1.2, 2.35, -6.0]].map(|end| yard.to_world(end));
    let knot = Attachment { particles: vec![15], body: load, anchor: None, tie: Tie::default() };
    let rope = ParticleSet::new(Pattern::Line { ends, resolution: 16 });
    yard.add_set(ParticleSet { mass: 0.5, pinned: vec![0], attachments: vec![knot], ..rope });
}

/// Beads fall on each other and on the ground.
fn beads(yard: &mut Yard<'_>) {
    let mut jitter = Jitter::new();
    let bead = |index: u32| {
        let [dx, dz] = jitter.draw(0.015);
        let [x, z, y] = [index % 4, index / 4 % 4, index / 16].map(|i| 0.14 * f64::from(i));
        // The layers are staggered, as particles do not roll and would stay in their columns.
        yard.to_world([x + 0.4 * y + dx, 0.3 + y, 6.0 + z + 0.3 * y + dz])
    };
    let model = Model { vertices: (0..48).map(bead).collect(), triangles: Vec::new() };
    let points = Placed::as_it_lies(Shared::new(model, None));
    let beads = ParticleSet::new(Pattern::Loose { points, velocities: Vec::new() });
    yard.add_set(ParticleSet { mass: 0.1, radius: 0.05, self_collision: true, ..beads });
}
