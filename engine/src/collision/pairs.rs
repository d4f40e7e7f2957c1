//! The broad phase: which pairs of shapes a frame considers.
//!
//! Those are exactly the pairs that can collide, have an active shape, and whose swept boxes
//! overlap. They are found by filtering a cached superset, the pairs whose loose boxes overlap.

use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::reusing_clone;
use isostep_kernels::tree::CoarseBox;
use isostep_math::lanes::prefetch;
use isostep_schedule::{Outputs, Tasks, chunks};
use rustc_hash::FxHashSet;

use super::{Colliders, Proxies};
use crate::shards::Shards;
use crate::tracked::Tracked;
use crate::tuning::{BroadPhase, Tune};

/// How many candidates early their boxes are fetched.
const LOOK_AHEAD: usize = 16;

/// Changes to the known pairs that are worth a task.
const KNOWN_GRAIN: usize = 256;

impl BroadPhase {
    pub(crate) fn method(self) -> Method {
        match self {
            Self::Tree => Method::Tree,
            Self::BruteForce => Method::BruteForce,
            Self::SweepAndPrune => Method::SweepAndPrune,
            Self::KdTree => Method::KdTree,
        }
    }
}

/// A pair with no contact. It holds no state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    /// As the sides of a contact.
    pub shapes: [u32; 2],
    /// It is among this frame's pairs.
    pub near: bool,
    /// One of its shapes is a sensor, so it never gets a contact.
    pub senses: bool,
}

impl Candidate {
    #[inline]
    fn found(shapes: [u32; 2], colliders: &Colliders) -> Self {
        Self { shapes, near: false, senses: colliders.senses(shapes) }
    }
}

#[derive(Default)]
struct Search {
    found: Vec<[u32; 2]>,
    /// The nodes visited in each forest.
    visits: [usize; 2],
}

#[derive(Default)]
pub(crate) struct Pairs {
    pub candidates: Vec<Candidate>,
    /// The pairs that are candidates or have a contact, awake or asleep.
    known: Tracked<Shards<FxHashSet<u64>>>,
    searches: Outputs<Search>,
    dropped: Outputs<Vec<u32>>,
    /// Their shapes.
    gone: Vec<[u32; 2]>,
    /// The working memory of the searches that start from nothing.
    afresh: (PairSearch, Vec<CoarseBox>),
}

reusing_clone!(Pairs { candidates, known; searches, dropped, gone, afresh });

#[inline]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl Pairs {
    /// With no candidates, for a world whose contacts are `contacts`.
    pub fn with_contacts(contacts: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut pairs = Self::default();
        contacts.for_each(|shapes| _ = pairs.remember(shapes));
        pairs
    }

    pub fn knows(&self, shapes: [u32; 2]) -> bool {
        self.known.of(shapes).contains(&key(shapes))
    }

    /// How many pairs are candidates or contacts.
    pub fn known_count(&self) -> usize {
        self.known.iter().map(FxHashSet::len).sum()
    }

    /// A pair has a contact that came from elsewhere. Returns whether it is new.
    pub fn remember(&mut self, shapes: [u32; 2]) -> bool {
        self.known.of_mut(shapes).insert(key(shapes))
    }

    /// A contact is gone, and its pair is left to be found again.
    pub fn forget(&mut self, shapes: [u32; 2]) {
        self.known.of_mut(shapes).remove(&key(shapes));
    }

    /// A contact ended, and its pair is a candidate again.
    pub fn demote(&mut self, shapes: [u32; 2], proxies: &Proxies) {
        self.candidates.push(Candidate { shapes, near: proxies.paired(shapes), senses: false });
    }

    pub fn update(
        &mut self,
        tasks: &Tasks,
        tune: &Tune,
        colliders: &Colliders,
        proxies: &mut Proxies,
    ) {
        proxies.settle(tasks, tune.grain(512));
        match tune.broad_phase {
            BroadPhase::Tree => self.search(tasks, tune, colliders, proxies),
            other => self.search_afresh(other.method(), colliders, proxies),
        }
        self.filter(tasks, tune, colliders, proxies);
    }

    fn search_afresh(&mut self, method: Method, colliders: &Colliders, proxies: &Proxies) {
        if proxies.searching.is_empty() {
            return;
        }
        let (search, boxes) = &mut self.afresh;
        boxes.clear();
        boxes.extend(proxies.boxes.iter().map(|proxy| proxy.loose));
        search.run(method, boxes, &mut |x, y| {
            if (proxies.is_active(x) || proxies.is_active(y))
                && !self.known.of([x, y]).contains(&key([x, y]))
                && let Some(shapes) = colliders.sides([x, y])
            {
                self.known.of_mut(shapes).insert(key(shapes));
                self.candidates.push(Candidate::found(shapes, colliders));
            }
        });
    }

    fn search(&mut self, tasks: &Tasks, tune: &Tune, colliders: &Colliders, proxies: &mut Proxies) {
        let Proxies { boxes, searching, searched, forests, round } = &*proxies;
        let partition = tasks.split(searching.len(), tune.grain(64));
        let known = &self.known;
        tasks.for_each(partition.count(), self.searches.lend(partition.count()), |task, search| {
            search.found.clear();
            search.visits = [0; 2];
            for &slot in &searching[partition.range(task)] {
                let proxy = &boxes[slot as usize];
                let mut consider = |other: u32| {
                    // Of two that both search, one reports: the one that can move, or the lower.
                    let theirs = &boxes[other as usize];
                    let both = theirs.searched_in == *round;
                    let ours = !both || (proxy.fixed, slot) < (theirs.fixed, other);
                    if !ours || !(proxy.active || theirs.active) {
                        return;
                    }
                    // Most neighbours are old ones, which the boxes show without a look-up.
                    let before = if both { &searched[other as usize] } else { &theirs.loose };
                    if !searched[slot as usize].overlaps(before)
                        && !known.of([slot, other]).contains(&key([slot, other]))
                    {
                        search.found.extend(colliders.sides([slot, other]));
                    }
                };
                search.visits[0] += forests[0].query(&proxy.loose, &mut consider);
                if !proxy.fixed {
                    search.visits[1] += forests[1].query(&proxy.loose, &mut consider);
                }
            }
        });
        let Self { candidates, known, searches, .. } = self;
        let (grain, first) = (tune.grain(KNOWN_GRAIN), candidates.len());
        let candidate = |&shapes: &[u32; 2]| Candidate::found(shapes, colliders);
        tasks.gather(candidates, (searches, 4 * grain), |search| &search.found, candidate);
        let count = candidates.len() - first;
        if count > 0 {
            known.change((tasks, count, grain), |mut known| {
                let found = candidates[first..].iter().map(|candidate| candidate.shapes);
                if count > first {
                    known.expect(found.clone(), FxHashSet::reserve);
                }
                found.for_each(|pair| _ = known.of(pair).map(|set| set.insert(key(pair))));
            });
        }
        for search in self.searches.iter() {
            for (forest, visits) in proxies.forests.iter_mut().zip(search.visits) {
                forest.charge(visits);
            }
        }
    }

    fn filter(&mut self, tasks: &Tasks, tune: &Tune, colliders: &Colliders, proxies: &Proxies) {
        let partition = tasks.split(self.candidates.len(), tune.grain(1024));
        let parts = (chunks(&mut self.candidates, partition), self.dropped.lend(partition.count()));
        tasks.for_each(partition.count(), parts, |task, (candidates, dropped)| {
            dropped.clear();
            for (position, index) in partition.range(task).enumerate() {
                for &slot in
                    candidates.get(position + LOOK_AHEAD).iter().flat_map(|ahead| &ahead.shapes)
                {
                    prefetch(&proxies.boxes[slot as usize].swept);
                    prefetch(&proxies.boxes[slot as usize].loose);
                }
                let candidate = &mut candidates[position];
                let [a, b] = candidate.shapes.map(|slot| &proxies.boxes[slot as usize]);
                let mut keep = (a.active | b.active) & a.loose.overlaps(&b.loose);
                if keep && (a.edited || b.edited) {
                    let sides = colliders.sides(candidate.shapes);
                    keep = sides.is_some();
                    *candidate = Candidate::found(sides.unwrap_or(candidate.shapes), colliders);
                }
                candidate.near = a.swept.overlaps(&b.swept);
                if !keep {
                    dropped.push(index as u32);
                }
            }
        });
        let Self { candidates, known, dropped, gone, .. } = self;
        gone.clear();
        let dropped = dropped.iter().flatten().rev();
        gone.extend(dropped.map(|&index| candidates.swap_remove(index as usize).shapes));
        if gone.is_empty() {
            return;
        }
        known.change((tasks, gone.len(), tune.grain(KNOWN_GRAIN)), |mut known| {
            gone.iter().for_each(|&pair| _ = known.of(pair).map(|set| set.remove(&key(pair))));
        });
    }
}
