//! Taking groups of islands through the substeps.
//!
//! A pack is one task from start to finish. The large islands run the same passes with each phase
//! shared among the threads. Results go to the node's own output, for the commit to gather.

mod passes;

use isostep_kernels::body::Motion;
use isostep_kernels::contact::Impulses;
use isostep_kernels::particle::ParticleMotion;
use isostep_kernels::solver::joint::{AssemblySolver, JointImpulses};
use isostep_kernels::solver::{
    BOUNCE_PASSES, BodyInput, BodyPass, Line, RowPass, Settings, SolverBody, SolverMass,
    SolverPose, body_chunks,
};
use isostep_math::lanes::Float32x4;
use isostep_schedule::{Tasks, per_worker, ranges};
pub(super) use passes::View;
use passes::{BodyPasses, RowPasses};

use super::Plan;
use super::arrange::{Group, SPARE_BODIES};
use super::pack::Share;
use super::particles::{BundleSolver, Movers};
use crate::dynamics::{Bodies, Contacts, Joints};
use crate::particles::Sets;
use crate::rules::Constants;
use crate::tuning::Tune;

/// The output of one solver node, and its working memory.
#[derive(Default)]
pub(crate) struct Solved {
    pub(super) motions: Vec<Motion>,
    pub(super) impulses: Vec<Impulses>,
    pub(super) joints: Vec<JointImpulses>,
    pub(super) particles: Vec<ParticleMotion>,
    scratch: Vec<Scratch>,
}

/// What one group is solved in. A thread uses the same one for pack after pack.
#[derive(Default)]
struct Scratch {
    bodies: Vec<SolverBody>,
    masses: Vec<SolverMass>,
    poses: Vec<SolverPose>,
    body_storage: Vec<Line>,
    row_storage: Vec<Line>,
    joint_storage: Vec<Line>,
    assemblies: Vec<AssemblySolver>,
    bundles: Vec<BundleSolver>,
}

/// One group's part of its node's output.
struct Results<'a> {
    motions: &'a mut [Motion],
    impulses: &'a mut [Impulses],
    joints: &'a mut [JointImpulses],
    particles: &'a mut [ParticleMotion],
}

macro_rules! solver_nodes {
    ($($name:ident: $share:expr),*) => {$(
        #[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
        pub(super) fn $name(
            tasks: &Tasks,
            rules: &Constants,
            tune: &Tune,
            bodies: &Bodies,
            contacts: &Contacts,
            joints: &Joints,
            sets: &Sets,
            plan: &Plan,
            solved: &mut Solved,
        ) {
            Solver { settings: &rules.solver, tune, bodies, contacts, joints, sets, plan }
                .run(tasks, $share, solved);
        }
    )*};
}
solver_nodes!(free: Share::Free, packs: Share::Packs, large: Share::Large);

pub(super) struct Solver<'a> {
    pub settings: &'a Settings,
    pub tune: &'a Tune,
    pub bodies: &'a Bodies,
    contacts: &'a Contacts,
    joints: &'a Joints,
    pub sets: &'a Sets,
    pub plan: &'a Plan,
}

/// The first `len` items, with the vector grown if need be. It grows by more than is asked, so that
/// a count which wavers does not allocate at each new high.
fn at_least<'a, T: Default + Send>(
    tasks: &Tasks,
    items: &'a mut Vec<T>,
    len: usize,
) -> &'a mut [T] {
    if items.capacity() < len {
        *items = Vec::new();
        items.reserve_exact(len + len / 2);
    }
    if items.len() < len {
        tasks.extend(items, (len - items.len(), 2048), |_| T::default());
    }
    &mut items[..len]
}

pub(super) fn chunks_of<'a>(
    tasks: &Tasks,
    lines: &'a mut Vec<Line>,
    len: usize,
) -> &'a mut [Float32x4] {
    &mut bytemuck::cast_slice_mut(at_least(tasks, lines, len.div_ceil(4)))[..len]
}

impl Solver<'_> {
    fn run(&self, tasks: &Tasks, share: Share, solved: &mut Solved) {
        let groups = self.plan.groups(share);
        let Some(last) = groups.last().filter(|group| !group.slots.is_empty()) else { return };
        let motions = at_least(tasks, &mut solved.motions, last.first_motion + last.slots.len());
        let impulses = at_least(tasks, &mut solved.impulses, last.first_impulse + last.lanes.len());
        let joints = at_least(tasks, &mut solved.joints, last.joints_end);
        let particle_count = last.first_particle + last.particle_count();
        let particles = at_least(tasks, &mut solved.particles, particle_count);
        if solved.scratch.len() < tasks.threads() {
            solved.scratch.resize_with(tasks.threads(), Scratch::default);
        }
        if share == Share::Large {
            return self.solve(
                tasks,
                last,
                &mut solved.scratch[0],
                Results { motions, impulses, joints, particles },
            );
        }
        let (count, motion_count, impulse_count) = (groups.len(), motions.len(), impulses.len());
        let parts = (
            ranges(motions, count, |index| {
                groups.get(index).map_or(motion_count, |group| group.first_motion)
            }),
            ranges(impulses, count, |index| {
                groups.get(index).map_or(impulse_count, |group| group.first_impulse)
            }),
            ranges(joints, count, |index| {
                groups.get(index).map_or(last.joints_end, |group| group.first_joint)
            }),
            ranges(particles, count, |index| {
                groups.get(index).map_or(particle_count, |group| group.first_particle)
            }),
            per_worker(&mut solved.scratch),
        );
        tasks.for_each(count, parts, |index, (motions, impulses, joints, particles, scratch)| {
            self.solve(
                &Tasks::serial(),
                &groups[index],
                scratch,
                Results { motions, impulses, joints, particles },
            );
        });
    }

    fn solve(&self, tasks: &Tasks, group: &Group, scratch: &mut Scratch, results: Results<'_>) {
        let (count, width) = (group.slots.len(), self.tune.packing.backend.width());
        let posed = group.joints_end > group.first_joint || !group.sets.is_empty();
        let bodies = at_least(tasks, &mut scratch.bodies, count + SPARE_BODIES);
        let masses = at_least(tasks, &mut scratch.masses, count + SPARE_BODIES);
        let poses =
            at_least(tasks, &mut scratch.poses, if posed { count + SPARE_BODIES } else { 0 });
        bodies[count..].fill(SolverBody::default());
        masses[count..].fill(SolverMass::default());
        poses.iter_mut().skip(count).for_each(|pose| *pose = SolverPose::default());
        if scratch.assemblies.len() < group.assemblies.len() {
            scratch.assemblies.resize_with(group.assemblies.len(), AssemblySolver::default);
        }
        if scratch.bundles.len() < group.bundles.len() {
            scratch.bundles.resize_with(group.bundles.len(), BundleSolver::default);
        }
        for ([sets, particles], bundle) in group.bundles.iter().zip(&mut scratch.bundles) {
            bundle.begin(
                tasks,
                self,
                &group.sets[sets.clone()],
                &mut results.particles[particles.clone()],
            );
        }

        let Bodies { states, responses, loads, .. } = self.bodies;
        let input = BodyInput { states, responses, loads };
        let storage =
            chunks_of(tasks, &mut scratch.body_storage, count / width * body_chunks(width));
        let mut each = BodyPasses { solver: self, tasks, slots: &group.slots, storage };
        each.run(bodies, &mut masses[..count], |slots, masses| BodyPass::Begin {
            input,
            slots,
            masses,
        });
        let mut rows = RowPasses {
            solver: self,
            tasks,
            group,
            masses,
            contact_storage: chunks_of(
                tasks,
                &mut scratch.row_storage,
                group.row_starts[group.layouts.len()],
            ),
            joint_storage: chunks_of(tasks, &mut scratch.joint_storage, group.joint_chunks),
            assemblies: &mut scratch.assemblies,
        };
        // Items of no size take no memory.
        let (mut no_column, mut bouncy) = (vec![(); count], false);
        for substep in 0..self.settings.substeps {
            if substep > 0 {
                each.run(bodies, &mut no_column, |_, _| BodyPass::Predict);
            }
            if posed {
                each.run(bodies, &mut poses[..count], |_, poses| BodyPass::Publish(poses));
            }
            if substep == 0 {
                bouncy = rows.run(bodies, poses, RowPass::Prepare);
            } else if posed {
                rows.run(bodies, poses, RowPass::Refresh);
            }
            for ([_, particles], bundle) in group.bundles.iter().zip(&mut scratch.bundles) {
                bundle.substep(
                    tasks,
                    self,
                    Movers { bodies, masses, poses },
                    &mut results.particles[particles.clone()],
                );
            }
            rows.run(bodies, poses, RowPass::Project);
            each.run(bodies, &mut no_column, |_, _| BodyPass::Advance);
            rows.run(bodies, poses, RowPass::Relax);
        }
        rows.store(results.impulses, results.joints);
        if bouncy && rows.run(bodies, poses, RowPass::Aim) {
            for _ in 0..BOUNCE_PASSES {
                if !rows.run(bodies, poses, RowPass::Bounce) {
                    break;
                }
            }
        }
        each.run(bodies, results.motions, |slots, motions| BodyPass::Finish {
            input,
            slots,
            motions,
        });
    }
}
