//! The deepest overlap among upright cylinders, found in time proportional to their number.

use isostep::math::{Distance, Position};

#[derive(Clone, Copy)]
pub struct Size {
    pub radius: Distance,
    pub height: Distance,
}

const NONE: u32 = u32::MAX;

/// A grid over the ground that wraps round, so that its size does not depend on the crowd's extent.
#[derive(Default)]
pub struct Overlaps {
    /// The last cylinder that was filed in each cell, and for each cylinder the one before it there.
    last: Vec<u32>,
    before: Vec<u32>,
}

impl Overlaps {
    /// The shortest move, in metres, that would part the worst pair, or `known` if that is more.
    pub fn worst(&mut self, feet: &[Position], sizes: &[Size], known: f64) -> f64 {
        let reach = 2.0 * sizes.iter().fold(0.0, |most, size| size.radius.to_f64().max(most));
        let side = (2 * feet.len()).isqrt().max(4).next_power_of_two();
        let cell = |x: i64, z: i64| (x as usize & (side - 1)) * side + (z as usize & (side - 1));
        self.last.clear();
        self.last.resize(side * side, NONE);
        self.before.clear();

        let mut worst = known;
        for (own, size) in feet.iter().zip(sizes) {
            // No pair can be worse. This also ends the search of a crowd that stands on one spot.
            if worst >= reach {
                break;
            }
            let [x, _, z] = own.to_f64().map(|at| (at / reach).floor() as i64);
            for near in 0..9 {
                let mut other = self.last[cell(x + near / 3 - 1, z + near % 3 - 1)];
                while let Some(&before) = self.before.get(other as usize) {
                    let apart = (feet[other as usize] - *own).to_f64();
                    worst = worst.max(depth(apart, *size, sizes[other as usize]));
                    other = before;
                }
            }
            let number = self.before.len() as u32;
            self.before.push(std::mem::replace(&mut self.last[cell(x, z)], number));
        }
        worst
    }
}

/// Negative if they are apart. The second one's feet are at `[x, y, z]` from the first one's.
fn depth([x, y, z]: [f64; 3], first: Size, second: Size) -> f64 {
    let across = first.radius.to_f64() + second.radius.to_f64() - (x * x + z * z).sqrt();
    across.min(first.height.to_f64() - y).min(second.height.to_f64() + y)
}
