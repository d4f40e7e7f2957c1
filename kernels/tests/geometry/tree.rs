//! The tree's queries against a scan of every box.

use isostep_kernels::tree::{CoarseBox, Tree};

use crate::support::Draw;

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
