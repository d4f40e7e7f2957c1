//! The four broad phases against a plain double loop.

use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::tree::CoarseBox;

use crate::support::Draw;

const METHODS: [Method; 4] =
    [Method::BruteForce, Method::SweepAndPrune, Method::KdTree, Method::Tree];
const LIMIT: i32 = CoarseBox::LIMIT;

fn scattered(draw: &mut Draw, count: usize, room: [usize; 3], size: usize) -> Vec<CoarseBox> {
    let one = |_| {
        let min = room.map(|span| draw.below(span) as i32 - span as i32 / 2);
        CoarseBox { min, max: min.map(|low| low + draw.below(size) as i32) }
    };
    (0..count).map(one).collect()
}

/// Returns how many pairs there are.
#[track_caller]
fn assert_all_agree(search: &mut PairSearch, boxes: &[CoarseBox]) -> usize {
    let meet = |a: &CoarseBox, b: &CoarseBox| {
        (0..3).all(|axis| a.min[axis].max(b.min[axis]) <= a.max[axis].min(b.max[axis]))
    };
    let pairs = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| (a, b)));
    let expected: Vec<_> = pairs.filter(|&(a, b)| meet(&boxes[a], &boxes[b])).collect();
    for method in METHODS {
        let mut found = Vec::new();
        search.run(method, boxes, &mut |a, b| found.push((a as usize, b as usize)));
        found.sort_unstable();
        assert!(found == expected, "{method:?}: {} pairs for {}", found.len(), expected.len());
    }
    expected.len()
}

#[test]
fn every_method_finds_each_pair_once() {
    let (mut draw, mut search) = (Draw::new(1), PairSearch::default());
    let mut pairs = 0;
    for count in (0..70).chain([511, 2_000, 100]) {
        // In the smallest room most boxes that meet only touch.
        for (room, size) in [([9, 9, 9], 3), ([9_000, 50, 900], 200), ([1, 5_000, 1], 40)] {
            pairs += assert_all_agree(&mut search, &scattered(&mut draw, count, room, size));
        }
    }
    assert!(pairs > 10_000);
}

#[test]
fn huge_empty_and_distant_boxes_mix_with_small_ones() {
    let (mut draw, mut search) = (Draw::new(2), PairSearch::default());
    for _ in 0..20 {
        let mut boxes = scattered(&mut draw, 400, [1_000; 3], 150);
        for bounds in &mut boxes[..150] {
            for axis in 0..3 {
                let (min, max) = (bounds.min[axis], bounds.max[axis]);
                let choices =
                    [(-LIMIT, LIMIT), (min, LIMIT), (LIMIT, LIMIT), (-LIMIT, -LIMIT), (min, max)];
                (bounds.min[axis], bounds.max[axis]) = choices[draw.below(choices.len())];
            }
        }
        boxes.extend([CoarseBox::EMPTY; 30]);
        boxes.push(CoarseBox { min: [0, 1, 0], max: [0; 3] });
        boxes.push(CoarseBox { min: [-LIMIT; 3], max: [LIMIT; 3] });
        draw.shuffle(&mut boxes);
        assert!(assert_all_agree(&mut search, &boxes) >= 400);
    }
}

#[test]
fn identical_boxes_all_pair_up() {
    let heap = |at: i32| [CoarseBox { min: [at; 3], max: [at; 3] }; 300];
    let mut search = PairSearch::default();
    assert_eq!(assert_all_agree(&mut search, &heap(7)), 300 * 299 / 2);
    assert_eq!(assert_all_agree(&mut search, &[heap(7), heap(8)].concat()), 300 * 299);
}

#[test]
fn a_warm_search_allocates_nothing() {
    let mut draw = Draw::new(3);
    let scenes = [(500, 400), (500, 2), (90, 50), (500, 60)]
        .map(|(count, size)| scattered(&mut draw, count, [1_000; 3], size));
    for method in METHODS {
        let mut search = PairSearch::default();
        let mut allocations = |boxes: &Vec<CoarseBox>| {
            allocation_counter::measure(|| search.run(method, boxes, &mut |_, _| {})).count_total
        };
        assert!(allocations(&scenes[0]) > 0);
        assert_eq!(scenes.iter().map(allocations).sum::<u64>(), 0, "{method:?}");
    }
}
