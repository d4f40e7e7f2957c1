//! The step: a static graph of nodes, each of which reaches only the data that it declares.

mod agents;
mod arrange;
mod assemble;
mod bounds;
mod breaks;
mod characters;
mod commands;
mod commit;
mod continuous;
mod entries;
mod islands;
mod link;
mod narrow;
mod pack;
mod particles;
mod regions;
mod sleep;
mod solve;
mod supports;

pub(crate) use agents::{AgentGrid, AgentMoves, AgentPushes};
pub(crate) use bounds::BoundsCache;
pub(crate) use characters::CharacterCache;
pub(crate) use commands::CommandCache;
pub(crate) use commit::CommitCache;
pub(crate) use continuous::Starts;
pub(crate) use islands::{root, unite};
use isostep_schedule::{Graph, Tasks, nodes};
pub(crate) use narrow::Findings;
pub use pack::Counters;
pub(crate) use pack::Plan;
pub(crate) use particles::commit::show_to_queries;
pub(crate) use particles::reach::ReachCache;
pub(crate) use solve::Solved;
pub(crate) use supports::SupportCache;

use crate::agents::Agents;
use crate::characters::Characters;
use crate::collision::{Colliders, Pairs, Proxies, Sensors};
use crate::dynamics::{Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::particles::Sets;
use crate::rules::Constants;
use crate::tuning::Tune;

nodes! {
    struct Frame {
        rules: Constants,
        tuning: Tune,
        frame: u64,
        bodies: Bodies,
        colliders: Colliders,
        contacts: Contacts,
        joints: Joints,
        sets: Sets,
        characters: Characters,
        agents: Agents,
        sleepers: Sleepers,
        sensors: Sensors,
        events: Events,
        proxies: Proxies,
        pairs: Pairs,
        command_cache: CommandCache,
        character_cache: CharacterCache,
        bounds_cache: BoundsCache,
        findings: Findings,
        support_cache: SupportCache,
        reach_cache: ReachCache,
        starts: Starts,
        plan: Plan,
        free_motion: Solved,
        pack_motion: Solved,
        large_motion: Solved,
        commit_cache: CommitCache,
        agent_grid: AgentGrid,
        agent_moves: AgentMoves,
        agent_pushes: AgentPushes,
    }
    enum Node {
        Commands "commands" = commands::run,
            reads [tuning, bodies, colliders], writes [contacts, joints, pairs, events, command_cache];
        Walk "move characters" = characters::walk,
            reads [rules, tuning, joints],
            writes [characters, bodies, colliders, contacts, sleepers, events, character_cache];
        Bounds "bounds" = bounds::run,
            reads [rules, tuning, bodies, colliders], writes [proxies, bounds_cache];
        Broad "broad phase" = broad_phase,
            reads [tuning, colliders], writes [proxies, pairs];
        Narrow "narrow phase" = narrow::run,
            reads [rules, tuning, bodies, colliders, pairs], writes [contacts, findings];
        Link "link and colour" = link::run,
            reads [tuning, proxies], writes [findings, bodies, contacts, pairs, sleepers, events];
        Reach "particle contacts" = particles::reach::run,
            reads [rules, tuning, colliders, proxies], writes [sets, bodies, contacts, sleepers, reach_cache];
        Supports "mend seams" = supports::run,
            reads [tuning, bodies, colliders], writes [contacts, starts, support_cache];
        Pack "pack" = pack::run,
            reads [rules, tuning, bodies, colliders, contacts, joints, sets], writes [plan];
        Free "integrate free bodies" = solve::free,
            reads [rules, tuning, bodies, contacts, joints, sets, plan], writes [free_motion];
        Packs "solve packs" = solve::packs,
            reads [rules, tuning, bodies, contacts, joints, sets, plan], writes [pack_motion];
        Large "solve large islands" = solve::large,
            reads [rules, tuning, bodies, contacts, joints, sets, plan], writes [large_motion];
        Commit "commit" = commit::run,
            reads [rules, tuning, plan, colliders, proxies, free_motion, pack_motion, large_motion],
            writes [bodies, contacts, joints, events, starts, commit_cache];
        Settle "commit particles" = particles::commit::run,
            reads [rules, tuning, plan, colliders, proxies, pack_motion, large_motion],
            writes [sets, bodies, events];
        Continuous "continuous collision" = continuous::run,
            reads [rules, tuning, colliders, proxies], writes [bodies, starts];
        Ride "settle characters" = characters::ride,
            reads [rules, tuning, joints],
            writes [characters, bodies, colliders, contacts, sleepers, events, character_cache];
        Sense "sensors" = sense,
            reads [tuning, bodies, colliders, proxies, pairs], writes [sensors, events];
        Clear "clear commands" = commands::clear,
            reads [], writes [bodies, colliders];
        Break "break joints" = breaks::run,
            reads [], writes [joints, bodies, colliders, contacts, events];
        Show "show particles" = particles::commit::show,
            reads [sets], writes [bodies, colliders];
        Sleep "sleep" = sleep::run,
            reads [rules, tuning, joints], writes [plan, bodies, colliders, contacts, sets, sleepers];
        SortAgents "sort agents" = agents::sort,
            reads [rules, tuning, frame, agents], writes [agent_grid];
        MoveAgents "move agents" = agents::walk,
            reads [rules, tuning, frame, bodies, characters, colliders, proxies, agents, agent_grid],
            writes [agent_moves];
        CommitAgents "commit agents" = agents::commit,
            reads [tuning, frame, agent_grid], writes [agents, agent_moves];
        PushBodies "push bodies" = agents::push,
            reads [agent_moves], writes [bodies, contacts, sleepers, events, agent_pushes];
        Merge "merge events" = merge_events,
            reads [tuning], writes [events];
    }
}

/// The graph of a frame with `passes` collision passes.
pub(crate) fn compile(passes: u32) -> Graph {
    use Node::*;
    let pass =
        [Narrow, Link, Reach, Supports, Pack, Large, Packs, Free, Commit, Settle, Continuous];
    let passes = (0..passes).flat_map(|_| pass);
    let program = [Commands, Walk, Bounds, Broad]
        .into_iter()
        .chain(passes)
        .chain([Ride, Sense, Clear, Break, Show, Sleep])
        .chain([SortAgents, MoveAgents, CommitAgents, PushBodies, Merge]);
    Graph::compile(program.map(Node::declare))
}

fn broad_phase(
    tasks: &Tasks,
    tune: &Tune,
    colliders: &Colliders,
    proxies: &mut Proxies,
    pairs: &mut Pairs,
) {
    pairs.update(tasks, tune, colliders, proxies);
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
fn sense(
    tasks: &Tasks,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    proxies: &Proxies,
    pairs: &Pairs,
    sensors: &mut Sensors,
    events: &mut Events,
) {
    let pose_of = |slot: u32| bodies.states[slot as usize].pose();
    sensors.update(
        (tasks, tune.grain(64)),
        (colliders, proxies, pairs),
        pose_of,
        &mut events.sensed,
    );
}

fn merge_events(tasks: &Tasks, tune: &Tune, events: &mut Events) {
    events.merge((tasks, tune.grain(128)));
}
