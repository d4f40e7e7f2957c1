//! Gathering the hashes of the world's parts into one.

use std::sync::atomic::{AtomicU64, Ordering};

use isostep_schedule::Partition;

use super::World;
use crate::hash::{self, Digest};
use crate::{CollisionWorld, StateHash};

impl World {
    /// The hash of the whole state. Its cost follows the awake bodies, and is shared among threads.
    pub fn hash(&self) -> StateHash {
        let Self { bodies, collision: CollisionWorld { colliders, .. }, contacts, joints, .. } =
            self;
        let sensed = self.sensors.hash(&colliders.digests);
        let walkers = self.characters.hash(bodies);
        let (of_bodies, of_contacts) = (
            AtomicU64::new(
                bodies
                    .hash_of_the_rest()
                    .wrapping_add(self.sets.hash(bodies))
                    .wrapping_add(walkers),
            ),
            AtomicU64::new(self.sleepers.hash.wrapping_add(sensed).wrapping_add(joints.hash)),
        );
        self.collision.executor.tasks(|tasks| {
            of_bodies.fetch_add(self.agents.hash(tasks), Ordering::Relaxed);
            let count = tasks.split(bodies.awake.len() + contacts.len(), 4096).count();
            let share = |len: usize, task: usize| Partition::even(len, count).range(task);
            tasks.for_each(count, (), |task, ()| {
                let awake = bodies.awake[share(bodies.awake.len(), task)].iter();
                of_bodies.fetch_add(
                    hash::sum(awake.clone().map(|&slot| bodies.hash_of(slot as usize))),
                    Ordering::Relaxed,
                );
                let hashes = share(contacts.len(), task)
                    .map(|index| contacts.hash_of(index, &colliders.digests));
                let led = awake.map(|&slot| joints.hash_of_led(slot));
                of_contacts.fetch_add(hash::sum(hashes.chain(led)), Ordering::Relaxed);
            });
        });
        let mut digest = Digest::default();
        digest.plain([self.constants.digest, self.frame, bodies.last_id]);
        digest.plain(self.random.to_words());
        digest.plain([of_bodies.into_inner(), colliders.hash(), of_contacts.into_inner()]);
        if joints.last_id > 0 {
            digest.plain(joints.last_id);
        }
        StateHash(digest.finish())
    }
}
