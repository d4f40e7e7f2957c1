//! The pairs and contacts of a [`CollisionWorld`] as its shapes lie now.

use isostep_kernels::broad::PairSearch;
use isostep_kernels::convert::{metres, raw_distance, vector_offset};
use isostep_kernels::form::{Meeting, Placed, meet};
use isostep_kernels::narrow::Patches;
use isostep_kernels::target::Approach;
use isostep_kernels::tree::CoarseBox;
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Direction, Distance, Float32, Number, Position};
use isostep_schedule::each;

use super::{CollisionWorld, Index, Material, coarse, combined};
use crate::{Error, ShapeId, input};

/// A point at which two shapes touch, overlap or come close.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The lower id.
    pub a: ShapeId,
    /// The higher id.
    pub b: ShapeId,
    /// On the surface of `b`. The point on `a` is `separation` back along the normal.
    pub point: Position,
    /// From `a` towards `b`.
    pub normal: Direction,
    /// Negative where they overlap.
    pub separation: Distance,
    /// The pair's material.
    pub material: Material,
    /// The triangle or particle of `a` and of `b` that lies deepest there, or zero.
    pub parts: [u32; 2],
}

impl CollisionWorld {
    /// The pairs of shapes whose bounding boxes are within `margin`, up to 10 m, of each other, in
    /// rising order of ids.
    ///
    /// Filters apply, and two meshes or height fields are never a pair. In a world with bodies one
    /// of the two must be dynamic, or else be a sensor.
    ///
    /// # Errors
    /// If the margin is out of range.
    pub fn pairs(&self, margin: impl Into<Number>) -> Result<Vec<[ShapeId; 2]>, Error> {
        let pairs = self.pair_slots(check_margin(margin.into())?);
        Ok(pairs.into_iter().map(|pair| self.colliders.key(pair)).collect())
    }

    /// The points at which those [`pairs`](Self::pairs) are within `margin` of each other, pair by
    /// pair. Sensors have none. Where flat faces meet there are up to four for each direction.
    ///
    /// # Errors
    /// If the margin is out of range.
    pub fn contacts(&self, margin: impl Into<Number>) -> Result<Vec<Contact>, Error> {
        let margin = check_margin(margin.into())?;
        let (pairs, index) = (self.pair_slots(margin), self.index());
        Ok(self.executor.tasks(|tasks| {
            let partition = tasks.split(pairs.len(), 32);
            let mut outputs = vec![Vec::new(); partition.count()];
            tasks.for_each(partition.count(), each(&mut outputs), |task, contacts| {
                let mut patches = Patches::default();
                for &pair in &pairs[partition.range(task)] {
                    self.add_contacts(index, pair, metres(margin.raw()), &mut patches, contacts);
                }
            });
            outputs.concat()
        }))
    }

    fn pair_slots(&self, margin: Distance) -> Vec<[u32; 2]> {
        let (index, half) = (self.index(), Distance::from_raw((margin.raw() + 1) / 2));
        let bounds = |slot: u32| index.place(slot).map(|(_, bounds)| bounds.expanded(half));
        let exact: Vec<Option<Aabb>> = (0..self.colliders.hot.len() as u32).map(bounds).collect();
        let boxes: Vec<CoarseBox> =
            exact.iter().map(|bounds| bounds.as_ref().map_or(CoarseBox::EMPTY, coarse)).collect();
        let mut pairs = Vec::new();
        PairSearch::default().run(self.broad_phase.method(), &boxes, &mut |x, y| {
            let near =
                exact[x as usize].zip(exact[y as usize]).is_some_and(|(x, y)| x.overlaps(&y));
            if near && self.colliders.sides([x, y]).is_some() {
                let in_order = self.colliders.ids[x as usize] < self.colliders.ids[y as usize];
                pairs.push(if in_order { [x, y] } else { [y, x] });
            }
        });
        pairs.sort_unstable_by_key(|&pair| self.colliders.key(pair));
        pairs
    }

    fn add_contacts(
        &self,
        index: &Index,
        pair: [u32; 2],
        margin: Float32,
        patches: &mut Patches,
        contacts: &mut Vec<Contact>,
    ) {
        let colliders = &self.colliders;
        let placed = pair.map(|slot| {
            Some(Placed { form: colliders.contact_form(slot), pose: index.place(slot)?.0 })
        });
        let ([Some(first), Some(second)], false) = (placed, colliders.senses(pair)) else { return };
        let approach = Approach { margin, travel: Vec3::zero(), hint: colliders.parting(pair) };
        let Meeting { swapped, origin, touches } = meet(&[first, second], &approach, patches);
        let ([a, b], surfaces) =
            (colliders.key(pair), pair.map(|slot| colliders.hot[slot as usize].surface));
        let material = Material::of(combined(surfaces[0], surfaces[1], self.restitution_combine));
        for touch in touches {
            let (normal, [x, y]) = (touch.patch.normal, touch.parts);
            for &point in &touch.patch.points[..touch.patch.count] {
                let (point, separation) = (Vec3::from(point), point.to_array()[3]);
                let (point, normal, parts) = if swapped {
                    (point - normal * separation, -normal, [y, x])
                } else {
                    (point, normal, [x, y])
                };
                contacts.push(Contact {
                    a,
                    b,
                    point: origin + vector_offset(point),
                    normal: input::direction_of(normal),
                    separation: Distance::from_raw(raw_distance(separation)),
                    material,
                    parts,
                });
            }
        }
    }
}

fn check_margin(margin: Number) -> Result<Distance, Error> {
    input::check_float_environment()?;
    input::distance("margin", margin, 0.0..=10.0).map(Distance::from_raw)
}
