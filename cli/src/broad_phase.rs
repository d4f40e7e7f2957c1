//! The values of `--broad-phase`.

use clap::ValueEnum;
use isostep::Tuning;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum BroadPhase {
    /// Bounding-box trees, the fastest
    #[default]
    Tree,
    /// Every pair in turn
    #[value(alias = "brute_force")]
    BruteForce,
    /// A sweep along the axis of widest spread
    #[value(alias = "sweep_and_prune")]
    SweepAndPrune,
    /// A k-d tree
    #[value(alias = "kd_tree")]
    KdTree,
}

impl BroadPhase {
    pub fn apply(self, tuning: Tuning) -> Tuning {
        tuning.broad_phase(match self {
            Self::Tree => isostep::BroadPhase::Tree,
            Self::BruteForce => isostep::BroadPhase::BruteForce,
            Self::SweepAndPrune => isostep::BroadPhase::SweepAndPrune,
            Self::KdTree => isostep::BroadPhase::KdTree,
        })
    }

    /// As it is typed.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}
