//! Crowds of characters and of agents on level ground. Published figures depend on every number here.

use std::f64::consts::TAU;

use super::benchmarks::{HEADINGS, Jitter, WALKING_SPEED, block, centred, on_ground, side_for};
use super::sine;
use crate::description::{Agent, Character, Contents, Door};

/// A square with one walker to each square metre, whose neighbours all head other ways.
fn interleaved(size: usize) -> impl Iterator<Item = ([f64; 3], [f64; 2])> {
    let (side, mut jitter) = (side_for(size), Jitter::new());
    (0..size).map(move |index| {
        let (i, k, [dx, dz]) = (index / side, index % side, jitter.draw(0.1));
        ([centred(i, side) + dx, 0.0, centred(k, side) + dz], HEADINGS[(i + 2 * k) % 4])
    })
}

/// Size changes the side of the square.
pub(super) fn characters(size: usize) -> Contents {
    let half = side_for(size) as f64 / 2.0 + 200.0;
    let characters = interleaved(size).map(|(feet, walk)| Character::new(feet, walk)).collect();
    Contents { characters, ..on_ground(half, half, 0) }
}

/// Size changes the side of the square. Each goal lies beyond it, and at least a minute away.
pub(super) fn crossing(size: usize) -> Contents {
    let side = side_for(size) as f64;
    let seconds = (side / WALKING_SPEED).max(60.0);
    let agent = |(feet @ [x, _, z], [along_x, along_z]): ([f64; 3], [f64; 2])| {
        Agent::new(feet, Some([x + along_x * seconds, z + along_z * seconds]))
    };
    let half = side / 2.0 + WALKING_SPEED * seconds + 50.0;
    Contents { agents: interleaved(size).map(agent).collect(), ..on_ground(half, half, 0) }
}

/// Agents stand a metre apart on a ring, and each crosses to the far side. Size changes its radius,
/// and adds rings around it. Then the innermost go to the outermost.
pub(super) fn circle(size: usize) -> Contents {
    const ONE_RING: usize = 250;
    let rings = side_for(size.div_ceil(ONE_RING));
    let places = size.div_ceil(rings);
    let inner = (places as f64 / TAU).max(3.0);
    let agent = |index: usize| {
        let (ring, place) = (index / places, index % places);
        let (x, z) = (sine(4 * place + places, 4 * places), sine(place, places));
        let (from, to) = (inner + ring as f64, inner + (rings - 1 - ring) as f64);
        Agent::new([x * from, 0.0, z * from], Some([-x * to, -z * to]))
    };
    let half = inner + rings as f64 + 50.0;
    Contents { agents: (0..size).map(agent).collect(), ..on_ground(half, half, 0) }
}

/// A square of agents passes a door, and forms again beyond it. Size changes the side of the square.
pub(super) fn bottleneck(size: usize) -> Contents {
    const DOOR: Door = Door { position: [0.0; 3], width: 1.0 };
    /// From the wall to the nearest agent at the start, and to the nearest goal.
    const CLEAR: [f64; 2] = [2.0, 6.0];
    let (side, mut jitter) = (side_for(size), Jitter::new());
    let half = side as f64 + 50.0;
    let mut scene = on_ground(half, half, 0);
    for sign in [-1.0, 1.0] {
        let centre = [0.0, 1.5, sign * (half + DOOR.width) / 2.0];
        scene.bodies.push(block(centre, [0.1, 1.5, (half - DOOR.width) / 2.0]));
    }
    let agent = |index: usize| {
        let (rank, z, [dx, dz]) = (index / side, centred(index % side, side), jitter.draw(0.1));
        let goal = [CLEAR[1] + (side - 1 - rank) as f64, z];
        let feet = [dx - CLEAR[0] - rank as f64, 0.0, z + dz];
        Agent { via: [[0.0, 0.0], [1.0, 0.0]].into(), ..Agent::new(feet, Some(goal)) }
    };
    Contents { agents: (0..size).map(agent).collect(), door: Some(DOOR), ..scene }
}
