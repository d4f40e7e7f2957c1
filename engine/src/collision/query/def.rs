//! Describing a query, and checking the description.

use isostep_kernels::bounds::{Sweep, swept_box};
use isostep_kernels::convert::raw_distance;
use isostep_kernels::convex::Convex;
use isostep_math::{Direction, Number, Offset, Pose, Position, Rotation, Vector};

use crate::collision::Shape;
use crate::collision::path::Path;
use crate::{BodyId, Error, Filter, ShapeDef, ShapeId, input};

/// In raw units, over twice the distance between opposite corners of the world.
const ENDLESS: i64 = 1 << 56;

#[derive(Clone, Debug)]
enum KindDef {
    Ray,
    Cast(Box<ShapeDef>),
    Overlap(Box<ShapeDef>),
    Point,
    Closest,
}

/// A question about the shapes of a [`CollisionWorld`](crate::CollisionWorld), whose
/// [`nearest`](crate::CollisionWorld::nearest), [`any`](crate::CollisionWorld::any) and
/// [`all`](crate::CollisionWorld::all) answer it with [`Hit`](crate::Hit)s.
///
/// Positions are within ±8e9 m. A direction has any length but zero, and is normalised to steps of
/// 2^-30. A `max_distance` is zero or more, and may be infinite. Meshes and height fields are
/// surfaces with no inside, on any kind of body, and are hit from both sides.
///
/// ```
/// use isostep::{BodyDef, Query, Rules, ShapeDef, World};
///
/// let mut world = World::new(Rules::default())?;
/// let ground = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
/// world.add_shape(ground, ShapeDef::cuboid([50, 1, 50]))?;
/// let player = world.add_body(BodyDef::dynamic().at([0, 3, 0]))?;
/// world.add_shape(player, ShapeDef::sphere(0.5))?;
///
/// let drop = Query::cast(ShapeDef::sphere(0.5), [0, 3, 0], [0, -1, 0], 10).ignore(player);
/// let hit = world.collision().nearest(&drop)?.expect("the ground is in range");
/// assert_eq!(hit.shape.body(), ground);
/// assert!((hit.distance.to_f64() - 2.5).abs() < 1e-4);
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    kind: KindDef,
    origin: Vector,
    direction: Vector,
    max_distance: Number,
    filter: Option<Filter>,
    /// No body has the default id.
    ignored: BodyId,
    sensors: bool,
}

impl Query {
    #[inline]
    fn new(kind: KindDef, origin: Vector, direction: Vector, max_distance: Number) -> Self {
        let ignored = BodyId::default();
        Self { kind, origin, direction, max_distance, filter: None, ignored, sensors: false }
    }

    /// Where a ray first meets each shape. One that starts inside a solid hits it at distance zero.
    #[inline]
    pub fn ray(
        origin: impl Into<Vector>,
        direction: impl Into<Vector>,
        max_distance: impl Into<Number>,
    ) -> Self {
        Self::new(KindDef::Ray, origin.into(), direction.into(), max_distance.into())
    }

    /// Where a convex shape first touches each other as it moves from `origin` without turning.
    /// What it overlaps at the start is hit at distance zero, whichever way it moves.
    ///
    /// The shape's own [`at`](ShapeDef::at) and [`rotation`](ShapeDef::rotation) apply. Its
    /// material and filter do not.
    pub fn cast(
        shape: ShapeDef,
        origin: impl Into<Vector>,
        direction: impl Into<Vector>,
        max_distance: impl Into<Number>,
    ) -> Self {
        Self::new(KindDef::Cast(shape.into()), origin.into(), direction.into(), max_distance.into())
    }

    /// The shapes that a convex shape touches or overlaps. It is placed as for a
    /// [`cast`](Self::cast).
    pub fn overlap(shape: ShapeDef, position: impl Into<Vector>) -> Self {
        Self::new(KindDef::Overlap(shape.into()), position.into(), Vector::ZERO, Number::default())
    }

    /// The shapes that have a point inside them or on their surface.
    pub fn point(position: impl Into<Vector>) -> Self {
        Self::new(KindDef::Point, position.into(), Vector::ZERO, Number::default())
    }

    /// The nearest point on the surface of each shape within `max_distance`. From inside a solid the
    /// distance is negative, so it is always within range, and the deepest comes first.
    ///
    /// From over 200 km outside a shape's bounding box, the point is the one that is nearest from
    /// 200 km along the shortest way out. The distance is then to that point.
    ///
    /// ```
    /// # use isostep::{CollisionWorld, Query, ShapeDef};
    /// # let mut world = CollisionWorld::new();
    /// world.add([0, 0, 0], ShapeDef::sphere(2))?;
    /// let hit = world.nearest(&Query::closest([0.0, 1.5, 0.0], 10))?.expect("it is inside");
    /// assert_eq!((hit.distance.to_f64(), hit.point.to_f64()), (-0.5, [0.0, 2.0, 0.0]));
    /// # Ok::<(), isostep::Error>(())
    /// ```
    pub fn closest(position: impl Into<Vector>, max_distance: impl Into<Number>) -> Self {
        Self::new(KindDef::Closest, position.into(), Vector::ZERO, max_distance.into())
    }

    /// Sees only the shapes that a shape with this filter would collide with. By default a query
    /// sees every shape, whatever its filter.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Whether it sees sensors too. Default false.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Passes over the shapes of one body, which need not exist. A later call replaces it; use a
    /// filter's group to pass over several.
    pub fn ignore(self, body: BodyId) -> Self {
        Self { ignored: body, ..self }
    }

    /// The id is borrowed so that the usual query never fetches it.
    #[inline]
    pub(super) fn sees(&self, id: &ShapeId, shape: &Shape) -> bool {
        (self.sensors || !shape.sensor)
            && self.filter.is_none_or(|filter| filter.allows(shape.filter))
            && (self.ignored == BodyId::default() || self.ignored != id.body())
    }

    /// Lends the checked form to `answer`.
    #[inline]
    pub(super) fn check<T>(&self, answer: impl FnOnce(&Question<'_>) -> T) -> Result<T, Error> {
        let mut path = self.path()?;
        let (shape, probe);
        let kind = match &self.kind {
            KindDef::Ray => Kind::Ray,
            KindDef::Point => Kind::Point,
            KindDef::Closest => Kind::Closest,
            KindDef::Cast(def) | KindDef::Overlap(def) => {
                shape = def.check()?;
                probe = Solid::new(&shape)?;
                path.origin += shape.centre();
                let moves = matches!(self.kind, KindDef::Cast(_));
                if moves { Kind::Cast(&probe) } else { Kind::Overlap(&probe) }
            }
        };
        Ok(answer(&Question { kind, path }))
    }

    #[inline]
    fn path(&self) -> Result<Path, Error> {
        let (origin, direction) = if matches!(self.kind, KindDef::Ray | KindDef::Cast(_)) {
            let origin = input::position("origin", self.origin)?;
            let direction = Direction::try_from(self.direction)
                .map_err(|error| Error::invalid("direction", error.to_string()))?;
            (origin, direction)
        } else {
            (input::position("position", self.origin)?, Direction::X)
        };
        let distance = self.max_distance;
        if distance.get().is_nan() || distance.get() < 0.0 {
            let reason = format!("must be zero or more, not {}", distance.get());
            return Err(Error::invalid("max_distance", reason));
        }
        let length = distance.to_fixed64::<20>().map_or(ENDLESS, |length| length.raw());
        Ok(Path::new(origin, direction, length.min(ENDLESS)))
    }
}

/// A query's own shape.
pub(super) struct Solid<'a> {
    pub shape: Convex<'a>,
    pub rotation: Rotation,
    /// The half extents of a box around it, in world axes.
    pub half: Offset,
    /// The raw radius of a ball around it.
    pub radius: i64,
}

impl<'a> Solid<'a> {
    fn new(shape: &'a Shape) -> Result<Self, Error> {
        let not_convex = || {
            Error::invalid(
                "shape",
                "must be convex: a sphere, capsule, box, cylinder, cone or hull",
            )
        };
        let (form, rotation) = (shape.form(), shape.rotation);
        let pose = Pose { position: Position::ORIGIN, rotation };
        Ok(Self {
            shape: form.convex().ok_or_else(not_convex)?,
            rotation,
            half: swept_box(pose, shape.geometry.extents(), Sweep::default()).max - pose.position,
            radius: raw_distance(form.summary().outer_radius),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Ray,
    Cast(&'a Solid<'a>),
    Overlap(&'a Solid<'a>),
    Point,
    Closest,
}

/// A checked [`Query`].
pub(super) struct Question<'a> {
    pub kind: Kind<'a>,
    /// Its length is the greatest distance of a hit. Only a ray or a cast has a true direction.
    pub path: Path,
}

impl Question<'_> {
    /// Whether distances are measured in every direction.
    pub fn is_ball(&self) -> bool {
        matches!(self.kind, Kind::Point | Kind::Closest)
    }

    pub fn probe(&self) -> Option<&Solid<'_>> {
        match self.kind {
            Kind::Cast(solid) | Kind::Overlap(solid) => Some(solid),
            _ => None,
        }
    }
}
