//! The swept box of every shape that is awake or has changed.

use isostep_kernels::bounds::{Sweep, swept_box};
use isostep_kernels::convert::{UNIT_PER_RAW, float, rate_chunk};
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Float32};
use isostep_schedule::{Outputs, ScatterPlan, Tasks, scatter};

use crate::collision::{Colliders, Moves, Proxies};
use crate::dynamics::Bodies;
use crate::rules::Constants;
use crate::tuning::Tune;

#[derive(Default)]
pub(crate) struct BoundsCache {
    /// The shapes of awake bodies, as of this version of the bodies.
    awake_shapes: ScatterPlan,
    version: Option<u64>,
    listed: Outputs<Vec<u32>>,
    moves: Outputs<Moves>,
}

impl BoundsCache {
    fn list_shapes(&mut self, (tasks, tune): (&Tasks, &Tune), bodies: &Bodies) {
        let partition = tasks.split(bodies.awake.len(), tune.grain(1024));
        tasks.for_each(partition.count(), self.listed.lend(partition.count()), |task, shapes| {
            shapes.clear();
            for &slot in &bodies.awake[partition.range(task)] {
                bodies.records[slot as usize].shapes.iter().for_each(|&shape| shapes.push(shape));
            }
        });
        let count = self.listed.iter().map(Vec::len).sum();
        self.awake_shapes.set_phases(tasks, [count].into_iter(), |mut all| {
            for shapes in self.listed.iter() {
                all.split_off_mut(..shapes.len()).expect("they add up").copy_from_slice(shapes);
            }
        });
    }
}

pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    proxies: &mut Proxies,
    cache: &mut BoundsCache,
) {
    if cache.version.replace(bodies.version) != Some(bodies.version) {
        cache.list_shapes((tasks, tune), bodies);
    }
    proxies.begin(tasks, colliders.hot.len());

    let partition = tasks.split(cache.awake_shapes.phase(0).len(), tune.grain(256));
    let (round, (boxes, searched, leaves)) = (proxies.round, proxies.columns());
    let parts = (
        scatter(boxes, &cache.awake_shapes, 0, partition, 1),
        scatter(searched, &cache.awake_shapes, 0, partition, 1),
        cache.moves.lend(partition.count()),
    );
    tasks.for_each(partition.count(), parts, |_, (mut boxes, mut searched, moves)| {
        moves.clear();
        for (position, &slot) in boxes.indices().iter().enumerate() {
            let shape = (slot, &colliders.hot[slot as usize]);
            let swept = moving_box(rules, bodies, colliders, slot);
            let search = (round, searched.get_mut(position));
            let proxy = boxes.get_mut(position);
            if let Some(moved) = proxy.update(shape, swept, (true, tune.slack), search) {
                moves.push(moved, proxy, leaves);
            }
        }
    });
    proxies.collect((tasks, tune.grain(4096)), &cache.moves);

    for &slot in &colliders.stale {
        let collider = &colliders.hot[slot as usize];
        let body = collider.owner.slot as usize;
        if collider.removed {
            proxies.remove(slot);
        } else if !bodies.is_awake(body) {
            let sweep = Sweep { travel: Vec3::zero(), padding: rules.reuse.margin };
            let swept = swept_box(
                colliders.pose(slot, bodies.states[body].pose()),
                collider.extents,
                sweep,
            );
            let proxy = &mut proxies.boxes[slot as usize];
            let search = (round, &mut proxies.searched[slot as usize]);
            let moved =
                proxy.update((slot, collider), (swept, sweep.travel), (false, tune.slack), search);
            proxies.apply(moved.as_slice());
        }
    }
}

/// An awake shape's swept box, and its expected displacement.
#[inline(always)]
fn moving_box(
    rules: &Constants,
    bodies: &Bodies,
    colliders: &Colliders,
    slot: u32,
) -> (Aabb, Vec3) {
    let collider = &colliders.hot[slot as usize];
    let body = collider.owner.slot as usize;
    let (state, scale) = (&bodies.states[body], UNIT_PER_RAW * rules.frame);
    let travel = Vec3::from(rate_chunk(state.velocity.raw(), scale));
    let mut turn = Vec3::from(rate_chunk(state.angular_velocity.raw(), scale)).length();

    // A frame's acceleration moves a body by about half of a·t², so the whole is a safe bound.
    let (response, square) = (&bodies.responses[body], rules.frame * rules.frame);
    let mut surge = rules.gravity_strength * response.inverse_mass.to_array()[3].abs() * square;
    if bodies.any_loaded() {
        let load = bodies.load(body);
        surge += response.acceleration(load).length() * square;
        turn += response.angular_acceleration_bound(load) * square;
    }
    let mut padding = rules.reuse.margin + surge.min(rules.solver.max_speed * rules.frame);
    padding += turn.min(float(2.0)) * collider.reach;
    // Later collision passes can use pairs in whatever direction the body is deflected.
    padding += if rules.passes > 1 { travel.length() } else { Float32::ZERO };
    let pose = colliders.pose(slot, state.pose());
    (swept_box(pose, collider.extents, Sweep { travel, padding }), travel)
}
