//! A setter for each property of a shape, alike in both kinds of world.

use isostep_math::{Quaternion, Vector};

use crate::{Error, Filter, Material, ShapeId};

macro_rules! shape_setters {
    ($world:ty) => {
        impl $world {
            /// Resizes a box, sphere, capsule, cylinder or cone to fill these half extents.
            ///
            /// # Errors
            /// As for [`set_shape`](Self::set_shape), or if the shape cannot have those proportions.
            pub fn set_half_extents(
                &mut self,
                shape: ShapeId,
                half_extents: impl Into<Vector>,
            ) -> Result<(), Error> {
                self.set_shape(shape, self.shape(shape)?.resized(half_extents.into())?)
            }

            /// Moves a shape within its body's frame.
            ///
            /// # Errors
            /// As for [`set_shape`](Self::set_shape).
            pub fn set_local_position(
                &mut self,
                shape: ShapeId,
                position: impl Into<Vector>,
            ) -> Result<(), Error> {
                self.set_shape(shape, self.shape(shape)?.at(position))
            }

            /// Turns a shape within its body's frame.
            ///
            /// # Errors
            /// As for [`set_shape`](Self::set_shape).
            pub fn set_local_rotation(
                &mut self,
                shape: ShapeId,
                rotation: impl Into<Quaternion>,
            ) -> Result<(), Error> {
                self.set_shape(shape, self.shape(shape)?.rotation(rotation))
            }

            /// Changes a shape's frictions and restitution.
            ///
            /// # Errors
            /// As for [`set_shape`](Self::set_shape).
            pub fn set_material(
                &mut self,
                shape: ShapeId,
                material: Material,
            ) -> Result<(), Error> {
                self.set_shape(shape, self.shape(shape)?.material(material))
            }

            /// Changes which shapes a shape collides with.
            ///
            /// # Errors
            /// If no shape has the id.
            pub fn set_filter(&mut self, shape: ShapeId, filter: Filter) -> Result<(), Error> {
                self.set_shape(shape, self.shape(shape)?.filter(filter))
            }
        }
    };
}
pub(crate) use shape_setters;

shape_setters!(super::CollisionWorld);
