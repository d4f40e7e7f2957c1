//! The nodes that move crowd agents. They run when the bodies have their final poses.
//!
//! Agents are sorted into a grid, then steered and moved in that order, each from what the others
//! were when the frame began. The results go back to their slots, and last the bodies are pushed.

mod advance;
mod commit;
mod dodge;
mod level;
mod pushes;
mod route;
mod sort;

use advance::Mover;
pub(super) use commit::commit;
use isostep_kernels::crowd::{BATCH, Profile, Pulse, Steering, Stride, Walker};
use isostep_math::lanes::prefetch;
use isostep_schedule::{Outputs, Tasks, chunks};
use level::Level;
use pushes::Push;
pub(crate) use sort::AgentGrid;

use crate::agents::{Agents, LOOK_AHEAD};
use crate::characters::Characters;
use crate::collision::{Colliders, Proxies};
use crate::dynamics::{Bodies, Contacts, Sleepers};
use crate::events::Events;
use crate::rules::Constants;
use crate::tuning::Tune;
use crate::{BodyId, Event};

/// The agents of a batch are within this many raw units of its first along each axis: 16 m.
const BATCH_SPAN: i64 = 1 << 24;

/// Where the agents have got to, before that is stored.
#[derive(Default)]
pub(crate) struct AgentMoves {
    /// In the order of the grid.
    strides: Vec<Stride>,
    work: Outputs<Work>,
    /// Columns to exchange for the agents' own, when they change slots.
    spare: (Vec<Profile>, Vec<u32>),
}

/// Every task's pushes, together.
#[derive(Default)]
pub(crate) struct AgentPushes(Vec<Push>);

/// One task's memory and findings.
#[derive(Default)]
struct Work {
    steering: Steering,
    scratch: advance::Scratch,
    findings: Findings,
}

#[derive(Default)]
struct Findings {
    pushes: Vec<Push>,
    arrivals: Vec<BodyId>,
    ranges: Vec<Event>,
}

pub(super) fn sort(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    frame: &u64,
    agents: &Agents,
    grid: &mut AgentGrid,
) {
    if agents.len() > 0 {
        grid.sort(tasks, tune, agents, &Pulse::new(rules.hz, *frame));
    }
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(super) fn walk(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    frame: &u64,
    bodies: &Bodies,
    characters: &Characters,
    colliders: &Colliders,
    proxies: &Proxies,
    agents: &Agents,
    grid: &AgentGrid,
    moves: &mut AgentMoves,
) {
    if agents.len() == 0 {
        moves.work.lend(0);
        return;
    }
    let (grid, pulse) = (grid.view(), &Pulse::new(rules.hz, *frame));
    let level = Level { bodies, characters, colliders, proxies };
    moves.strides.resize(agents.len(), Stride::default());
    let partition = tasks.split(agents.len(), tune.grain(96));
    let parts = (chunks(&mut moves.strides, partition), moves.work.lend(partition.count()));
    tasks.for_each(partition.count(), parts, |task, (strides, work)| {
        let Work { steering, scratch, findings } = work;
        findings.pushes.clear();
        findings.arrivals.clear();
        findings.ranges.clear();
        let mut mover = Mover::new(rules, pulse, level, agents, scratch, findings);
        let (range, mut done) = (partition.range(task), 0);
        while done < range.len() {
            let first = range.start + done;
            let count = batch_length(&grid.walkers[first..range.end], agents);
            for walker in grid.walkers.iter().skip(first + LOOK_AHEAD).take(count) {
                prefetch(&agents.strides[walker.slot as usize]);
                prefetch(&agents.profiles[walker.slot as usize]);
            }
            steering.run(
                tune.packing.backend,
                (&grid, first..first + count),
                &agents.profiles,
                pulse,
            );
            let walkers = &grid.walkers[first..first + count];
            mover.advance(walkers, &mut steering.wishes, &mut strides[done..done + count]);
            done += count;
        }
    });
}

/// How many of these agents, from the first, lie near enough in one row to share their searches.
#[inline]
fn batch_length(walkers: &[Walker], agents: &Agents) -> usize {
    let position = |walker: &Walker| agents.strides[walker.slot as usize].position;
    let (row, start) = (walkers[0].cell >> 16, position(&walkers[0]));
    let joins = |walker: &&Walker| {
        let [x, y, z] = (position(walker) - start).raw();
        walker.cell >> 16 == row && x.abs().max(y.abs()).max(z.abs()) <= BATCH_SPAN
    };
    walkers.iter().take(BATCH).take_while(joins).count()
}

/// Passes on what the agents did to bodies, and what they have to report.
pub(super) fn push(
    _: &Tasks,
    moves: &AgentMoves,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    sleepers: &mut Sleepers,
    events: &mut Events,
    AgentPushes(pushes): &mut AgentPushes,
) {
    for Work { findings, .. } in moves.work.iter() {
        pushes.extend_from_slice(&findings.pushes);
        events.arrivals.extend_from_slice(&findings.arrivals);
        events.ranges.extend_from_slice(&findings.ranges);
    }
    pushes::apply(pushes, bodies, contacts, sleepers, &mut events.ranges);
}
