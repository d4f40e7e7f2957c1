//! Scenes of the shapes and mixes that the benchmark scenes lack, so that tuning cannot favour those.

use anyhow::{Result, bail, ensure};
use isostep::math::{Angle, Fixed64, Random};
use isostep_scene::{Format, Scene};
use serde_json::{Value, json};

/// Their names. `cargo compare mixes` runs them.
pub const MIXES: [&str; 9] =
    ["marbles", "crates", "rubble", "barrels", "tables", "hillside", "quarry", "net", "cables"];

const USUAL_SIZE: usize = 4000;
const LARGEST_SIZE: usize = 1_000_000;
const FRAMES: u64 = 240;
/// The links of a cable.
const CABLE: usize = 100;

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
        "hillside" => (hillside(size, &mut dice, mesh, rock), Vec::new()),
        "quarry" => (hillside(size, &mut dice, height_field, barrel), Vec::new()),
        "cables" => cables(size.div_ceil(CABLE)),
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

/// Hills that are 6 m high and 32 m apart, at whole metres.
fn hill(x: usize, z: usize) -> f64 {
    let wave = |metres: usize| {
        let degrees = Fixed64::from_raw((metres % 32) as i64 * (360 << 32) / 32);
        Angle::from_degrees(degrees).sin().to_f64()
    };
    3.0 * wave(x) * wave(z)
}

/// A square of hills, in cells of 2 m.
fn mesh(metres: usize) -> Value {
    let side = metres / 2 + 1;
    let vertex = |at: usize| {
        let [x, z] = [at % side, at / side].map(|cell| 2 * cell);
        [x as f64, hill(x, z), z as f64]
    };
    let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    let triangles =
        cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    let (vertices, triangles): (Vec<_>, Vec<_>) =
        ((0..side * side).map(vertex).collect(), triangles.collect());
    json!({ "type": "mesh", "vertices": vertices, "triangles": triangles })
}

/// The same, in cells of 1 m.
fn height_field(metres: usize) -> Value {
    let row = |z: usize| (0..=metres).map(|x| hill(x, z)).collect::<Vec<_>>();
    json!({ "type": "heightfield", "heights": (0..=metres).map(row).collect::<Vec<_>>(), "cell_size": [1, 1] })
}

/// Crates and as many `others` tumble down the hills.
fn hillside(
    count: usize,
    dice: &mut Dice,
    ground: fn(usize) -> Value,
    others: impl Fn(usize) -> Value,
) -> Vec<Value> {
    /// In metres, so that none falls off.
    const BORDER: usize = 32;
    let across = (count - 1).isqrt() + 1;
    let hills = json!({ "kind": "static", "shape": [ground(2 * (across + BORDER))] });
    let falling = (0..count).map(|index| {
        let [x, z] = [index % across, index / across]
            .map(|cell| (2 * cell + BORDER) as f64 + dice.between(-0.25, 0.25));
        let shape = if index % 2 == 0 { others(index / 2) } else { packing_case(dice) };
        json!({ "position": [x, 4.0, z], "rotation": dice.vector::<4>(), "shape": [shape] })
    });
    [hills].into_iter().chain(falling).collect()
}

/// Chains of balls, long enough to be solved exactly, swing down from level.
fn cables(count: usize) -> (Vec<Value>, Vec<Value>) {
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for (z, x) in (0..count).flat_map(|z| (0..=CABLE).map(move |x| (z, x))) {
        bodies.push(knot([x, z], x == 0));
        joints.extend((x > 0).then(|| tie(bodies.len() - 1, bodies.len(), [0.5, 0.0])));
    }
    (bodies, joints)
}

fn knot([x, z]: [usize; 2], fixed: bool) -> Value {
    let (kind, ball) =
        (if fixed { "static" } else { "dynamic" }, json!({ "type": "sphere", "radius": 0.3 }));
    json!({ "kind": kind, "position": [x, 0, z], "shape": [ball] })
}

/// A ball joint halfway between the knots with these ids.
fn tie(a: usize, b: usize, [x, z]: [f64; 2]) -> Value {
    json!({ "type": "ball", "a": a, "b": b, "anchor_a": [x, 0.0, z], "anchor_b": [-x, 0.0, -z] })
}

/// A level square of balls, each joined to its neighbours, hangs from two edges.
fn net(side: usize) -> (Vec<Value>, Vec<Value>) {
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for at in 0..side * side {
        let [i, k] = [at % side, at / side];
        let edge = k == 0 || k == side - 1;
        bodies.push(knot([i, k], edge));
        joints.extend((i > 0 && !edge).then(|| tie(at, at + 1, [0.5, 0.0])));
        joints.extend((k > 0).then(|| tie(at + 1 - side, at + 1, [0.0, 0.5])));
    }
    (bodies, joints)
}
