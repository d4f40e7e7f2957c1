//! Taking groups of islands through the substeps.
//!
//! A pack is one task from start to finish. The large islands run the same passes with each phase
//! shared among the threads. Results go to the node's own output, for the commit to gather.

use std::sync::atomic::{AtomicBool, Ordering};

use isostep_kernels::body::Motion;
use isostep_kernels::contact::Impulses;
use isostep_kernels::solver::{
    BOUNCE_PASSES, BodyInput, BodyPass, BodyView, ContactInput, Integrate, Line, RowPass, Settings,
    SolveRows, SolverBody, SolverMass, body_chunks, store_impulses,
};
use isostep_math::lanes::{Float32x4, dispatch};
use isostep_schedule::{
    Partition, Ranges, Scatter, Tasks, per_worker, ranges, scaled_chunks, scatter,
};

use super::Plan;
use super::arrange::{Group, Phase, SPARE_BODIES};
use super::pack::Share;
use crate::dynamics::{Bodies, Contacts};
use crate::rules::Constants;
use crate::tuning::Tune;

/// The output of one solver node, and its working memory.
#[derive(Default)]
pub(crate) struct Solved {
    pub(super) motions: Vec<Motion>,
    pub(super) impulses: Vec<Impulses>,
    scratch: Vec<Scratch>,
}

/// What one group is solved in. A thread uses the same one for pack after pack.
#[derive(Default)]
struct Scratch {
    bodies: Vec<SolverBody>,
    masses: Vec<SolverMass>,
    body_storage: Vec<Line>,
    row_storage: Vec<Line>,
}

macro_rules! solver_nodes {
    ($($name:ident: $share:expr),*) => {$(
        pub(super) fn $name(
            tasks: &Tasks,
            rules: &Constants,
            tune: &Tune,
            bodies: &Bodies,
            contacts: &Contacts,
            plan: &Plan,
            solved: &mut Solved,
        ) {
            Solver { settings: &rules.solver, tune, bodies, contacts, plan }.run(tasks, $share, solved);
        }
    )*};
}
solver_nodes!(free: Share::Free, packs: Share::Packs, large: Share::Large);

struct Solver<'a> {
    settings: &'a Settings,
    tune: &'a Tune,
    bodies: &'a Bodies,
    contacts: &'a Contacts,
    plan: &'a Plan,
}

/// The first `len` items, with the vector grown if need be. It grows by more than is asked, so that
/// a count which wavers does not allocate at each new high.
fn at_least<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    if items.capacity() < len {
        *items = Vec::new();
        items.reserve_exact(len + len / 2);
    }
    if items.len() < len {
        items.resize(len, T::default());
    }
    &mut items[..len]
}

fn chunks_of(lines: &mut Vec<Line>, len: usize) -> &mut [Float32x4] {
    &mut bytemuck::cast_slice_mut(at_least(lines, len.div_ceil(4)))[..len]
}

impl Solver<'_> {
    fn run(&self, tasks: &Tasks, share: Share, solved: &mut Solved) {
        let groups = self.plan.groups(share);
        let Some(last) = groups.last().filter(|group| !group.slots.is_empty()) else { return };
        let motions = at_least(&mut solved.motions, last.first_motion + last.slots.len());
        let impulses = at_least(&mut solved.impulses, last.first_impulse + last.lanes.len());
        if solved.scratch.len() < tasks.threads() {
            solved.scratch.resize_with(tasks.threads(), Scratch::default);
        }
        if share == Share::Large {
            return self.solve(tasks, last, &mut solved.scratch[0], motions, impulses);
        }
        let (count, motion_count, impulse_count) = (groups.len(), motions.len(), impulses.len());
        let parts = (
            ranges(motions, count, |index| {
                groups.get(index).map_or(motion_count, |group| group.first_motion)
            }),
            ranges(impulses, count, |index| {
                groups.get(index).map_or(impulse_count, |group| group.first_impulse)
            }),
            per_worker(&mut solved.scratch),
        );
        tasks.for_each(count, parts, |index, (motions, impulses, scratch)| {
            self.solve(&Tasks::serial(), &groups[index], scratch, motions, impulses);
        });
    }

    fn solve(
        &self,
        tasks: &Tasks,
        group: &Group,
        scratch: &mut Scratch,
        motions: &mut [Motion],
        impulses: &mut [Impulses],
    ) {
        let (count, width) = (group.slots.len(), self.tune.packing.backend.width());
        let masses = at_least(&mut scratch.masses, count + SPARE_BODIES);
        let mut passes = Passes {
            solver: self,
            tasks,
            group,
            width,
            bodies: at_least(&mut scratch.bodies, count + SPARE_BODIES),
            body_storage: chunks_of(&mut scratch.body_storage, count / width * body_chunks(width)),
            row_storage: chunks_of(&mut scratch.row_storage, group.row_starts[group.layouts.len()]),
        };
        passes.bodies[count..].fill(SolverBody::default());
        masses[count..].fill(SolverMass::default());

        let Bodies { states, responses, loads, .. } = self.bodies;
        let input = BodyInput { states, responses, loads };
        passes.over_bodies(&mut masses[..count], |slots, masses| BodyPass::Begin {
            input,
            slots,
            masses,
        });
        let Contacts { links, manifolds, impulses: warm, .. } = self.contacts;
        let partners_move = self.plan.partners_move;
        let rows = ContactInput { states, links, manifolds, impulses: warm, masses, partners_move };
        let bouncy = passes.over_rows(&rows, RowPass::Prepare);
        // Items of no size take no memory.
        let mut no_column = vec![(); count];
        for substep in 0..self.settings.substeps {
            if substep > 0 {
                passes.over_bodies(&mut no_column, |_, _| BodyPass::Predict);
            }
            passes.over_rows(&rows, RowPass::Project);
            passes.over_bodies(&mut no_column, |_, _| BodyPass::Advance);
            passes.over_rows(&rows, RowPass::Relax);
        }
        passes.store(impulses);
        if bouncy && passes.over_rows(&rows, RowPass::Aim) {
            for _ in 0..BOUNCE_PASSES {
                if !passes.over_rows(&rows, RowPass::Bounce) {
                    break;
                }
            }
        }
        passes.over_bodies(motions, |slots, motions| BodyPass::Finish { input, slots, motions });
    }
}

/// A group in the middle of its solve.
struct Passes<'a> {
    solver: &'a Solver<'a>,
    tasks: &'a Tasks<'a>,
    group: &'a Group,
    width: usize,
    bodies: &'a mut [SolverBody],
    body_storage: &'a mut [Float32x4],
    row_storage: &'a mut [Float32x4],
}

impl<'a> Passes<'a> {
    /// Runs a pass that may also fill `column`, which has an item for each body.
    fn over_bodies<'c, T: Send>(
        &mut self,
        column: &'c mut [T],
        pass: impl Fn(&'c [u32], &'c mut [T]) -> BodyPass<'c> + Sync,
    ) where
        'a: 'c,
    {
        let (solver, slots, width) = (self.solver, &self.group.slots, self.width);
        let batches = self.tasks.split(slots.len() / width, solver.tune.grain(64));
        let parts = (
            scaled_chunks(&mut self.bodies[..slots.len()], batches, width),
            scaled_chunks(self.body_storage, batches, body_chunks(width)),
            scaled_chunks(column, batches, width),
        );
        self.tasks.for_each(batches.count(), parts, |task, (bodies, storage, column)| {
            let pass = pass(&slots[batches.range(task).start * width..], column);
            dispatch(
                solver.tune.packing.backend,
                Integrate { pass, settings: solver.settings, bodies, storage },
            );
        });
    }

    /// Returns whether any task's [`SolveRows::run`] did.
    fn over_rows(&mut self, input: &ContactInput<'_>, pass: RowPass) -> bool {
        let (solver, group, width, more) =
            (self.solver, self.group, self.width, AtomicBool::new(false));
        for (index, phase) in group.phases.iter().enumerate() {
            let (batches, rows) = split(self.tasks, solver.tune, group, phase, self.row_storage);
            let sides = 1 + usize::from(phase.paired);
            let bodies = scatter(self.bodies, &group.scatter, index, batches, sides * width);
            self.tasks.for_each(batches.count(), (rows, bodies), |task, (storage, bodies)| {
                let range = batches.range(task);
                let (start, end) =
                    (phase.batches.start + range.start, phase.batches.start + range.end);
                let rows = SolveRows {
                    settings: solver.settings,
                    input,
                    paired: phase.paired,
                    layouts: &group.layouts[start..end],
                    contacts: &group.lanes[start * width..end * width],
                    storage,
                    bodies: View(bodies),
                };
                if rows.run(solver.tune.packing.backend, pass) {
                    more.store(true, Ordering::Relaxed);
                }
            });
        }
        more.into_inner()
    }

    fn store(&mut self, impulses: &mut [Impulses]) {
        let (tasks, backend, group, width) =
            (self.tasks, self.solver.tune.packing.backend, self.group, self.width);
        for phase in &group.phases {
            let (batches, rows) = split(tasks, self.solver.tune, group, phase, self.row_storage);
            let impulses = &mut impulses[phase.batches.start * width..phase.batches.end * width];
            let layouts = &group.layouts[phase.batches.clone()];
            let parts = (rows, scaled_chunks(impulses, batches, width));
            tasks.for_each(batches.count(), parts, |task, (storage, impulses)| {
                store_impulses(
                    backend,
                    (&layouts[batches.range(task)], phase.paired),
                    storage,
                    impulses,
                );
            });
        }
    }
}

/// A phase's batches divided among tasks, and each task's rows.
fn split<'a>(
    tasks: &Tasks,
    tune: &Tune,
    group: &Group,
    phase: &Phase,
    row_storage: &'a mut [Float32x4],
) -> (Partition, Ranges<'a, Float32x4>) {
    let batches = tasks.split(phase.batches.len(), tune.grain(24));
    let starts = &group.row_starts[phase.batches.start..=phase.batches.end];
    let boundary = |task: usize| {
        starts[if task < batches.count() { batches.range(task).start } else { starts.len() - 1 }]
    };
    (batches, ranges(row_storage, batches.count(), boundary))
}

/// Lends a task's bodies to the kernels, which know nothing of the scheduler.
struct View<'a>(Scatter<'a, SolverBody>);

impl BodyView for View<'_> {
    #[inline(always)]
    fn window(&mut self, start: usize, len: usize) -> impl BodyView {
        View(self.0.window(start, len))
    }

    #[inline(always)]
    fn indices(&self) -> &[u32] {
        self.0.indices()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> &SolverBody {
        self.0.get(position)
    }

    #[inline(always)]
    fn get_mut(&mut self, position: usize) -> &mut SolverBody {
        self.0.get_mut(position)
    }
}
