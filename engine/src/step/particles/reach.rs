//! Finds what each awake set of particles touches, and wakes it: shapes, other sets and whatever it
//! is bound to. A sleeping set is woken by an active shape that comes to touch it.

use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::convert::{UNIT_PER_RAW, float, rate_chunk, raw_distance, vector_offset};
use isostep_kernels::particle::{Nearby, ShapeContact, ShapeScratch};
use isostep_kernels::tree::CoarseBox;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Aabb, Distance, Float32};
use isostep_schedule::{Outputs, Tasks};

use crate::collision::{Colliders, Proxies, coarse, mean_friction};
use crate::dynamics::{Bodies, Contacts, Sleepers};
use crate::particles::{Far, Set, Sets};
use crate::rules::Constants;
use crate::step::link::refresh_woken;
use crate::tuning::Tune;

#[derive(Default)]
pub(crate) struct ReachCache {
    /// The sets of this round, each with the number of tiles before its own; then the total.
    round: Vec<(usize, usize)>,
    /// By set: it has had its round.
    done: Vec<bool>,
    found: Outputs<Found>,
    search: PairSearch,
    boxes: Vec<CoarseBox>,
    /// The awake sets' places and their partners, as they are and as they were.
    edges: [Vec<[u32; 2]>; 2],
    expired: Vec<u32>,
}

/// What one task found.
#[derive(Default)]
struct Found {
    contacts: Vec<ShapeContact>,
    /// For each set that it looked at: its place, its tiles' bounds, and where its contacts end.
    sets: Vec<(usize, Aabb, usize)>,
    shapes: Vec<u32>,
    scratch: ShapeScratch,
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(in crate::step) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    colliders: &Colliders,
    proxies: &Proxies,
    sets: &mut Sets,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    sleepers: &mut Sleepers,
    cache: &mut ReachCache,
) {
    if sets.all.is_empty() {
        return;
    }
    let first_woken = contacts.len();
    for set in &mut sets.all {
        let Some(bounds) = set.bounds.filter(|_| !bodies.is_awake(set.slot as usize)) else {
            continue;
        };
        let mut approached = false;
        for fixed in [false, true] {
            proxies.overlapping(&bounds, fixed, |shape| approached |= proxies.is_active(shape));
        }
        if approached {
            set.weave(bodies);
            let (finder, found) =
                (Finder { rules, bodies, colliders, proxies }, &mut Found::default());
            let touched = (0..set.woven().tiles.len() as u32).any(|tile| {
                finder.touch(set, tile, true, found);
                !found.contacts.is_empty()
            });
            if touched {
                sleepers.wake_body(set.slot as usize, bodies, contacts);
            }
        }
    }

    cache.done.clear();
    cache.done.resize(sets.all.len(), false);
    while cache.begin_round(sets, bodies) {
        cache.find_contacts(tasks, tune, &Finder { rules, bodies, colliders, proxies }, sets);
        cache.find_partners(sets);
        for &(place, _) in &cache.round[..cache.round.len() - 1] {
            for &slot in &sets.all[place].partners {
                sleepers.wake_body(slot as usize, bodies, contacts);
            }
        }
    }
    refresh_woken(first_woken, tune, bodies, contacts, &mut cache.expired);

    sets.awake.clear();
    sets.awake.extend((0..).zip(&cache.done).filter(|(_, done)| **done).map(|(place, _)| place));
    cache.edges.swap(0, 1);
    let [edges, before] = &mut cache.edges;
    edges.clear();
    for set in sets.solved() {
        edges.extend(set.partners.iter().map(|&partner| [set.slot, partner]));
    }
    sets.version += u64::from(edges != before);
}

impl ReachCache {
    /// Lists the awake sets that have not had their round. Returns whether there are any.
    fn begin_round(&mut self, sets: &mut Sets, bodies: &Bodies) -> bool {
        self.round.clear();
        let mut tiles = 0;
        for (place, (set, done)) in sets.all.iter_mut().zip(&mut self.done).enumerate() {
            if bodies.is_awake(set.slot as usize) && !std::mem::replace(done, true) {
                set.weave(bodies);
                set.contacts.clear();
                set.bounds = None;
                self.round.push((place, tiles));
                tiles += set.woven().tiles.len();
            }
        }
        self.round.push((usize::MAX, tiles));
        self.round.len() > 1
    }

    fn find_contacts(&mut self, tasks: &Tasks, tune: &Tune, finder: &Finder<'_>, sets: &mut Sets) {
        let (round, all) = (&self.round, &sets.all);
        let partition = tasks.split(round[round.len() - 1].1, tune.grain(64));
        tasks.for_each(partition.count(), self.found.lend(partition.count()), |task, found| {
            found.contacts.clear();
            found.sets.clear();
            for job in partition.range(task) {
                let (place, first) = round[round.partition_point(|&(_, first)| first <= job) - 1];
                let mut bounds = finder.touch(&all[place], (job - first) as u32, false, found);
                if let Some((_, earlier, _)) = found.sets.pop_if(|last| last.0 == place) {
                    bounds = bounds.union(&earlier);
                }
                found.sets.push((place, bounds, found.contacts.len()));
            }
        });
        for found in self.found.iter() {
            let mut start = 0;
            for &(place, bounds, end) in &found.sets {
                let set = &mut sets.all[place];
                set.bounds = Some(set.bounds.map_or(bounds, |earlier| earlier.union(&bounds)));
                set.contacts
                    .extend_from_slice(&found.contacts[std::mem::replace(&mut start, end)..end]);
            }
        }
    }

    fn find_partners(&mut self, sets: &mut Sets) {
        let round = &self.round[..self.round.len() - 1];
        for &(place, _) in round {
            let mut partners = std::mem::take(&mut sets.all[place].partners);
            drop_held_contacts(&mut sets.all[place]);
            let Set { contacts, bonds, .. } = &sets.all[place];
            partners.clear();
            partners.extend(
                contacts.chunk_by(|first, second| first.body == second.body).map(|run| run[0].body),
            );
            partners.extend(bonds.iter().filter_map(|bond| match bond.far {
                Far::Body(slot, _) => Some(slot),
                Far::Particle(other) => {
                    sets.search(other.set()).ok().map(|other| sets.all[other].slot)
                }
            }));
            sets.all[place].partners = partners;
        }
        if sets.all.len() > 1 {
            self.boxes.clear();
            self.boxes.extend(
                sets.all.iter().map(|set| set.bounds.as_ref().map_or(CoarseBox::EMPTY, coarse)),
            );
            self.search.run(Method::Tree, &self.boxes, &mut |first, second| {
                for [own, other] in
                    [[first, second], [second, first]].map(|pair| pair.map(|place| place as usize))
                {
                    let (ours, theirs) = (&sets.all[own], &sets.all[other]);
                    let near = ours.bounds.zip(theirs.bounds).is_some_and(|(x, y)| x.overlaps(&y));
                    if near
                        && ours.traits.filter.allows(theirs.traits.filter)
                        && round.binary_search_by_key(&own, |set| set.0).is_ok()
                    {
                        let slot = theirs.slot;
                        sets.all[own].partners.push(slot);
                    }
                }
            });
        }
        for &(place, _) in round {
            sets.all[place].partners.sort_unstable();
            sets.all[place].partners.dedup();
        }
    }
}

/// A particle that is held fast to a body may lie on or in it, and must not be pushed out.
fn drop_held_contacts(set: &mut Set) {
    if set.contacts.is_empty() || set.bonds.is_empty() {
        return;
    }
    let held = set.bonds.iter().filter_map(|bond| match bond.far {
        Far::Body(slot, _) if bond.link.length == Float32::ZERO => Some((bond.link.ends[0], slot)),
        _ => None,
    });
    let mut held: smallvec::SmallVec<[(u32, u32); 16]> = held.collect();
    held.sort_unstable();
    set.contacts.retain(|contact| {
        contact.particles[..contact.count]
            .iter()
            .all(|&particle| held.binary_search(&(particle, contact.body)).is_err())
    });
}

struct Finder<'a> {
    rules: &'a Constants,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    proxies: &'a Proxies,
}

impl Finder<'_> {
    /// Adds a tile's contacts to `found`, and returns the box around all that it can reach.
    fn touch(&self, set: &Set, tile: u32, only_active: bool, found: &mut Found) -> Aabb {
        let (Self { rules, bodies, colliders, proxies }, tiles) = (self, &set.woven().tiles);
        let fall =
            rules.gravity_strength * set.traits.gravity_scale.abs() * rules.pass * rules.pass;
        let margin = rules.reuse.margin + fall.min(rules.solver.max_speed * rules.pass);
        let bounds = self.bounds(set, tiles.corners(tile), margin);
        found.shapes.clear();
        for fixed in [false, true] {
            proxies.overlapping(&bounds, fixed, |shape| {
                if colliders.stops_particles(shape, set.traits.filter)
                    && (proxies.is_active(shape) || !only_active)
                {
                    found.shapes.push(shape);
                }
            });
        }
        found.shapes.sort_unstable_by_key(|&shape| colliders.ids[shape as usize]);
        for &shape in &found.shapes {
            let collider = &colliders.hot[shape as usize];
            let (body, state) = (collider.owner.slot, &bodies.states[collider.owner.slot as usize]);
            let (placed, friction) = (
                colliders.placed(shape, state.pose()),
                mean_friction(set.traits.friction, collider.surface.friction),
            );
            let nearby = Nearby { placed, body, state, friction, margin, time: rules.pass };
            nearby.touch((tiles, tile), &set.particles, &mut found.scratch, &mut found.contacts);
        }
        bounds
    }

    fn bounds(&self, set: &Set, corners: &[u32], margin: Float32) -> Aabb {
        let (particles, scale) = (&set.particles, UNIT_PER_RAW * self.rules.pass);
        let first = particles.positions[corners[0] as usize];
        let (mut bounds, mut radius) = (Aabb { min: first, max: first }, Float32::ZERO);
        let (mut back, mut ahead) = (Float32x4::ZERO, Float32x4::ZERO);
        for corner in corners.iter().map(|&corner| corner as usize) {
            let (position, travel) = (
                particles.positions[corner],
                rate_chunk(particles.velocities[corner].raw(), scale),
            );
            bounds = bounds.union(&Aabb { min: position, max: position });
            (back, ahead, radius) =
                (back.min(travel), ahead.max(travel), radius.max(particles.radii[corner]));
        }
        let turning = Vec3::from(ahead.max(-back)).length() * float(0.5);
        let swept = Aabb {
            min: bounds.min + vector_offset(back.into()),
            max: bounds.max + vector_offset(ahead.into()),
        };
        swept.expanded(Distance::from_raw(raw_distance(radius + margin + turning)))
    }
}
