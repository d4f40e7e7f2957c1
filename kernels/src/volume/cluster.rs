//! Many spheres of one radius as one shape.

use isostep_math::lanes::{Sym3, Vec3};
use isostep_math::{Direction, Distance, Float32, Offset, Pose};
use xxhash_rust::xxh3::Xxh3;

use super::cloud::Cloud;
use super::{
    EXTENT, FINEST, LONGEST, UP, bounds, count, middle_and_half, pair, starts_inside, unit, wide,
};
use crate::convert::{
    UNIT_PER_RAW, direction_vector, float, metres, offset_vector, raw_distance, rotation_quat,
    vector_offset,
};
use crate::convex::Posed;
use crate::form::Form;
use crate::narrow::Patches;
use crate::shape::{Geometry, Kind};
use crate::target::{Approach, Bulk, Hit, Probe, Ray, Refusal, Summary, Target};
use crate::tree::{CoarseBox, Tree};

/// The most particles in a cluster. Each takes about 100 bytes.
pub const MOST_PARTICLES: usize = 1 << 24;
/// The tree's unit is this many bits of a raw one, a quarter of a millimetre.
const COARSE: u32 = 8;
/// Particles within this of a point, a centimetre in raw units, are around it.
const AROUND: i64 = 10_486;

/// Spheres of one radius, around the middle of their bounding box.
pub struct Cluster {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties, with every particle counted whole.
    pub bulk: Bulk,
    /// The centres in the stored frame, in the order given.
    pub centres: Vec<Offset>,
    /// Each particle's shape.
    pub particle: Geometry,
    /// For queries.
    tree: Tree,
    /// For contacts.
    pub(super) cloud: Cloud,
}

impl std::fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Cluster");
        fields.field("particles", &self.centres.len()).field("radius", &self.radius());
        fields.finish_non_exhaustive()
    }
}

impl Cluster {
    /// From centres within 100 km of the origin, and a radius from 0.1 mm to 2 km in raw units.
    pub fn new(mut points: Vec<Offset>, radius: i64) -> Result<Self, Refusal> {
        if !(1..=MOST_PARTICLES).contains(&points.len()) {
            let reason = format!("must number from 1 to {MOST_PARTICLES}, not {}", points.len());
            return Err(Refusal::new("points", reason));
        }
        let in_range =
            |point: &Offset| point.raw().iter().all(|raw| (-EXTENT..=EXTENT).contains(raw));
        if let Some(index) = points.iter().position(|point| !in_range(point)) {
            let reason = format!("must be within 100 km of the origin, and point {index} is not");
            return Err(Refusal::new("points", reason));
        }
        if !(FINEST..=2000 << 20).contains(&radius) {
            return Err(Refusal::new("radius", "must be from 0.0001 to 2,000 m"));
        }

        let mut digest = Xxh3::new();
        digest.update(b"cluster");
        for raw in points.iter().flat_map(|point| point.raw()).chain([radius]) {
            digest.update(&raw.to_le_bytes());
        }
        let (centre, half) = middle_and_half(bounds(points.iter().copied()));
        points.iter_mut().for_each(|point| *point -= centre);
        let bulk = bulk(&points, metres(radius));
        let from =
            |origin: Offset| move |point: &Offset| (*point - origin).dot(*point - origin).raw();
        let pick = |point: Option<Offset>| point.unwrap_or(Offset::ZERO);
        let farthest = pick(points.iter().copied().max_by_key(from(Offset::ZERO)));
        let summary = Summary {
            centre,
            half: half + Offset::from_raw([radius; 3]),
            outer_radius: metres(farthest.length().raw() + radius + 1) * float(1.000_001),
            inner_centre: pick(points.iter().copied().min_by_key(from(bulk.centre))),
            inner_radius: metres(radius),
            digest: digest.digest(),
        };

        let mut tree = Tree::default();
        let items: Vec<u32> = (0..points.len() as u32).collect();
        tree.rebuild(&items, |item| coarse_box(points[item as usize], [radius; 3]));
        let particle = Geometry { kind: Kind::Sphere, core: Offset::ZERO, radius };
        let cloud = Cloud::new(points.iter().copied());
        Ok(Self { summary, bulk, centres: points, particle, tree, cloud })
    }

    /// Calls `found` with at least the particles that meet a box, in no defined order.
    pub(crate) fn within(&self, centre: Offset, half: Offset, found: impl FnMut(u32)) {
        self.tree.query(&coarse_box(centre, half.raw()), found);
    }

    /// The radius of a particle.
    #[inline]
    pub fn radius(&self) -> Float32 {
        self.summary.inner_radius
    }

    /// Adds the contacts of this cluster, at `pose` in the frame of `target`, as the second shape
    /// of each patch. The target may be any shape.
    pub fn patches_on(
        &self,
        target: Form<'_>,
        pose: Pose,
        approach: &Approach,
        patches: &mut Patches,
    ) {
        pair::on_target(Form::Cluster(self), target, pose, approach, patches);
    }

    /// The first of the hits that `hit` gives, each in its particle's frame, as a box of half
    /// extents `half` moves along a ray.
    fn first(&self, ray: &Ray, half: [i64; 3], hit: impl Fn(Offset) -> Option<Hit>) -> Option<Hit> {
        let (mut best, grow) =
            (None, half.map(|half| coarse_limit(half).min(i32::MAX.into()) as i32));
        let (origin, direction) = (coarse_point(ray.origin), direction_vector(ray.direction));
        self.tree.cast(origin, direction, grow, coarse_limit(ray.limit.raw()), |part| {
            self.improve(&mut best, part, &hit, ray.limit)
        });
        best
    }

    /// Keeps the nearer of `best` and a particle's hit, and returns how far there is left to look.
    fn improve(
        &self,
        best: &mut Option<Hit>,
        part: u32,
        hit: &impl Fn(Offset) -> Option<Hit>,
        limit: Distance,
    ) -> i64 {
        let centre = self.centres[part as usize];
        if let Some(hit) = hit(centre)
            && hit.distance <= limit
            && best.is_none_or(|best| (hit.distance, part) < (best.distance, best.part))
        {
            *best = Some(Hit { point: hit.point + centre, part, ..hit });
        }
        coarse_limit(best.map_or(limit, |best| best.distance).raw())
    }
}

fn bulk(points: &[Offset], radius: Float32) -> Bulk {
    let number = points.len() as i128;
    let mean = |term: &dyn Fn(Offset) -> i128| {
        (points.iter().map(|&point| term(point)).sum::<i128>() + number / 2).div_euclid(number)
    };
    let centre = Offset::from_raw([0, 1, 2].map(|i| mean(&|point| point.raw()[i].into()) as i64));
    let moment = |i: usize, j: usize| {
        let product = |raw: [i64; 3]| i128::from(raw[i]) * i128::from(raw[j]);
        wide(mean(&|point| product((point - centre).raw()))) * UNIT_PER_RAW * UNIT_PER_RAW
    };
    let [xx, yy, zz] = [0, 1, 2].map(|i| moment(i, i));
    let own = Vec3::all(radius * radius * float(0.4));
    Bulk {
        volume: count(points.len()) * float(4.188_790_3) * radius * radius * radius,
        centre,
        gyration: Sym3 {
            diagonal: Vec3::new(yy + zz, zz + xx, xx + yy) + own,
            off: Vec3::zero() - Vec3::new(moment(1, 2), moment(2, 0), moment(0, 1)),
        },
    }
}

fn coarse_point(point: Offset) -> [i64; 3] {
    point.raw().map(|raw| raw >> COARSE)
}

/// A limit in the tree's units, with room for the rounding of the point that it starts from.
fn coarse_limit(raw: i64) -> i64 {
    (raw.clamp(0, LONGEST) >> COARSE) + 4
}

fn coarse_box(centre: Offset, half: [i64; 3]) -> CoarseBox {
    let limit = i64::from(CoarseBox::LIMIT);
    let corner = |sign: i64| {
        [0, 1, 2].map(|i| {
            (((centre.raw()[i] + sign * half[i]) >> COARSE) + sign).clamp(-limit, limit) as i32
        })
    };
    CoarseBox { min: corner(-1), max: corner(1) }
}

fn half_extents(probe: &Probe<'_>) -> [i64; 3] {
    let axes = rotation_quat(probe.rotation).to_matrix();
    let half = Posed { shape: probe.shape, centre: Vec3::zero(), axes }.half_extents();
    vector_offset(half * float(1.000_01)).raw()
}

impl Target for Cluster {
    fn ray(&self, ray: &Ray) -> Option<Hit> {
        let radius = self.radius();
        self.first(ray, [0; 3], |centre| {
            let to_centre = centre - ray.origin;
            if to_centre.dot(to_centre).raw() <= i128::from(self.particle.radius).pow(2) {
                return Some(starts_inside(-to_centre, ray.direction, 0));
            }
            let abreast = to_centre.along(ray.direction);
            let aside = offset_vector(ray.direction * abreast - to_centre);
            let chord = radius * radius - aside.length_squared();
            (abreast >= Distance::ZERO && chord >= Float32::ZERO).then(|| {
                let point = aside - direction_vector(ray.direction) * chord.sqrt();
                Hit {
                    distance: Distance::from_raw(
                        (abreast.raw() - raw_distance(chord.sqrt())).max(0),
                    ),
                    point: vector_offset(point),
                    normal: unit(point).unwrap_or(UP),
                    part: 0,
                }
            })
        })
    }

    fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit> {
        self.first(&Ray { origin: probe.centre, direction, limit }, half_extents(probe), |centre| {
            self.particle.cast(&Probe { centre: probe.centre - centre, ..*probe }, direction, limit)
        })
    }

    /// Inside several particles, it is the surface of the one whose centre is nearest.
    fn closest(&self, point: Offset, limit: Distance) -> Option<Hit> {
        let hit = |centre: Offset| {
            let normal = unit(offset_vector(point - centre)).unwrap_or(UP);
            let distance = (point - centre).length() - Distance::from_raw(self.particle.radius);
            Some(Hit { distance, point: vector_offset(normal * self.radius()), normal, part: 0 })
        };
        let mut best = None;
        self.tree.nearest(coarse_point(point), coarse_limit(limit.raw()), |part| {
            self.improve(&mut best, part, &hit, limit)
        });
        best
    }

    fn overlap(&self, probe: &Probe<'_>) -> Option<u32> {
        let mut lowest = None;
        self.tree.query(&coarse_box(probe.centre, half_extents(probe)), |part| {
            let probe = Probe { centre: probe.centre - self.centres[part as usize], ..*probe };
            if lowest.is_none_or(|lowest| part < lowest) && self.particle.overlap(&probe).is_some()
            {
                lowest = Some(part);
            }
        });
        lowest
    }

    fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches) {
        pair::with_probe(Form::Cluster(self), probe, approach, patches);
    }

    fn rise(&self, point: Offset, up: Vec3) -> Option<Float32> {
        let mut highest = None;
        self.tree.query(&coarse_box(point, [AROUND; 3]), |part| {
            let to_centre = offset_vector(self.centres[part as usize] - point);
            if to_centre.length() <= metres(self.particle.radius + AROUND) {
                let height = to_centre.dot(up) + self.radius();
                highest = Some(highest.map_or(height, |highest| height.max(highest)));
            }
        });
        highest
    }
}
