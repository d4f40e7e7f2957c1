//! The scenes on which engines are compared. Published figures depend on every number here, and on
//! the order in which bodies are made.

use std::sync::Arc;

use isostep::JointKind;

use super::yard::LYING;
use super::{groups_for, sine};
use crate::description::{
    Body, Contents, Geometry, Kind, ParticleSet, Pattern, Settings, Shape, Sheet,
};
use crate::import::Grid;
use crate::shared::Shared;

/// In metres a second.
pub(super) const WALKING_SPEED: f64 = 1.4;
pub(super) const HEADINGS: [[f64; 2]; 4] =
    [[WALKING_SPEED, 0.0], [0.0, WALKING_SPEED], [-WALKING_SPEED, 0.0], [0.0, -WALKING_SPEED]];

/// A linear congruential generator with the constants of Numerical Recipes.
pub(super) struct Jitter(u32);

impl Jitter {
    pub fn new() -> Self {
        Self(1)
    }

    /// Offsets along x and z, each from `-reach` up to `reach`.
    pub fn draw(&mut self, reach: f64) -> [f64; 2] {
        [(); 2].map(|()| {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            reach * (f64::from(self.0 >> 16) / 32768.0 - 1.0)
        })
    }
}

/// Where item `index` of `count` lies in a row that is centred on zero, in spacings.
pub(super) fn centred(index: usize, count: usize) -> f64 {
    index as f64 - (count - 1) as f64 / 2.0
}

/// The side of the smallest square grid that has `cells` cells.
pub(super) fn side_for(cells: usize) -> usize {
    (cells - 1).isqrt() + 1
}

pub(super) fn block(position: [f64; 3], half_extents: [f64; 3]) -> Body {
    Body::new(Kind::Static, position, [Shape::cuboid(half_extents)])
}

/// A sleepless world with room for `size` bodies and a few walls.
fn on_floor(floor: Body, size: usize) -> Contents {
    let mut bodies = Vec::with_capacity(size + 5);
    bodies.push(floor);
    let settings = Settings { sleep: false, ..Settings::default() };
    Contents { settings, bodies, ..Contents::default() }
}

/// The same, on a box whose top is at zero.
pub(super) fn on_ground(half_x: f64, half_z: f64, size: usize) -> Contents {
    on_floor(block([0.0, -1.0, 0.0], [half_x, 1.0, half_z]), size)
}

/// Makes upright capsules that share one shape.
fn walkers() -> impl Fn([f64; 2], [f64; 2]) -> Body {
    let shapes: Arc<[Shape]> = [Shape::capsule(0.6, 0.3)].into();
    move |[x, z], steer| Body {
        velocity: [steer[0], 0.0, steer[1]],
        lock_rotation: [true; 3],
        steer: Some(steer),
        ..Body::new(Kind::Dynamic, [x, 0.9, z], Arc::clone(&shapes))
    }
}

/// Size changes the width of the front, and the depth only once the front is a single file.
pub(super) fn crowd(size: usize) -> Contents {
    let ranks = groups_for(size, 2).min(50);
    let width = groups_for(size, 2 * ranks);
    let mut scene = on_ground(100.0, width as f64 / 2.0 + 50.0, 2 * ranks * width);
    let (mut jitter, walker) = (Jitter::new(), walkers());
    for side in [-1.0, 1.0] {
        for i in 0..ranks {
            for k in 0..width {
                let [dx, dz] = jitter.draw(0.1);
                let at = [side * (1 + i) as f64 + dx, centred(k, width) + 0.25 * side + dz];
                scene.bodies.push(walker(at, [-WALKING_SPEED * side, 0.0]));
            }
        }
    }
    scene
}

/// Size keeps the field's sides at about 8 to 5.
pub(super) fn melee(size: usize) -> Contents {
    let along_z = (size * 5 / 8).isqrt().max(1);
    let along_x = groups_for(size, along_z);
    let half_ground = (along_x as f64 / 2.0).max(200.0);
    let mut scene = on_ground(half_ground, half_ground, along_x * along_z);
    let (mut jitter, walker) = (Jitter::new(), walkers());
    for i in 0..along_x {
        for k in 0..along_z {
            let [dx, dz] = jitter.draw(0.01);
            let at = [0.62 * centred(i, along_x) + dx, 0.62 * centred(k, along_z) + dz];
            scene.bodies.push(walker(at, HEADINGS[(i + 2 * k) % 4]));
        }
    }
    scene
}

/// Size changes the width of the pit, so that there are never more than 16 layers.
pub(super) fn pile(size: usize) -> Contents {
    let side = side_for(size.div_ceil(16));
    // Counted in centimetres so that the usual pit's 15 m is exact.
    let inner = ((side - 1) * 115 + 240) as f64 / 200.0;
    let outer = inner + 2.0;
    let mut scene = on_ground(outer, outer, size);
    for wall in [-(inner + 1.0), inner + 1.0] {
        scene.bodies.push(block([wall, 15.0, 0.0], [1.0, 15.0, outer]));
        scene.bodies.push(block([0.0, 15.0, wall], [outer, 15.0, 1.0]));
    }
    let shapes: [Arc<[Shape]>; 3] =
        [Shape::sphere(0.5), Shape::cuboid([0.4; 3]), Shape::capsule(0.2, 0.3)].map(|s| [s].into());
    let mut jitter = Jitter::new();
    for index in 0..size {
        let (j, i, k) = (index / (side * side), index / side % side, index % side);
        let stagger = if j % 2 == 1 { 0.25 } else { -0.25 };
        let [dx, dz] = jitter.draw(0.05);
        let position = [
            centred(i, side) * 1.15 + stagger + dx,
            1.0 + 1.15 * j as f64,
            centred(k, side) * 1.15 + stagger + dz,
        ];
        scene.bodies.push(Body::new(Kind::Dynamic, position, Arc::clone(&shapes[(i + j + k) % 3])));
    }
    scene
}

/// Size changes the number of pyramids, never their height.
pub(super) fn pyramids(size: usize) -> Contents {
    const BASE: usize = 10;
    const BOXES: usize = BASE * (BASE + 1) / 2;
    let count = groups_for(size, BOXES);
    let along_x = side_for(count.div_ceil(2));
    let along_z = count.div_ceil(along_x);
    let mut scene = on_ground((6 * along_x + 10) as f64, (2 * along_z + 10) as f64, count * BOXES);
    let cube: Arc<[Shape]> = [Shape::cuboid([0.5; 3])].into();
    for pyramid in 0..count {
        let x = centred(pyramid / along_z, along_x) * 12.0;
        let z = centred(pyramid % along_z, along_z) * 4.0;
        for row in 0..BASE {
            for i in 0..BASE - row {
                let position = [x + centred(i, BASE - row), 0.5 + row as f64, z];
                scene.bodies.push(Body::new(Kind::Dynamic, position, Arc::clone(&cube)));
            }
        }
    }
    scene
}

/// Size changes the number of chains, never their length.
pub(super) fn chains(size: usize) -> Contents {
    const LINKS: usize = 20;
    let count = groups_for(size, LINKS);
    let settings = Settings { sleep: false, ..Settings::default() };
    let mut scene = Contents { settings, ..Contents::default() };
    scene.bodies.reserve_exact(count * (LINKS + 1));
    scene.joints.reserve_exact(count * LINKS);
    let (shapes, terms): (Arc<[Shape]>, _) = ([Shape::capsule(0.15, 0.1)].into(), Arc::default());
    for chain in 0..count {
        let z = centred(chain, count);
        let (mut last, mut end) = (scene.add(Body::new(Kind::Static, [0.0, 12.0, z], [])), 0.0);
        for i in 0..LINKS {
            let link =
                Body::new(Kind::Dynamic, [0.25 + 0.5 * i as f64, 12.0, z], Arc::clone(&shapes));
            let link = scene.add(Body { rotation: LYING, ..link });
            let anchors = [Some([0.0, end, 0.0]), Some([0.0, -0.25, 0.0])];
            scene.join(JointKind::Ball, [last, link], anchors, &terms);
            (last, end) = (link, 0.25);
        }
    }
    scene
}

/// Size changes the side of the field, and leaves the hills and the spacing of the bodies alone.
pub(super) fn terrain(size: usize) -> Contents {
    /// Samples from one hilltop to the next.
    const WAVE: usize = 32;
    /// Samples beyond the bodies, on both sides together, so that none rolls off.
    const BORDER: usize = 56;
    let along_z = (size / 2).isqrt().max(1);
    let along_x = groups_for(size, along_z);
    let side = (2 * along_x).max(4 * along_z) + BORDER;
    let waves: Vec<_> = (0..side).map(|step| sine(step, WAVE)).collect();
    let heights = (0..side * side).map(|at| Some(2.0 * waves[at % side] * waves[at / side]));
    let grid =
        Shared::new(Grid { columns: side, heights: heights.collect(), cell_size: None }, None);
    let field = Shape::new(Geometry::HeightField { grid, cell_size: [1.0; 2] });
    let corner = centred(0, side);
    let mut scene =
        on_floor(Body::new(Kind::Static, [corner, 0.0, corner], [field]), along_x * along_z);

    let [ball, log]: [Arc<[Shape]>; 2] =
        [Shape::sphere(0.5), Shape::capsule(0.4, 0.3)].map(|shape| [shape].into());
    let mut jitter = Jitter::new();
    for i in 0..along_x {
        for k in 0..along_z {
            let [dx, dz] = jitter.draw(0.25);
            let position = [2.0 * centred(i, along_x) + dx, 4.0, 4.0 * centred(k, along_z) + dz];
            scene.bodies.push(if (i + k) % 2 == 0 {
                Body::new(Kind::Dynamic, position, Arc::clone(&ball))
            } else {
                Body { rotation: LYING, ..Body::new(Kind::Dynamic, position, Arc::clone(&log)) }
            });
        }
    }
    scene
}

/// Size is the number of particles along each side, and leaves their spacing and mass alone.
pub(super) fn cloth(side: usize) -> Contents {
    /// In metres, and in kilograms a square metre.
    const SPACING: f64 = 1.0 / 32.0;
    const DENSITY: f64 = 0.25;
    let width = SPACING * (side - 1) as f64;
    let sheet = Sheet {
        origin: [-width / 2.0, width + 1.0, 0.0],
        u: [width, 0.0, 0.0],
        v: [0.0, 0.0, width],
        resolution: [side as u32; 2],
    };
    let settings = Settings { sleep: false, ..Settings::default() };
    let mut scene = Contents { settings, ..Contents::default() };
    scene.add_set(ParticleSet {
        mass: DENSITY * SPACING * SPACING * (side * side) as f64,
        radius: 0.005,
        // As in Rapier by default. With it on, a comparison would time little but Rapier's contacts.
        self_collision: false,
        pinned: vec![0, side as u32 - 1],
        ..ParticleSet::new(Pattern::Sheet(sheet))
    });
    scene
}
