//! Finds the islands of awake bodies and shares them out for solving: bodies that touch nothing, packs
//! of small islands that each fit a core's cache, and the large islands together.
//!
//! Islands are the exact connected components of contacts, joints and particles. The plan is a
//! cache, kept for as long as none of those, nor any body, comes or goes.

use isostep_schedule::{Tasks, each};

use super::arrange::Group;
use super::assemble::Assemblies;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, BodyKind, Colour, Contacts, Joints};
use crate::particles::Sets;
use crate::rules::Constants;
use crate::tuning::{Packing, Tune};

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
#[derive(Clone, Copy, Debug, Default)]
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

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    bodies: u32,
    /// Its contacts, joints and particles, weighed in contacts.
    constraints: u32,
    /// The group that solves it. The sleep node uses this as scratch.
    pub group: u32,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// The versions of the bodies, contacts, joints and sets, and the tuning, for which it was made.
    made_for: Option<([u64; 4], Packing)>,
    pub(super) assemblies: Assemblies,
    /// By slot: each awake body's island, its index in its group, and where its motion goes.
    pub(super) island_of: Vec<u32>,
    pub(super) local: Vec<u32>,
    pub(super) body_places: Vec<Place>,
    /// By contact and by joint: where its impulses go.
    pub(super) contact_places: Vec<Place>,
    pub(super) joint_places: Vec<Place>,
    /// By set: where its particles' motions start.
    pub(super) set_places: Vec<Place>,
    pub(super) islands: Vec<Island>,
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

    fn span(&self, share: Share) -> std::ops::Range<usize> {
        match share {
            Share::Large => 0..1,
            Share::Packs => 1..1 + self.packs,
            Share::Free => 1 + self.packs..1 + self.packs + self.free,
        }
    }

    /// Union-find in `local`, then numbering.
    fn find_islands(&mut self, bodies: &Bodies, contacts: &Contacts, joints: &Joints, sets: &Sets) {
        let parents = &mut self.local[..];
        for &slot in &bodies.awake {
            (parents[slot as usize], self.island_of[slot as usize]) = (slot, u32::MAX);
        }
        for link in contacts.links.iter().filter(|link| Colour(link.colour).is_paired()) {
            unite(parents, link.bodies);
        }
        for &joint in &self.assemblies.awake {
            if let &[a, b] = joints.moved(joint as usize) {
                unite(parents, [a, b]);
            }
        }
        for set in sets.solved() {
            for &slot in set
                .partners
                .iter()
                .filter(|&&slot| bodies.kinds[slot as usize] == BodyKind::Dynamic)
            {
                unite(parents, [set.slot, slot]);
            }
        }
        self.islands.clear();
        self.islands.reserve(bodies.awake.len());
        self.partners_move = false;
        for &slot in &bodies.awake {
            let root = root(parents, slot) as usize;
            if self.island_of[root] == u32::MAX {
                self.island_of[root] = self.islands.len() as u32;
                self.islands.push(Island::default());
            }
            self.island_of[slot as usize] = self.island_of[root];
            self.islands[self.island_of[root] as usize].bodies += 1;
            self.partners_move |= bodies.kinds[slot as usize] == BodyKind::Kinematic;
        }
        // A joint's rows take about twice the room of a contact's.
        let leaders = self.assemblies.awake.iter().map(|&joint| (joints.leader(joint as usize), 2));
        for (slot, weight) in contacts.links.iter().map(|link| (link.bodies[1], 1)).chain(leaders) {
            self.islands[self.island_of[slot as usize] as usize].constraints += weight;
        }
        for set in sets.solved() {
            let island = &mut self.islands[self.island_of[set.slot as usize] as usize];
            island.constraints =
                island.constraints.saturating_add(1 + set.len() as u32).min(u32::MAX >> 1);
        }
    }

    fn assign_groups(&mut self, packing: &Packing) {
        // Each kind of group is filled in turn, to keep it in one stretch.
        let mut next = 0;
        let mut fill = |wanted: &dyn Fn(usize) -> bool| {
            let (first, mut room) = (next, 0);
            for island in
                self.islands.iter_mut().filter(|island| wanted(island.constraints as usize))
            {
                if room == 0 {
                    (next, room) = (next + 1, packing.pack_size.max(1));
                }
                island.group = next;
                room = room.saturating_sub((island.bodies + island.constraints) as usize);
            }
            (next - first) as usize
        };
        self.packs = fill(&|constraints| (1..packing.large_island).contains(&constraints));
        self.free = fill(&|constraints| constraints == 0);
    }

    fn fill_groups(&mut self, bodies: &Bodies, contacts: &Contacts, joints: &Joints) {
        let count = self.span(Share::Free).end;
        if self.groups.len() < count {
            self.groups.resize_with(count, Group::default);
        }
        self.groups[..count].iter_mut().for_each(Group::clear);
        let group_of =
            |slot: u32| self.islands[self.island_of[slot as usize] as usize].group as usize;
        for &slot in &bodies.awake {
            let slots = &mut self.groups[group_of(slot)].slots;
            self.local[slot as usize] = slots.len() as u32;
            slots.push(slot);
        }
        for (index, link) in (0..).zip(&contacts.links) {
            self.groups[group_of(link.bodies[1])].members.push(index);
        }
        for &joint in &self.assemblies.coloured {
            self.groups[group_of(joints.leader(joint as usize))].joints.push(joint);
        }
        for (index, assembly) in self.assemblies.exact.iter().enumerate() {
            self.groups[group_of(assembly.bodies[0])].assemblies.push(index);
        }
    }

    /// Gives the groups their sets, and each set its stretch of its node's output.
    fn bundle_sets(&mut self, sets: &Sets) {
        let island_of = |place: &u32| self.island_of[sets.all[*place as usize].slot as usize];
        for place in &sets.awake {
            self.groups[self.islands[island_of(place) as usize].group as usize].sets.push(*place);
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
    fn place_outputs(&mut self, share: Share) {
        let (span, mut motions, mut impulses, mut loads) = (self.span(share), 0, 0, 0);
        for group in &mut self.groups[span] {
            (group.first_motion, group.first_impulse) = (motions, impulses);
            // Backwards, because idle lanes repeat the last one in use.
            for (index, &slot) in group.slots.iter().enumerate().rev() {
                self.body_places[slot as usize] = Place::new(share, motions + index);
            }
            for (index, &contact) in group.lanes.iter().enumerate().rev() {
                self.contact_places[contact as usize] = Place::new(share, impulses + index);
            }
            group.first_joint = loads;
            for (index, &joint) in group.joint_lanes.iter().enumerate().rev() {
                self.joint_places[joint as usize] = Place::new(share, loads + index);
            }
            loads += group.joint_lanes.len();
            for branch in
                group.assemblies.iter().flat_map(|&index| &self.assemblies.exact[index].branches)
            {
                self.joint_places[branch.joint as usize] = Place::new(share, loads);
                loads += 1;
            }
            group.joints_end = loads;
            motions += group.slots.len();
            impulses += group.lanes.len();
        }
    }
}

/// Joins two sets of a union-find. Returns whether they were apart.
#[inline]
pub(crate) fn unite(parents: &mut [u32], [a, b]: [u32; 2]) -> bool {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
    a != b
}

/// With path halving.
#[inline]
pub(crate) fn root(parents: &mut [u32], mut slot: u32) -> u32 {
    loop {
        let parent = parents[slot as usize];
        let grandparent = parents[parent as usize];
        if parent == grandparent {
            return parent;
        }
        parents[slot as usize] = grandparent;
        slot = grandparent;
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
    plan.island_of.resize(bodies.ids.len(), 0);
    plan.local.resize(bodies.ids.len(), 0);
    plan.body_places.resize(bodies.ids.len(), Place::default());
    plan.contact_places.resize(contacts.len(), Place::default());
    plan.joint_places.resize(joints.ids.len(), Place::default());
    plan.assemblies.update(rules.exact_joints, bodies, joints);
    plan.find_islands(bodies, contacts, joints, sets);
    plan.assign_groups(&tune.packing);
    plan.fill_groups(bodies, contacts, joints);
    plan.bundle_sets(sets);

    let (count, local) = (plan.span(Share::Free).end, &plan.local);
    tasks.for_each(count, each(&mut plan.groups), |_, group| {
        group.arrange(&tune.packing, (&contacts.links, joints), colliders, local);
    });
    for share in [Share::Free, Share::Packs, Share::Large] {
        plan.place_outputs(share);
    }
    plan.counters = Counters {
        awake_bodies: bodies.awake.len() - sets.awake.len(),
        contacts: contacts.len(),
        joints: plan.assemblies.awake.len(),
        exact_joints: plan.assemblies.awake.len() - plan.assemblies.coloured.len(),
        particles: sets.solved().map(|set| set.len()).sum(),
        particle_contacts,
        islands: plan.islands.iter().filter(|island| island.constraints > 0).count(),
        packs: plan.packs,
        large_island_phases: plan.groups[0].phases.len(),
        overflow_contacts: plan.groups[..count].iter().map(|group| group.overflow).sum(),
        lane_width: tune.packing.backend.width(),
    };
}
