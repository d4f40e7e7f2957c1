//! Criterion benchmarks of the general shapes: contacts, distance fields, queries, hulls and broad
//! phases.
//!
//! Contacts and queries take 1,024 seeded items an iteration, so a time in microseconds is close to
//! the time of one item in nanoseconds. The others report their own items a second.

use std::cell::LazyCell;
use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use glam::{DQuat, DVec3};
use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::convert::{float, offset_vector};
use isostep_kernels::convex::Convex;
use isostep_kernels::form::{Form, Placed, meet};
use isostep_kernels::hull::Hull;
use isostep_kernels::narrow::Patches;
use isostep_kernels::shape::{Geometry, Kind};
use isostep_kernels::target::{Approach, Probe, Ray};
use isostep_kernels::tree::CoarseBox;
use isostep_kernels::triangles::{HeightField, Mesh};
use isostep_kernels::volume::{Cluster, Sdf};
use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Offset, Pose, Position, Rotation};

const COUNT: usize = 1024;
/// The gap within which shapes have a contact, in metres.
const MARGIN: f64 = 0.02;
/// Samples along each side of the ground, half a metre apart.
const GROUND: u32 = 129;

fn measure(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    items: usize,
    run: impl FnMut(&mut Bencher),
) {
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(items as u64));
    group.bench_function(name, run);
    group.finish();
}

fn raw(metres: f64) -> i64 {
    (metres * 1_048_576.0).round() as i64
}

fn offset(metres: impl Into<DVec3>) -> Offset {
    Offset::from_raw(metres.into().to_array().map(raw))
}

fn in_cube(random: &mut fastrand::Rng) -> DVec3 {
    [(); 3].map(|()| random.f64() * 2.0 - 1.0).into()
}

fn on_sphere(random: &mut fastrand::Rng) -> DVec3 {
    let (y, (sin, cos)) = (random.f64() * 2.0 - 1.0, (random.f64() * TAU).sin_cos());
    (DVec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt()).with_y(y)
}

/// A turn of up to `most` radians about any axis.
fn rotation(random: &mut fastrand::Rng, most: f64) -> Rotation {
    let turn = DQuat::from_axis_angle(on_sphere(random), random.f64() * most);
    Rotation::from_raw(turn.to_array().map(|part| (part * f64::from(1 << 30)).round() as i32))
}

/// `count` points on a sphere a metre across.
fn ball(count: usize) -> Vec<Offset> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| offset(on_sphere(&mut random) * 0.5)).collect()
}

/// The mesh of a square grid of vertices.
fn grid(side: u32, place: impl Fn(u32, u32) -> DVec3) -> Mesh {
    let vertices = (0..side * side).map(|index| offset(place(index % side, index / side)));
    let cells = (0..side * (side - 1)).filter(|index| index % side < side - 1);
    let triangles = cells.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    Mesh::new(vertices.collect(), triangles.collect()).unwrap()
}

/// A closed ring of 2,048 triangles, a metre across.
fn torus() -> Mesh {
    grid(33, |i, k| {
        let [around, tube] = [i, k].map(|step| f64::from(step % 32) * TAU / 32.0);
        DQuat::from_rotation_y(around)
            * DVec3::new(0.35 + 0.15 * tube.cos(), 0.15 * tube.sin(), 0.0)
    })
}

fn hills(i: u32, k: u32) -> DVec3 {
    let [x, z] = [i, k].map(|step| f64::from(step) * 0.5);
    DVec3::new(x, 0.4 * (0.7 * x).sin() * (0.5 * z).cos(), z)
}

/// One of each kind of shape. The movable ones are about a metre across.
struct Shapes {
    primitives: [Geometry; 6],
    hulls: [Hull; 2],
    cluster: Cluster,
    sdf: Sdf,
    mesh: Mesh,
    field: HeightField,
}

impl Shapes {
    fn new() -> Self {
        let primitives = [
            (Kind::Sphere, [0.0, 0.0, 0.0], 0.5),
            (Kind::Capsule, [0.0, 0.4, 0.0], 0.25),
            (Kind::Box, [0.5, 0.5, 0.5], 0.0),
            (Kind::Cylinder, [0.4, 0.5, 0.4], 0.0),
            (Kind::Cone, [0.5, 0.5, 0.5], 0.0),
            (Kind::Box, [10.0, 0.5, 10.0], 0.0),
        ];
        let heights = (0..GROUND * GROUND).map(|i| Some(raw(hills(i % GROUND, i / GROUND).y)));
        Self {
            primitives: primitives.map(|(kind, core, radius)| Geometry {
                kind,
                core: offset(core),
                radius: raw(radius),
            }),
            hulls: [32, 1024].map(|count| Hull::new(&ball(count)).unwrap()),
            cluster: Cluster::new(ball(512), raw(0.05)).unwrap(),
            sdf: Sdf::bake(&torus(), None).unwrap(),
            mesh: grid(GROUND, hills),
            field: HeightField::new(GROUND as usize, heights.collect(), [raw(0.5); 2]).unwrap(),
        }
    }

    fn named(&self, name: &str) -> Form<'_> {
        match name {
            "sphere" => Form::Primitive(&self.primitives[0]),
            "capsule" => Form::Primitive(&self.primitives[1]),
            "box" => Form::Primitive(&self.primitives[2]),
            "cylinder" => Form::Primitive(&self.primitives[3]),
            "cone" => Form::Primitive(&self.primitives[4]),
            "slab" => Form::Primitive(&self.primitives[5]),
            "hull32" => Form::Hull(&self.hulls[0]),
            "hull1024" => Form::Hull(&self.hulls[1]),
            "cluster" => Form::Cluster(&self.cluster),
            "sdf" => Form::Sdf(&self.sdf),
            "mesh" => Form::Mesh(&self.mesh),
            "field" => Form::HeightField(&self.field),
            _ => panic!("no shape is named {name}"),
        }
    }
}

fn half_extents(form: Form<'_>) -> DVec3 {
    form.summary().half.to_f64().into()
}

/// The least gap of a pair at rest, if it has a contact.
fn least_gap([below, above]: [Form<'_>; 2], pose: Pose, patches: &mut Patches) -> Option<f64> {
    let hint = offset_vector(offset(DVec3::Y));
    let approach = Approach { margin: float(MARGIN as f32), travel: Vec3::zero(), hint };
    let pair = [Placed { form: below, pose: Pose::IDENTITY }, Placed { form: above, pose }];
    let touches = meet(&pair, &approach, patches).touches;
    let points = touches.iter().flat_map(|touch| &touch.patch.points[..touch.patch.count]);
    points.map(|point| point.to_array()[3].to_f64()).reduce(f64::min)
}

/// Poses at which the second shape has been lowered up to a millimetre into the first.
fn resting_poses(forms @ [below, above]: [Form<'_>; 2], most_turn: f64) -> Vec<Pose> {
    let (mut random, mut patches) = (fastrand::Rng::with_seed(2), Patches::default());
    let half = half_extents(below);
    let top = half.y + above.summary().outer_radius.to_f64();
    let pose = |_| {
        let mut place = (in_cube(&mut random) * half * 0.5).with_y(top);
        let rotation = rotation(&mut random, most_turn);
        loop {
            let pose = Pose { position: Position::ORIGIN + offset(place), rotation };
            match least_gap(forms, pose, &mut patches) {
                Some(gap) if gap <= 0.0 => return pose,
                gap => place.y -= gap.unwrap_or(MARGIN) + 1e-3,
            }
            assert!(place.y > -top, "the shapes never touch");
        }
    };
    (0..COUNT).map(pose).collect()
}

fn contacts(criterion: &mut Criterion) {
    let (shapes, mut patches) = (LazyCell::new(Shapes::new), Patches::default());
    let convex = [
        ["box", "cylinder"],
        ["cylinder", "cylinder"],
        ["box", "cone"],
        ["hull32", "hull32"],
        ["hull1024", "hull1024"],
    ];
    let on_triangles =
        ["mesh", "field"].map(|floor| ["sphere", "capsule", "box"].map(|s| [floor, s]));
    let volumes = ["slab", "mesh"].map(|floor| ["cluster", "sdf"].map(|shape| [floor, shape]));
    for names in [&convex, on_triangles.as_flattened(), volumes.as_flattened()].concat() {
        for (manner, most_turn) in [("upright", 1e-4), ("tumbled", TAU)] {
            let forms = || names.map(|name| shapes.named(name));
            let poses = LazyCell::new(|| resting_poses(forms(), most_turn));
            let name = format!("{}_on_{}/{manner}", names[1], names[0]);
            measure(criterion, "meet", &name, COUNT, |bencher| {
                let (forms, poses) = (forms(), &*poses);
                let mut gap = |&pose: &Pose| least_gap(black_box(forms), pose, &mut patches);
                bencher.iter(|| poses.iter().filter_map(&mut gap).sum::<f64>());
            });
        }
    }
}

fn baking(criterion: &mut Criterion) {
    let mesh = torus();
    for voxels in [32, 64] {
        let voxel = Some(raw(1.0 / f64::from(voxels)));
        measure(criterion, "sdf", &format!("bake/{voxels}"), mesh.triangles.len(), |bencher| {
            bencher.iter(|| Sdf::bake(black_box(&mesh), voxel).unwrap());
        });
    }
}

/// Rays from a metre or so above a shape towards points of its box.
fn rays(form: Form<'_>) -> Vec<Ray> {
    let (mut random, half) = (fastrand::Rng::with_seed(3), half_extents(form));
    let ray = |_| {
        let aim = in_cube(&mut random) * half * 0.8;
        let origin = offset(aim.with_y(half.y + 1.5) + in_cube(&mut random));
        let direction = (offset(aim) - origin).direction().unwrap();
        Ray { origin, direction, limit: Distance::from_raw(raw(100.0)) }
    };
    (0..COUNT).map(ray).collect()
}

fn queries(criterion: &mut Criterion) {
    let shapes = LazyCell::new(Shapes::new);
    let rotation = rotation(&mut fastrand::Rng::with_seed(4), TAU);
    let sphere = Convex::Sphere { radius: float(0.2) };
    let cube = Convex::Box { half: Vec3::all(float(0.2)) };
    let names = "sphere capsule box cylinder cone hull32 hull1024 cluster sdf mesh field";
    for name in names.split(' ') {
        let cast = |shape| {
            move |form: Form<'_>, ray: &Ray| {
                let probe = Probe { shape, centre: ray.origin, rotation };
                form.target().cast(&probe, ray.direction, ray.limit).is_some()
            }
        };
        let kinds: [(&str, Query<'_>); 4] = [
            ("ray", &|form, ray| form.target().ray(ray).is_some()),
            ("cast_sphere", &cast(sphere)),
            ("cast_box", &cast(cube)),
            ("closest", &|form, ray| form.target().closest(ray.origin, ray.limit).is_some()),
        ];
        for (kind, hits) in kinds {
            measure(criterion, kind, name, COUNT, |bencher| {
                let form = shapes.named(name);
                let rays = rays(form);
                let count = || rays.iter().filter(|ray| hits(black_box(form), ray)).count();
                assert!(count() > 0, "nothing is hit");
                bencher.iter(count);
            });
        }
    }
}

type Query<'a> = &'a dyn Fn(Form<'_>, &Ray) -> bool;

fn hulls(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(5);
    let filled = (0..100_000).map(|_| offset(in_cube(&mut random))).collect();
    for (name, points) in [("sphere", ball(32)), ("sphere", ball(4096)), ("filled_box", filled)] {
        let name = format!("build/{name}/{}", points.len());
        measure(criterion, "hull", &name, points.len(), |bencher| {
            bencher.iter(|| Hull::new(black_box(&points)).unwrap());
        });
    }
    let directions: Vec<_> = ball(COUNT).into_iter().map(|point| -offset_vector(point)).collect();
    for count in [8, 32, 256, 4096] {
        let hull = Hull::new(&ball(count)).unwrap();
        measure(criterion, "hull", &format!("support/{count}"), COUNT, |bencher| {
            bencher.iter(|| directions.iter().map(|&d| black_box(&hull).support(d)).sum::<usize>());
        });
    }
}

fn broad(criterion: &mut Criterion) {
    let (mut random, mut search) = (fastrand::Rng::with_seed(6), PairSearch::default());
    for (count, room) in [(1_000, 10_000), (8_000, 20_000)] {
        // Each box overlaps about eight others, and one is a floor beneath them all.
        let floor = CoarseBox { min: [-1 << 20, -1000, -1 << 20], max: [1 << 20, 0, 1 << 20] };
        let boxes: Vec<_> = (1..count)
            .map(|_| [(); 3].map(|()| random.i32(0..room)))
            .map(|min| CoarseBox { min, max: min.map(|part| part + 1000) })
            .chain([floor])
            .collect();
        for (name, method) in [
            ("brute_force", Method::BruteForce),
            ("sweep_and_prune", Method::SweepAndPrune),
            ("kd_tree", Method::KdTree),
            ("tree", Method::Tree),
        ] {
            measure(criterion, "broad", &format!("{name}/{count}"), count, |bencher| {
                let mut pairs = 0_u64;
                bencher.iter(|| search.run(method, black_box(&boxes), &mut |_, _| pairs += 1));
                assert!(pairs > 0, "no boxes overlap");
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = contacts, baking, queries, hulls, broad
}
criterion_main!(benches);
