//! How far the links along a sheet's rows and columns are from their lengths at rest.

use anyhow::{Result, ensure};
use glam::DVec3;
use isostep_scene::Sheet;
use serde::{Deserialize, Serialize};

/// Changes of length as percentages of the length at rest. Shrinking counts as stretching does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// The mean over all links, in all the frames that were judged.
    pub mean_percent: f64,
    /// The most of any link, in any of those frames.
    pub max_percent: f64,
}

impl Stretch {
    /// Of one frame. `positions` are in the sheet's order.
    pub(crate) fn of(sheet: Sheet, positions: &[DVec3]) -> Result<Self> {
        let [nu, nv] = sheet.resolution.map(|count| count as usize);
        ensure!(positions.len() == nu * nv, "the sheet has {} particles", positions.len());
        ensure!(positions.iter().all(|at| at.is_finite()), "a particle's position is not finite");
        let (mut sum, mut most, mut links) = (0.0, 0.0_f64, 0.0);
        for (edge, stride, count) in [(sheet.u, 1, nu), (sheet.v, nu, nv)] {
            let rest = DVec3::from(edge).length() / (count - 1) as f64;
            for from in (0..nu * nv).filter(|from| from / stride % count + 1 < count) {
                let change =
                    (positions[from].distance(positions[from + stride]) / rest - 1.0).abs();
                (sum, most, links) = (sum + change, most.max(change), links + 1.0);
            }
        }
        Ok(Self { mean_percent: 100.0 * sum / links, max_percent: 100.0 * most })
    }

    /// Of several frames together, if there are any.
    pub(crate) fn over(frames: &[Self]) -> Option<Self> {
        let max_percent = frames.iter().map(|frame| frame.max_percent).reduce(f64::max)?;
        let sum: f64 = frames.iter().map(|frame| frame.mean_percent).sum();
        Some(Self { mean_percent: sum / frames.len() as f64, max_percent })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_columns_are_held_to_their_own_lengths() {
        let sheet =
            Sheet { origin: [0.0; 3], u: [2.0, 0.0, 0.0], v: [0.0, 4.0, 0.0], resolution: [3, 2] };
        let judged = |dx: f64, dy: f64| {
            let at =
                |index: u32| DVec3::new(dx * f64::from(index % 3), dy * f64::from(index / 3), 0.0);
            Stretch::of(sheet, &(0..6).map(at).collect::<Vec<_>>())
        };
        let [rest, wide, low] =
            [(1.0, 4.0), (1.5, 4.0), (1.0, 3.0)].map(|(x, y)| judged(x, y).unwrap());
        assert_eq!(rest, Stretch::default());
        assert_eq!(wide, Stretch { mean_percent: 200.0 / 7.0, max_percent: 50.0 });
        assert_eq!(low, Stretch { mean_percent: 75.0 / 7.0, max_percent: 25.0 });
        let both = Stretch { mean_percent: 100.0 / 7.0, max_percent: 50.0 };
        assert_eq!((Stretch::over(&[rest, wide]), Stretch::over(&[])), (Some(both), None));
        assert!(judged(f64::NAN, 4.0).is_err());
    }
}
