//! One pass over a group's bodies or rows, with each phase shared among the threads.

use std::sync::atomic::{AtomicBool, Ordering};

use isostep_kernels::contact::Impulses;
use isostep_kernels::solver::joint::{
    AssemblySolver, JointImpulses, JointInput, SolveJoints, store_joints,
};
use isostep_kernels::solver::{
    BodyPass, BodyView, ContactInput, Integrate, RowPass, SolveRows, SolverBody, SolverMass,
    SolverPose, body_chunks, store_impulses,
};
use isostep_math::lanes::{Float32x4, dispatch};
use isostep_schedule::{Partition, Ranges, Scatter, Tasks, ranges, scaled_chunks, scatter};

use super::Solver;
use crate::dynamics::{Contacts, Joints};
use crate::step::arrange::{Content, Group, Phase};

/// The fewest batches of contacts, and of joints, that are worth a task. Preparing one takes several
/// times as long as any other pass.
const CONTACT_GRAIN: usize = 16;
const JOINT_GRAIN: usize = 12;
const PREPARE_COST: usize = 4;

pub(super) struct BodyPasses<'a> {
    pub solver: &'a Solver<'a>,
    pub tasks: &'a Tasks<'a>,
    pub slots: &'a [u32],
    pub storage: &'a mut [Float32x4],
}

impl<'a> BodyPasses<'a> {
    /// Runs a pass that may also fill `column`, which has an item for each body.
    pub fn run<'c, T: Send>(
        &mut self,
        bodies: &mut [SolverBody],
        column: &'c mut [T],
        pass: impl Fn(&'c [u32], &'c mut [T]) -> BodyPass<'c> + Sync,
    ) where
        'a: 'c,
    {
        let (Solver { settings, tune, .. }, slots) = (self.solver, self.slots);
        let (backend, width) = (tune.packing.backend, tune.packing.backend.width());
        let batches = self.tasks.split(slots.len() / width, tune.grain(48));
        let parts = (
            scaled_chunks(&mut bodies[..slots.len()], batches, width),
            scaled_chunks(self.storage, batches, body_chunks(width)),
            scaled_chunks(column, batches, width),
        );
        self.tasks.for_each(batches.count(), parts, |task, (bodies, storage, column)| {
            let pass = pass(&slots[batches.range(task).start * width..], column);
            dispatch(backend, Integrate { pass, settings, bodies, storage });
        });
    }
}

pub(super) struct RowPasses<'a> {
    pub solver: &'a Solver<'a>,
    pub tasks: &'a Tasks<'a>,
    pub group: &'a Group,
    pub masses: &'a [SolverMass],
    pub contact_storage: &'a mut [Float32x4],
    pub joint_storage: &'a mut [Float32x4],
    /// At least one for each of the group's assemblies.
    pub assemblies: &'a mut [AssemblySolver],
}

impl RowPasses<'_> {
    /// Returns whether any kernel's `run` did.
    pub fn run(&mut self, bodies: &mut [SolverBody], poses: &[SolverPose], pass: RowPass) -> bool {
        let (Solver { settings, tune, plan, .. }, group, masses) =
            (self.solver, self.group, self.masses);
        let (backend, width) = (tune.packing.backend, tune.packing.backend.width());
        let (states, partners_move) = (&self.solver.bodies.states[..], plan.partners_move);
        let Contacts { links, manifolds, impulses, .. } = self.solver.contacts;
        let contact_input =
            &ContactInput { states, links, manifolds, impulses, masses, partners_move };
        let Joints { specs, impulses, .. } = self.solver.joints;
        let joint_input = &JointInput { states, specs, impulses, masses, poses };
        let more = AtomicBool::new(false);
        let note = |changed: bool| {
            if changed {
                more.store(true, Ordering::Relaxed);
            }
        };

        for (&index, solver) in group.assemblies.iter().zip(self.assemblies.iter_mut()) {
            let assembly = (&plan.assemblies.exact[index], &plan.local[..]);
            note(solver.run(pass, assembly, (joint_input, settings), bodies));
        }
        let cost = if pass == RowPass::Prepare { PREPARE_COST } else { 1 };
        for (index, phase) in group.phases.iter().enumerate() {
            if pass == RowPass::Refresh && matches!(phase.content, Content::Contacts { .. }) {
                continue;
            }
            let (tasks, (batches, rows)) = (self.tasks, self.split(phase, cost));
            let bodies =
                scatter(bodies, &group.scatter, index, batches, phase.content.sides() * width);
            tasks.for_each(batches.count(), (rows, bodies), |task, (storage, bodies)| {
                let ((start, end), bodies) = (phase.span(batches, task), View(bodies));
                let lanes = start * width..end * width;
                note(match phase.content {
                    Content::Contacts { paired } => {
                        let (layouts, contacts) = (&group.layouts[start..end], &group.lanes[lanes]);
                        let input = contact_input;
                        SolveRows { settings, input, paired, layouts, contacts, storage, bodies }
                            .run(backend, pass)
                    }
                    Content::Joints { layout, .. } => {
                        let (input, joints) = (joint_input, &group.joint_lanes[lanes]);
                        SolveJoints { settings, input, layout, joints, storage, bodies }
                            .run(backend, pass)
                    }
                });
            });
        }
        more.into_inner()
    }

    /// Writes the multipliers of every lane, and then those of the assemblies.
    pub fn store(&mut self, impulses: &mut [Impulses], joints: &mut [JointImpulses]) {
        let (Solver { settings, tune, plan, .. }, group, tasks) =
            (self.solver, self.group, self.tasks);
        let (backend, width) = (tune.packing.backend, tune.packing.backend.width());
        for phase in &group.phases {
            let ((batches, rows), lanes) =
                (self.split(phase, 1), phase.batches.start * width..phase.batches.end * width);
            match phase.content {
                Content::Contacts { paired } => {
                    let layouts = &group.layouts[phase.batches.clone()];
                    let parts = (rows, scaled_chunks(&mut impulses[lanes], batches, width));
                    tasks.for_each(batches.count(), parts, |task, (storage, impulses)| {
                        store_impulses(
                            backend,
                            (&layouts[batches.range(task)], paired),
                            storage,
                            impulses,
                        );
                    });
                }
                Content::Joints { layout, .. } => {
                    let parts = (rows, scaled_chunks(&mut joints[lanes], batches, width));
                    tasks.for_each(batches.count(), parts, |_, (storage, impulses)| {
                        store_joints(backend, (settings, layout), storage, impulses);
                    });
                }
            }
        }
        let mut first = group.joint_lanes.len();
        for (&index, solver) in group.assemblies.iter().zip(self.assemblies.iter_mut()) {
            let assembly = &plan.assemblies.exact[index];
            solver.store(assembly, settings, &mut joints[first..]);
            first += assembly.branches.len();
        }
    }

    /// A phase's batches divided among tasks, and each task's rows.
    fn split(&mut self, phase: &Phase, cost: usize) -> (Partition, Ranges<'_, Float32x4>) {
        let (tune, group) = (self.solver.tune, self.group);
        let (grain, storage) = match phase.content {
            Content::Contacts { .. } => (CONTACT_GRAIN, &mut *self.contact_storage),
            Content::Joints { .. } => (JOINT_GRAIN, &mut *self.joint_storage),
        };
        let batches = self.tasks.split(phase.batches.len(), tune.grain(grain / cost));
        let boundary = |task: usize| {
            let batch = if task < batches.count() {
                batches.range(task).start
            } else {
                phase.batches.len()
            };
            match phase.content {
                Content::Contacts { .. } => group.row_starts[phase.batches.start + batch],
                Content::Joints { layout, first_chunk } => {
                    first_chunk + batch * layout.chunks(tune.packing.backend.width())
                }
            }
        };
        (batches, ranges(storage, batches.count(), boundary))
    }
}

impl Phase {
    /// The first batch of a task's share, and the one after its last.
    fn span(&self, batches: Partition, task: usize) -> (usize, usize) {
        let range = batches.range(task);
        (self.batches.start + range.start, self.batches.start + range.end)
    }
}

/// Lends a task's bodies or particles to the kernels, which know nothing of the scheduler.
pub(in crate::step) struct View<'a, T>(pub Scatter<'a, T>);

impl<T> BodyView<T> for View<'_, T> {
    #[inline(always)]
    fn window(&mut self, start: usize, len: usize) -> impl BodyView<T> {
        View(self.0.window(start, len))
    }

    #[inline(always)]
    fn indices(&self) -> &[u32] {
        self.0.indices()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> &T {
        self.0.get(position)
    }

    #[inline(always)]
    fn get_mut(&mut self, position: usize) -> &mut T {
        self.0.get_mut(position)
    }
}
