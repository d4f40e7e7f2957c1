//! Which shapes are inside which sensors.
//!
//! The set is state, because a shape that sleeps in a sensor is not looked at again until one of
//! the two wakes or changes.

use isostep_kernels::form::{Placed, overlap};
use isostep_kernels::narrow::Patches;
use isostep_kernels::reusing_clone;
use isostep_math::Pose;
use isostep_schedule::{Outputs, Tasks, per_worker};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Colliders, Pairs, Proxies};
use crate::events::TouchChange;
use crate::hash;

#[derive(Default)]
pub(crate) struct Sensors {
    /// The slots of a sensor and of a shape in it, rising.
    pub inside: Vec<[u32; 2]>,
    tried: Vec<[u32; 2]>,
    found: Outputs<Vec<[u32; 2]>>,
    patches: Vec<Patches>,
}

reusing_clone!(Sensors { inside; tried, found, patches });

impl Sensors {
    /// Tries the frame's pairs and the overlaps so far, at the poses that `pose_of` gives each
    /// owner, and notes what changed.
    pub fn update(
        &mut self,
        (tasks, grain): (&Tasks, usize),
        (colliders, proxies, pairs): (&Colliders, &Proxies, &Pairs),
        pose_of: impl Fn(u32) -> Pose + Sync,
        changes: &mut Vec<TouchChange>,
    ) {
        let Self { inside, tried, found, patches } = self;
        if colliders.sensors == 0 && inside.is_empty() {
            return;
        }
        let hot = |slot: u32| &colliders.hot[slot as usize];
        let near = pairs.candidates.iter().filter(|candidate| candidate.near && candidate.senses);
        tried.clear();
        tried.extend(near.map(|candidate| {
            let [x, y] = candidate.shapes;
            if hot(x).sensor { [x, y] } else { [y, x] }
        }));
        tried.extend_from_slice(inside);
        tried.sort_unstable();
        tried.dedup();

        let overlaps = |pair: [u32; 2], patches: &mut Patches| {
            // Only an overlap so far can have no shape that is active.
            if !pair.into_iter().any(|slot| proxies.is_active(slot) || hot(slot).removed) {
                return true;
            }
            let place = |slot: u32| Placed {
                form: colliders.contact_form(slot),
                pose: colliders.pose(slot, pose_of(hot(slot).owner.slot)),
            };
            hot(pair[0]).sensor
                && colliders.sides(pair).is_some()
                && overlap(pair.map(place), patches)
        };
        if patches.len() < tasks.threads() {
            patches.resize_with(tasks.threads(), Patches::default);
        }
        let partition = tasks.split(tried.len(), grain);
        let parts = (found.lend(partition.count()), per_worker(patches));
        tasks.for_each(partition.count(), parts, |task, (found, patches)| {
            found.clear();
            found.extend(
                tried[partition.range(task)].iter().filter(|&&pair| overlaps(pair, patches)),
            );
        });

        let (mut before, mut now) = (inside.iter().peekable(), found.iter().flatten().peekable());
        for pair in tried.iter() {
            let (was, is) = (before.next_if_eq(&pair).is_some(), now.next_if_eq(&pair).is_some());
            if was != is {
                let ids = pair.map(|slot| colliders.ids[slot as usize].body());
                changes.push(TouchChange {
                    slots: pair.map(|slot| hot(slot).owner.slot),
                    ids,
                    began: is,
                });
            }
        }
        inside.clear();
        inside.extend(found.iter().flatten());
    }

    /// The hash of the overlaps, given the digests of all shapes.
    pub fn hash(&self, digests: &[u64]) -> u64 {
        hash::sum(self.inside.iter().map(|&[sensor, shape]| {
            xxh3_64_with_seed(&digests[shape as usize].to_le_bytes(), digests[sensor as usize])
        }))
    }
}
