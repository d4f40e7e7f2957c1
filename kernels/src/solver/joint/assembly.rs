//! Trees of joints that are solved exactly, because a light body in them carries a heavy load.
//!
//! One joint at a time, such a load would reach the next link only over many substeps. Here all the
//! rows are solved together, with no softness, and again whenever a limit or a motor takes hold or
//! gives way.
//!
//! Great tension also straightens light links faster than a substep can follow. That stiffness is
//! taken implicitly, as a drag on their turning, as in Andrews, Teichmann and Kry's "Geometric
//! Stiffness for Real-time Constrained Multibody Dynamics".

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Quat, Vec3};

use super::block::{Aim, Half, SLACK};
use super::passes::{Batch, JointInput};
use super::rows::{Row, Rows};
use super::terms::{self, Knot, Member, Mobility, Six, Term};
use super::{JointImpulses, JointLayout, Mechanism};
use crate::convert::float;
use crate::solver::{BodyView, RowPass, Settings, SolverBody, finite_step};

/// The most solves in a pass. In the last, limits and motors stay as they are.
const MOST_ROUNDS: usize = 5;
/// Links that tension would straighten at more than the root of this, in radians a substep, are
/// given drag.
const STRAIGHTENING: Float32 = float(0.5);
/// A limit or motor that is off by less than this in a substep is not worth another solve.
const NEGLIGIBLE: Float32 = float(1e-6);

/// A joint of an assembly.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// Its place among the world's joints.
    pub joint: u32,
    /// Its layout.
    pub layout: JointLayout,
    /// For `a` and `b`, one more than the body's place in the assembly, or zero if it does not yield.
    pub ends: [u32; 2],
    /// The side that is nearer the root, which yields.
    pub parent: usize,
}

/// Bodies that joints join in a tree.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// Their slots.
    pub bodies: Vec<u32>,
    /// Leaves first: no branch names the child of an earlier one.
    pub branches: Vec<Branch>,
}

/// The working memory in which one assembly is taken through a solve.
#[derive(Default)]
pub struct AssemblySolver {
    /// Each branch's rows.
    storage: Vec<Float32>,
    members: Vec<Member>,
    /// Three terms of drag for each body, then each branch's: its rows, and any motor and drag.
    knots: Vec<Knot>,
    terms: Vec<Term>,
    /// By member: tension times lever, and that times the inverse inertia across the lever.
    tensions: Vec<[Float32; 2]>,
}

/// One joint's bodies, among a group's.
struct Ends<'a> {
    bodies: &'a mut [SolverBody],
    indices: [u32; 2],
}

impl BodyView for Ends<'_> {
    fn window(&mut self, start: usize, _: usize) -> impl BodyView {
        Ends { bodies: self.bodies, indices: [self.indices[start], self.indices[1]] }
    }

    fn indices(&self) -> &[u32] {
        &self.indices
    }

    fn get(&self, position: usize) -> &SolverBody {
        &self.bodies[self.indices[position] as usize]
    }

    fn get_mut(&mut self, position: usize) -> &mut SolverBody {
        &mut self.bodies[self.indices[position] as usize]
    }
}

impl Branch {
    /// `local` gives each body's index in `bodies`.
    fn view<'a>(
        &self,
        input: &JointInput<'_>,
        local: &[u32],
        bodies: &'a mut [SolverBody],
    ) -> Ends<'a> {
        let (slots, sides) = (input.specs[self.joint as usize].bodies, self.layout.moved.sides());
        Ends {
            bodies,
            indices: [sides.start, sides.end - 1].map(|side| local[slots[side] as usize]),
        }
    }

    /// A row as it acts on the parent and the child.
    fn jacobian(&self, linear: Vec3, angular: [Vec3; 2]) -> [Six; 2] {
        let sides = [Six::new(-linear, -angular[0]), Six::new(linear, angular[1])];
        [sides[self.parent], sides[1 - self.parent]]
    }
}

/// Each branch with its rows.
fn each_branch<'a>(
    assembly: &'a Assembly,
    mut storage: &'a mut [Float32],
) -> impl Iterator<Item = (&'a Branch, Rows<'a, Float32>)> {
    assembly.branches.iter().map(move |branch| {
        let own = storage.split_off_mut(..branch.layout.floats()).unwrap_or_default();
        (branch, Rows::at(own, branch.layout))
    })
}

impl AssemblySolver {
    /// Runs a pass. `local` gives each body's index in `bodies`. Returns whether
    /// [`RowPass::Bounce`] changed anything.
    pub fn run(
        &mut self,
        pass: RowPass,
        (assembly, local): (&Assembly, &[u32]),
        (input, settings): (&JointInput<'_>, &Settings),
        bodies: &mut [SolverBody],
    ) -> bool {
        let indices = || assembly.bodies.iter().map(|&slot| local[slot as usize] as usize);
        if pass == RowPass::Prepare {
            let floats = assembly.branches.iter().map(|branch| branch.layout.floats()).sum();
            self.storage.resize(floats, Float32::ZERO);
            self.members.clear();
            self.members.push(Member::default());
            for index in indices() {
                let mut member = Member::default();
                member.own = Mobility::of(&input.masses[index]);
                self.members.push(member);
            }
        }
        if matches!(pass, RowPass::Refresh | RowPass::Project | RowPass::Relax) {
            for (member, index) in self.members[1..].iter_mut().zip(indices()) {
                member.step = Six(bodies[index].step);
            }
            if pass == RowPass::Refresh {
                self.take_back_drag(assembly);
            } else {
                self.aim(assembly, (local, input, bodies), pass, settings);
                self.settle(assembly, pass, settings);
            }
            for (member, index) in self.members[1..].iter().zip(indices()) {
                bodies[index].step =
                    member.step.0.map(|part| finite_step(Vec3::from(part)).with(Float32::ZERO));
            }
        }
        let mut changed = false;
        if !matches!(pass, RowPass::Project | RowPass::Relax) {
            for (branch, mut rows) in each_branch(assembly, &mut self.storage) {
                let batch = Batch { input, joints: &[branch.joint], soft: Float32::ZERO };
                changed |= rows.pass(pass, batch, &mut branch.view(input, local, bodies), settings);
            }
        }
        if matches!(pass, RowPass::Prepare | RowPass::Refresh) {
            self.make_terms(assembly);
        }
        changed
    }

    /// Writes the record of each branch.
    pub fn store(
        &mut self,
        assembly: &Assembly,
        settings: &Settings,
        impulses: &mut [JointImpulses],
    ) {
        for ((_, rows), impulses) in each_branch(assembly, &mut self.storage).zip(impulses) {
            rows.store(settings, std::slice::from_mut(impulses));
        }
    }

    fn make_terms(&mut self, assembly: &Assembly) {
        let Self { storage, knots, terms, .. } = self;
        knots.clear();
        terms.clear();
        let drag = |jacobian: [Six; 2]| {
            let mut term = Term::new(jacobian, Float32::ZERO);
            term.active = false;
            term
        };
        for member in 1..=assembly.bodies.len() {
            knots.push(Knot { ends: [member, 0], terms: terms.len()..terms.len() + 3 });
            let axes = Quat::identity().to_matrix().columns();
            terms.extend(axes.map(|axis| drag([Six::new(Vec3::zero(), axis), Six::default()])));
        }
        for (branch, rows) in each_branch(assembly, storage) {
            let first = terms.len();
            let term = |row: &Row<Float32>, lambda: Float32| {
                Term::new(branch.jacobian(row.linear, row.angular), lambda)
            };
            terms.extend(rows.rows.iter().map(|row| term(row, row.lambda)));
            if let (Some(drive), Some(last)) = (&rows.drive, rows.rows.last()) {
                terms.push(term(last, drive.lambda));
            }
            if rows.mechanism() == Mechanism::Distance {
                let across = rows.rows[0].linear.tangents();
                terms.extend(across.map(|axis| drag(branch.jacobian(axis, [Vec3::zero(); 2]))));
            }
            let ends = [branch.parent, 1 - branch.parent].map(|side| branch.ends[side] as usize);
            knots.push(Knot { ends, terms: first..terms.len() });
        }
        self.revise_drag(assembly);
    }

    /// Drag lasts for one substep, and must not be warm started.
    fn take_back_drag(&mut self, assembly: &Assembly) {
        let kept = assembly.branches.iter().map(|branch| match branch.layout.mechanism {
            Mechanism::Distance => 2,
            _ => usize::MAX,
        });
        for (knot, kept) in self.knots.iter().zip(assembly.bodies.iter().map(|_| 0).chain(kept)) {
            for term in
                self.terms[knot.terms.clone()].iter_mut().skip(kept).filter(|term| term.active)
            {
                term.set(Float32::ZERO, knot.ends, &mut self.members);
            }
        }
    }

    /// Gives each row's term its equation and its bounds for this pass.
    fn aim(
        &mut self,
        assembly: &Assembly,
        (local, input, bodies): (&[u32], &JointInput<'_>, &mut [SolverBody]),
        pass: RowPass,
        settings: &Settings,
    ) {
        let (zero, knots) = (Float32::ZERO, &self.knots[assembly.bodies.len()..]);
        for ((branch, rows), knot) in each_branch(assembly, &mut self.storage).zip(knots) {
            let (advanced, given) =
                (rows.steps(&branch.view(input, local, bodies), true), rows.given_steps());
            let half = if pass == RowPass::Project {
                Half::Position(zero)
            } else {
                Half::Velocity(&advanced)
            };
            let terms = &mut self.terms[knot.terms.clone()];
            let mut set =
                |index: usize, row: &Row<Float32>, aim: Aim<Float32>, bounds: [Float32; 2]| {
                    let term = &mut terms[index];
                    (term.aim, term.bounds) =
                        (Aim { bias: aim.bias + row.opening(&given), ..aim }, bounds);
                    term.active =
                        row.pivot > zero && bounds[0] < term.lambda && term.lambda < bounds[1];
                };
            let (equalities, most) = (rows.mechanism().equalities(), Float32::INFINITY);
            for (index, row) in rows.rows.iter().enumerate().take(equalities) {
                let reach = if row.pivot > zero { most } else { zero };
                set(index, row, rows.equality_aim(index, half).0, [-reach, reach]);
            }
            let Some(drive) = rows.drive.as_deref() else { continue };
            for (index, row) in rows.rows.iter().enumerate().skip(equalities) {
                let (aims, [low, high]) =
                    (rows.limit_aims(index, drive, half, settings), rows.limits(index, drive));
                let reach = if row.pivot > zero { most } else { zero };
                let lower = if row.lambda == zero {
                    row.error - low < high - row.error
                } else {
                    row.lambda > zero
                };
                let bounds = if low == high {
                    [-reach, reach]
                } else if lower {
                    [zero, reach]
                } else {
                    [-reach, zero]
                };
                let mut aim = aims[usize::from(!lower)];
                if pass == RowPass::Project {
                    aim.bias += row.pivot * SLACK * row.lambda;
                }
                set(index, row, aim, bounds);
                if index + 1 == rows.rows.len() {
                    let cap = drive.cap.min(reach);
                    set(index + 1, row, rows.motor_aim(drive), [-cap, cap]);
                }
            }
        }
    }

    fn settle(&mut self, assembly: &Assembly, pass: RowPass, settings: &Settings) {
        for round in 1..=MOST_ROUNDS {
            terms::solve(&self.knots, &mut self.terms, &mut self.members);
            if round == MOST_ROUNDS {
                break;
            }
            let mut changed = self.revise_bounds(assembly, round + 1 == MOST_ROUNDS);
            changed |= pass == RowPass::Project && self.revise_drag(assembly);
            if !changed {
                break;
            }
        }
        let knots = &self.knots[assembly.bodies.len()..];
        for ((_, mut rows), knot) in each_branch(assembly, &mut self.storage).zip(knots) {
            let (terms, count) = (&self.terms[knot.terms.clone()], rows.rows.len());
            for (row, term) in rows.rows.iter_mut().zip(terms) {
                row.lambda = term.lambda;
            }
            if let Some(drive) = &mut rows.drive {
                drive.lambda = terms[count].lambda;
            }
            if pass == RowPass::Relax {
                rows.note_peaks(settings);
            }
        }
    }

    /// Takes up the limits and motors that want to change, and lets go of those that went past their
    /// bounds. Before the `last` solve it lets go of them all. Returns whether any had to change.
    fn revise_bounds(&mut self, assembly: &Assembly, last: bool) -> bool {
        let Self { knots, terms, members, .. } = self;
        let (knots, mut changed) = (&knots[assembly.bodies.len()..], false);
        let bounded = |term: &&mut Term| term.bounds[0].is_finite() || term.bounds[1].is_finite();
        for knot in knots {
            let steps = knot.ends.map(|end| members[end].step);
            for term in
                terms[knot.terms.clone()].iter_mut().filter(bounded).filter(|term| !term.active)
            {
                let (residual, [low, high]) = (term.residual(steps), term.bounds);
                term.active = (residual < -NEGLIGIBLE && term.lambda < high)
                    || (residual > NEGLIGIBLE && term.lambda > low);
                changed |= term.active && !last;
            }
        }
        for knot in knots {
            for term in terms[knot.terms.clone()].iter_mut().filter(bounded) {
                let within = Lanes::clamp(term.lambda, term.bounds[0], term.bounds[1]);
                if within != term.lambda {
                    term.set(within, knot.ends, members);
                    (term.active, changed) = (false, true);
                }
                term.active &= !last;
            }
        }
        changed
    }

    /// Raises the drag to what the tensions now call for. Returns whether any rose by much.
    fn revise_drag(&mut self, assembly: &Assembly) -> bool {
        let Self { storage, knots, terms, tensions, .. } = self;
        let (zero, mut changed) = (Float32::ZERO, false);
        let mut raise = |drag: &mut [Term], [stiffness, rate]: [Float32; 2]| {
            let excess = stiffness * (Float32::ONE - STRAIGHTENING / rate);
            let before = if drag[0].active { Float32::ONE / drag[0].aim.alpha } else { zero };
            // Up to twice the stiffness that it was made for, drag still keeps a link stable.
            if rate > STRAIGHTENING
                && excess > before * float(1.5) + stiffness / rate * STRAIGHTENING
            {
                changed = true;
                for term in drag {
                    (term.active, term.aim.alpha) = (true, Float32::ONE / excess);
                }
            }
        };
        tensions.clear();
        tensions.resize(assembly.bodies.len() + 1, [zero; 2]);
        for ((branch, rows), knot) in
            each_branch(assembly, storage).zip(&knots[assembly.bodies.len()..])
        {
            let (terms, mut force) = (&mut terms[knot.terms.clone()], Vec3::zero());
            let last = rows.rows.last().filter(|_| rows.drive.is_some());
            for (row, term) in rows.rows.iter().chain(last).zip(terms.iter()) {
                force += row.linear * term.lambda;
            }
            for (side, end) in rows.head.sides.iter().zip(branch.ends) {
                let (square, ones) = (side.lever.length_squared(), Vec3::all(Float32::ONE));
                if square > float(1e-12) {
                    let along = (side.inertia * side.lever).dot(side.lever) / square;
                    let stiffness = force.length() * square.sqrt();
                    tensions[end as usize][0] += stiffness;
                    tensions[end as usize][1] +=
                        stiffness * (side.inertia.diagonal.dot(ones) - along) * float(0.5);
                }
            }
            if let (Mechanism::Distance, Some(drive)) = (rows.mechanism(), &rows.drive) {
                let [a, b] =
                    rows.head.sides.map(|side| side.mass.x.max(side.mass.y).max(side.mass.z));
                let length = (rows.rows[0].error + drive.zero).max(float(1e-3));
                let stiffness = -force.dot(rows.rows[0].linear) / length;
                let given = rows.given_steps();
                for term in &mut terms[2..] {
                    term.aim.bias = term.jacobian[1]
                        .dot(Six::new(given.linear[1 - branch.parent], Vec3::zero()));
                }
                raise(&mut terms[2..], [stiffness, stiffness * (a + b) * float(2.0)]);
            }
        }
        for (drag, &tension) in terms.chunks_exact_mut(3).zip(&tensions[1..]) {
            raise(drag, tension);
        }
        changed
    }
}
