//! Continuous collision: the last word on bodies that moved far or were pressed deep.
//!
//! Contacts already stop a body at whatever it was heading for. What is left is a body that was
//! struck, deflected or squeezed within the pass. A ball inside each of its shapes is swept along
//! the way that it went, and the body is put back to where one first lands. Its velocity is left
//! for the next pass's contact to deal with.

use isostep_kernels::bounds::{Sweep, swept_box};
use isostep_kernels::convert::{RAW_PER_ROTATION, float, offset_vector, vector_offset};
use isostep_kernels::shape::Kind;
use isostep_kernels::sweep::{Ball, ball_centres, first_landing};
use isostep_kernels::tree::Tree;
use isostep_math::{Aabb, Fixed32, Fixed64, Float32, Pose, Position, Seconds};
use isostep_schedule::{Outputs, Tasks};

use crate::ShapeId;
use crate::collision::{Colliders, Proxies, coarse};
use crate::dynamics::Bodies;
use crate::rules::Constants;
use crate::tuning::Tune;

/// A body that this many sweeps do not settle stays where it began.
const MOST_SWEEPS: usize = 6;
/// A sweep that takes less than the rest of the way off is the last.
const SETTLED: Float32 = float(0.999);

/// A body to be swept, and its pose before the pass.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub slot: u32,
    pub pose: Pose,
}

#[derive(Default)]
pub(crate) struct Starts {
    pub(super) bodies: Vec<Start>,
    /// Their shapes, by the boxes around where they really went. Only kept for `ccd`.
    shapes: Vec<u32>,
    paths: Tree,
    stopped: Outputs<Vec<(u32, Pose)>>,
}

pub(super) fn run(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    colliders: &Colliders,
    proxies: &Proxies,
    bodies: &mut Bodies,
    Starts { bodies: starts, shapes, paths, stopped }: &mut Starts,
) {
    if starts.is_empty() {
        return;
    }
    starts.sort_unstable_by_key(|start| start.slot);
    starts.dedup_by_key(|start| start.slot);
    let sweeper = Sweeper { rules, bodies, colliders, proxies, starts };
    if colliders.with_ccd > 0 {
        shapes.clear();
        shapes.extend(starts.iter().flat_map(|start| &bodies.records[start.slot as usize].shapes));
        paths.rebuild(shapes, |shape| coarse(&sweeper.path_box(shape)));
    }
    let partition = tasks.split(starts.len(), tune.grain(64));
    tasks.for_each(partition.count(), stopped.lend(partition.count()), |task, stopped| {
        stopped.clear();
        for &Start { slot, pose: from } in &starts[partition.range(task)] {
            let solved = bodies.states[slot as usize].pose();
            let mut to = solved;
            if colliders.with_ccd > 0 {
                to = sweeper.among_movers(slot, [from, to], paths);
            }
            to = sweeper.among_statics(slot, [from, to]);
            if to != solved {
                stopped.push((slot, to));
            }
        }
    });
    for &(slot, Pose { position, rotation }) in stopped.iter().flatten() {
        let state = &mut bodies.states[slot as usize];
        (state.position, state.rotation) = (position, rotation);
    }
}

/// Whether a ball that goes this way may come near a static shape. Most fast bodies are in the open,
/// and need no sweep.
pub(super) fn passes_a_static(proxies: &Proxies, centres: [Position; 2], radius: Float32) -> bool {
    let (ball, mut near) = (Ball { centres, radius: radius * float(1.01) + float(0.01) }, false);
    proxies.overlapping(&ball.bounds(), true, |_| near = true);
    near
}

/// A body's poses before and after the pass.
type Path = [Pose; 2];

struct Sweeper<'a> {
    rules: &'a Constants,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    proxies: &'a Proxies,
    /// By rising slot.
    starts: &'a [Start],
}

impl Sweeper<'_> {
    /// Where a body ends if static shapes stop it.
    fn among_statics(&self, body: u32, [from, mut to]: Path) -> Pose {
        // A ball off the centre of mass goes along an arc, and is swept along the chord. So a body
        // that is put back is not quite where that ball landed, and is swept again.
        let centred = self.bodies.leeways[body as usize].lever == Float32::ZERO;
        for _ in 0..MOST_SWEEPS {
            let share = self.first_static(body, [from, to]);
            if share >= SETTLED || centred {
                return partway([from, to], share);
            }
            to = partway([from, to], share);
        }
        from
    }

    /// The share of its way that a body goes before it lands on a static shape.
    fn first_static(&self, body: u32, path: Path) -> Float32 {
        let mut share = Float32::ONE;
        for &shape in &self.bodies.records[body as usize].shapes {
            self.each_ball(shape, path, |ball| {
                self.proxies.overlapping(&ball.bounds(), true, |other| {
                    if self.collide(shape, other) {
                        let pose = self.bodies.states[self.owner(other) as usize].pose();
                        share = share.min(self.landing(ball, other, [pose; 2]));
                    }
                });
            });
        }
        share
    }

    /// Where a body ends if moving shapes stop it, given that one of each pair has `ccd`.
    fn among_movers(&self, body: u32, path: Path, paths: &Tree) -> Pose {
        let mut first: Option<(Float32, ShapeId, Pose)> = None;
        for &shape in &self.bodies.records[body as usize].shapes {
            let bounds = self.path_box(shape);
            let mut consider = |other: u32, swept_too: bool| {
                let asked = [shape, other].map(|slot| self.colliders.hot[slot as usize].owner.ccd);
                if asked == [false; 2] || !self.collide(shape, other) {
                    return;
                }
                let theirs = self.path(self.owner(other));
                let mut share = Float32::ONE;
                let mut land = |ball: &Ball, on: u32, path: Path| {
                    share = share.min(self.landing(ball, on, path));
                };
                self.each_ball(shape, path, |ball| land(ball, other, theirs));
                if swept_too {
                    self.each_ball(other, theirs, |ball| land(ball, shape, path));
                }
                let id = self.colliders.ids[other as usize];
                if share < Float32::ONE
                    && first.is_none_or(|first| (share, id) < (first.0, first.1))
                {
                    // Two that are both swept stop at one moment. Any other carries this one on.
                    let mut pose = partway(path, share);
                    if !swept_too {
                        let then = partway(theirs, share).to_local(pose.position);
                        pose.position = theirs[1].to_world(then);
                    }
                    first = Some((share, id, pose));
                }
            };
            self.proxies.overlapping(&bounds, false, |other| {
                if self.start(self.owner(other)).is_none() {
                    consider(other, false);
                }
            });
            paths.query(&coarse(&bounds), |other| {
                if self.path_box(other).overlaps(&bounds) {
                    consider(other, true);
                }
            });
        }
        first.map_or(path[1], |(.., pose)| pose)
    }

    /// The share of its way that a ball goes before it lands on a shape whose body takes `path`.
    fn landing(&self, ball: &Ball, shape: u32, path: Path) -> Float32 {
        let poses = path.map(|body| self.colliders.pose(shape, body));
        first_landing(ball, self.colliders.shapes[shape as usize].form(), poses)
    }

    fn collide(&self, shape: u32, other: u32) -> bool {
        self.colliders.sides([shape, other]).is_some() && !self.colliders.senses([shape, other])
    }

    fn owner(&self, shape: u32) -> u32 {
        self.colliders.hot[shape as usize].owner.slot
    }

    fn start(&self, body: u32) -> Option<Pose> {
        let position = self.starts.binary_search_by_key(&body, |start| start.slot).ok()?;
        Some(self.starts[position].pose)
    }

    /// A body that is not swept is taken to have had its last velocity throughout.
    fn path(&self, body: u32) -> Path {
        let state = &self.bodies.states[body as usize];
        let from = self.start(body).unwrap_or_else(|| {
            let rate = i64::from(self.rules.hz) * i64::from(self.rules.passes);
            let back = Seconds::new(Fixed64::from_raw(-(1 << 32) / rate));
            let rotation = state.rotation.integrate(state.angular_velocity, back);
            Pose { position: state.position + state.velocity * back, rotation }
        });
        [from, state.pose()]
    }

    fn path_box(&self, shape: u32) -> Aabb {
        let extents = self.colliders.hot[shape as usize].extents;
        let [from, to] = self
            .path(self.owner(shape))
            .map(|body| swept_box(self.colliders.pose(shape, body), extents, Sweep::default()));
        from.union(&to)
    }

    #[inline]
    fn each_ball(&self, shape: u32, path: Path, mut visit: impl FnMut(&Ball)) {
        let collider = &self.colliders.hot[shape as usize];
        let (poses, radius) =
            (path.map(|body| self.colliders.pose(shape, body)), collider.inner_radius);
        if collider.kind <= Kind::Cone {
            return visit(&Ball { centres: poses.map(|pose| pose.position), radius });
        }
        for centre in ball_centres(self.colliders.contact_form(shape)) {
            visit(&Ball { centres: poses.map(|pose| pose.to_world(centre)), radius });
        }
    }
}

fn partway([from, to]: Path, share: Float32) -> Pose {
    if share >= Float32::ONE {
        return to;
    }
    let position =
        from.position + vector_offset(offset_vector(to.position - from.position) * share);
    let share = Fixed32::from_raw((share * RAW_PER_ROTATION).round_to_i32());
    Pose { position, rotation: from.rotation.slerp(to.rotation, share) }
}
