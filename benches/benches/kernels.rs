//! Criterion benchmarks of the kernels, each on every backend that this CPU has.
//!
//! An iteration handles 1,024 seeded items that fit in the second-level cache, as a pack does, so
//! a time in microseconds is close to the time of one item in nanoseconds.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, Bencher, Criterion, Throughput, criterion_group, criterion_main};
use isostep_kernels::body::{BodyState, Load, Motion, Response};
use isostep_kernels::contact::{
    Impulses, Link, Manifold, Placement, Reference, Refresh, ReuseRules, Surface, build,
};
use isostep_kernels::convert::{float, rotation_quat};
use isostep_kernels::narrow::{FAR, Patch, Routine, ShapePair, Sink, collide};
use isostep_kernels::shape::Extents;
use isostep_kernels::solver::{
    BodyInput, BodyPass, BodyView, ContactInput, Integrate, Layout, Line, RowPass, Settings,
    Softness, SolveRows, SolverBody, SolverMass, body_chunks,
};
use isostep_kernels::tree::{CoarseBox, Tree};
use isostep_math::lanes::{Backend, Float32x4, Quat, Vec3, dispatch};
use isostep_math::{AngularVelocity, Float32, Position, Rotation, Velocity};

const COUNT: usize = 1024;

fn backends() -> impl Iterator<Item = Backend> {
    let wider = Some(Backend::widest()).filter(|&widest| widest != Backend::FOUR);
    [Backend::FOUR].into_iter().chain(wider)
}

fn measure(criterion: &mut Criterion, group: &str, name: &str, run: impl FnMut(&mut Bencher)) {
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(COUNT as u64));
    group.bench_function(name, run);
    group.finish();
}

fn chunk(values: [f32; 4]) -> Float32x4 {
    Float32x4::new(values.map(float))
}

fn in_cube(random: &mut fastrand::Rng) -> Vec3 {
    [(); 3].map(|()| float(random.f32() * 2.0 - 1.0)).into()
}

/// Counts points, so that the work cannot be optimised away.
struct Points(usize);

impl Sink for Points {
    fn touch(&mut self, _: usize, patch: &Patch) {
        self.0 += black_box(patch).count;
    }

    fn tie_break(&self, _: usize) -> Vec3 {
        Vec3::all(Float32::ONE)
    }
}

/// Pairs that overlap by a millimetre along one direction: stacked, or turned any way as in a pile.
fn shape_pairs(extents: [Extents; 2], stacked: bool) -> Vec<ShapePair> {
    let mut random = fastrand::Rng::with_seed(1);
    let pair = |_| {
        let spread = float(if stacked { 1e-4 } else { 2.0 });
        let rotations = [(); 2]
            .map(|()| Quat { v: in_cube(&mut random) * spread, w: Float32::ONE }.normalized());
        let up = rotations[0].to_matrix().y;
        let reach = |side: usize| {
            let along = rotations[side].to_matrix().transpose_mul(up);
            along.abs().dot(extents[side].core()) + extents[side].radius()
        };
        let aside = in_cube(&mut random).cross(up) * float(0.1);
        ShapePair {
            offset: (up * (reach(0) + reach(1) - float(1e-3)) + aside).with(float(0.02)),
            rotations: rotations.map(Float32x4::from),
            extents,
        }
    };
    (0..COUNT).map(pair).collect()
}

fn narrow(criterion: &mut Criterion) {
    let [sphere, capsule, cube] =
        [[0.0, 0.0, 0.0, 0.5], [0.0, 0.6, 0.0, 0.3], [0.5, 0.5, 0.5, 0.0]]
            .map(|values| Extents(chunk(values)));
    for (name, routine, extents, stacked) in [
        ("spheres", Routine::Round, [sphere, sphere], false),
        ("capsules", Routine::Round, [capsule, capsule], false),
        ("box_sphere", Routine::BoxSphere, [cube, sphere], false),
        ("box_capsule", Routine::BoxCapsule, [cube, capsule], false),
        ("boxes_stacked", Routine::BoxBox, [cube, cube], true),
        ("boxes_tumbled", Routine::BoxBox, [cube, cube], false),
    ] {
        let pairs = shape_pairs(extents, stacked);
        for backend in backends() {
            measure(criterion, "narrow", &format!("{name}/x{}", backend.width()), |bencher| {
                let mut points = Points(0);
                bencher.iter(|| collide(backend, routine, black_box(&pairs), &mut points));
                assert!(points.0 > 0, "no pair touches");
            });
        }
    }
}

/// The tree's lanes are integers, whose instructions are chosen at compile time: it has no backend.
fn tree(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(2);
    // Each box overlaps about eight others.
    let boxes: Vec<_> = (0..COUNT)
        .map(|_| [(); 3].map(|()| random.i32(0..10_000)))
        .map(|min| CoarseBox { min, max: min.map(|part| part + 1000) })
        .collect();
    let (items, mut tree) = ((0..COUNT as u32).collect::<Vec<_>>(), Tree::default());
    let bounds = |item: u32| boxes[item as usize];
    tree.rebuild(&items, bounds);
    measure(criterion, "tree", "rebuild", |bencher| {
        bencher.iter(|| tree.rebuild(black_box(&items), bounds));
    });
    let leaves: Vec<_> = tree.items().map(bounds).collect();
    measure(criterion, "tree", "refit", |bencher| {
        bencher.iter(|| {
            leaves.iter().enumerate().for_each(|(leaf, bounds)| tree.set(leaf, black_box(bounds)));
            tree.refit();
        });
    });
    measure(criterion, "tree", "query", |bencher| {
        bencher.iter(|| {
            let mut found = 0;
            for bounds in &leaves {
                tree.query(black_box(bounds), |item| found += item);
            }
            found
        });
    });
}

/// Unit boxes in twos, one nearly at rest on the other: contact `i` joins bodies `2i` and `2i + 1`.
struct Stacks {
    settings: Settings,
    slots: Vec<u32>,
    states: Vec<BodyState>,
    responses: Vec<Response>,
    loads: Vec<Load>,
    links: Vec<Link>,
    manifolds: Vec<Manifold>,
    references: Vec<Reference>,
    impulses: Vec<Impulses>,
}

impl Stacks {
    fn new(points: usize, spins: bool) -> Self {
        let (mut random, substep) = (fastrand::Rng::with_seed(3), float(1.0 / 240.0));
        let mut slow = || [(); 3].map(|()| random.i32(-10_000..10_000));
        let states: Vec<_> = (0..2 * COUNT as i64)
            .map(|slot| BodyState {
                position: Position::from_raw([(slot / 2) << 21, (slot % 2) << 20, 0]),
                rotation: Rotation::IDENTITY,
                velocity: Velocity::from_raw(slow()),
                angular_velocity: AngularVelocity::from_raw(if spins { slow() } else { [0; 3] }),
            })
            .collect();
        let response = Response {
            inverse_mass: chunk([1.0; 4]),
            inverse_moments: chunk([6.0, 6.0, 6.0, 0.0]),
            principal: rotation_quat(Rotation::IDENTITY).into(),
            spin_locks: chunk([if spins { 0.0 } else { 1.0 }; 4]),
            damping: chunk([0.0, 0.05, 0.87, 0.0]),
        };
        let layout = Layout::of(points as u32, spins);
        let links = (0..COUNT as u32).map(|index| [2 * index, 2 * index + 1]);
        let (manifolds, references) = states.chunks(2).map(|two| contact(two, points)).unzip();
        Self {
            settings: Settings {
                substep,
                substeps: 4,
                gravity: chunk([0.0, -9.81, 0.0, 0.0]).into(),
                softness: [(60.0, 5.0), (30.0, 10.0)]
                    .map(|(hz, damping)| Softness::new(float(hz), float(damping), substep)),
                joint_softness: Softness::new(float(60.0), float(2.0), substep),
                particle_steps: 8,
                push_speed: float(3.0),
                bounce_speed: float(1e-3),
                max_speed: float(400.0),
                max_angular_speed: float(45.0),
                sleep_speed: float(0.05),
            },
            slots: (0..states.len() as u32).collect(),
            responses: vec![response; states.len()],
            loads: vec![Load::default(); states.len()],
            links: links
                .map(|bodies| Link {
                    bodies,
                    shapes: bodies,
                    feature: 0,
                    shared: false,
                    colour: 0,
                    layout,
                })
                .collect(),
            impulses: vec![Impulses::default(); COUNT],
            states,
            manifolds,
            references,
        }
    }

    fn bodies(&self) -> BodyInput<'_> {
        BodyInput { states: &self.states, responses: &self.responses, loads: &self.loads }
    }
}

/// The contact of two bodies, on the first `count` corners of the upper one.
fn contact(two: &[BodyState], count: usize) -> (Manifold, Reference) {
    let corners = [(-0.5, -0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, 0.5)];
    let points = corners.map(|(x, z)| chunk([x, -0.5, z, -1e-3]));
    let up: Vec3 = chunk([0.0, 1.0, 0.0, 0.0]).into();
    let placements = [(&two[0], up), (&two[1], Vec3::zero())].map(|(state, to_origin)| Placement {
        state,
        to_origin,
        reach: float(0.87),
        radius: Float32::ZERO,
        inner_radius: float(0.5),
    });
    let surface =
        Surface { friction: float(0.5), static_friction: float(0.6), restitution: float(0.3) };
    let rules = ReuseRules { distance: float(0.05), margin: float(0.02) };
    build(&Patch { normal: up, points, count, clearance: FAR }, false, placements, surface, rules)
}

fn refresh(criterion: &mut Criterion) {
    let Stacks { states, links, references, mut manifolds, .. } = Stacks::new(4, true);
    let mut expired = Vec::new();
    for backend in backends() {
        measure(criterion, "contact", &format!("refresh/x{}", backend.width()), |bencher| {
            bencher.iter(|| {
                let refresh = Refresh {
                    states: black_box(&states),
                    links: &links,
                    references: &references,
                    manifolds: &mut manifolds,
                    duration: float(1.0 / 60.0),
                    expired: &mut expired,
                };
                dispatch(backend, refresh);
            });
            assert!(expired.is_empty(), "resting contacts expired");
        });
    }
}

/// What a solve changes. Each iteration starts from a copy, so that none runs on settled rows.
#[derive(Clone)]
struct Solve {
    backend: Backend,
    bodies: Vec<SolverBody>,
    body_storage: Vec<Line>,
    row_storage: Vec<Line>,
}

impl Solve {
    /// The first `count` bodies after [`BodyPass::Begin`], with their masses.
    fn begin(stacks: &Stacks, backend: Backend, count: usize) -> (Self, Vec<SolverMass>) {
        let (width, lines) = (backend.width(), |chunks: usize| vec![Line::default(); chunks / 4]);
        let mut solve = Self {
            backend,
            bodies: vec![SolverBody::default(); count],
            body_storage: lines(count / width * body_chunks(width)),
            row_storage: lines(COUNT / width * stacks.links[0].layout.chunks(true, width)),
        };
        let mut masses = vec![SolverMass::default(); count];
        let (input, slots) = (stacks.bodies(), &stacks.slots);
        solve.over_bodies(stacks, BodyPass::Begin { input, slots, masses: &mut masses });
        (solve, masses)
    }

    fn over_bodies(&mut self, stacks: &Stacks, pass: BodyPass<'_>) {
        let (settings, storage) =
            (&stacks.settings, bytemuck::cast_slice_mut(&mut self.body_storage));
        dispatch(self.backend, Integrate { pass, settings, bodies: &mut self.bodies, storage });
    }

    fn measure(
        &self,
        criterion: &mut Criterion,
        group: &str,
        name: &str,
        mut run: impl FnMut(&mut Self),
    ) {
        measure(criterion, group, &format!("{name}/x{}", self.backend.width()), |bencher| {
            bencher.iter_batched_ref(|| self.clone(), &mut run, BatchSize::PerIteration);
        });
    }
}

fn integrate(criterion: &mut Criterion) {
    let stacks = &Stacks::new(4, true);
    let (input, slots) = (stacks.bodies(), &stacks.slots);
    for backend in backends() {
        let (solve, mut masses) = Solve::begin(stacks, backend, COUNT);
        let mut motions = vec![Motion::default(); COUNT];
        solve.measure(criterion, "bodies", "begin", |solve| {
            solve.over_bodies(stacks, BodyPass::Begin { input, slots, masses: &mut masses });
        });
        solve.measure(criterion, "bodies", "predict", |solve| {
            solve.over_bodies(stacks, BodyPass::Predict);
        });
        solve.measure(criterion, "bodies", "advance", |solve| {
            solve.over_bodies(stacks, BodyPass::Advance);
        });
        solve.measure(criterion, "bodies", "finish", |solve| {
            solve.over_bodies(stacks, BodyPass::Finish { input, slots, motions: &mut motions });
        });
    }
}

/// Lends bodies by index. The engine's view checks its indices once, where this one checks each.
struct View<'a> {
    bodies: &'a mut [SolverBody],
    indices: &'a [u32],
}

impl BodyView for View<'_> {
    #[inline(always)]
    fn window(&mut self, start: usize, len: usize) -> impl BodyView {
        View { bodies: self.bodies, indices: &self.indices[start..][..len] }
    }

    #[inline(always)]
    fn indices(&self) -> &[u32] {
        self.indices
    }

    #[inline(always)]
    fn get(&self, position: usize) -> &SolverBody {
        &self.bodies[self.indices[position] as usize]
    }

    #[inline(always)]
    fn get_mut(&mut self, position: usize) -> &mut SolverBody {
        &mut self.bodies[self.indices[position] as usize]
    }
}

fn rows(criterion: &mut Criterion) {
    for (group, points, spins) in [
        ("rows_upright_one", 1, false),
        ("rows_upright_two", 2, false),
        ("rows_one", 1, true),
        ("rows_two", 2, true),
        ("rows_four", 4, true),
    ] {
        let stacks = Stacks::new(points, spins);
        backends().for_each(|backend| row_passes(criterion, group, &stacks, backend));
    }
}

/// Each pass in the state that a solve's first substep leaves for it.
fn row_passes(criterion: &mut Criterion, group: &str, stacks: &Stacks, backend: Backend) {
    let Stacks { settings, slots, states, links, manifolds, impulses, .. } = stacks;
    let (mut solve, masses) = Solve::begin(stacks, backend, states.len());
    let input =
        &ContactInput { states, links, manifolds, impulses, masses: &masses, partners_move: false };
    let layouts = &vec![links[0].layout; COUNT / backend.width()];
    let indices: &Vec<_> = &links
        .chunks(backend.width())
        .flat_map(|batch| [1, 0].map(|side| batch.iter().map(move |link| link.bodies[side])))
        .flatten()
        .collect();
    for (name, pass) in [
        ("prepare", RowPass::Prepare),
        ("project", RowPass::Project),
        ("relax", RowPass::Relax),
        ("bounce", RowPass::Bounce),
    ] {
        let run = |solve: &mut Solve| {
            let storage = bytemuck::cast_slice_mut(&mut solve.row_storage);
            let (bodies, contacts) = (View { bodies: &mut solve.bodies, indices }, &slots[..COUNT]);
            let rows =
                SolveRows { settings, input, paired: true, layouts, contacts, storage, bodies };
            black_box(rows.run(backend, pass));
        };
        solve.measure(criterion, group, name, run);
        run(&mut solve);
        if pass == RowPass::Project {
            solve.over_bodies(stacks, BodyPass::Advance);
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = narrow, tree, refresh, integrate, rows
}
criterion_main!(benches);
