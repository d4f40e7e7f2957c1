//! Shares the islands out for solving: bodies that touch nothing, packs of small islands that each fit
//! a core's cache, and the large islands together.
//!
//! The plan is a cache, kept for as long as no body, contact, joint or particle comes or goes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use isostep_schedule::{Buckets, Outputs, Tasks, Words, each, per_worker, ranges, words};

use super::arrange::{Group, Sources};
use super::assemble::Assemblies;
use super::entries::{Entries, Entry, sort_by_rank};
use super::islands::{GRAIN, Islands};
use super::regions::{MOST_REGIONS, Regions, SAMPLES};
use crate::collision::Colliders;
use crate::dynamics::{Bodies, BodyKind, Contacts, Joints};
use crate::particles::Sets;
use crate::rules::Constants;
use crate::tuning::{Packing, Tune};

/// Smaller packs leave too many lanes idle.
const SMALLEST_PACK: usize = 512;

/// What the last collision pass of the last step worked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The bodies that it moved.
    pub awake_bodies: usize,
    /// Their contacts, one for each direction in which two shapes touch or are about to.
    pub contacts: usize,
    /// Their joints.
    pub joints: usize,
    /// Those of the joints that were solved all at once. See [`Rules::exact_joints`](crate::Rules::exact_joints).
    pub exact_joints: usize,
    /// The particles that it moved.
    pub particles: usize,
    /// Their contacts with shapes.
    pub particle_contacts: usize,
    /// The connected groups that have contacts, joints or particles.
    pub islands: usize,
    /// The tasks that each took some small islands through every substep.
    pub packs: usize,
    /// The sets of contacts or joints in large islands that threads shared, one after another.
    pub large_island_phases: usize,
    /// The contacts and joints of bodies that had more than there are colours.
    pub overflow_contacts: usize,
    /// The number of SIMD lanes.
    pub lane_width: usize,
}

/// Which solver node takes a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Share {
    Free,
    Packs,
    Large,
}

/// A position in one solver node's output.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Place(u32);

impl Place {
    const INDEX_BITS: u32 = 30;

    fn new(share: Share, index: usize) -> Self {
        assert!(index >> Self::INDEX_BITS == 0, "the limits on bodies keep a step below 2^30 rows");
        Self((share as u32) << Self::INDEX_BITS | index as u32)
    }

    /// The [`Share`] as a number, and the position.
    #[inline]
    pub fn get(self) -> (usize, usize) {
        ((self.0 >> Self::INDEX_BITS) as usize, (self.0 & ((1 << Self::INDEX_BITS) - 1)) as usize)
    }
}

/// What one task made of the islands that go by its bodies.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// How many packs and groups of free bodies it filled, and then how many groups come before those.
    groups: [u32; 2],
    islands: usize,
    partners_move: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// The versions of the bodies, contacts, joints and sets, and the tuning, for which it was made.
    made_for: Option<([u64; 4], Packing)>,
    pub(super) assemblies: Assemblies,
    pub(super) islands: Islands,
    /// By slot: the group that solves each awake body. The sleep node uses this as scratch.
    pub(super) group_of: Vec<u32>,
    /// By slot: each awake body's index in its group, and where its motion goes.
    pub(super) local: Vec<u32>,
    pub(super) body_places: Vec<Place>,
    /// By contact and by joint: where its impulses go.
    pub(super) contact_places: Vec<Place>,
    pub(super) joint_places: Vec<Place>,
    /// By set: where its particles' motions start.
    pub(super) set_places: Vec<Place>,
    /// The awake bodies, group after group, with a bucket for each region of the first.
    slots: Vec<u32>,
    slot_groups: Buckets,
    entries: Entries,
    /// For each worker.
    scratch: Vec<Vec<Entry>>,
    tallies: Outputs<Tally>,
    /// The large islands' group, the packs, then groups of free bodies; spare ones follow.
    groups: Vec<Group>,
    packs: usize,
    free: usize,
    /// Whether any kinematic body moves.
    pub(super) partners_move: bool,
    pub counters: Counters,
}

impl Plan {
    pub(super) fn groups(&self, share: Share) -> &[Group] {
        &self.groups[self.span(share)]
    }

    fn span(&self, share: Share) -> Range<usize> {
        match share {
            Share::Large => 0..1,
            Share::Packs => 1..1 + self.packs,
            Share::Free => 1 + self.packs..1 + self.packs + self.free,
        }
    }

    /// Returns how many islands have constraints.
    fn assign_groups(
        &mut self,
        tasks: &Tasks,
        tune: &Tune,
        packing: &Packing,
        bodies: &Bodies,
    ) -> usize {
        let Self { islands, group_of, tallies, .. } = self;
        group_of.resize(bodies.ids.len(), 0);
        let (partition, group_of) =
            (tasks.split(bodies.awake.len(), tune.grain(GRAIN)), words(group_of));
        let own = |task: usize| {
            let slots = bodies.awake[partition.range(task)].iter().map(|&slot| slot as usize);
            slots.filter(|&slot| islands.of[slot] as usize == slot)
        };
        // Zero for a pack's, and one for a free body.
        let kind = |island: usize| match islands.constraints[island] as usize {
            0 => Some(1),
            constraints => (constraints < packing.large_island).then_some(0),
        };
        let weight =
            |island: usize| 1 + u64::from(islands.others[island] + islands.constraints[island]);
        tasks.for_each(partition.count(), tallies.lend(partition.count()), |task, out| {
            let (mut tally, mut totals, mut filled) = (Tally::default(), [0; 2], [0; 2]);
            for island in own(task) {
                tally.islands += usize::from(islands.constraints[island] > 0);
                tally.partners_move |= bodies.kinds[island] == BodyKind::Kinematic;
                kind(island).into_iter().for_each(|kind| totals[kind] += weight(island));
            }
            // Each group ends at a multiple of this, so what one overshoots, the next lacks.
            let sizes = totals.map(|total: u64| {
                let size = packing.pack_size.max(1) as u64;
                total.div_ceil(((total + size / 2) / size).max(1))
            });
            for island in own(task) {
                let Some(kind) = kind(island) else { continue };
                let middle = filled[kind] + weight(island) / 2;
                tally.groups[kind] +=
                    u32::from(middle >= u64::from(tally.groups[kind]) * sizes[kind]);
                group_of.set(island, tally.groups[kind]);
                filled[kind] += weight(island);
            }
            *out = tally;
        });

        let mut next = 0;
        [self.packs, self.free] = [0, 1].map(|kind| {
            let first = next;
            tallies.iter_mut().for_each(|it| next += std::mem::replace(&mut it.groups[kind], next));
            (next - first) as usize
        });
        tasks.for_each(partition.count(), (), |task, ()| {
            let before = tallies.get(task).groups;
            for island in own(task) {
                group_of.set(
                    island,
                    kind(island).map_or(0, |kind| before[kind] + group_of.get(island)),
                );
            }
        });
        self.partners_move = tallies.iter().any(|tally| tally.partners_move);
        tallies.iter().map(|tally| tally.islands).sum()
    }

    /// Returns how many regions the large islands have.
    fn fill_groups(
        &mut self,
        tasks: &Tasks,
        tune: &Tune,
        (bodies, contacts, joints): (&Bodies, &Contacts, &Joints),
    ) -> usize {
        let (count, grain) = (self.span(Share::Free).end, tune.grain(GRAIN));
        self.slots.resize(bodies.awake.len(), 0);
        let (awake, island_of) = (&bodies.awake[..], &self.islands.of[..]);
        let [slots, local, group_of] =
            [&mut self.slots, &mut self.local, &mut self.group_of].map(|it| words(it));
        let group = move |slot: u32| group_of.get(island_of[slot as usize] as usize);
        let position = |slot: u32| &bodies.states[slot as usize].position;
        let sampled = contacts.links.iter().step_by(contacts.len().div_ceil(SAMPLES).max(1));
        let large = sampled.map(|link| link.bodies[1]).filter(|&slot| group(slot) == 0);
        let cuts = &Regions::new(tasks.spread(), large.map(|slot| *position(slot)));
        let regions = cuts.count();
        let bucket = move |body: usize| match group(awake[body]) {
            0 => cuts.of(position(awake[body])),
            other => regions - 1 + other as usize,
        };
        let put = move |body: usize, position: usize, within: usize| {
            let (slot, group) = (awake[body], group(awake[body]));
            slots.set(position, slot);
            local.set(slot as usize, if group == 0 { position } else { within } as u32);
            group_of.set(slot as usize, group);
        };
        self.slot_groups.sort(tasks, (awake.len(), grain, regions - 1 + count), bucket, put);
        let starts: [u32; MOST_REGIONS] =
            std::array::from_fn(|region| self.slot_groups.span(0..region.min(regions)).end as u32);
        self.entries.sort(
            (tasks, grain),
            (&contacts.links, self.packs),
            [&self.group_of, &self.local],
            &starts[1..regions],
        );

        let group_of = |slot: u32| self.group_of[slot as usize] as usize;
        if self.groups.len() < count {
            self.groups.resize_with(count, Group::default);
        }
        self.groups[..count].iter_mut().for_each(Group::clear);
        for &joint in &self.assemblies.coloured {
            self.groups[group_of(joints.leader(joint as usize))].joints.push(joint);
        }
        for (index, assembly) in self.assemblies.exact.iter().enumerate() {
            self.groups[group_of(assembly.bodies[0])].assemblies.push(index);
        }
        regions
    }

    /// Gives the groups their sets, and each set its stretch of its node's output.
    fn bundle_sets(&mut self, sets: &Sets) {
        let island_of = |place: &u32| self.islands.of[sets.all[*place as usize].slot as usize];
        for place in &sets.awake {
            self.groups[self.group_of[island_of(place) as usize] as usize].sets.push(*place);
        }
        self.set_places.resize(sets.all.len(), Place::default());
        for share in [Share::Free, Share::Packs, Share::Large] {
            let (span, mut next) = (self.span(share), 0);
            for group in &mut self.groups[span] {
                group.first_particle = next;
                group.sets.sort_unstable_by_key(|place| (island_of(place), *place));
                for bundle in
                    group.sets.chunk_by(|first, second| island_of(first) == island_of(second))
                {
                    let [first, particle] =
                        group.bundles.last().map_or([0; 2], |last| [last[0].end, last[1].end]);
                    for &place in bundle {
                        self.set_places[place as usize] = Place::new(share, next);
                        next += sets.all[place as usize].len();
                    }
                    group
                        .bundles
                        .push([first..first + bundle.len(), particle..next - group.first_particle]);
                }
            }
        }
    }

    /// Gives each group its stretch of its node's output.
    fn place_outputs(&mut self, tasks: &Tasks, tune: &Tune) {
        for span in [Share::Free, Share::Packs, Share::Large].map(|share| self.span(share)) {
            let (mut motions, mut impulses, mut loads) = (0, 0, 0);
            for group in &mut self.groups[span] {
                (group.first_motion, group.first_impulse, group.first_joint) =
                    (motions, impulses, loads);
                let exact = group
                    .assemblies
                    .iter()
                    .map(|&index| self.assemblies.exact[index].branches.len());
                loads += group.joint_lanes.len() + exact.sum::<usize>();
                motions += group.slots.len();
                impulses += group.lanes.len();
                group.joints_end = loads;
            }
        }
        let (first_free, count) = (self.span(Share::Free).start, self.span(Share::Free).end);
        let columns = [&mut self.body_places, &mut self.contact_places, &mut self.joint_places];
        let [bodies, contacts, joints] = columns.map(|places| words(cast_slice_mut(places)));
        let place = |tasks: &Tasks, share: Share, group: &Group| {
            let tasks = (tasks, tune.grain(2 * GRAIN));
            place_lanes(tasks, bodies, &group.slots, (share, group.first_motion));
            place_lanes(tasks, contacts, &group.lanes, (share, group.first_impulse));
            place_lanes(tasks, joints, &group.joint_lanes, (share, group.first_joint));
            let exact =
                group.assemblies.iter().flat_map(|&index| &self.assemblies.exact[index].branches);
            for (index, branch) in (group.first_joint + group.joint_lanes.len()..).zip(exact) {
                joints.set(branch.joint as usize, Place::new(share, index).0);
            }
        };
        place(tasks, Share::Large, &self.groups[0]);
        tasks.for_ranges(count - 1, 2, |range| {
            for index in range.start + 1..range.end + 1 {
                let share = if index < first_free { Share::Packs } else { Share::Free };
                place(&Tasks::serial(), share, &self.groups[index]);
            }
        });
    }
}

/// Notes where the result of each lane goes. Idle lanes repeat the last one in use.
fn place_lanes(
    (tasks, grain): (&Tasks, usize),
    places: Words<'_>,
    lanes: &[u32],
    (share, first): (Share, usize),
) {
    let Place(end) = Place::new(share, first + lanes.len());
    tasks.for_ranges(lanes.len(), grain, |range| {
        let (places, start) = (places, end - (lanes.len() - range.start) as u32);
        let mut last = range.start.checked_sub(1).map_or(u32::MAX, |before| lanes[before]);
        for (&item, place) in lanes[range].iter().zip(start..) {
            if std::mem::replace(&mut last, item) != item {
                places.set(item as usize, place);
            }
        }
    });
}

/// The tuning, with packs made small enough for each thread to get as many as the next.
fn balanced(packing: Packing, work: usize, threads: usize) -> Packing {
    let packs = work.div_ceil(packing.pack_size.max(1)).max(1).next_multiple_of(threads);
    let even = work.div_ceil(packs).max(SMALLEST_PACK);
    Packing {
        pack_size: if threads > 1 { packing.pack_size.min(even) } else { packing.pack_size },
        ..packing
    }
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &Contacts,
    joints: &Joints,
    sets: &Sets,
    plan: &mut Plan,
) {
    let particle_contacts = sets.solved().map(|set| set.contacts.len()).sum();
    plan.counters.particle_contacts = particle_contacts;
    let wanted =
        Some(([bodies.version, contacts.version, joints.version, sets.version], tune.packing));
    if std::mem::replace(&mut plan.made_for, wanted) == wanted {
        return;
    }
    plan.local.resize(bodies.ids.len(), 0);
    plan.body_places.resize(bodies.ids.len(), Place::default());
    plan.contact_places.resize(contacts.len(), Place::default());
    plan.joint_places.resize(joints.ids.len(), Place::default());
    plan.assemblies.update(rules.exact_joints, bodies, joints);
    plan.islands.find((tasks, tune), (bodies, contacts, sets), (joints, &plan.assemblies.awake));
    let work = bodies.awake.len() + contacts.len() + 2 * plan.assemblies.awake.len();
    let packing = balanced(tune.packing, work, tasks.spread());
    let islands = plan.assign_groups(tasks, tune, &packing, bodies);
    let regions = plan.fill_groups(tasks, tune, (bodies, contacts, joints));
    plan.bundle_sets(sets);

    let count = plan.span(Share::Free).end;
    let sources = Sources { tune, links: &contacts.links, joints, colliders, local: &plan.local };
    let Entries { all, order } = &mut plan.entries;
    let slots = |buckets: Range<usize>| &plan.slots[plan.slot_groups.span(buckets)];
    plan.groups[0].arrange(tasks, &sources, slots(0..regions), &mut all[..order.start_of(1)]);
    plan.scratch.resize_with(plan.scratch.len().max(tasks.threads()), Vec::new);
    let entries = ranges(all, count - 1, |task| order.start_of(task + 1));
    let parts = (each(&mut plan.groups[1..]), entries, per_worker(&mut plan.scratch));
    tasks.for_each(count - 1, parts, |task, (group, entries, scratch)| {
        sort_by_rank(entries, scratch);
        group.arrange(
            &Tasks::serial(),
            &sources,
            slots(regions + task..regions + task + 1),
            entries,
        );
    });
    plan.place_outputs(tasks, tune);
    plan.counters = Counters {
        awake_bodies: bodies.awake.len() - sets.awake.len(),
        contacts: contacts.len(),
        joints: plan.assemblies.awake.len(),
        exact_joints: plan.assemblies.awake.len() - plan.assemblies.coloured.len(),
        particles: sets.solved().map(|set| set.len()).sum(),
        particle_contacts,
        islands,
        packs: plan.packs,
        large_island_phases: plan.groups[0].phases.len(),
        overflow_contacts: plan.groups[..count].iter().map(|group| group.overflow).sum(),
        lane_width: tune.packing.backend.width(),
    };
}
