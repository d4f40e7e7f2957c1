//! The tree's queries against a scan of every box.

use glam::DVec3;
use isostep_kernels::tree::{CoarseBox, Node, Tree, leaf_words};

use crate::support::{Draw, from_floats, to_floats};

const SIZES: [usize; 13] = [0, 1, 2, 7, 8, 9, 63, 64, 65, 512, 513, 4096, 4700];
const EVERYWHERE: CoarseBox = CoarseBox { min: [-CoarseBox::LIMIT; 3], max: [CoarseBox::LIMIT; 3] };

/// A narrow `spread` makes many boxes equal or merely touch, and the widest reaches the limits.
fn any_box(draw: &mut Draw, spread: f64) -> CoarseBox {
    let (centre, half) = (draw.in_cube() * spread, draw.in_cube().abs() * spread * 0.1);
    let half = half * draw.pick(&[0.0, 1.0, 1.0, 1.0, 5.0]);
    let [min, max] = [centre - half, centre + half].map(|corner| {
        corner
            .to_array()
            .map(|part| (part.round() as i32).clamp(-CoarseBox::LIMIT, CoarseBox::LIMIT))
    });
    CoarseBox { min, max }
}

fn share_a_point(a: &CoarseBox, b: &CoarseBox) -> bool {
    (0..3).all(|axis| a.min[axis].max(b.min[axis]) <= a.max[axis].min(b.max[axis]))
}

/// Items are the odd numbers, so that an item is never its own leaf or index.
fn rebuild(tree: &mut Tree, boxes: &[CoarseBox]) {
    let items: Vec<u32> = (0..boxes.len() as u32).map(|index| 2 * index + 1).collect();
    tree.rebuild(&items, |item| boxes[item as usize / 2]);
    let mut held: Vec<_> = tree.items().collect();
    held.sort_unstable();
    assert_eq!((held, tree.len(), tree.is_empty()), (items, boxes.len(), boxes.is_empty()));
}

fn assert_matches_a_scan(tree: &Tree, boxes: &[CoarseBox], draw: &mut Draw, spread: f64) {
    let queries = (0..20).map(|_| any_box(draw, spread)).chain([EVERYWHERE, CoarseBox::EMPTY]);
    for query in queries.chain(boxes.iter().copied().take(4)) {
        let mut found = Vec::new();
        tree.query(&query, |item| found.push(item as usize / 2));
        found.sort_unstable();
        let expected: Vec<_> =
            (0..boxes.len()).filter(|&index| share_a_point(&boxes[index], &query)).collect();
        assert_eq!(found, expected, "{query:?} among {}", boxes.len());
    }
}

#[test]
fn queries_match_a_scan_through_rebuilds_moves_and_removals() {
    let (mut tree, draw) = (Tree::default(), &mut Draw::new(1));
    assert_matches_a_scan(&tree, &[], draw, 1.0);
    for spread in [0.0, 4.0, 1e4, 2.2e9] {
        for size in SIZES {
            let mut boxes: Vec<_> = (0..size).map(|_| any_box(draw, spread)).collect();
            rebuild(&mut tree, &boxes);
            assert_matches_a_scan(&tree, &boxes, draw, spread);
            let items: Vec<_> = tree.items().collect();
            for changes in [0, 1, 3, size / 4, 2 * size] {
                for _ in 0..changes.min(2 * size) {
                    let (leaf, moved) = (draw.below(size), any_box(draw, spread));
                    let bounds = draw.pick(&[moved, moved, CoarseBox::EMPTY]);
                    boxes[items[leaf] as usize / 2] = bounds;
                    tree.set(leaf, &bounds);
                }
                tree.refit();
                assert_matches_a_scan(&tree, &boxes, draw, spread);
            }
            for leaf in (0..size).step_by(3) {
                let bounds = any_box(draw, spread);
                boxes[items[leaf] as usize / 2] = bounds;
                leaf_words(leaf, &bounds)
                    .into_iter()
                    .for_each(|(at, word)| tree.words()[at] = word);
            }
            tree.refit_all(|below, nodes| {
                nodes.iter_mut().enumerate().for_each(|(at, node)| *node = Node::above(at, below));
            });
            assert_matches_a_scan(&tree, &boxes, draw, spread);
            // Some leaves are now empty, and the next rebuild finds a refit pending.
            rebuild(&mut tree, &boxes);
            assert_matches_a_scan(&tree, &boxes, draw, spread);
            (0..size).for_each(|leaf| tree.set(leaf, &EVERYWHERE));
        }
    }
}

#[test]
fn a_small_query_visits_few_nodes() {
    let cell = |index: i32| {
        let min = [index % 17, index / 17 % 17, index / 289].map(|part| part * 10);
        CoarseBox { min, max: min.map(|part| part + 8) }
    };
    let count = 17 * 17 * 17;
    let boxes: Vec<_> = (0..count).map(|index| cell(index * 1009 % count)).collect();
    let mut tree = Tree::default();
    rebuild(&mut tree, &boxes);
    let visits: usize = boxes.iter().map(|bounds| tree.query(bounds, |_| ())).sum();
    // The tree has five levels and about 700 nodes.
    assert!(visits < 10 * boxes.len(), "{visits}");

    (0..boxes.len()).for_each(|leaf| tree.set(leaf, &CoarseBox::EMPTY));
    tree.refit();
    assert_eq!(tree.query(&EVERYWHERE, |item| panic!("found {item}")), 1);
}

#[test]
fn boxes_are_closed_on_every_side() {
    let mut draw = Draw::new(2);
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| any_box(&mut draw, 3.0));
        assert_eq!(a.overlaps(&b), share_a_point(&a, &b), "{a:?} {b:?}");
        let holds = |corner| share_a_point(&a, &CoarseBox { min: corner, max: corner });
        assert_eq!(a.contains(&b), holds(b.min) && holds(b.max), "{a:?} {b:?}");
        assert!(!a.overlaps(&CoarseBox::EMPTY));
    }
}

/// Boxes of which some were emptied after the tree was built.
fn thinned(draw: &mut Draw, size: usize, spread: f64) -> (Tree, Vec<CoarseBox>) {
    let mut boxes: Vec<_> = (0..size).map(|_| any_box(draw, spread)).collect();
    let mut tree = Tree::default();
    rebuild(&mut tree, &boxes);
    for (leaf, item) in tree.items().enumerate().step_by(5).skip(1).collect::<Vec<_>>() {
        boxes[item as usize / 2] = CoarseBox::EMPTY;
        tree.set(leaf, &CoarseBox::EMPTY);
    }
    tree.refit();
    (tree, boxes)
}

/// How far each face of a grown box is beyond a point.
fn faces(bounds: &CoarseBox, point: DVec3, grow: DVec3) -> Option<[DVec3; 2]> {
    let [min, max] = [bounds.min, bounds.max].map(|corner| DVec3::from(corner.map(f64::from)));
    (*bounds != CoarseBox::EMPTY).then_some([min - point - grow, max - point + grow])
}

fn entry([low, high]: [DVec3; 2], direction: DVec3) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
    for axis in 0..3 {
        if direction[axis] != 0.0 {
            let [a, b] = [low[axis] / direction[axis], high[axis] / direction[axis]];
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low[axis] > 0.0 || high[axis] < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

/// A corner of some box, so that rays graze and lie in faces.
fn any_corner(draw: &mut Draw, boxes: &[CoarseBox]) -> DVec3 {
    let bounds = if boxes.is_empty() { EVERYWHERE } else { draw.pick(boxes) };
    [0, 1, 2].map(|axis| f64::from(draw.pick(&[bounds.min[axis], bounds.max[axis]]))).into()
}

/// Holds a search to `distance`, which takes an index and a distance by which to grow that box.
fn assert_finds_what_is_near(
    count: usize,
    (limit, slop): (i64, f64),
    distance: impl Fn(usize, f64) -> Option<f64>,
    search: impl Fn(i64, &mut dyn FnMut(u32) -> i64),
) {
    let mut visits = vec![0; count];
    search(limit, &mut |item| {
        visits[item as usize / 2] += 1;
        limit
    });
    let within = |index, grow| distance(index, grow).filter(|&far| far <= limit as f64 + grow);
    for (index, &visits) in visits.iter().enumerate() {
        let allowed =
            i32::from(within(index, 0.0).is_some())..=within(index, slop).is_some().into();
        assert!(allowed.contains(&visits), "{visits} visits to box {index} of {count}");
    }

    let mut best = f64::INFINITY;
    search(limit, &mut |item| {
        best = best.min(within(item as usize / 2, 0.0).unwrap_or(best));
        limit.min(best.ceil() as i64)
    });
    assert_eq!(
        best,
        (0..count).filter_map(|index| within(index, 0.0)).fold(f64::INFINITY, f64::min)
    );

    let mut calls = 0;
    search(limit, &mut |_| {
        calls += 1;
        -1
    });
    assert_eq!(calls, visits.iter().sum::<i32>().min(1));
    search(-1, &mut |item| panic!("visited {item} within a negative limit"));
}

#[test]
fn casts_and_nearest_searches_match_a_scan() {
    let draw = &mut Draw::new(3);
    for spread in [0.0, 4.0, 1e4, 2.2e9] {
        for size in [0, 1, 2, 8, 9, 65, 700] {
            let (tree, boxes) = thinned(draw, size, spread);
            for _ in 0..200 {
                let keep = [(); 3].map(|()| draw.pick(&[0.0, -0.0, 1e-9, 1e-30, 1.0, 1.0, 1.0]));
                let aim = (draw.direction() * DVec3::from(keep)).normalize_or(DVec3::NEG_Y);
                let direction = to_floats(aim);
                let back = draw.pick(&[0.0, spread, 3.0 * spread, 1e12, 4e15]);
                let origin = (any_corner(draw, &boxes) - aim * back).round();
                let grow = (draw.in_cube().abs() * draw.pick(&[0.0, 0.0, 3.0, 2e9])).round();
                let limit = draw.pick(&[0, back as i64, (back + spread) as i64, i64::MAX]);
                let slop = 1.0 + 1e-5 * (origin.length() + grow.length() + 3.0 * spread);
                let whole = origin.to_array().map(|part| part as i64);
                assert_finds_what_is_near(
                    size,
                    (limit, slop),
                    |index, more| {
                        entry(faces(&boxes[index], origin, grow + more)?, from_floats(direction))
                    },
                    |limit, visit| {
                        let grow = grow.to_array().map(|part| part as i32);
                        tree.cast(whole, direction, grow, limit, visit);
                    },
                );
                assert_finds_what_is_near(
                    size,
                    (limit, slop),
                    |index, more| {
                        let [low, high] = faces(&boxes[index], origin, DVec3::splat(more))?;
                        Some(low.max(-high).max(DVec3::ZERO).length())
                    },
                    |limit, visit| tree.nearest(whole, limit, visit),
                );
            }
        }
    }
}

#[test]
fn searches_from_the_ends_of_the_range_skip_empty_leaves() {
    let (tree, boxes) = thinned(&mut Draw::new(4), 100, 1e3);
    let present = boxes.iter().filter(|&&bounds| bounds != CoarseBox::EMPTY).count();
    for (end, sign) in [(i64::MIN, 1.0), (i64::MAX, -1.0)] {
        let mut visits = 0;
        let mut visit = |item: u32| {
            assert_ne!(boxes[item as usize / 2], CoarseBox::EMPTY);
            visits += 1;
            i64::MAX
        };
        tree.cast([end, 0, 0], to_floats(DVec3::X * sign), [i32::MAX; 3], i64::MAX, &mut visit);
        tree.nearest([end, 0, 0], i64::MAX, &mut visit);
        assert_eq!(visits, 2 * present);
    }
}

#[test]
fn boxes_in_a_row_are_visited_nearest_first() {
    let cell = |index: i32| CoarseBox { min: [index * 10, 0, 0], max: [index * 10 + 8, 8, 8] };
    let boxes: Vec<_> = (0..1000).map(cell).collect();
    let mut tree = Tree::default();
    rebuild(&mut tree, &boxes);
    let mut order = Vec::new();
    let mut visit = |item: u32| {
        order.push(item / 2);
        i64::MAX
    };
    tree.cast([20_000, 8, 0], to_floats(DVec3::NEG_X), [0; 3], i64::MAX, &mut visit);
    tree.nearest([-5, 4, 4], i64::MAX, &mut visit);
    assert_eq!(order, (0..1000).rev().chain(0..1000).collect::<Vec<_>>());
}

#[test]
fn a_newcomer_takes_a_vanished_leaf_nearby_and_no_other() {
    let (mut tree, draw) = (Tree::default(), &mut Draw::new(7));
    let cube = |at: i32| CoarseBox { min: [10 * at, 0, 0], max: [10 * at + 5, 5, 5] };
    let mut boxes: Vec<_> = (0..100).map(cube).collect();
    rebuild(&mut tree, &boxes);
    assert_eq!(tree.adopt(201, &cube(99)), None, "the last node's spare room is no leaf");
    let leaf = tree.items().position(|item| item == 2 * 42 + 1).unwrap();
    tree.set(leaf, &CoarseBox::EMPTY);
    assert_eq!(tree.adopt(201, &cube(70)), None);
    assert_eq!(tree.adopt(201, &cube(43)), Some(leaf));
    assert_eq!(tree.adopt(203, &cube(43)), None);
    boxes[42] = CoarseBox::EMPTY;
    boxes.push(cube(43));
    tree.refit();
    assert_matches_a_scan(&tree, &boxes, draw, 1e3);
}
