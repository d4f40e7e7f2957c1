//! Seeded values that are mostly sensible, and in some runs often not.

use isostep::math::Random;

use crate::support::V;

/// What is not a number, and what lies on either side of a limit.
const AWKWARD: [f64; 22] = [
    f64::NAN,
    f64::INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
    0.0,
    1e-40,
    1e-12,
    1e-6,
    9.9e-5,
    1e-4,
    1e-3,
    1.0,
    2000.0,
    2047.0,
    2048.0,
    1e4,
    1e5,
    8e9,
    9e9,
    1e12,
    1e30,
    1e39,
];

pub struct Dice {
    random: Random,
    /// One value in this many is hostile, or none for zero.
    hostility: u32,
    /// Where the world lies.
    origin: V,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self { random: Random::new(seed), hostility: 0, origin: [0.0; 3] };
        dice.hostility = dice.pick(&[0, 200, 40, 20, 10, 5]);
        // Broad-phase coordinates wrap around at the second, and positions end just past the third.
        let far = dice.pick(&[0.0, 0.0, 0.0, 4_194_304.0, 8e9 - 7.0]);
        dice.origin = [(); 3].map(|()| far * dice.pick(&[-1.0, 0.0, 1.0]));
        dice
    }

    pub fn below(&mut self, count: u32) -> u32 {
        self.random.below(count.max(1))
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        count > 0 && self.below(count) == 0
    }

    pub fn flip(&mut self) -> bool {
        self.one_in(2)
    }

    /// The default, if there are none.
    pub fn pick<T: Clone + Default>(&mut self, items: &[T]) -> T {
        items.get(self.below(items.len() as u32) as usize).cloned().unwrap_or_default()
    }

    pub fn is_hostile(&mut self) -> bool {
        self.one_in(self.hostility)
    }

    /// Often a round share of the range, so that things coincide and lie flush.
    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        if self.is_hostile() {
            let any = (1.0 + f64::from(self.below(9))) * 10_f64.powi(self.below(17) as i32 - 7);
            return if self.flip() { any } else { self.pick(&AWKWARD) }
                * self.pick(&[1.0, 1.0, -1.0]);
        }
        let steps = self.pick(&[4, 1000]);
        low + (high - low) * f64::from(self.below(steps + 1)) / f64::from(steps)
    }

    pub fn vector<const N: usize>(&mut self, reach: f64) -> [f64; N] {
        [(); N].map(|()| self.number(-reach, reach))
    }

    pub fn rotation(&mut self) -> [f64; 4] {
        if self.flip() { [0.0, 0.0, 0.0, 1.0] } else { self.vector(1.0) }
    }

    pub fn in_world(&self, local: V) -> V {
        [0, 1, 2].map(|axis| self.origin[axis] + local[axis])
    }

    /// Somewhere over the floor.
    pub fn place(&mut self) -> V {
        let ([x, z], y) = (self.vector(4.0), self.number(0.0, 4.0));
        self.in_world([x, y, z])
    }

    pub fn goal(&mut self) -> [f64; 2] {
        let [x, _, z] = self.place();
        [x, z]
    }

    /// One time in three, `set` changes the value.
    pub fn maybe<T>(&mut self, value: T, set: impl FnOnce(T, &mut Self) -> T) -> T {
        if self.one_in(3) { set(value, self) } else { value }
    }
}

/// Calls some of a description's setters. Their arguments may use the dice.
macro_rules! sometimes {
    ($dice:ident, $def:expr; $($setter:ident($($argument:expr),*)),* $(,)?) => {{
        let def = $def;
        $(let def = $dice.maybe(def, |def, $dice| { _ = &$dice; def.$setter($($argument),*) });)*
        def
    }};
}
pub(crate) use sometimes;
