//! Loading contacts, overlaps with sensors, and the removed shapes that they still name.

use std::collections::BTreeMap;

use isostep_kernels::contact::{Impulses, Link, Manifold, Reference};
use isostep_kernels::convert::{LARGEST_LOAD, float};
use isostep_kernels::narrow::{FAR, MOST_PATCHES};
use isostep_kernels::solver::Layout;
use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{Float32, Offset};

use super::{Loader, World, bounded};
use crate::codec::require;
use crate::collision::{Owner, combined};
use crate::dynamics::{Colour, Contact};
use crate::snapshot::records::{ContactRow, DepartedRow, OverlapRow};
use crate::{BodyId, Error, SIMULATION_VERSION, ShapeDef, ShapeId};

/// No lever, arm or gap is this long, in metres: shapes reach 400 km at most.
const LONGEST: Float32 = float(1e6);

impl Loader<'_> {
    pub(super) fn touches(&mut self) -> Result<(), Error> {
        let (snapshot, mut gone) = (self.snapshot, BTreeMap::new());
        snapshot.each(|[body, ordinal, ..], row| self.departed([body, ordinal], row, &mut gone))?;
        self.world.contacts.colours.resize(self.world.bodies.ids.len(), 0);

        snapshot.each(|[a, i, b, j, _], OverlapRow| {
            let Some(shapes) = self.pair([a, i], [b, j])? else { return Ok(()) };
            let World { collision, sensors, events, .. } = &mut *self.world;
            events.count_overlap(
                shapes.map(|slot| collision.colliders.hot[slot as usize].owner.slot),
            );
            sensors.inside.push(shapes);
            Ok(())
        })?;
        self.world.sensors.inside.sort_unstable();

        self.world.contacts.reserve(snapshot.keys::<ContactRow>().count());
        let mut last = None;
        snapshot.each(|[b, j, a, i, feature], row| {
            require!(feature < MOST_PATCHES as u64, "its pair has too many");
            let Some(shapes) = self.pair([a, i], [b, j])? else { return Ok(()) };
            let contact = self.contact(shapes, feature as u8, &row)?;
            self.admit(&contact, last.replace(contact))
        })
    }

    /// A merge leaves them out, with whatever names them.
    fn departed(
        &mut self,
        key: [u64; 2],
        DepartedRow { digest, with_body }: DepartedRow,
        gone: &mut BTreeMap<BodyId, usize>,
    ) -> Result<(), Error> {
        if self.renamed.is_some() {
            self.departed.insert(key, u32::MAX);
            return Ok(());
        }
        let (body, ordinal) = (self.body_id(key[0])?, u32::try_from(key[1]));
        let id = ShapeId::new(body, ordinal.map_err(|_| Error::damaged("it is out of range"))?);
        let (bodies, colliders) = (&mut self.world.bodies, &mut self.world.collision.colliders);
        let slot = match with_body {
            true => *gone.entry(body).or_insert_with(|| bodies.add_departed(body)),
            false => bodies.slot(body)?,
        };
        let owner = Owner { slot: slot as u32, ..Owner::default() };
        let shape = colliders.add(id, ShapeDef::sphere(1).check()?, owner, Offset::ZERO);
        colliders.remove(shape);
        colliders.digests[shape as usize] = digest.0;
        self.departed.insert(key, shape);
        Ok(())
    }

    /// The slots of two shapes as the last step knew them, unless the pair is left out.
    fn pair(&self, first: [u64; 2], second: [u64; 2]) -> Result<Option<[u32; 2]>, Error> {
        let find = |key @ [body, ordinal]: [u64; 2]| match self.departed.get(&key) {
            Some(&slot) => Ok(slot),
            None => {
                let ordinal = u32::try_from(ordinal).unwrap_or(u32::MAX);
                let (slot, position) =
                    self.world.find_shape(ShapeId::new(self.body_id(body)?, ordinal))?;
                Ok::<_, Error>(self.world.bodies.records[slot].shapes[position])
            }
        };
        let shapes = [find(first)?, find(second)?];
        Ok((!shapes.contains(&u32::MAX)).then_some(shapes))
    }

    fn contact(&self, shapes: [u32; 2], feature: u8, row: &ContactRow) -> Result<Contact, Error> {
        let colliders = &self.world.collision.colliders;
        let [a, b] = shapes.map(|slot| &colliders.hot[slot as usize]);
        let (points, rounding) =
            (u32::from(row.more_points) + 1, row.rounding.unwrap_or(colliders.radii(shapes)));
        check_numbers(row, points, rounding)?;
        let surface = combined(a.surface, b.surface, self.world.constants.restitution_combine);
        let levers =
            [row.levers[0].with(surface.friction), row.levers[1].with(surface.static_friction)];
        let mut gaps = row.gaps.to_array();
        gaps[points as usize..].fill(FAR);
        let gaps = Float32x4::new(gaps);
        let flags = Float32::from_i32(row.flags.into());
        let mut impulses = Impulses { normal: row.impulses, friction: row.friction.with(flags) };
        if self.renamed.is_some() {
            impulses.scale(self.scale);
        }
        // Another version, or other rules, might have made another manifold.
        let holds = self.snapshot.simulation_version() == SIMULATION_VERSION && self.keeps_sleep;
        Ok(Contact {
            link: Link {
                bodies: [a.owner.slot, b.owner.slot],
                shapes,
                feature,
                shared: row.shared,
                colour: row.colour,
                layout: Layout::of(points, a.owner.spins || b.owner.spins),
            },
            manifold: Manifold {
                normal: row.normal.with(surface.restitution),
                levers,
                arms: row.arms,
                gaps,
            },
            reference: Reference {
                offset: row.offset,
                allowance: if holds { row.allowance } else { Float32::ZERO },
                points,
                rotations: [row.rotation_a, row.rotation_b],
                gaps,
                levers,
                extents: Float32x4::new([a.reach, b.reach, rounding[0], rounding[1]]),
            },
            impulses,
        })
    }

    /// Adds a contact, given the one before it.
    fn admit(&mut self, contact: &Contact, last: Option<Contact>) -> Result<(), Error> {
        let (link, colour) = (contact.link, Colour(contact.link.colour));
        require!(link.bodies[0] != link.bodies[1], "a body touches itself");
        let asleep = self.together(colour.moved(&link.bodies))?;
        let World { bodies, collision, contacts, events, caches, .. } = &mut *self.world;
        let [a, b] = link.shapes.map(|slot| &collision.colliders.hot[slot as usize]);
        // The next step looks over what is awake and was edited, and ends it if it must.
        let reviewed = !asleep && (a.edited || b.edited);
        require!(
            reviewed || collision.colliders.allows(&link, colour.is_paired()),
            "its shapes cannot have it"
        );
        if let Some(last) = last.filter(|last| last.link.shapes == link.shapes) {
            let made = |own: &Contact| {
                (own.reference.offset, own.reference.allowance, own.reference.rotations)
            };
            let alike = link.shared && last.link.shared && made(&last) == made(contact);
            require!(
                alike && Colour(last.link.colour).is_paired() == colour.is_paired(),
                "it was not made with its pair's others"
            );
        } else {
            require!(link.shared || link.feature == 0, "a convex pair has only one");
            require!(caches.pairs.remember(link.shapes), "its pair comes twice");
        }
        colour.claim(colour.moved(&link.bodies), &mut contacts.colours)?;
        if contact.impulses.touching() {
            events.count_touch(link.bodies, &bodies.ids);
        }
        contacts.push(contact);
        Ok(())
    }
}

fn check_numbers(row: &ContactRow, points: u32, rounding: [Float32; 2]) -> Result<(), Error> {
    require!(points <= 4 && row.flags < 4, "a count is out of range");
    let unit = (row.normal.length_squared() - Float32::ONE).abs() < float(0.01);
    require!(unit, "its normal is not a unit vector");
    let chunks = row.arms.into_iter().chain([row.gaps]).flat_map(Float32x4::to_array);
    let lengths = row.levers.into_iter().flat_map(Vec3::to_array).chain(chunks);
    bounded("a length", lengths.chain(rounding).chain([row.allowance]), LONGEST)?;
    let loads = row.impulses.to_array();
    let (used, idle) = loads.split_at(points as usize);
    let presses = used.iter().all(|&load| load >= Float32::ZERO)
        && idle.iter().all(|load| load.to_bits() == 0);
    require!(presses, "it pulls, or presses where it has no point");
    bounded("a multiplier", loads.into_iter().chain(row.friction.to_array()), LARGEST_LOAD)
}
