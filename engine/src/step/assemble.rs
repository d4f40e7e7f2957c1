//! Lists the awake joints, and picks out the trees of them that must be solved exactly.
//!
//! A tree is one if it has several stiff position motors, or a body between two branches that each
//! far outweigh it in mass or in inertia. A branch that is anchored to a body which does not yield
//! counts as the whole tree's weight, and a body that its joints turn very easily counts as lighter
//! than it is. Of the joints in a loop, the one with the highest id is left to the colours. A tree
//! that such joints close into a large net is never exact.

use std::ops::Range;

use isostep_kernels::convert::{float, inverse_above, offset_vector};
use isostep_kernels::solver::joint::{Assembly, Branch};
use isostep_math::Float32;
use isostep_math::lanes::Vec3;
use isostep_schedule::words;

use super::islands::unite;
use crate::dynamics::{Bodies, JointKind, Joints};

/// The ratio at which no tree is exact.
const NEVER: Float32 = float(1e30);
/// A rod that is joined at its ends has a leverage of six.
const USUAL_LEVERAGE: Float32 = float(8.0);

/// A weight that is spread along a chain stretches it far less than the same weight at its end.
const EVEN_LOAD: Float32 = float(2.25);
/// The most bodies times loops in an exact tree. The joints that close its loops take all the stretch
/// of a taut net, and in a large one they would tear it apart.
const LARGEST_MESH: usize = 256;

/// A body, in the breadth-first order of its tree.
#[derive(Clone, Copy)]
struct Visit {
    slot: u32,
    /// Its parent's position, and the joint between them.
    parent: usize,
    joint: u32,
    /// Of it and all that hangs from it: their mass, and their anchors.
    mass: Float32,
    anchors: u32,
    /// The two heaviest of its branches so far.
    heaviest: [Float32; 2],
}

impl Visit {
    fn weigh(&mut self, branch: Float32) {
        let [first, second] = self.heaviest;
        self.heaviest = [first.max(branch), second.max(first.min(branch))];
    }
}

#[derive(Default)]
pub(super) struct Assemblies {
    /// The versions of the bodies and joints for which it was made.
    made_for: Option<(u64, u64)>,
    /// The joints of awake bodies, by rising id.
    pub awake: Vec<u32>,
    /// Those of them that are in no assembly.
    pub coloured: Vec<u32>,
    pub exact: Vec<Assembly>,
    /// By joint.
    marks: Vec<Mark>,
    /// By body slot: its parent in the union-find, and whether it was visited.
    parents: Vec<u32>,
    visited: Vec<bool>,
    visits: Vec<Visit>,
    own: Vec<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Loop,
    Branch,
    Exact,
}

impl Assemblies {
    /// `ratio` is [`Rules::exact_joints`](crate::Rules::exact_joints).
    pub fn update(&mut self, ratio: Float32, bodies: &Bodies, joints: &Joints) {
        let wanted = Some((bodies.version, joints.version));
        if std::mem::replace(&mut self.made_for, wanted) == wanted {
            return;
        }
        self.awake.clear();
        self.coloured.clear();
        self.exact.clear();
        if joints.slots.is_empty() {
            return;
        }
        self.awake.extend(bodies.awake.iter().flat_map(|&slot| joints.led_by(slot)));
        self.awake.sort_unstable_by_key(|&joint| joints.ids[joint as usize]);
        self.span(bodies, joints);
        for position in 0..self.awake.len() {
            let first = joints.leader(self.awake[position] as usize);
            if !self.visited[first as usize] {
                self.visit(first, bodies, joints);
                if ratio < NEVER
                    && (self.is_loaded(ratio, bodies, joints)
                        || self.is_wrenched(ratio, bodies, joints)
                        || self.has_servos(joints))
                    && !self.is_net(joints)
                {
                    self.assemble(joints);
                }
            }
        }
        let inexact = |joint: &&u32| self.marks[**joint as usize] != Mark::Exact;
        self.coloured.extend(self.awake.iter().filter(inexact));
    }

    /// Marks the joints of a spanning forest, and every anchor.
    fn span(&mut self, bodies: &Bodies, joints: &Joints) {
        self.marks.resize(joints.ids.len(), Mark::Loop);
        self.parents.resize(bodies.ids.len(), 0);
        self.visited.resize(bodies.ids.len(), false);
        for &slot in self.awake.iter().flat_map(|&joint| joints.moved(joint as usize)) {
            (self.parents[slot as usize], self.visited[slot as usize]) = (slot, false);
        }
        for &joint in &self.awake {
            self.marks[joint as usize] = match *joints.moved(joint as usize) {
                [a, b] if !unite(words(&mut self.parents), [a, b]) => Mark::Loop,
                _ => Mark::Branch,
            };
        }
    }

    /// Puts a body's branches in `own`, by rising id.
    fn list_branches(&mut self, slot: u32, joints: &Joints) -> Range<usize> {
        let branches = joints.of_body(slot as usize).iter();
        self.own.clear();
        self.own.extend(branches.filter(|&&joint| self.marks[joint as usize] != Mark::Loop));
        self.own.sort_unstable_by_key(|&joint| joints.ids[joint as usize]);
        0..self.own.len()
    }

    fn visit(&mut self, first: u32, bodies: &Bodies, joints: &Joints) {
        let visit = |slot: u32, parent: usize, joint: u32| Visit {
            slot,
            parent,
            joint,
            mass: bodies.records[slot as usize].mass.mass,
            anchors: 0,
            heaviest: [Float32::ZERO; 2],
        };
        self.visits.clear();
        self.visits.push(visit(first, 0, u32::MAX));
        let mut position = 0;
        while let Some(&Visit { slot, joint: upward, .. }) = self.visits.get(position) {
            self.visited[slot as usize] = true;
            for index in self.list_branches(slot, joints) {
                let joint = self.own[index];
                match *joints.moved(joint as usize) {
                    [a, b] if joint != upward => {
                        self.visits.push(visit(if a == slot { b } else { a }, position, joint));
                    }
                    [_] => self.visits[position].anchors += 1,
                    _ => {}
                }
            }
            position += 1;
        }
    }

    /// Whether some body of the visited tree lies between two branches that outweigh it by `ratio`.
    fn is_loaded(&mut self, ratio: Float32, bodies: &Bodies, joints: &Joints) -> bool {
        let total = self.visits.iter().fold(Float32::ZERO, |total, visit| total + visit.mass);
        let anchors: u32 = self.visits.iter().map(|visit| visit.anchors).sum();
        let light = total * float(2.0) / Float32::from_i64(self.visits.len() as i64);
        let hangs_evenly = anchors <= 1 && self.visits.iter().all(|visit| visit.mass <= light);
        for visit in &mut self.visits {
            (0..visit.anchors.min(2)).for_each(|_| visit.weigh(total));
        }
        for position in (1..self.visits.len()).rev() {
            let child = &mut self.visits[position];
            child.weigh(if child.anchors < anchors { total } else { total - child.mass });
            let child = *child;
            let parent = &mut self.visits[child.parent];
            parent.weigh(if child.anchors > 0 { total } else { child.mass });
            parent.mass += child.mass;
            parent.anchors += child.anchors;
        }
        self.visits.iter().any(|&Visit { slot, heaviest, .. }| {
            let firmness = firmness(slot, bodies, joints);
            let stout = firmness == bodies.records[slot as usize].mass.mass;
            heaviest[1]
                > ratio * firmness * if hangs_evenly && stout { EVEN_LOAD } else { Float32::ONE }
        })
    }

    /// Likewise for the inertia of neighbours that hold a body from turning, as a wheel and a chassis
    /// do a hub.
    fn is_wrenched(&self, ratio: Float32, bodies: &Bodies, joints: &Joints) -> bool {
        let inertia = |slot: u32| match bodies.records[slot as usize].mass.moments.x {
            least if least > Float32::ZERO => least,
            _ => Float32::INFINITY,
        };
        self.visits.iter().any(|&Visit { slot, .. }| {
            let wrenches = |joint: &&u32| {
                let ([a, b], kind) =
                    (joints.specs[**joint as usize].bodies, joints.terms[**joint as usize].kind);
                let holds = matches!(kind, JointKind::Hinge | JointKind::Slider | JointKind::Fixed);
                holds && inertia(if a == slot { b } else { a }) > ratio * inertia(slot)
            };
            joints.of_body(slot as usize).iter().filter(wrenches).count() > 1
        })
    }

    /// Whether it has several stiff position motors, which one at a time would set each other hunting.
    fn has_servos(&self, joints: &Joints) -> bool {
        let own = self.visits.iter().flat_map(|visit| joints.led_by(visit.slot));
        own.filter(|&joint| joints.specs[joint as usize].has_servo()).count() > 1
    }

    /// A second joint between the same two bodies, as on the planks of a bridge, makes no loop.
    fn is_net(&self, joints: &Joints) -> bool {
        let closes = |joint: u32| self.marks[joint as usize] == Mark::Loop;
        let repeats_a_branch = |joint: u32| {
            let [a, b] = joints.specs[joint as usize].bodies;
            let fewer = std::cmp::min_by_key(
                joints.of_body(a as usize),
                joints.of_body(b as usize),
                |own| own.len(),
            );
            let parallel =
                |other: u32| [[a, b], [b, a]].contains(&joints.specs[other as usize].bodies);
            fewer.iter().any(|&other| !closes(other) && parallel(other))
        };
        let own = self.visits.iter().flat_map(|visit| joints.led_by(visit.slot));
        own.filter(|&joint| closes(joint) && !repeats_a_branch(joint))
            .nth(LARGEST_MESH / self.visits.len())
            .is_some()
    }

    fn assemble(&mut self, joints: &Joints) {
        let slots = self.visits.iter().map(|visit| visit.slot).collect();
        let mut assembly = Assembly { bodies: slots, branches: Vec::new() };
        for position in (0..self.visits.len()).rev() {
            let Visit { slot, parent, joint: upward, .. } = self.visits[position];
            let mut add = |joint: u32, (above, below): (usize, u32), above_slot: u32| {
                let parent = usize::from(joints.specs[joint as usize].bodies[1] == above_slot);
                let mut ends = [below; 2];
                ends[parent] = above as u32 + 1;
                let layout = joints.roles[joint as usize].layout.unwrap_or_default();
                assembly.branches.push(Branch { joint, layout, ends, parent });
            };
            for index in self.list_branches(slot, joints) {
                if joints.moved(self.own[index] as usize).len() == 1 {
                    add(self.own[index], (position, 0), slot);
                }
            }
            if position > 0 {
                add(upward, (parent, position as u32 + 1), self.visits[parent].slot);
            }
        }
        assembly.branches.iter().for_each(|branch| self.marks[branch.joint as usize] = Mark::Exact);
        self.exact.push(assembly);
    }
}

/// A body's mass, scaled down if a push at one of its anchors turns it far more than it moves it.
fn firmness(slot: u32, bodies: &Bodies, joints: &Joints) -> Float32 {
    let own = &bodies.records[slot as usize].mass;
    let leverage = |&joint: &u32| {
        let spec = &joints.specs[joint as usize];
        let lever = own
            .axes
            .conjugate()
            .rotate(offset_vector(spec.anchors[usize::from(spec.bodies[1] == slot)]));
        let arms = Vec3::all(lever.length_squared()) - lever.times(lever);
        arms.dot(
            own.moments
                .to_array()
                .map(|moment| own.mass * inverse_above(moment, Float32::ZERO))
                .into(),
        )
    };
    own.mass
        * (USUAL_LEVERAGE
            / joints.of_body(slot as usize).iter().map(leverage).fold(USUAL_LEVERAGE, Float32::max))
}
