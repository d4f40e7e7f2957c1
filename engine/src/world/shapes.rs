//! Adding, changing and removing shapes. Each change gives the body its mass properties anew,
//! keeping its origin and its velocities.

use isostep_math::{Quaternion, Vector};

use super::World;
use crate::collision::{CAPACITY, Shape, shape_setters};
use crate::dynamics::MassProperties;
use crate::{BodyId, Error, Filter, Material, ShapeDef, ShapeId, ShapeView, input};

shape_setters!(World);

impl World {
    /// Adds a shape to a body.
    ///
    /// On a dynamic body this takes time in proportion to the shapes that it has. To give one
    /// thousands, add them while it is kinematic and then call [`set_kind`](Self::set_kind).
    ///
    /// # Errors
    /// If no body has the id, a value or the body's new mass is out of range, or the body is dynamic
    /// and the shape is a height field or an open mesh.
    pub fn add_shape(&mut self, body: BodyId, def: ShapeDef) -> Result<ShapeId, Error> {
        let (slot, shape) = (self.bodies.slot(body)?, def.check()?);
        let record = &self.bodies.records[slot];
        if record.next_ordinal == u32::MAX || self.collision.colliders.count >= CAPACITY {
            return Err(Error::invalid("shape", "the body or the world has no room for another"));
        }
        let id = ShapeId::new(body, record.next_ordinal);
        let mass = self.mass_with(slot, record.shapes.len(), Some(&shape))?;
        self.bodies.records[slot].next_ordinal += 1;
        self.reweigh(slot, mass);
        let added = self.collision.colliders.add(id, shape, self.bodies.owner(slot), mass.centre);
        self.bodies.records[slot].shapes.push(added);
        Ok(id)
    }

    /// A shape's description, to change and pass to [`set_shape`](Self::set_shape).
    ///
    /// # Errors
    /// If no shape has the id.
    pub fn shape(&self, shape: ShapeId) -> Result<ShapeDef, Error> {
        let (slot, position) = self.find_shape(shape)?;
        let stored = self.bodies.records[slot].shapes[position];
        Ok(ShapeDef::of(&self.collision.colliders.shapes[stored as usize]))
    }

    /// A shape's geometry, and its place on its body: what it takes to draw it.
    ///
    /// ```
    /// # use isostep::{BodyDef, Geometry, Rules, ShapeDef, World};
    /// # let mut world = World::new(Rules::default())?;
    /// # let body = world.add_body(BodyDef::dynamic())?;
    /// # world.add_shape(body, ShapeDef::sphere(0.5))?;
    /// for id in world.body(body)?.shapes() {
    ///     let shape = world.shape_view(id)?;
    ///     match shape.geometry() {
    ///         Geometry::Sphere { radius, .. } => println!("a ball of {} m", radius.to_f64()),
    ///         _ => println!("{:?} at {:?}", shape.triangles(), shape.position()),
    ///     }
    /// }
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no shape has the id.
    pub fn shape_view(&self, shape: ShapeId) -> Result<ShapeView<'_>, Error> {
        let (slot, position) = self.find_shape(shape)?;
        let stored = self.bodies.records[slot].shapes[position];
        Ok(ShapeView::new(shape, &self.collision.colliders.shapes[stored as usize]))
    }

    /// Replaces a shape's geometry, place, material and filter. It keeps its id and its contacts.
    ///
    /// ```
    /// # use isostep::{BodyDef, Rules, ShapeDef, World};
    /// # let mut world = World::new(Rules::default())?;
    /// # let pond = world.add_body(BodyDef::fixed())?;
    /// let surface = world.add_shape(pond, ShapeDef::cuboid([20, 1, 20]))?;
    /// world.set_shape(surface, world.shape(surface)?.friction(0.02))?;
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no shape has the id, or as for [`add_shape`](Self::add_shape).
    pub fn set_shape(&mut self, shape: ShapeId, def: ShapeDef) -> Result<(), Error> {
        let (id, (slot, position), shape) = (shape, self.find_shape(shape)?, def.check()?);
        self.check_capsule(id, Some(&shape))?;
        let mass = self.mass_with(slot, position, Some(&shape))?;
        self.reweigh(slot, mass);
        let replaced = self.bodies.records[slot].shapes[position];
        self.collision.colliders.replace(replaced, shape, self.bodies.owner(slot), mass.centre);
        Ok(())
    }

    /// Removes a shape from its body.
    ///
    /// # Errors
    /// If no shape has the id, or the mass that is left is out of range.
    pub fn remove_shape(&mut self, shape: ShapeId) -> Result<(), Error> {
        let (slot, position) = self.find_shape(shape)?;
        self.check_capsule(shape, None)?;
        let mass = self.mass_with(slot, position, None)?;
        self.reweigh(slot, mass);
        self.collision.colliders.remove(self.bodies.records[slot].shapes.remove(position));
        Ok(())
    }

    /// The body's slot, and the shape's position among that body's.
    pub(super) fn find_shape(&self, id: ShapeId) -> Result<(usize, usize), Error> {
        let slot = self.bodies.slot(id.body()).map_err(|_| Error::UnknownShape(id))?;
        let shapes = &self.bodies.records[slot].shapes;
        let position =
            shapes.binary_search_by_key(&id, |&shape| self.collision.colliders.ids[shape as usize]);
        Ok((slot, position.map_err(|_| Error::UnknownShape(id))?))
    }

    /// The mass properties that a body would have with `shape` in place of the one at `position`.
    fn mass_with(
        &self,
        slot: usize,
        position: usize,
        shape: Option<&Shape>,
    ) -> Result<MassProperties, Error> {
        input::check_float_environment()?;
        let record = &self.bodies.records[slot];
        let stored = |slot: &u32| &self.collision.colliders.shapes[*slot as usize];
        let (before, rest) = record.shapes.split_at(position);
        let after = rest.iter().skip(1).map(stored);
        MassProperties::of(&record.properties, before.iter().map(stored).chain(shape).chain(after))
    }

    fn reweigh(&mut self, slot: usize, mass: MassProperties) {
        self.configure(slot, self.bodies.records[slot].properties.clone(), mass);
    }
}
