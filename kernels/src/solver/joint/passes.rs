//! Walking a run of batches of joints.

use bytemuck::cast_slice_mut;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Mask, Vec3, dispatch};

use super::block::Half;
use super::rows::{Rows, Source};
use super::{JointImpulses, JointLayout, JointSpec, Mechanism, Moved};
use crate::body::BodyState;
use crate::solver::rows::{Steps, load_part};
use crate::solver::{BodyView, RowPass, Settings, SolverMass, SolverPose, Stance, finite_step};

/// What joints' rows are made from.
#[derive(Clone, Copy)]
pub struct JointInput<'a> {
    /// The world's bodies, by slot.
    pub states: &'a [BodyState],
    /// The world's joints.
    pub specs: &'a [JointSpec],
    /// The world's joints.
    pub impulses: &'a [JointImpulses],
    /// One for each solver body.
    pub masses: &'a [SolverMass],
    /// One for each solver body.
    pub poses: &'a [SolverPose],
}

/// A run of batches of one layout, in which no body appears twice.
pub struct SolveJoints<'a, B> {
    /// The constants.
    pub settings: &'a Settings,
    /// What rows are made from.
    pub input: &'a JointInput<'a>,
    /// The layout.
    pub layout: JointLayout,
    /// The joint in each lane of each batch. Idle lanes repeat one, on bodies of no mass.
    pub joints: &'a [u32],
    /// [`JointLayout::chunks`] for each batch.
    pub storage: &'a mut [Float32x4],
    /// For each batch, the lanes of each side that yields, `a` first.
    pub bodies: B,
}

impl<B: BodyView> SolveJoints<'_, B> {
    /// Runs a pass. Returns whether [`RowPass::Bounce`] changed anything.
    pub fn run(self, backend: Backend, pass: RowPass) -> bool {
        dispatch(backend, Pass(self, pass))
    }
}

struct Pass<'a, B>(SolveJoints<'a, B>, RowPass);

impl<B: BodyView> Kernel for Pass<'_, B> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        /// The commonest layout has a copy of its own, in which every loop is unrolled.
        const PLAIN: JointLayout = JointLayout { mechanism: Mechanism::Ball, moved: Moved::Both };
        if self.0.layout == PLAIN {
            self.walk::<L>(PLAIN)
        } else {
            let layout = self.0.layout;
            self.walk::<L>(layout)
        }
    }
}

impl<B: BodyView> Pass<'_, B> {
    #[inline(always)]
    fn walk<L: Lanes>(self, layout: JointLayout) -> bool {
        let Self(SolveJoints { settings, input, joints, storage, mut bodies, .. }, pass) = self;
        let (count, mut more) = (L::WIDTH * layout.moved.sides().len(), false);
        let batches = cast_slice_mut::<_, L>(storage).chunks_exact_mut(layout.floats());
        for (index, (storage, joints)) in batches.zip(joints.chunks_exact(L::WIDTH)).enumerate() {
            let mut rows = Rows::at(storage, layout);
            let bodies = &mut bodies.window(index * count, count);
            let soft = L::splat(settings.joint_softness.give);
            more |= rows.pass(pass, Batch { input, joints, soft }, bodies, settings);
        }
        more
    }
}

/// The joints of one batch, and how soft their rigid rows are.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a, L> {
    pub input: &'a JointInput<'a>,
    pub joints: &'a [u32],
    pub soft: L,
}

impl<L: Lanes> Rows<'_, L> {
    /// Returns whether a bounce changed anything.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        pass: RowPass,
        batch: Batch<'_, L>,
        bodies: &mut impl BodyView,
        settings: &Settings,
    ) -> bool {
        if pass == RowPass::Prepare {
            self.load(&self.source(batch, bodies.indices()), settings);
        }
        let mut steps = self.steps(bodies, false);
        match pass {
            RowPass::Prepare | RowPass::Refresh => {
                let mut stances = [Stance::at_start(steps.linear); 2];
                for (position, side) in self.layout.moved.sides().enumerate() {
                    stances[side] =
                        Stance::gather(batch.input.poses, &bodies.indices()[position * L::WIDTH..]);
                }
                self.refresh(stances, &mut steps, (pass == RowPass::Prepare, batch.soft), settings);
            }
            RowPass::Project => self.solve(&mut steps, Half::Position(batch.soft), settings),
            RowPass::Relax => {
                let advanced = if self.drive.is_some() { self.steps(bodies, true) } else { steps };
                self.solve(&mut steps, Half::Velocity(&advanced), settings);
                self.note_peaks(settings);
            }
            // Whether these two run depends on the other islands in the group. So they must not so
            // much as check a body that does not bounce.
            RowPass::Aim => {
                self.mark(&steps);
                return false;
            }
            RowPass::Bounce => {
                let (before, changed) = (steps, self.hold(&mut steps, settings));
                for side in 0..2 {
                    let [linear, angular] = [steps.linear[side], steps.angular[side]];
                    steps.linear[side] =
                        Vec3::select(changed, finite_step(linear), before.linear[side]);
                    steps.angular[side] =
                        Vec3::select(changed, finite_step(angular), before.angular[side]);
                }
                self.put_steps(bodies, &steps, false);
                return changed.any();
            }
        }
        self.put_steps(bodies, &steps, true);
        false
    }

    #[inline(always)]
    fn put_steps(&self, bodies: &mut impl BodyView, steps: &Steps<L>, check: bool) {
        for (position, side) in self.layout.moved.sides().enumerate() {
            let (first, mut linear, mut angular) =
                (position * L::WIDTH, steps.linear[side], steps.angular[side]);
            if check {
                (linear, angular) = (finite_step(linear), finite_step(angular));
            }
            scatter!(linear, L::zero(), |lane| bodies.get_mut(first + lane).step[0]);
            scatter!(angular, L::zero(), |lane| bodies.get_mut(first + lane).step[1]);
        }
    }

    /// This substep's displacements, or with `advanced` those by which the poses last advanced.
    #[inline(always)]
    pub(super) fn steps(&self, bodies: &impl BodyView, advanced: bool) -> Steps<L> {
        let mut steps = self.given_steps();
        for (position, side) in self.layout.moved.sides().enumerate() {
            steps.linear[side] = load_part(bodies, position * L::WIDTH, 0, advanced);
            steps.angular[side] = load_part(bodies, position * L::WIDTH, 1, advanced);
        }
        steps
    }

    #[inline(always)]
    fn source<'a>(&self, Batch { input, joints, .. }: Batch<'a, L>, indices: &[u32]) -> Source<'a> {
        let mut source = Source {
            states: input.states,
            specs: [&input.specs[0]; 8],
            impulses: [&input.impulses[0]; 8],
            masses: [[&input.masses[0]; 8]; 2],
        };
        for (lane, &joint) in joints.iter().enumerate().take(L::WIDTH) {
            source.specs[lane] = &input.specs[joint as usize];
            source.impulses[lane] = &input.impulses[joint as usize];
            for (position, side) in self.layout.moved.sides().enumerate() {
                source.masses[side][lane] =
                    &input.masses[indices[position * L::WIDTH + lane] as usize];
            }
        }
        source
    }
}

/// Writes the record of every lane of a run of batches to `impulses`.
pub fn store_joints(
    backend: Backend,
    (settings, layout): (&Settings, JointLayout),
    storage: &mut [Float32x4],
    impulses: &mut [JointImpulses],
) {
    dispatch(backend, Store { settings, layout, storage, impulses });
}

struct Store<'a> {
    settings: &'a Settings,
    layout: JointLayout,
    storage: &'a mut [Float32x4],
    impulses: &'a mut [JointImpulses],
}

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let batches = cast_slice_mut::<_, L>(self.storage).chunks_exact_mut(self.layout.floats());
        for (storage, impulses) in batches.zip(self.impulses.chunks_exact_mut(L::WIDTH)) {
            Rows::at(storage, self.layout).store(self.settings, impulses);
        }
    }
}
