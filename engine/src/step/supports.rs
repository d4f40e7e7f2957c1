//! Looks over the contacts with shapes that do not yield, for the two things that no single pair
//! can see: a seam between flush shapes, and a body that is being pressed through a thin one.

use isostep_kernels::contact::{Face, least_gap, turn_normal};
use isostep_kernels::convert::{float, vector_offset};
use isostep_kernels::shape::Kind;
use isostep_math::Float32;
use isostep_math::lanes::Vec3;
use isostep_schedule::{Outputs, Tasks};
use smallvec::SmallVec;

use super::Starts;
use super::continuous::Start;
use crate::collision::Colliders;
use crate::dynamics::{Bodies, Colour, Contacts, contact_key};
use crate::tuning::Tune;

/// A shape with a smaller inner radius than this, in metres, could be pressed through.
const THIN: Float32 = float(0.5);
/// Normals less than this apart differ by rounding and tilt. It turns 10 m/s by 5 mm/s.
const SAME_NORMAL: Float32 = float(5e-4);
/// How many of a shape's deepest contacts are tried as the true surface.
const MOST_GUIDES: usize = 12;

#[derive(Default)]
struct Seen {
    /// The shape on side `b`, and the contact, where its body has several such.
    shared: Vec<(u32, u32)>,
    pressed: Vec<Start>,
}

#[derive(Default)]
pub(crate) struct SupportCache {
    seen: Outputs<Seen>,
    shared: Vec<(u32, u32)>,
    /// Contacts, and the normals that they should have.
    turned: Outputs<Vec<(u32, Vec3)>>,
}

pub(super) fn run(
    tasks: &Tasks,
    tune: &Tune,
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &mut Contacts,
    starts: &mut Starts,
    SupportCache { seen, shared, turned }: &mut SupportCache,
) {
    let (partition, known) = (tasks.split(contacts.len(), tune.grain(4096)), &*contacts);
    tasks.for_each(partition.count(), seen.lend(partition.count()), |task, seen| {
        seen.shared.clear();
        seen.pressed.clear();
        for index in partition.range(task) {
            let link = &known.links[index];
            if Colour(link.colour).is_paired() {
                continue;
            }
            let (body, support) = (link.bodies[1], &colliders.hot[link.shapes[0] as usize]);
            if Colour::several_one_sided(known.colours[body as usize]) {
                seen.shared.push((link.shapes[1], index as u32));
            }
            let pressed = (support.kind >= Kind::Cluster || support.inner_radius < THIN)
                && least_gap(&known.manifolds[index])
                    < bodies.leeways[body as usize].travel * float(-0.5);
            if pressed {
                seen.pressed.push(Start { slot: body, pose: bodies.states[body as usize].pose() });
            }
        }
    });
    starts.bodies.clear();
    starts.bodies.extend(seen.iter().flat_map(|seen| &seen.pressed));

    shared.clear();
    seen.iter().for_each(|seen| shared.extend_from_slice(&seen.shared));
    tasks.sort_by_key(shared, tune.grain(1024), |&entry| entry);
    let partition = tasks.split(shared.len(), tune.grain(64));
    let group_start = |index: usize| match index.checked_sub(1) {
        Some(before) => shared.partition_point(|&(shape, _)| shape <= shared[before].0),
        None => 0,
    };
    let seams = Seams { bodies, colliders, contacts: known };
    tasks.for_each(partition.count(), turned.lend(partition.count()), |task, turned| {
        turned.clear();
        let range = partition.range(task);
        let own = &shared[group_start(range.start)..group_start(range.end)];
        own.chunk_by(|first, second| first.0 == second.0)
            .for_each(|group| seams.mend(group, turned));
    });
    for &(contact, normal) in turned.iter().flatten() {
        let (manifold, reference, impulses) = contacts.revise(contact as usize);
        turn_normal(manifold, reference, impulses, normal);
    }
}

struct Seams<'a> {
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    contacts: &'a Contacts,
}

impl<'a> Seams<'a> {
    /// Takes the contacts of one shape. A support's plane parts that shape from any neighbour that
    /// is flush with the plane, so the neighbour's edge cannot be hit and its normal is the plane's.
    fn mend(&self, group: &[(u32, u32)], turned: &mut Vec<(u32, Vec3)>) {
        let Contacts { links, manifolds, .. } = self.contacts;
        let support = |contact: u32| links[contact as usize].shapes[0];
        if group.iter().all(|&(_, contact)| support(contact) == support(group[0].1)) {
            return;
        }
        let normal = |contact: u32| Vec3::from(manifolds[contact as usize].normal);
        let differ = |x: u32, y: u32| (normal(x) - normal(y)).length() > SAME_NORMAL;
        let rank = |contact: u32| {
            let index = contact as usize;
            (least_gap(&manifolds[index]), contact_key(&links[index], self.colliders))
        };
        let mut deepest: SmallVec<[u32; MOST_GUIDES + 1]> = SmallVec::new();
        for &(_, contact) in group {
            let own = rank(contact);
            deepest.insert(deepest.partition_point(|&other| rank(other) < own), contact);
            deepest.truncate(MOST_GUIDES);
        }
        let size = self.colliders.hot[group[0].0 as usize].inner_radius;
        let step = |from: u32, to: u32| self.face(from).flush_step(&self.face(to), size);
        // Right at a seam each can seem to hide the other, and the closer fit is the true one.
        let hides = |guide: u32, other: u32| {
            differ(guide, other)
                && step(guide, other).is_some_and(|ours| {
                    step(other, guide)
                        .is_none_or(|theirs| (ours, rank(guide)) < (theirs, rank(other)))
                })
        };
        let mut guides = deepest.clone();
        guides.retain(|&mut guide| !deepest.iter().any(|&other| hides(other, guide)));
        for &(_, contact) in group.iter().filter(|(_, contact)| !guides.contains(contact)) {
            let guide = guides.iter().find(|&&guide| hides(guide, contact));
            turned.extend(guide.map(|&guide| (contact, normal(guide))));
        }
    }

    fn face(&self, contact: u32) -> Face<'a> {
        let index = contact as usize;
        let (link, manifold) = (&self.contacts.links[index], &self.contacts.manifolds[index]);
        let state = &self.bodies.states[link.bodies[0] as usize];
        let shape = self.colliders.placed(link.shapes[0], state.pose());
        let centre = state.position + vector_offset(manifold.levers[0].into());
        let reach = self.colliders.hot[link.shapes[1] as usize].outer_radius;
        Face::new(shape, centre, manifold.normal.into(), reach)
    }
}
