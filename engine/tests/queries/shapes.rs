//! Every kind of query against every kind of shape, turned and off its origin.

use crate::support::*;
use crate::zoo::{PARTICLE_RADIUS, PARTICLES, Specimen, zoo};

struct Exhibit<'a> {
    specimen: &'a Specimen,
    world: CollisionWorld,
    origin: DVec3,
    rotation: DQuat,
}

impl Exhibit<'_> {
    fn distance(&self, point: DVec3) -> f64 {
        (self.specimen.distance)(self.rotation.inverse() * (point - self.origin))
    }

    fn heart(&self) -> DVec3 {
        self.origin + self.rotation * self.specimen.heart
    }

    /// How far a point goes before it is within `level` of the shape, by sphere tracing.
    fn march(&self, origin: DVec3, direction: DVec3, level: f64) -> f64 {
        let mut gone = 0.0;
        while gone < 20.0 {
            let room = self.distance(origin + direction * gone) - level;
            if room < 1e-8 {
                return gone;
            }
            gone += room;
        }
        f64::INFINITY
    }

    /// Holds the path of a ball, whose radius may be zero, to the formula.
    fn check_path(&self, query: &Query, (origin, direction): (DVec3, DVec3), radius: f64) -> bool {
        let Specimen { name, solid, tolerance, .. } = *self.specimen;
        let deeper = if solid { radius - tolerance } else { (radius - tolerance).max(0.0) };
        let [early, late] =
            [radius + tolerance, deeper].map(|at| self.march(origin, direction, at));
        let hit = self.world.hits(query).pop();
        let distance = hit.map_or(f64::INFINITY, |hit| hit.distance.to_f64());
        assert!(early <= distance && distance <= late + 1e-4, "{name}: {early} {distance} {late}");
        let Some(hit) = hit else { return false };
        assert!(self.distance(point(&hit)).abs() <= tolerance, "{name}: {hit:?} is off the shape");
        assert_near(normal(&hit).length(), 1.0, 1e-8);
        // The last 5 cm of the way in, along the normal, are clear.
        let above = self.distance(point(&hit) + normal(&hit) * 0.05);
        assert!(above > 0.0495 - tolerance, "{name}: {hit:?} has the wrong normal");
        assert!(normal(&hit).dot(direction) < 10.0 * tolerance, "{name}: {hit:?} faces away");
        let centre = origin + direction * distance;
        assert_at(point(&hit) + normal(&hit) * radius, centre, 10.0 * tolerance);
        true
    }
}

/// Calls `check` many times for each kind of shape, in several poses.
fn for_each_exhibit(seed: u64, times: usize, mut check: impl FnMut(&Exhibit<'_>, &mut Draw)) {
    let draw = &mut Draw::new(seed);
    for specimen in &zoo() {
        for pose in 0..4 {
            let (position, offset) = (draw.within(1000.0), draw.within(3.0));
            let [outer, inner] = [1, 2].map(|bit| match pose & bit {
                0 => DQuat::IDENTITY,
                _ => draw.rotation(),
            });
            let mut world = CollisionWorld::new();
            let def = specimen.def.clone().at(offset.to_array()).rotation(inner.to_array());
            let shape = world.add(position.to_array(), def).unwrap();
            world.set_rotation(shape, outer.to_array()).unwrap();
            let (origin, rotation) = (position + outer * offset, outer * inner);
            let exhibit = Exhibit { specimen, world, origin, rotation };
            (0..times).for_each(|_| check(&exhibit, draw));
        }
    }
}

/// A start 6 m away, and a direction that passes within `spread` of the heart along each axis.
fn aim(exhibit: &Exhibit<'_>, draw: &mut Draw, spread: f64) -> (DVec3, DVec3) {
    let direction = draw.direction();
    (exhibit.heart() + draw.within(spread) - direction * 6.0, direction)
}

#[test]
fn rays_stop_at_the_surface_of_every_shape() {
    let mut outcomes = [0; 2];
    for_each_exhibit(1, 100, |exhibit, draw| {
        let (origin, direction) = aim(exhibit, draw, 1.0);
        let hit = exhibit.check_path(&ray(origin, direction, ENDLESS), (origin, direction), 0.0);
        outcomes[usize::from(hit)] += 1;
    });
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn cast_spheres_stop_a_radius_from_every_shape() {
    let mut outcomes = [0; 2];
    for_each_exhibit(2, 40, |exhibit, draw| {
        let ((origin, direction), radius) = (aim(exhibit, draw, 1.5), draw.between(0.1, 0.6));
        let query =
            Query::cast(ShapeDef::sphere(radius), origin.to_array(), direction.to_array(), 20);
        outcomes[usize::from(exhibit.check_path(&query, (origin, direction), radius))] += 1;
    });
    assert!(outcomes.iter().all(|&count| count > 400), "{outcomes:?}");
}

#[test]
fn any_convex_shape_is_cast_to_where_it_begins_to_overlap() {
    for_each_exhibit(3, 20, |exhibit, draw| {
        let (Specimen { name, tolerance, .. }, world) = (exhibit.specimen, &exhibit.world);
        let ((origin, direction), probe) = (aim(exhibit, draw, 0.0), draw.probe());
        let cast =
            |limit| Query::cast(probe.clone(), origin.to_array(), direction.to_array(), limit);
        let hit = world.hit(&cast(ENDLESS));
        assert!(exhibit.distance(point(&hit)).abs() <= 10.0 * tolerance, "{name}: {hit:?}");
        let (gone, room) = (hit.distance.to_f64(), 1e-3 + tolerance);
        let overlaps = |depth: f64| {
            let at = origin + direction * gone - normal(&hit) * depth;
            !world.hits(&Query::overlap(probe.clone(), at.to_array())).is_empty()
        };
        assert!(overlaps(room) && !overlaps(-room), "{name}: {probe:?} at {hit:?}");
        assert_eq!(world.hits(&cast(gone - 0.01)), [], "{name}");
    });
}

#[test]
fn closest_points_points_and_overlaps_follow_the_distance_to_every_shape() {
    let mut inside = 0;
    for_each_exhibit(4, 100, |exhibit, draw| {
        let (Specimen { name, tolerance, tilt, .. }, world) = (exhibit.specimen, &exhibit.world);
        let spread = draw.pick(&[0.5, 2.0, 30.0]);
        let at = exhibit.heart() + draw.within(spread);
        let (expected, position) = (exhibit.distance(at), at.to_array());
        let hit = world.hit(&Query::closest(position, ENDLESS));
        let distance = hit.distance.to_f64();
        // A field is sampled most coarsely where it bends most, around the middle of the ball.
        let tolerance = tolerance * if expected < -0.5 { 10.0 } else { 1.0 };
        assert!((distance - expected).abs() <= tolerance, "{name}: {distance} is not {expected}");
        assert!(exhibit.distance(point(&hit)).abs() <= tolerance, "{name}: {hit:?}");
        assert_at(
            point(&hit) + normal(&hit) * distance,
            at,
            2.0 * tolerance + tilt * distance.abs(),
        );

        let radius = draw.between(0.05, 1.0);
        let ball = Query::overlap(ShapeDef::sphere(radius), position);
        let queries = [
            (Query::point(position), 0.0),
            (ball, radius),
            (Query::closest(position, radius), radius),
        ];
        for (query, reach) in queries {
            let sure = (expected - reach).abs() > tolerance;
            let found = !world.hits(&query).is_empty();
            assert!(!sure || found == (expected < reach), "{name}: {query:?} at {expected}");
        }
        inside += usize::from(expected < 0.0);
    });
    assert!(inside > 500, "{inside}");
}

#[test]
fn whatever_starts_inside_a_solid_hits_it_at_once() {
    for_each_exhibit(5, 5, |exhibit, draw| {
        let (at, direction) = (exhibit.heart(), draw.direction());
        let (ball, position) = (ShapeDef::sphere(0.1), at.to_array());
        let mut queries = vec![
            (Query::cast(ball.clone(), position, direction.to_array(), 5), -direction),
            (Query::cast(ball.clone(), position, direction.to_array(), 0), -direction),
            (Query::overlap(ball, position), DVec3::ZERO),
        ];
        if exhibit.specimen.solid {
            queries.extend([0.0, ENDLESS].map(|limit| (ray(at, direction, limit), -direction)));
            queries.push((Query::point(position), DVec3::ZERO));
        }
        for (query, expected) in queries {
            let hit = exhibit.world.hit(&query);
            assert_eq!(hit.distance, Distance::ZERO, "{}: {query:?}", exhibit.specimen.name);
            assert_at(point(&hit), at, 1e-6);
            assert_at(normal(&hit), expected, 1e-8);
        }
    });
}

#[test]
fn triangles_have_no_inside() {
    let [.., mesh, field] = zoo();
    let world = alone([0, 0, 0], mesh.def);
    let inside = mesh.heart - DVec3::Y * 0.25;
    let hit = world.hit(&ray(inside, DVec3::Y, ENDLESS));
    assert_near(hit.distance.to_f64(), 0.25, 1e-5);
    assert_eq!((hit.normal, world.hits(&Query::point(inside.to_array()))), (-Direction::Y, vec![]));

    let (world, beneath) = (alone([0, 0, 0], field.def), field.heart - DVec3::Y * 0.25);
    let hit = world.hit(&ray(beneath, DVec3::Y, ENDLESS));
    assert_near(hit.distance.to_f64(), 0.25, 1e-5);
    assert_at(normal(&hit), [0.6, -0.8, 0.0], 1e-6);
    assert_eq!(world.hits(&ray(beneath, DVec3::NEG_Y, ENDLESS)), []);
}

#[test]
fn a_hit_on_a_cluster_names_the_particle() {
    let [.., cluster, _, _, _] = zoo();
    let world = alone([0, 0, 0], cluster.def);
    for (part, centre) in (0..).zip(PARTICLES) {
        let (ball, near) = (ShapeDef::sphere(0.1), (centre + DVec3::Z * 0.45).to_array());
        let from = (centre + DVec3::Z * 5.0).to_array();
        let queries = [
            Query::ray(from, [0, 0, -1], 10),
            Query::cast(ball.clone(), from, [0, 0, -1], 10),
            Query::overlap(ball, near),
            Query::point(centre.to_array()),
            Query::closest(near, 1),
        ];
        assert_eq!(queries.each_ref().map(|query| world.hit(query).part), [part; 5]);
        assert_near(world.hit(&queries[0]).distance.to_f64(), 5.0 - PARTICLE_RADIUS, 1e-5);
    }
}

#[test]
fn a_ray_meets_the_cap_of_a_capsule() {
    let hit =
        alone([0, 0, 0], ShapeDef::capsule(1, 0.5)).hit(&Query::ray([0.3, 5.0, 0.0], DOWN, 9));
    assert_near(hit.distance.to_f64(), 3.6, 1e-5);
    assert_at(normal(&hit), [0.6, 0.8, 0.0], 1e-5);
}

#[test]
fn a_cast_shape_keeps_its_own_place_and_rotation() {
    let world = alone([0, -1, 0], ShapeDef::cuboid([50, 1, 50]));
    let tip = Hull::new([[2, -3, 0], [3, 0, 1], [1, 0, 1], [2, 0, -1]]).unwrap();
    let over = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2).to_array();
    let cases = [
        (ShapeDef::hull(&tip).at([1, 2, 0]), 9.0, 3.0),
        (ShapeDef::sphere(0.5).at([-4, -2, 0]), 7.5, -4.0),
        (ShapeDef::cone(1, 2).rotation(over).at([0, 1, 0]), 9.0, 1.0),
    ];
    for (shape, distance, x) in cases {
        let hit = world.hit(&Query::cast(shape.clone(), [0, 10, 0], DOWN, 20));
        assert_near(hit.distance.to_f64(), distance, 1e-4);
        assert_at(point(&hit), [x, 0.0, 0.0], 1e-2);
        let overlaps = |y: f64| world.any(&Query::overlap(shape.clone(), [0.0, y, 0.0])).unwrap();
        assert_eq!([9.999, 10.001].map(|y| overlaps(y - distance)), [true, false]);
    }
}
