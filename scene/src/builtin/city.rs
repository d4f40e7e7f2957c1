//! A grid of streets on low hills, in which agents walk round the blocks among loose crates.

use std::sync::Arc;

use super::benchmarks::{Jitter, block, side_for};
use super::sine;
use crate::description::{Agent, Body, Contents, Geometry, Kind, Shape};
use crate::import::Grid;
use crate::shared::Shared;

/// From one crossing to the next, and the side of a building, in metres.
const PITCH: f64 = 24.0;
const BUILDING: f64 = 16.0;
/// The side of the terrain's cells, and the cells from one hilltop to the next.
const CELL: f64 = 4.0;
const WAVE: usize = 32;
/// From the terrain's corner to the first crossing. Routes reach one block beyond the others.
const BORDER: f64 = 2.0 * PITCH;
/// Each crossing has a street along x and one along z, each with this many rows of as many agents.
const ROWS: usize = 5;
const ON_A_STREET: usize = ROWS * ROWS;

fn sample(i: usize, k: usize) -> f64 {
    1.5 * sine(i, WAVE) * sine(k, WAVE)
}

/// The point of the terrain at `[x, z]`, raised by `lift`.
fn ground([x, z]: [f64; 2], lift: f64) -> [f64; 3] {
    let [u, v] = [x, z].map(|at| (at + BORDER) / CELL);
    let (i, k, u, v) = (u as usize, v as usize, u.fract(), v.fract());
    let (along_x, along_z) = (sample(i + 1, k), sample(i, k + 1));
    let height = if u + v <= 1.0 {
        sample(i, k) * (1.0 - u - v) + along_x * u + along_z * v
    } else {
        sample(i + 1, k + 1) * (u + v - 1.0) + along_x * (1.0 - v) + along_z * (1.0 - u)
    };
    [x, height + lift, z]
}

/// Size changes the number of blocks.
pub(super) fn city(size: usize) -> Contents {
    let streets = size.div_ceil(ON_A_STREET);
    let side = side_for(streets.div_ceil(2));
    let (mut scene, mut jitter) = (Contents::default(), Jitter::new());
    scene.add(terrain(side));
    for index in 0..(side + 1) * (side + 1) {
        let [x, z] = [index / (side + 1), index % (side + 1)].map(|i| (i as f64 - 0.5) * PITCH);
        let height = 14.0 + jitter.draw(8.0)[0];
        scene.add(block([x, 0.0, z], [BUILDING / 2.0, height, BUILDING / 2.0]));
    }

    let crate_shapes: Arc<[Shape]> = [Shape { density: 100.0, ..Shape::cuboid([0.3; 3]) }].into();
    scene.agents.reserve_exact(size);
    for street in 0..streets {
        let [x, z] = [street / 2 / side, street / 2 % side].map(|i| i as f64 * PITCH);
        let place = |along: f64, across: f64| {
            if street % 2 == 0 { [x + along, z + across] } else { [x + across, z + along] }
        };
        let at = ground(place(7.5 + 3.0 * (street % 4) as f64, 0.75), 0.35);
        scene.add(Body::new(Kind::Dynamic, at, Arc::clone(&crate_shapes)));
        for spot in 0..ON_A_STREET.min(size - street * ON_A_STREET) {
            // Round either end of a block, to the same spot in the street on its far side.
            let (along, across) =
                (6.0 + 3.0 * (spot / ROWS) as f64, 1.5 * (spot % ROWS) as f64 - 3.0);
            let beyond = across + if spot % 2 == 0 { PITCH } else { -PITCH };
            let [lane, end] = jitter.draw(3.0);
            let turn = lane + if end < 0.0 { 0.0 } else { PITCH };
            scene.agents.push(Agent {
                via: [place(turn, across), place(turn, beyond)].into(),
                ..Agent::new(ground(place(along, across), 0.0), Some(place(along, beyond)))
            });
        }
    }
    scene
}

/// For a city of `side` crossings each way.
fn terrain(side: usize) -> Body {
    let columns = (((side - 1) as f64 * PITCH + 2.0 * BORDER) / CELL) as usize + 1;
    let heights = (0..columns * columns).map(|at| Some(sample(at % columns, at / columns)));
    let grid = Shared::new(Grid { columns, heights: heights.collect(), cell_size: None }, None);
    let field = Shape::new(Geometry::HeightField { grid, cell_size: [CELL; 2] });
    Body::new(Kind::Static, [-BORDER, 0.0, -BORDER], [field])
}
