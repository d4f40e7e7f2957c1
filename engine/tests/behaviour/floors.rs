//! Every shape that can move, on every kind of floor and against every other.

use std::f64::consts::TAU;

use crate::support::*;

/// A shape about a metre across, and how far it reaches along a unit vector of its own frame.
struct Movable {
    name: &'static str,
    shape: ShapeDef,
    reach: Box<dyn Fn(V) -> f64>,
    rolls: bool,
}

fn dot(a: V, b: V) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn farthest(points: Vec<V>, radius: f64) -> Box<dyn Fn(V) -> f64> {
    Box::new(move |along| {
        points.iter().map(|&point| dot(point, along)).fold(0.0, f64::max) + radius
    })
}

fn corners(half: V) -> Vec<V> {
    (0..8)
        .map(|bits| [0, 1, 2].map(|i| if bits >> i & 1 == 0 { -half[i] } else { half[i] }))
        .collect()
}

fn box_mesh(half: V) -> Mesh {
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::new(corners(half), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))
        .unwrap()
}

/// A grid of `side` vertices a side, as triangles.
fn quilt(side: u32, place: impl Fn(f64, f64) -> V) -> (Mesh, Vec<V>) {
    let vertices: Vec<V> =
        (0..side * side).map(|n| place((n % side).into(), (n / side).into())).collect();
    let squares = (0..side * (side - 1)).filter(|n| n % side != side - 1);
    let triangles = squares.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]);
    (Mesh::new(vertices.clone(), triangles).unwrap(), vertices)
}

fn ring() -> (Mesh, Vec<V>) {
    quilt(17, |i, k| {
        let [around, through] = [i, k].map(|step| TAU * (step % 16.0) / 16.0);
        let radius = 0.35 + 0.15 * through.cos();
        [radius * around.cos(), 0.15 * through.sin(), radius * around.sin()]
    })
}

fn ball_field() -> Sdf {
    let place = |n: i32| [n % 37, n / 37 % 37, n / 37 / 37].map(|i| f64::from(i - 18) / 32.0);
    Sdf::from_samples([37; 3], 1.0 / 32.0, (0..37 * 37 * 37).map(|n| length(place(n)) - 0.5))
        .unwrap()
}

fn movables() -> Vec<Movable> {
    let movable = |name, shape, reach, rolls| Movable { name, shape, reach, rolls };
    let radial = |along: V| along[0].hypot(along[2]);
    let brick = [0.5, 0.3, 0.4];
    let wedge = vec![
        [-0.5, -0.3, -0.4],
        [0.5, -0.3, -0.4],
        [0.4, -0.3, 0.4],
        [-0.4, -0.3, 0.4],
        [-0.2, 0.4, 0.0],
        [0.3, 0.3, 0.1],
    ];
    let beads: Vec<V> =
        (0..27).map(|n| [n % 3, n / 3 % 3, n / 9].map(|i| f64::from(i - 1) * 0.3)).collect();
    let (ring, ring_vertices) = ring();
    vec![
        movable("sphere", ShapeDef::sphere(0.5), Box::new(|_| 0.5), true),
        movable("box", ShapeDef::cuboid(brick), farthest(corners(brick), 0.0), false),
        movable(
            "capsule",
            ShapeDef::capsule(0.3, 0.25),
            Box::new(|along| 0.3 * along[1].abs() + 0.25),
            true,
        ),
        movable(
            "cylinder",
            ShapeDef::cylinder(0.4, 0.3),
            Box::new(move |along| 0.4 * along[1].abs() + 0.3 * radial(along)),
            true,
        ),
        movable(
            "cone",
            ShapeDef::cone(0.4, 0.4),
            Box::new(move |along| 0.4 * along[1].max(radial(along) - along[1])),
            true,
        ),
        movable(
            "hull",
            ShapeDef::hull(&Hull::new(wedge.clone()).unwrap()),
            farthest(wedge, 0.0),
            false,
        ),
        movable(
            "cluster",
            ShapeDef::cluster(&Cluster::new(beads.clone(), 0.15).unwrap()),
            farthest(beads, 0.15),
            false,
        ),
        movable(
            "baked field",
            ShapeDef::sdf(&Sdf::from_mesh(&box_mesh(brick), 0.03).unwrap()),
            farthest(corners(brick), 0.0),
            false,
        ),
        movable(
            "sampled field",
            ShapeDef::sdf(&ball_field()).at([-0.5625; 3]),
            Box::new(|_| 0.5),
            true,
        ),
        movable("closed mesh", ShapeDef::mesh(&ring), farthest(ring_vertices, 0.0), false),
    ]
}

/// Particles in a square around the origin, whose tops are at y = 0.
fn pebbles(side: i32, spacing: f64, radius: f64) -> ShapeDef {
    let place = |n: i32| {
        [
            f64::from(n % side - side / 2) * spacing,
            -radius,
            f64::from(n / side - side / 2) * spacing,
        ]
    };
    ShapeDef::cluster(&Cluster::new((0..side * side).map(place), radius).unwrap())
}

fn fine_mesh(side: u32, cell: f64) -> ShapeDef {
    let half = f64::from(side - 1) / 2.0;
    ShapeDef::mesh(&quilt(side, |i, k| [(i - half) * cell, 0.0, (k - half) * cell]).0)
}

/// Floors whose tops are at y = 0, and how far they dip below that within two metres of the origin.
fn floors() -> Vec<(&'static str, ShapeDef, f64)> {
    let (down, slab) = ([0.0, -1.0, 0.0], [6.0, 1.0, 6.0]);
    let (on_its_side, upside_down) = (about([1.0, 0.0, 0.0], TAU / 4.0), [1.0, 0.0, 0.0, 0.0]);
    let heights = HeightField::new(25, [0.0; 625], [0.5, 0.5]).unwrap();
    vec![
        ("box", ShapeDef::cuboid(slab).at(down), 0.0),
        ("vast box", ShapeDef::cuboid([50_000, 1, 50_000]).at([31_000, -1, -45_000]), 0.0),
        ("sphere", ShapeDef::sphere(500).at([0, -500, 0]), 0.004),
        ("capsule", ShapeDef::capsule(10, 500).at([0, -500, 0]).rotation(on_its_side), 0.004),
        ("cylinder", ShapeDef::cylinder(1, 8).at(down), 0.0),
        ("cone", ShapeDef::cone(1, 8).at(down).rotation(upside_down), 0.0),
        ("hull", ShapeDef::hull(&Hull::new(corners(slab)).unwrap()).at(down), 0.0),
        ("mesh", fine_mesh(25, 0.5), 0.0),
        ("height field", ShapeDef::height_field(&heights).at([-6, 0, -6]), 0.0),
        ("cluster", pebbles(81, 0.1, 0.5), 0.005),
        ("field", ShapeDef::sdf(&Sdf::from_mesh(&box_mesh(slab), 0.22).unwrap()).at(down), 0.0),
    ]
}

/// The height of the lowest point of a body.
fn lowest(world: &World, body: BodyId, movable: &Movable) -> f64 {
    let down = rotate(world.body(body).unwrap().rotation().inverse().to_f64(), [0.0, -1.0, 0.0]);
    world.at(body)[1] - (movable.reach)(down)
}

/// Drops a tilted body, and returns how high it sleeps and how deep it ever was.
fn settle(floor: &ShapeDef, movable: &Movable) -> Result<[f64; 2], String> {
    let mut world = world(Rules::default());
    world.put(BodyDef::fixed(), floor.clone());
    let body = BodyDef::dynamic().at([0.13, 1.2, -0.07]).rotation(about([0.6, 0.0, 0.8], 0.9));
    let body = body.angular_damping(if movable.rolls { 3 } else { 0 });
    let (body, mut deepest) = (world.put(body, movable.shape.clone()), 0.0_f64);
    for _ in 0..600 {
        world.run(1);
        deepest = deepest.min(lowest(&world, body, movable));
        if world.asleep(body) {
            return Ok([lowest(&world, body, movable), deepest]);
        }
    }
    Err(format!("is awake at {:?}, moving at {:?}", world.at(body), world.velocity(body)))
}

#[test]
fn every_shape_comes_to_rest_on_every_floor() {
    let (movables, mut faults) = (movables(), Vec::new());
    for (name, floor, dip) in floors() {
        for movable in &movables {
            let fault = match settle(&floor, movable) {
                Ok([height, deepest])
                    if (-0.003 - dip..0.001).contains(&height) && deepest > -0.03 =>
                {
                    continue;
                }
                Ok([height, deepest]) => format!("rests at {height} after sinking to {deepest}"),
                Err(fault) => fault,
            };
            faults.push(format!("{} on {name} {fault}", movable.name));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn shapes_that_can_stand_come_to_rest_on_a_dome() {
    let level = about([0.0, 0.0, 1.0], TAU / 4.0);
    let domes =
        [ShapeDef::sphere(5), ShapeDef::capsule(10, 5).rotation(about([1.0, 0.0, 0.0], TAU / 4.0))];
    let mut faults = Vec::new();
    for movable in
        movables().iter().filter(|movable| !["sphere", "sampled field"].contains(&movable.name))
    {
        for dome in &domes {
            let mut world = world(Rules::default());
            world.put(BodyDef::fixed().at([0, -5, 0]), dome.clone());
            // The capsule lies down, and is tilted only in a way that does not set it rolling.
            let lies = movable.name == "capsule";
            let shape =
                if lies { movable.shape.clone().rotation(level) } else { movable.shape.clone() };
            let height = (movable.reach)(if lies { [1.0, 0.0, 0.0] } else { [0.0, -1.0, 0.0] });
            let body =
                BodyDef::dynamic().at([0.0, 0.7, 0.0]).rotation(about([0.0, 0.0, 1.0], 0.15));
            let body = world.put(body.angular_damping(3), shape);
            world.run(400);
            let [x, y, _] = world.at(body);
            // The dome reaches 12 mm up into the ring.
            if !world.asleep(body) || !(-0.015..0.003).contains(&(x.hypot(y + 5.0) - 5.0 - height))
            {
                faults.push(format!(
                    "{} is at {x}, {y}, moving at {:?}",
                    movable.name,
                    world.velocity(body)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_shape_comes_to_rest_in_a_bumpy_hollow() {
    let height =
        |x: f64, z: f64| 0.06 * (x * x + z * z) + 0.04 * ((4.0 * x).sin() * (3.0 * z).cos() - 1.0);
    let at = |i: f64, k: f64| [i / 4.0 - 3.0, height(i / 4.0 - 3.0, k / 4.0 - 3.0), k / 4.0 - 3.0];
    let (mesh, vertices) = quilt(25, at);
    let heights =
        HeightField::new(25, vertices.iter().map(|vertex| vertex[1]), [0.25, 0.25]).unwrap();
    let above = |n: i32| {
        let [x, y, z] = [n % 49, n / 49 % 17, n / 49 / 17].map(|i| f64::from(i) / 8.0);
        y - 0.5 - height(x - 3.0, z - 3.0)
    };
    let field = Sdf::from_samples([49, 17, 49], 0.125, (0..49 * 17 * 49).map(above)).unwrap();
    let (movables, mut faults) = (movables(), Vec::new());
    for (name, floor) in [
        ("mesh", ShapeDef::mesh(&mesh)),
        ("height field", ShapeDef::height_field(&heights).at([-3, 0, -3])),
        ("field", ShapeDef::sdf(&field).at([-3.0, -0.5, -3.0])),
    ] {
        for movable in &movables {
            match settle(&floor, movable) {
                Ok([height, deepest]) if (-0.08..0.06).contains(&height) && deepest > -0.09 => {}
                outcome => faults.push(format!("{} on {name}: {outcome:?}", movable.name)),
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_shape_comes_to_rest_among_pebbles() {
    let floor = pebbles(41, 0.2, 0.1);
    let fault = |movable: &Movable| match settle(&floor, movable) {
        Ok([height, _]) if (-0.1..0.001).contains(&height) => None,
        outcome => Some(format!("{}: {outcome:?}", movable.name)),
    };
    let faults: Vec<String> = movables().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_floor_catches_every_shape_at_forty_metres_a_second() {
    let (movables, mut faults) = (movables(), Vec::new());
    for (name, floor, _) in floors() {
        for movable in &movables {
            let mut world = world(Rules::default());
            world.put(BodyDef::fixed(), floor.clone());
            let body =
                BodyDef::dynamic().at([0.13, 2.3, -0.07]).rotation(about([0.6, 0.0, 0.8], 0.9));
            let body = world.put(body.velocity([0, -40, 0]), movable.shape.clone());
            let height = |_| {
                world.run(1);
                lowest(&world, body, movable)
            };
            // What lands on a corner spins at up to 50 rad/s, and turns a long way in one frame.
            let deepest = (0..10).map(height).fold(0.0, f64::min);
            if deepest < -0.15 {
                faults.push(format!("{} on {name} sinks to {deepest}", movable.name));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_pair_of_shapes_collides_and_keeps_its_momentum() {
    let (movables, mut faults) = (movables(), Vec::new());
    for (index, first) in movables.iter().enumerate() {
        for second in &movables[index..] {
            let mut world = world(weightless());
            let bodies = [(first, -1.0, [0.6, 0.0, 0.8]), (second, 1.0, [0.0, 0.8, 0.6])].map(
                |(movable, side, axis)| {
                    let body =
                        BodyDef::dynamic().at([side, 0.03 * side, 0.0]).rotation(about(axis, 0.5));
                    world.put(body.velocity([-4.0 * side, 0.0, 0.0]), movable.shape.clone())
                },
            );
            let momentum = |world: &World| {
                [0, 1, 2].map(|i| {
                    bodies.iter().map(|&body| world.mass(body) * world.velocity(body)[i]).sum()
                })
            };
            let before = momentum(&world);
            world.run(40);
            let drift = length(sub(momentum(&world), before))
                / (world.mass(bodies[0]) + world.mass(bodies[1]));
            let [a, b] = bodies.map(|body| world.velocity(body));
            // Even a glancing blow takes more than a quarter of the speed at which they closed.
            if drift > 1e-3 || a[0] - b[0] > 6.0 || length(sub(a, b)) > 8.0 {
                faults.push(format!("{} and {} leave at {a:?} and {b:?}", first.name, second.name));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_frictionless_field_crosses_flat_floors_without_a_bump() {
    let field = ShapeDef::sdf(&Sdf::from_mesh(&box_mesh([0.5; 3]), 0.03).unwrap());
    let ground = ShapeDef::sdf(&Sdf::from_mesh(&box_mesh([8.0, 0.5, 2.0]), 0.11).unwrap())
        .at([0.0, -0.5, 0.0]);
    let solids =
        [cube(), ShapeDef::sphere(0.5), ShapeDef::cylinder(0.5, 0.4), ShapeDef::capsule(0.2, 0.3)];
    let on_ground = solids.into_iter().chain([field.clone()]).map(|shape| (ground.clone(), shape));
    for (floor, shape) in on_ground.chain([(fine_mesh(65, 0.25), field)]) {
        let mut world = world(awake());
        world.put(BodyDef::fixed(), floor);
        let body = BodyDef::dynamic().at([-6.0, 0.5, -0.5]).velocity([10.0, 0.0, 1.0]);
        let body = world.put(body, shape.clone().friction(0));
        for _ in 0..66 {
            world.run(1);
            let [x, y, z] = world.velocity(body);
            assert!((x - 10.0).hypot(z - 1.0) < 0.01 && y < 0.01, "{shape:?}: {x} {y} {z}");
        }
    }
}

#[test]
fn closed_meshes_stand_in_a_stack() {
    let (mut world, block) = (world(Rules::default()), ShapeDef::mesh(&box_mesh([0.5; 3])));
    world.floor(slab());
    let stack = [0.5, 1.5, 2.5, 3.5]
        .map(|y| world.put(BodyDef::dynamic().at([0.0, y, 0.0]), block.clone()));
    world.run(180);
    assert!(stack.iter().all(|&body| world.asleep(body)));
    assert_near(length(sub(world.at(stack[3]), [0.0, 3.5, 0.0])), 0.0, 0.01);
}

#[test]
fn a_ring_hangs_on_a_peg() {
    let mut world = world(Rules::default());
    let level = about([1.0, 0.0, 0.0], TAU / 4.0);
    world.put(BodyDef::fixed().rotation(level), ShapeDef::capsule(1, 0.05));
    let body = BodyDef::dynamic()
        .at([0.02, 0.0, 0.0])
        .rotation(level)
        .angular_damping(2)
        .linear_damping(2);
    let body = world.put(body, ShapeDef::mesh(&ring().0));
    world.run(600);
    assert!(world.asleep(body));
    // The hole is a polygon of radius 0.2 m.
    assert_near(world.at(body)[1], -0.148, 0.005);
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_spot_comes_to_rest_on_every_floor() {
    let folder = std::path::PathBuf::from(std::env::var_os("ISOSTEP_DATA").unwrap());
    let text = std::fs::read_to_string(folder.join("meshes/spot_triangulated.obj")).unwrap();
    let rows = |key| {
        text.lines().filter_map(move |line| line.strip_prefix(key)).map(|line: &str| {
            let mut numbers = line.split_whitespace().map(|word| word.split('/').next().unwrap());
            [(); 3].map(|()| numbers.next().unwrap().parse::<f64>().unwrap())
        })
    };
    let vertices: Vec<V> = rows("v ").collect();
    let mesh = Mesh::new(vertices.clone(), rows("f ").map(|f| f.map(|i| i as u32 - 1))).unwrap();
    let spot = Movable {
        name: "spot",
        shape: ShapeDef::mesh(&mesh),
        reach: farthest(vertices, 0.0),
        rolls: false,
    };
    for (name, floor, dip) in floors() {
        let [height, _] = settle(&floor, &spot).unwrap();
        assert!((-0.003 - dip..0.001).contains(&height), "at {height} on {name}");
    }
}
