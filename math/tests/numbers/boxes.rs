//! Boxes against the sets of lattice points that they hold.

use crate::support::{any_offset, any_rotation};
use isostep_math::{Aabb, Distance, Offset, Pose, Position, Random};
use std::array::from_fn;

/// One bit for each point of a 4 x 4 x 4 lattice.
fn points(aabb: &Aabb) -> u64 {
    let bit = |n: i64| {
        u64::from(aabb.contains_point(Position::from_raw([n % 4, n / 4 % 4, n / 16]))) << n
    };
    (0..64).map(bit).sum()
}

#[test]
fn box_tests_agree_with_the_points_that_the_boxes_hold() {
    let mut random = Random::new(12);
    let mut any_box = || {
        Aabb::from_points([(); 2].map(|()| Position::from_raw(from_fn(|_| random.below(4).into()))))
            .unwrap()
    };
    for _ in 0..5000 {
        let (a, b) = (any_box(), any_box());
        let shared = points(&a) & points(&b);
        assert_eq!(
            i64::from(points(&a).count_ones()),
            a.size().raw().iter().map(|side| side + 1).product::<i64>()
        );
        assert_eq!((a.overlaps(&b), a.contains(&b)), (shared != 0, shared == points(&b)));
        assert_eq!(a.intersection(&b).as_ref().map(points), (shared != 0).then_some(shared));
        assert!(a.union(&b).contains(&a) && a.union(&b).contains(&b));
        assert_eq!(a.union(&b) == a, a.contains(&b));
    }
    assert_eq!(Aabb::from_points([]), None);
}

#[test]
fn centres_and_margins_are_exact_at_the_edge_of_the_world() {
    let center = Position::from_raw([i64::MAX - 9, i64::MIN + 9, -1]);
    let aabb = Aabb::around(center, Offset::from_raw([1, 2, 3])).expanded(Distance::from_raw(4));
    assert_eq!((aabb.center(), aabb.size().raw()), (center, [10, 12, 14]));
    let everything =
        Aabb { min: Position::from_raw([i64::MIN; 3]), max: Position::from_raw([i64::MAX; 3]) };
    assert_eq!(everything.center(), Position::ORIGIN);
}

#[test]
fn a_transformed_box_is_exactly_the_bounds_of_its_corners() {
    let mut random = Random::new(13);
    for _ in 0..2000 {
        let rotation = any_rotation(&mut random);
        let mut point = || Position::ORIGIN + any_offset(&mut random, 40);
        let (pose, aabb) =
            (Pose { position: point(), rotation }, Aabb::from_points([point(), point()]).unwrap());
        let corner =
            |n: usize| Offset::from_raw(from_fn(|i| [aabb.min, aabb.max][n >> i & 1].raw()[i]));
        assert_eq!(
            Some(aabb.transformed(pose)),
            Aabb::from_points((0..8).map(|n| pose.to_world(corner(n))))
        );
    }
}
