//! Gathers the particles' motions into the stored state, and shows the sets to queries.

use isostep_kernels::body::Notes;
use isostep_kernels::convert::{UNIT_PER_RAW, float, offset_vector, rate_chunk, vector_offset};
use isostep_kernels::particle::Particles;
use isostep_kernels::sweep::{Ball, first_landing};
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset, Position};
use isostep_schedule::parking_lot::Mutex;
use isostep_schedule::{Tasks, chunks};

use crate::collision::{Colliders, Proxies};
use crate::dynamics::Bodies;
use crate::events::Events;
use crate::particles::{Set, Sets};
use crate::rules::Constants;
use crate::step::commit::CLAMPS;
use crate::step::{Plan, Solved};
use crate::tuning::Tune;
use crate::{Cluster, Event, Filter, ShapeDef, ShapeId};

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(in crate::step) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    plan: &Plan,
    colliders: &Colliders,
    proxies: &Proxies,
    packs: &Solved,
    large: &Solved,
    sets: &mut Sets,
    bodies: &mut Bodies,
    events: &mut Events,
) {
    for place in sets.awake.iter().map(|&place| place as usize) {
        let (set, (share, first)) = (&mut sets.all[place], plan.set_places[place].get());
        let motions = &[&[][..], &packs.particles, &large.particles][share][first..];
        let (gravity, filter) =
            (rules.solver.gravity * set.traits.gravity_scale, set.traits.filter);
        let partition = tasks.split(set.len(), tune.grain(1024));
        let Particles { positions, velocities, inverse_masses, radii } = &mut set.particles;
        let (noted, walls) =
            (Mutex::new(Notes::CALM), Walls { bodies, colliders, proxies, filter });
        let columns = (chunks(positions, partition), chunks(velocities, partition));
        tasks.for_each(partition.count(), columns, |task, (positions, velocities)| {
            let mut notes = Notes::CALM;
            for (index, (position, velocity)) in
                partition.range(task).zip(positions.iter_mut().zip(velocities))
            {
                let (from, expected) =
                    (*position, Vec3::from(rate_chunk(velocity.raw(), UNIT_PER_RAW * rules.pass)));
                let pull = (inverse_masses[index] > Float32::ZERO).then_some(gravity);
                notes =
                    notes.with(motions[index].commit((position, velocity), pull, &rules.solver));
                // Its contacts were found for the way that it was going, and a link may have jerked it off that.
                let allowed = radii[index] + rules.reuse.margin * float(0.5);
                if pull.is_some()
                    && (Vec3::from(motions[index].shift) - expected).length_squared()
                        > allowed * allowed
                {
                    *position =
                        walls.stop(Ball { centres: [from, *position], radius: radii[index] });
                }
            }
            let mut noted = noted.lock();
            *noted = noted.with(notes);
        });
        let notes = noted.into_inner();
        if !notes.has(Notes::CALM) {
            bodies.calm[set.slot as usize] = 0;
        }
        let clamped = CLAMPS.into_iter().filter(|&(note, _)| notes.has(note));
        events.ranges.extend(clamped.map(|(_, quantity)| Event::Range { body: set.id, quantity }));
        set.note_motion();
    }
}

struct Walls<'a> {
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    proxies: &'a Proxies,
    filter: Filter,
}

impl Walls<'_> {
    /// Where a particle ends if static shapes stop it.
    fn stop(&self, ball: Ball) -> Position {
        let (Self { bodies, colliders, .. }, mut share) = (self, Float32::ONE);
        self.proxies.overlapping(&ball.bounds(), true, |shape| {
            if colliders.stops_particles(shape, self.filter) {
                let body = &bodies.states[colliders.hot[shape as usize].owner.slot as usize];
                let placed = colliders.placed(shape, body.pose());
                share = share.min(first_landing(&ball, placed.form, [placed.pose; 2]));
            }
        });
        let [from, to] = ball.centres;
        if share < Float32::ONE {
            from + vector_offset(offset_vector(to - from) * share)
        } else {
            to
        }
    }
}

pub(in crate::step) fn show(
    _: &Tasks,
    sets: &Sets,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
) {
    sets.solved().for_each(|set| show_to_queries(set, bodies, colliders));
}

/// Gives the stand-in of an awake, queryable set a cluster of its particles. One that is empty, or
/// spread too wide for a cluster, gets none.
pub(crate) fn show_to_queries(set: &Set, bodies: &mut Bodies, colliders: &mut Colliders) {
    if !set.traits.queryable {
        return;
    }
    let (slot, positions) = (set.slot as usize, &set.particles.positions);
    let shape =
        Cluster::new(positions.iter().map(|&position| position - positions[0]), set.traits.radius)
            .and_then(|cluster| ShapeDef::cluster(&cluster).filter(set.traits.filter).check());
    let (owner, shapes) = (bodies.owner(slot), &mut bodies.records[slot].shapes);
    bodies.version += u64::from(shape.is_ok() == shapes.is_empty());
    let Ok(shape) = shape else { return shapes.drain(..).for_each(|old| colliders.remove(old)) };
    bodies.states[slot].position = positions[0];
    match shapes.first() {
        Some(&old) => colliders.replace(old, shape, owner, Offset::ZERO),
        None => shapes.push(colliders.add(ShapeId::new(set.id, 0), shape, owner, Offset::ZERO)),
    }
}
