//! Surfaces made of triangles: meshes and height fields.
//!
//! Each kind only stores its triangles and finds them by place. Every question is answered once,
//! for both.

mod cast;
mod contacts;
mod exact;
mod facet;
mod field;
mod field_search;
mod mesh;
pub(crate) mod nearby;
mod nearest;
mod query;
mod ray;
mod segment;

pub(crate) use contacts::Scratch;
use exact::{Corners, Raw, sub};
pub(crate) use facet::Window;
pub use field::HeightField;
use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};
pub use mesh::Mesh;
pub(crate) use nearest::Faces;
pub use segment::{Closest, Lie, closest_points};

use crate::convert::{float, offset_vector};
use crate::narrow::Patches;
use crate::target::{Approach, Hit, Probe, Ray, Summary, Target};

/// 100 km in raw units.
const REACH: i64 = 100_000 << 20;

/// A surface that can list its triangles by place.
pub trait Triangles {
    /// Calls `found` with the number and corners of every triangle whose own box meets the box
    /// from `low` to `high`, in no defined order.
    fn within(&self, low: Offset, high: Offset, found: &mut dyn FnMut(u32, [Offset; 3]));
}

/// The searches that a kind of surface offers, in raw units. They find only triangles with area.
trait Surface {
    /// Contacts only ever push out of the side from which the corners run counter-clockwise.
    const ONE_SIDED: bool;

    fn corners(&self, part: u32) -> Corners;

    /// As [`Triangles::within`].
    fn boxed(&self, low: Raw, high: Raw, found: impl FnMut(u32, &Corners));

    /// Visits at least the triangles that a box of half size `grow` meets as it moves up to
    /// `limit`, once each. `visit` returns the limit from then on.
    fn along(
        &self,
        origin: Raw,
        direction: Direction,
        grow: Raw,
        limit: i64,
        visit: impl FnMut(u32, &Corners) -> i64,
    );

    /// Likewise for those within `limit` of a point.
    fn around(&self, point: Raw, limit: i64, visit: impl FnMut(u32, &Corners) -> i64);
}

/// The size of a surface whose box runs from `low` to `high`.
fn summary(low: Raw, high: Raw, digest: u64) -> Summary {
    let centre = std::array::from_fn(|axis| (low[axis] + high[axis]) >> 1);
    let half = Offset::from_raw(sub(high, centre));
    let outer_radius = offset_vector(half).length() * float(1.000_001);
    Summary { centre: Offset::from_raw(centre), half, outer_radius, digest, ..Summary::default() }
}

macro_rules! answers {
    ($($surface:ty),*) => {$(
        impl Triangles for $surface {
            fn within(&self, low: Offset, high: Offset, found: &mut dyn FnMut(u32, [Offset; 3])) {
                self.boxed(low.raw(), high.raw(), |part, corners| {
                    found(part, corners.map(Offset::from_raw));
                });
            }
        }

        impl Target for $surface {
            fn ray(&self, ray: &Ray) -> Option<Hit> {
                ray::first_hit(self, ray)
            }

            fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit> {
                cast::first_hit(self, probe, direction, limit)
            }

            fn closest(&self, point: Offset, limit: Distance) -> Option<Hit> {
                query::closest(self, point, limit)
            }

            fn overlap(&self, probe: &Probe<'_>) -> Option<u32> {
                query::overlap(self, probe)
            }

            fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches) {
                contacts::find(self, probe, approach, patches);
            }

            fn rise(&self, point: Offset, up: Vec3) -> Option<Float32> {
                query::rise(self, point, up)
            }
        }
    )*};
}

answers!(Mesh, HeightField);
