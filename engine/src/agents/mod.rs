//! Crowd agents, in columns. What a step uses is by slot, and slots follow the agents' places in the
//! world. The rest is by rank, which follows the order in which they were added. No result depends on
//! either number.

mod def;
mod record;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use def::AgentDef;
pub(crate) use def::{Route, check_preferred, check_route, check_speed};
use isostep_kernels::crowd::{Profile, Stride};
use isostep_math::lanes::prefetch;
use isostep_schedule::Tasks;
pub(crate) use record::{AgentProfileRow, AgentRow};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::hash::{self, Digest};
use crate::tracked::Tracked;
use crate::{BodyId, Error};

/// How many agents early a record is fetched, where they lie out of order.
pub(crate) const LOOK_AHEAD: usize = 16;

/// Every agent in the world.
#[derive(Default)]
pub(crate) struct Agents {
    pub strides: Vec<Stride>,
    pub profiles: Vec<Profile>,
    /// By slot.
    pub ranks: Vec<u32>,
    /// By rank.
    pub members: Vec<Member>,
    /// By rank.
    pub routes: Vec<Option<Route>>,
    pub rank_of: Tracked<FxHashMap<BodyId, u32>>,
}

/// How an agent is found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member {
    pub id: BodyId,
    /// Of what a step does not change.
    digest: u64,
    pub slot: u32,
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

    /// An agent's slot.
    #[inline]
    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.rank_of.get(&id).map(|&rank| self.members[rank as usize].slot as usize)
    }

    #[inline]
    pub fn slot(&self, id: BodyId) -> Result<usize, Error> {
        self.find(id).ok_or(Error::UnknownAgent(id))
    }

    #[inline]
    pub fn route(&self, slot: usize) -> Option<&[[i64; 2]]> {
        self.routes[self.ranks[slot] as usize].as_deref()
    }

    /// The rank of each id, or the id if it is no agent's. Ids that are listed in the order they were
    /// added need no search.
    #[inline]
    pub fn ranks_of(&self, ids: &[BodyId]) -> impl Iterator<Item = Result<usize, BodyId>> {
        let mut next = 0;
        ids.iter().map(move |&id| {
            let guessed = self.members.get(next).is_some_and(|member| member.id == id);
            let rank = if guessed { next } else { *self.rank_of.get(&id).ok_or(id)? as usize };
            next = rank + 1;
            Ok(rank)
        })
    }

    /// The stride at a rank, for one who goes through the ranks in order.
    #[inline]
    pub fn stride_in_turn(&self, rank: usize) -> &Stride {
        if let Some(later) = self.members.get(rank + LOOK_AHEAD) {
            prefetch(&self.strides[later.slot as usize]);
        }
        &self.strides[self.members[rank].slot as usize]
    }

    /// Every id, rising, with its slot.
    pub fn by_id(&self) -> Vec<(BodyId, usize)> {
        let mut order: Vec<_> = self.members.iter().map(|it| (it.id, it.slot as usize)).collect();
        order.sort_unstable();
        order
    }

    /// Adds an agent whose id is new.
    pub fn add(&mut self, stride: Stride, profile: Profile, route: Option<Route>) {
        let (id, last) = (BodyId::new(profile.id), self.len() as u32);
        self.rank_of.insert(id, last);
        self.strides.push(stride);
        self.profiles.push(profile);
        self.ranks.push(last);
        self.members.push(Member { id, digest: 0, slot: last });
        self.routes.push(route);
        self.refresh(last as usize);
    }

    /// Others take its slot and its rank.
    pub fn remove(&mut self, slot: usize) {
        let last = self.len() - 1;
        self.swap(slot, last);
        let rank = self.ranks[last];
        let (gone, heir) =
            (self.members.swap_remove(rank as usize), self.members.get(rank as usize));
        self.routes.swap_remove(rank as usize);
        self.rank_of.remove(&gone.id);
        if let Some(heir) = heir {
            self.ranks[heir.slot as usize] = rank;
            self.rank_of.insert(heir.id, rank);
        }
        self.strides.pop();
        self.profiles.pop();
        self.ranks.pop();
    }

    /// Exchanges two slots.
    pub fn swap(&mut self, first: usize, second: usize) {
        self.strides.swap(first, second);
        self.profiles.swap(first, second);
        self.ranks.swap(first, second);
        for slot in [first, second] {
            self.members[self.ranks[slot] as usize].slot = slot as u32;
        }
    }

    /// Starts an agent on a route, or leaves it standing.
    pub fn set_route(&mut self, slot: usize, route: Option<Route>) {
        let stride = &mut self.strides[slot];
        (stride.leg, stride.stalled, stride.detour) = (0, 0, 0);
        stride.set(Stride::ARRIVED, false);
        (self.routes[self.ranks[slot] as usize], self.profiles[slot].preferred) = (route, [0; 2]);
        self.refresh(slot);
    }

    /// Gives the agent at each rank a preferred velocity, which ends its route if it has one.
    pub fn set_preferred(&mut self, changes: &[(u32, [i32; 2])]) {
        for (index, &(rank, preferred)) in changes.iter().enumerate() {
            if let Some(&(later, _)) = changes.get(index + LOOK_AHEAD) {
                prefetch(&self.profiles[self.members[later as usize].slot as usize]);
            }
            let (rank, slot) = (rank as usize, self.members[rank as usize].slot as usize);
            if self.routes[rank].is_some() {
                self.set_route(slot, None);
            }
            // Writing what is there would take the record from the cache of the core that steps it.
            let old = self.profiles[slot].preferred;
            if old != preferred {
                self.profiles[slot].preferred = preferred;
                let change = digest_of_preferred(preferred).wrapping_sub(digest_of_preferred(old));
                self.members[rank].digest = self.members[rank].digest.wrapping_add(change);
            }
        }
    }

    /// Derives the target, the flags of the route and the digest.
    pub fn refresh(&mut self, slot: usize) {
        let (stride, profile) = (&mut self.strides[slot], &mut self.profiles[slot]);
        let rank = self.ranks[slot] as usize;
        let points = self.routes[rank].as_deref().unwrap_or_default();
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
        self.members[rank].digest =
            digest.finish().wrapping_add(digest_of_preferred(profile.preferred));
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        self.rank_of.clone_from(&other.rank_of);
        self.strides.clone_from(&other.strides);
        self.profiles.clone_from(&other.profiles);
        self.ranks.clone_from(&other.ranks);
        self.members.clone_from(&other.members);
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
            let hashes = partition.range(task).map(|slot| {
                if let Some(&later) = self.ranks.get(slot + LOOK_AHEAD) {
                    prefetch(&self.members[later as usize]);
                }
                let seed = self.members[self.ranks[slot] as usize].digest;
                xxh3_64_with_seed(bytemuck::bytes_of(&self.strides[slot]), seed)
            });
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
            let columns = |own: &Self| {
                (own.strides[slot], own.profiles[slot], own.members[own.ranks[slot] as usize])
            };
            if self.find(id) != Some(slot) || columns(self) != columns(&rebuilt) {
                return Err(format!("agent {id} is not what its records say"));
            }
        }
        let counts = [self.rank_of.len(), self.members.len(), self.routes.len(), self.ranks.len()];
        (counts == [self.len(); 4]).then_some(()).ok_or_else(|| "an agent is half gone".into())
    }
}
