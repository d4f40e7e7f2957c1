//! Scenes of the shapes and mixes that the benchmark scenes lack, so that tuning cannot favour those.

use anyhow::{Result, bail, ensure};
use isostep::math::{Angle, Fixed64, Random};
use isostep_scene::{Format, Scene};
use serde_json::{Value, json};

/// Their names. `cargo compare mixes` runs them.
pub const MIXES: [&str; 7] =
    ["marbles", "crates", "rubble", "barrels", "tables", "hillside", "net"];

const USUAL_SIZE: usize = 4000;
const LARGEST_SIZE: usize = 1_000_000;
const FRAMES: u64 = 240;

/// The scene of this name with about `size` shapes.
pub(crate) fn scene(name: &str, size: Option<usize>) -> Result<Scene> {
    let size = size.unwrap_or(USUAL_SIZE);
    ensure!((1..=LARGEST_SIZE).contains(&size), "size must be from 1 to {LARGEST_SIZE}");
    let mut dice = Dice(Random::new(1));
    let rocks: Vec<Value> = (0..8).map(|kind| rock(&mut dice, 8 + 2 * kind)).collect();
    let rock = |index: usize| rocks[index % rocks.len()].clone();
    let (bodies, joints) = match name {
        "marbles" => (pit(size, 1.2, &mut dice, |_, dice| vec![marble(dice)]), Vec::new()),
        "crates" => (pit(size, 1.5, &mut dice, |_, dice| vec![packing_case(dice)]), Vec::new()),
        "rubble" => (pit(size, 1.2, &mut dice, |index, _| vec![rock(index)]), Vec::new()),
        "barrels" => (pit(size, 1.3, &mut dice, |index, _| vec![barrel(index)]), Vec::new()),
        "tables" => (pit(size.div_ceil(5), 2.0, &mut dice, |_, _| table()), Vec::new()),
        "hillside" => (hillside(size, &mut dice, rock), Vec::new()),
        "net" => net(size.isqrt().max(3)),
        _ => bail!("`{name}` is not a mix"),
    };
    let world = json!({ "sleep": false, "frames": FRAMES });
    let text = json!({ "world": world, "body": bodies, "joint": joints }).to_string();
    Ok(Scene::parse(name, &text, Format::Json)?)
}

struct Dice(Random);

impl Dice {
    /// In steps of a thousandth of the range.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.below(1000)) / 1000.0
    }

    fn vector<const N: usize>(&mut self) -> [f64; N] {
        [(); N].map(|()| self.between(-1.0, 1.0) + 0.0005)
    }
}

fn cuboid(half_extents: [f64; 3], position: [f64; 3]) -> Value {
    json!({ "type": "box", "half_extents": half_extents, "position": position })
}

fn marble(dice: &mut Dice) -> Value {
    json!({ "type": "sphere", "radius": dice.between(0.25, 0.55) })
}

fn packing_case(dice: &mut Dice) -> Value {
    cuboid([(); 3].map(|()| dice.between(0.2, 0.42)), [0.0; 3])
}

/// A hull of `corners` points on a ball of half a metre.
fn rock(dice: &mut Dice, corners: usize) -> Value {
    let point = |_| (0.5 * glam::DVec3::from(dice.vector()).normalize()).to_array();
    json!({ "type": "hull", "points": (0..corners).map(point).collect::<Vec<_>>() })
}

/// One in four is a cone.
fn barrel(index: usize) -> Value {
    let kind = if index.is_multiple_of(4) { "cone" } else { "cylinder" };
    json!({ "type": kind, "half_height": 0.45, "radius": 0.35 })
}

fn table() -> Vec<Value> {
    let legs = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|[x, z]| cuboid([0.06, 0.3, 0.06], [0.55 * x, -0.05, 0.35 * z]));
    legs.into_iter().chain([cuboid([0.65, 0.05, 0.45], [0.0, 0.3, 0.0])]).collect()
}

/// `count` bodies, turned at random, fall in ten layers into a pit.
fn pit(
    count: usize,
    spacing: f64,
    dice: &mut Dice,
    shapes: impl Fn(usize, &mut Dice) -> Vec<Value>,
) -> Vec<Value> {
    let side = (count.div_ceil(10) - 1).isqrt() + 1;
    let (inner, height) = (spacing * side as f64 / 2.0, 6.0 * spacing);
    let mut walls = vec![cuboid([inner + 2.0, 1.0, inner + 2.0], [0.0, -1.0, 0.0])];
    for wall in [-inner - 1.0, inner + 1.0] {
        walls.push(cuboid([1.0, height, inner + 2.0], [wall, height, 0.0]));
        walls.push(cuboid([inner + 2.0, height, 1.0], [0.0, height, wall]));
    }
    let falling = (0..count).map(|index| {
        let [x, y, z] = [index % side, index / (side * side), index / side % side]
            .map(|cell| spacing * (cell as f64 + 0.5) + dice.between(-0.02, 0.02));
        let (position, rotation) = ([x - inner, y, z - inner], dice.vector::<4>());
        json!({ "position": position, "rotation": rotation, "shape": shapes(index, dice) })
    });
    [json!({ "kind": "static", "shape": walls })].into_iter().chain(falling).collect()
}

/// Rocks and crates tumble down hills of triangles.
fn hillside(count: usize, dice: &mut Dice, rock: impl Fn(usize) -> Value) -> Vec<Value> {
    /// Cells from one hilltop to the next, and beyond the bodies on each side.
    const WAVE: usize = 16;
    let across = (count - 1).isqrt() + 1;
    let side = across + 2 * WAVE;
    let wave = |step: usize| {
        let degrees = Fixed64::from_raw((step % WAVE) as i64 * (360 << 32) / WAVE as i64);
        Angle::from_degrees(degrees).sin().to_f64()
    };
    let vertex = |at: usize| {
        let [i, k] = [at % side, at / side];
        [2.0 * i as f64, 3.0 * wave(i) * wave(k), 2.0 * k as f64]
    };
    let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    let triangles = cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    let (vertices, triangles): (Vec<_>, Vec<_>) =
        ((0..side * side).map(vertex).collect(), triangles.collect());
    let hills = json!({ "type": "mesh", "vertices": vertices, "triangles": triangles });
    let falling = (0..count).map(|index| {
        let [x, z] = [index % across, index / across]
            .map(|cell| 2.0 * (cell + WAVE) as f64 + dice.between(-0.25, 0.25));
        let shape = if index % 2 == 0 { rock(index / 2) } else { packing_case(dice) };
        json!({ "position": [x, 4.0, z], "rotation": dice.vector::<4>(), "shape": [shape] })
    });
    [json!({ "kind": "static", "shape": [hills] })].into_iter().chain(falling).collect()
}

/// A level square of balls, each joined to its neighbours, hangs from two edges.
fn net(side: usize) -> (Vec<Value>, Vec<Value>) {
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for at in 0..side * side {
        let [i, k] = [at % side, at / side];
        let edge = k == 0 || k == side - 1;
        let kind = if edge { "static" } else { "dynamic" };
        let ball = json!({ "type": "sphere", "radius": 0.3 });
        bodies.push(json!({ "kind": kind, "position": [i, 0, k], "shape": [ball] }));
        let neighbours = [(i > 0 && !edge, 1, [0.5, 0.0]), (k > 0, side, [0.0, 0.5])];
        for (_, back, [x, z]) in neighbours.into_iter().filter(|neighbour| neighbour.0) {
            joints.push(json!({
                "type": "ball", "a": at + 1 - back, "b": at + 1,
                "anchor_a": [x, 0.0, z], "anchor_b": [-x, 0.0, -z],
            }));
        }
    }
    (bodies, joints)
}
