//! Storing the agents' moves.
//!
//! Now and then the agents also take their places in the grid as their slots. Each task then finds its
//! agents in one stretch of memory, which stays in its own core's cache.

use std::sync::atomic::Ordering;

use isostep_kernels::crowd::Profile;
use isostep_math::lanes::prefetch;
use isostep_schedule::{Partition, Tasks, chunks};

use super::{AgentGrid, AgentMoves};
use crate::agents::{Agents, LOOK_AHEAD, aim};
use crate::tuning::Tune;

/// The frames between changes of slots, in which a person walks less than a row of the grid.
const TIDYING: u64 = 64;

pub(in crate::step) fn commit(
    tasks: &Tasks,
    tune: &Tune,
    frame: &u64,
    grid: &AgentGrid,
    agents: &mut Agents,
    moves: &mut AgentMoves,
) {
    let partition = tasks.split(agents.len(), tune.grain(1024));
    let Agents { strides, profiles, ranks, routes, .. } = agents;
    let parts = (chunks(strides, partition), chunks(profiles, partition));
    tasks.for_each(partition.count(), parts, |task, (strides, profiles)| {
        let range = partition.range(task);
        let (places, ranks) = (&grid.places[range.clone()], &ranks[range]);
        let moved = |index: usize| &moves.strides[places[index].load(Ordering::Relaxed) as usize];
        for (index, stride) in strides.iter_mut().enumerate() {
            prefetch(moved((index + LOOK_AHEAD).min(places.len() - 1)));
            let (before, after) = (aim(stride), moved(index));
            *stride = *after;
            if aim(after) != before
                && let Some(route) = &routes[ranks[index] as usize]
            {
                profiles[index].target = route[aim(after)];
            }
        }
    });
    if frame.is_multiple_of(TIDYING) && agents.len() > 0 {
        tidy(tasks, partition, grid, agents, moves);
    }
}

fn tidy(
    tasks: &Tasks,
    partition: Partition,
    grid: &AgentGrid,
    agents: &mut Agents,
    AgentMoves { strides, spare: (profiles, ranks), .. }: &mut AgentMoves,
) {
    profiles.resize(agents.len(), Profile::default());
    ranks.resize(agents.len(), 0);
    let parts = (
        chunks(profiles, partition),
        chunks(ranks, partition),
        chunks(&mut agents.members, partition),
    );
    tasks.for_each(partition.count(), parts, |task, (profiles, ranks, members)| {
        for (index, walker) in grid.view().walkers[partition.range(task)].iter().enumerate() {
            let old = walker.slot as usize;
            (profiles[index], ranks[index]) = (agents.profiles[old], agents.ranks[old]);
        }
        for member in members {
            member.slot = grid.places[member.slot as usize].load(Ordering::Relaxed);
        }
    });
    std::mem::swap(&mut agents.strides, strides);
    std::mem::swap(&mut agents.profiles, profiles);
    std::mem::swap(&mut agents.ranks, ranks);
}
