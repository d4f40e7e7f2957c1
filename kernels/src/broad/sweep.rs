//! Sweep and prune: with boxes sorted by their low side on one axis, each is tested only against
//! those that start before it ends, eight at a time.

use wide::i32x8;

use super::Entry;
use crate::tree::CoarseBox;

const LANES: usize = 8;

#[derive(Default)]
pub struct Sweep {
    /// The sorted boxes, each side in lanes.
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Block {
    min: [i32x8; 3],
    max: [i32x8; 3],
    /// The lowest side on the sweep's axis.
    start: i32,
}

impl Sweep {
    pub fn run(&mut self, entries: &mut [Entry], found: &mut impl FnMut(u32, u32)) {
        let axis = widest_axis(entries);
        entries.sort_unstable_by_key(|entry| entry.bounds.min[axis]);
        self.blocks.clear();
        self.blocks.extend(entries.chunks(LANES).map(|eight| {
            let boxes: [_; LANES] =
                std::array::from_fn(|lane| eight.get(lane).map_or(CoarseBox::EMPTY, |e| e.bounds));
            Block {
                min: [0, 1, 2].map(|i| i32x8::from_array(boxes.map(|bounds| bounds.min[i]))),
                max: [0, 1, 2].map(|i| i32x8::from_array(boxes.map(|bounds| bounds.max[i]))),
                start: boxes[0].min[axis],
            }
        }));
        for (position, Entry { bounds, index }) in entries.iter().enumerate() {
            let (min, max) = (bounds.min.map(i32x8::splat), bounds.max.map(i32x8::splat));
            let mut later = 0xfe << (position % LANES) & 0xff;
            for (number, block) in self.blocks.iter().enumerate().skip(position / LANES) {
                if block.start > bounds.max[axis] {
                    break;
                }
                let apart = (0..3).fold(i32x8::ZERO, |apart, i| {
                    apart | block.min[i].simd_gt(max[i]) | min[i].simd_gt(block.max[i])
                });
                let mut hits = !apart.to_bitmask() & std::mem::replace(&mut later, 0xff);
                while hits != 0 {
                    found(*index, entries[number * LANES + hits.trailing_zeros() as usize].index);
                    hits &= hits - 1;
                }
            }
        }
    }
}

/// The axis on which the centres stray farthest from their mean, in sum. One distant box would
/// decide a range or a variance.
fn widest_axis(entries: &[Entry]) -> usize {
    let spread = |&axis: &usize| {
        let centres = entries.iter().map(|entry| i64::from(entry.centre(axis)));
        let mean = centres.clone().sum::<i64>() / entries.len().max(1) as i64;
        centres.map(|centre| centre.abs_diff(mean)).sum::<u64>()
    };
    (0..3).max_by_key(spread).unwrap_or(0)
}
