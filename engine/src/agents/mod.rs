//! Crowd agents, in columns by slot. No result depends on a slot's number.

mod def;
mod record;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use def::AgentDef;
pub(crate) use def::{Route, check_preferred, check_route, check_speed};
use isostep_kernels::crowd::{Profile, Stride};
use isostep_schedule::Tasks;
pub(crate) use record::{AgentProfileRow, AgentRow};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::hash::{self, Digest};
use crate::{BodyId, Error};

/// Every agent in the world.
#[derive(Default)]
pub(crate) struct Agents {
    pub strides: Vec<Stride>,
    pub profiles: Vec<Profile>,
    pub routes: Vec<Option<Route>>,
    /// The digest of what a step does not change.
    digests: Vec<u64>,
    slots: FxHashMap<BodyId, u32>,
}

/// What a preferred velocity adds to a digest. It can be taken out again, so setting one is cheap.
#[inline]
fn digest_of_preferred([x, z]: [i32; 2]) -> u64 {
    (u64::from(x.cast_unsigned()) << 32 | u64::from(z.cast_unsigned()))
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The point of its route that an agent heads for.
#[inline]
pub(crate) fn aim(stride: &Stride) -> usize {
    usize::from(stride.leg) - usize::from(stride.detour > 0)
}

impl Agents {
    pub fn len(&self) -> usize {
        self.strides.len()
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.slots.get(&id).map(|&slot| slot as usize)
    }

    #[inline]
    pub fn slot(&self, id: BodyId) -> Result<usize, Error> {
        self.find(id).ok_or(Error::UnknownAgent(id))
    }

    /// The slot of each id. Ids that are listed in the order they were added need no search.
    #[inline]
    pub fn slots_of(&self, ids: &[BodyId]) -> impl Iterator<Item = Result<usize, Error>> {
        let mut next = 0;
        ids.iter().map(move |&id| {
            let guessed = self.profiles.get(next).is_some_and(|profile| profile.id == id.get());
            let slot = if guessed { next } else { self.slot(id)? };
            next = slot + 1;
            Ok(slot)
        })
    }

    /// Every id, rising, with its slot.
    pub fn by_id(&self) -> Vec<(BodyId, usize)> {
        let ids = self.profiles.iter().map(|profile| BodyId::new(profile.id));
        let mut order: Vec<_> = ids.zip(0..).collect();
        order.sort_unstable();
        order
    }

    /// Adds an agent whose id is new.
    pub fn add(&mut self, stride: Stride, profile: Profile, route: Option<Route>) {
        let slot = self.len();
        self.slots.insert(BodyId::new(profile.id), slot as u32);
        self.strides.push(stride);
        self.profiles.push(profile);
        self.routes.push(route);
        self.digests.push(0);
        self.refresh(slot);
    }

    /// The last agent takes its slot.
    pub fn remove(&mut self, slot: usize) {
        self.swap(slot, self.len() - 1);
        self.strides.pop();
        self.routes.pop();
        self.digests.pop();
        if let Some(profile) = self.profiles.pop() {
            self.slots.remove(&BodyId::new(profile.id));
        }
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        self.strides.swap(first, second);
        self.profiles.swap(first, second);
        self.routes.swap(first, second);
        self.digests.swap(first, second);
        for slot in [first, second] {
            self.slots.insert(BodyId::new(self.profiles[slot].id), slot as u32);
        }
    }

    /// Starts an agent on a route, or leaves it standing.
    pub fn set_route(&mut self, slot: usize, route: Option<Route>) {
        let stride = &mut self.strides[slot];
        (stride.leg, stride.stalled, stride.detour) = (0, 0, 0);
        stride.set(Stride::ARRIVED, false);
        (self.routes[slot], self.profiles[slot].preferred) = (route, [0; 2]);
        self.refresh(slot);
    }

    /// Ends an agent's route, if it has one.
    #[inline]
    pub fn set_preferred(&mut self, slot: usize, preferred: [i32; 2]) {
        if self.routes[slot].is_some() {
            self.set_route(slot, None);
        }
        let old = std::mem::replace(&mut self.profiles[slot].preferred, preferred);
        let change = digest_of_preferred(preferred).wrapping_sub(digest_of_preferred(old));
        self.digests[slot] = self.digests[slot].wrapping_add(change);
    }

    /// Derives the target, the flags of the route and the digest.
    pub fn refresh(&mut self, slot: usize) {
        let (stride, profile) = (&mut self.strides[slot], &mut self.profiles[slot]);
        let points = self.routes[slot].as_deref().unwrap_or_default();
        stride.set(Stride::ROUTED, !points.is_empty());
        stride.set(Stride::LAST_LEG, aim(stride) + 1 == points.len());
        profile.target = points.get(aim(stride)).copied().unwrap_or_default();
        let mut digest = Digest::default();
        digest.plain(profile.id);
        digest.floats([
            profile.radius,
            profile.height,
            profile.step_height,
            profile.speed,
            profile.mass,
        ]);
        digest.words(profile.filter);
        points.iter().for_each(|&point| digest.plain(point));
        self.digests[slot] = digest.finish().wrapping_add(digest_of_preferred(profile.preferred));
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        let same = |(ours, theirs): (&Profile, &Profile)| ours.id == theirs.id;
        if self.len() != other.len() || !self.profiles.iter().zip(&other.profiles).all(same) {
            self.slots.clone_from(&other.slots);
        }
        self.strides.clone_from(&other.strides);
        self.profiles.clone_from(&other.profiles);
        self.digests.clone_from(&other.digests);
        self.routes.resize(other.len(), None);
        for (ours, theirs) in self.routes.iter_mut().zip(&other.routes) {
            // Routes seldom change, and counting references would touch each one's memory.
            if !matches!((&*ours, theirs), (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs))
            {
                ours.clone_from(theirs);
            }
        }
    }

    /// Zero if there are none.
    pub fn hash(&self, tasks: &Tasks) -> u64 {
        let (total, partition) = (AtomicU64::new(0), tasks.split(self.len(), 4096));
        tasks.for_each(partition.count(), (), |task, ()| {
            let range = partition.range(task);
            let records = self.strides[range.clone()].iter().zip(&self.digests[range]);
            let hashes =
                records.map(|(stride, &seed)| xxh3_64_with_seed(bytemuck::bytes_of(stride), seed));
            total.fetch_add(hash::sum(hashes), Ordering::Relaxed);
        });
        total.into_inner()
    }

    /// Names the first agent whose columns are out of range or disagree.
    pub fn validate(&self) -> Result<(), String> {
        let mut rebuilt = Self::default();
        for (slot, profile) in self.profiles.iter().enumerate() {
            let id = BodyId::new(profile.id);
            rebuilt
                .add_rows(id, self.rows(slot))
                .map_err(|error| format!("agent {id}: {error}"))?;
            let columns = |own: &Self| (own.strides[slot], own.profiles[slot], own.digests[slot]);
            if self.find(id) != Some(slot) || columns(self) != columns(&rebuilt) {
                return Err(format!("agent {id} is not what its records say"));
            }
        }
        let counted = self.slots.len() == self.len();
        counted.then_some(()).ok_or_else(|| "an agent that is gone still has a slot".into())
    }
}
