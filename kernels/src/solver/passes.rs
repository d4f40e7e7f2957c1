//! Walking a run of batches: each gets the copy of a pass that was compiled for its layout.

use bytemuck::cast_slice_mut;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, dispatch, prefetch};

use super::rows::{Layout, Rows};
use super::{BodyView, Settings, SolverMass, bounce, prepare, project, relax};
use crate::body::BodyState;
use crate::contact::{Impulses, Link, Manifold};
use crate::convert::storable;

/// What rows are made from.
#[derive(Clone, Copy)]
pub struct ContactInput<'a> {
    /// The world's bodies, by slot.
    pub states: &'a [BodyState],
    /// The world's contacts.
    pub links: &'a [Link],
    /// The world's contacts.
    pub manifolds: &'a [Manifold],
    /// The world's contacts.
    pub impulses: &'a [Impulses],
    /// One for each solver body.
    pub masses: &'a [SolverMass],
    /// Whether any body that does not yield has a velocity.
    pub partners_move: bool,
}

/// What to do with each batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowPass {
    /// Makes the rows and warm starts the first substep.
    Prepare,
    /// Remakes the rows of joints for a later substep. Those of contacts stay as they are.
    Refresh,
    /// The position pass.
    Project,
    /// The velocity pass.
    Relax,
    /// Replaces the rows by those of restitution.
    Aim,
    /// Solves those.
    Bounce,
}

/// A run of batches in which no body appears twice.
pub struct SolveRows<'a, B> {
    /// The constants.
    pub settings: &'a Settings,
    /// What rows are made from.
    pub input: &'a ContactInput<'a>,
    /// Whether side `a` yields.
    pub paired: bool,
    /// One for each batch.
    pub layouts: &'a [Layout],
    /// The contact in each lane of each batch. Idle lanes repeat one, on bodies of no mass.
    pub contacts: &'a [u32],
    /// [`Layout::chunks`] for each batch.
    pub storage: &'a mut [Float32x4],
    /// The bodies.
    pub bodies: B,
}

impl<B: BodyView> SolveRows<'_, B> {
    /// Runs a pass. Returns whether there is more to do: after [`RowPass::Prepare`], that a contact
    /// has restitution; after [`RowPass::Aim`], that one bounces; after [`RowPass::Bounce`], that
    /// something changed.
    pub fn run(self, backend: Backend, pass: RowPass) -> bool {
        match pass {
            RowPass::Prepare => dispatch(backend, Pass::<B, { RowPass::Prepare as u8 }>(self)),
            RowPass::Refresh => false,
            RowPass::Project => dispatch(backend, Pass::<B, { RowPass::Project as u8 }>(self)),
            RowPass::Relax => dispatch(backend, Pass::<B, { RowPass::Relax as u8 }>(self)),
            RowPass::Aim => dispatch(backend, Pass::<B, { RowPass::Aim as u8 }>(self)),
            RowPass::Bounce => dispatch(backend, Pass::<B, { RowPass::Bounce as u8 }>(self)),
        }
    }
}

/// The contacts of one batch.
pub(super) struct Batch<'a> {
    pub input: &'a ContactInput<'a>,
    contacts: &'a [u32],
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn pick<L: Lanes, T>(&self, column: &'a [T]) -> [&'a T; 8] {
        let mut picked = [&column[0]; 8];
        for (picked, &contact) in picked.iter_mut().zip(&self.contacts[..L::WIDTH]) {
            *picked = &column[contact as usize];
        }
        picked
    }

    #[inline(always)]
    pub fn manifolds<L: Lanes>(&self) -> [&'a Manifold; 8] {
        self.pick::<L, _>(self.input.manifolds)
    }

    #[inline(always)]
    pub fn impulses<L: Lanes>(&self) -> [&'a Impulses; 8] {
        self.pick::<L, _>(self.input.impulses)
    }

    #[inline(always)]
    pub fn state(&self, lane: usize, side: usize) -> &'a BodyState {
        &self.input.states[self.input.links[self.contacts[lane] as usize].bodies[side] as usize]
    }
}

/// One pass, as a kernel of its own so that each is optimised alone.
struct Pass<'a, B, const PASS: u8>(SolveRows<'a, B>);

impl<B: BodyView, const PASS: u8> Kernel for Pass<'_, B, PASS> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let SolveRows { settings, input, paired, layouts, contacts, storage, mut bodies } = self.0;
        let (mut storage, mut more): (&mut [L], bool) = (cast_slice_mut(storage), false);
        for (index, &layout) in layouts.iter().enumerate() {
            let batch = Batch { input, contacts: &contacts[index * L::WIDTH..] };
            if const { PASS == RowPass::Prepare as u8 } {
                // A colour's contacts lie all over the columns, so ask for them two batches early.
                for &contact in batch.contacts.iter().skip(2 * L::WIDTH).take(L::WIDTH) {
                    let manifold = &input.manifolds[contact as usize];
                    prefetch(&manifold.normal);
                    prefetch(&manifold.gaps);
                    prefetch(&input.impulses[contact as usize]);
                }
            }
            macro_rules! solve {
                ($layout:expr, $paired:expr) => {{
                    let count = L::WIDTH * (1 + usize::from($paired));
                    let bodies = &mut bodies.window(index * count, count);
                    let (mut rows, rest) = Rows::split(storage, $layout, $paired);
                    storage = rest;
                    if const { PASS == RowPass::Prepare as u8 } {
                        more |= prepare::prepare(&mut rows, bodies, &batch, settings);
                    } else if const { PASS == RowPass::Project as u8 } {
                        project::project(&mut rows, bodies, settings);
                    } else if const { PASS == RowPass::Relax as u8 } {
                        relax::relax(&mut rows, bodies, settings);
                    } else if const { PASS == RowPass::Aim as u8 } {
                        more |= bounce::aim(&mut rows, bodies, &batch, settings);
                    } else {
                        more |= bounce::bounce(&mut rows, bodies, settings);
                    }
                }};
            }
            macro_rules! by_layout {
                ($($name:ident)*) => {
                    match (layout, paired) {$(
                        (Layout::$name, false) => solve!(Layout::$name, false),
                        (Layout::$name, true) => solve!(Layout::$name, true),
                    )*}
                };
            }
            // Restitution is rare, so one copy serves every layout.
            if const { PASS >= RowPass::Aim as u8 } {
                solve!(layout, paired);
            } else {
                by_layout!(UprightOne UprightTwo One Two Four);
            }
        }
        more
    }
}

/// Writes the multipliers and flags of every lane of a run of batches to `impulses`.
pub fn store_impulses(
    backend: Backend,
    (layouts, paired): (&[Layout], bool),
    storage: &mut [Float32x4],
    impulses: &mut [Impulses],
) {
    dispatch(backend, Store { layouts, paired, storage, impulses });
}

struct Store<'a> {
    layouts: &'a [Layout],
    paired: bool,
    storage: &'a mut [Float32x4],
    impulses: &'a mut [Impulses],
}

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (mut storage, zero): (&mut [L], L) = (cast_slice_mut(self.storage), L::zero());
        for (&layout, impulses) in self.layouts.iter().zip(self.impulses.chunks_exact_mut(L::WIDTH))
        {
            let (rows, rest) = Rows::split(storage, layout, self.paired);
            storage = rest;
            let (mut lambdas, mut gap) = ([zero; 4], rows.points[0].gap);
            for (lambda, point) in lambdas.iter_mut().zip(rows.points.iter()) {
                *lambda = storable(point.lambda);
                gap = gap.min(point.gap);
            }
            let head = rows.head;
            let flags =
                L::select(head.grip.less(head.coefficients[1]), L::splat(Impulses::SLIPPING), zero)
                    + L::select(gap.less_equal(head.touch_gap), L::splat(Impulses::TOUCHING), zero);
            let twist = match rows.spin {
                Some(spin) => storable(spin.twist),
                None => zero,
            };
            let friction = [storable(head.friction[0]), storable(head.friction[1]), twist, flags];
            scatter!(lambdas, |lane| impulses[lane].normal);
            scatter!(friction, |lane| impulses[lane].friction);
        }
    }
}
