//! A solid given by its signed distance at the points of a grid.

use isostep_math::{Float32, Offset, Pose};
use xxhash_rust::xxh3::Xxh3;

use super::grid::Grid;
use super::skin::{Skin, crossings};
use super::{EXTENT, FINEST, bounds, mass, middle_and_half, pair};
use crate::convert::{canonical, float, metres, offset_vector};
use crate::form::Form;
use crate::narrow::Patches;
use crate::target::{Approach, Bulk, Refusal, Summary};

/// The most samples in a field, a cube of 322 a side. Each takes four bytes.
pub const MOST_SAMPLES: usize = 1 << 25;
/// The most samples along one axis.
pub const MOST_SAMPLES_A_SIDE: usize = 1 << 16;
/// The largest size of a sample, in metres.
const LARGEST: Float32 = float(1e6);

/// A signed distance field on a grid of voxels, around the middle of its solid's bounding box.
pub struct Sdf {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties: exactly the mesh's, if it was baked from one.
    pub bulk: Bulk,
    /// The centres of the balls that continuous collision sweeps.
    pub balls: Vec<Offset>,
    pub(super) grid: Grid,
    pub(super) skin: Skin,
}

impl std::fmt::Debug for Sdf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Sdf");
        fields.field("counts", &self.counts()).field("voxel", &metres(self.voxel()));
        fields.field("points", &self.skin.facings.len()).finish_non_exhaustive()
    }
}

impl Sdf {
    /// Sample `i + nx × (j + ny × k)` is the signed distance in metres, negative inside, at
    /// `(i, j, k) × voxel`. The voxel size is in raw units, and at least 0.1 mm. Where the solid
    /// reaches the border of the grid, the border closes it.
    pub fn from_samples(
        counts: [usize; 3],
        voxel: i64,
        mut samples: Vec<Float32>,
    ) -> Result<Self, Refusal> {
        let [nx, ny, nz] = counts;
        let refuse = |field, reason: String| Err(Refusal::new(field, reason));
        if counts.iter().any(|count| !(2..=MOST_SAMPLES_A_SIDE).contains(count)) {
            let reason =
                format!("must be from 2 to {MOST_SAMPLES_A_SIDE} a side, not {nx} x {ny} x {nz}");
            return refuse("counts", reason);
        }
        let total: u64 = counts.iter().map(|&count| count as u64).product();
        if total > MOST_SAMPLES as u64 {
            return refuse(
                "counts",
                format!("give {total} samples, and the most is {MOST_SAMPLES}"),
            );
        }
        if samples.len() as u64 != total {
            let given = samples.len();
            return refuse(
                "samples",
                format!("must number {nx} x {ny} x {nz} = {total}, not {given}"),
            );
        }
        check_voxel(voxel)?;
        if counts.iter().any(|&count| (count as i64 - 1) * voxel > EXTENT) {
            return refuse("voxel_size", "makes the grid more than 100 km across".into());
        }
        if let Some(index) =
            samples.iter().position(|sample| sample.is_nan() || sample.abs() > LARGEST)
        {
            return refuse(
                "samples",
                format!("must be within ±1,000,000 m, and sample {index} is not"),
            );
        }
        samples.iter_mut().for_each(|sample| *sample = canonical(*sample));

        let mut grid = Grid::new(counts, voxel, Offset::ZERO, samples);
        let Some(mut bulk) = mass::bulk(&grid) else {
            return refuse("samples", "enclose no solid: some must be clearly negative".into());
        };
        let mut corners = [[i64::MAX; 3], [i64::MIN; 3]];
        crossings(&grid, |point| {
            let [low, high] = corners;
            let known = [low, high].map(Offset::from_raw).into_iter().filter(|_| low[0] <= high[0]);
            corners = bounds(known.chain([point]));
        });
        let (centre, half) = middle_and_half(corners);
        (grid.low, bulk.centre) = (-centre, bulk.centre - centre);

        // Between its crossings the surface may bulge, but not out of its voxel.
        let mut farthest = Float32::ZERO;
        crossings(&grid, |point| farthest = farthest.max(offset_vector(point).length()));
        let outer_radius = (farthest + metres(voxel) * float(0.5))
            .min(offset_vector(half).length() * float(1.000_001));
        let skin = Skin::of_grid(&grid);
        Ok(Self::assemble(
            Summary { centre, half, outer_radius, ..Summary::default() },
            bulk,
            grid,
            skin,
        ))
    }

    /// Completes `summary`, whose digest is that of whatever the field was made from.
    pub(super) fn assemble(mut summary: Summary, bulk: Bulk, grid: Grid, skin: Skin) -> Self {
        (summary.inner_centre, summary.inner_radius) = mass::inner_ball(&grid, bulk.centre);
        let mut digest = Xxh3::new();
        digest.update(b"sdf");
        digest.update(&summary.digest.to_le_bytes());
        for number in grid.counts.map(|count| count as i64).into_iter().chain([grid.voxel]) {
            digest.update(&number.to_le_bytes());
        }
        let mut bytes = Vec::new();
        for run in grid.samples.chunks(1024) {
            bytes.clear();
            bytes.extend(run.iter().flat_map(|sample| sample.to_bits().to_le_bytes()));
            digest.update(&bytes);
        }
        summary.digest = digest.digest();
        let balls = mass::spread_balls(&grid, summary.inner_centre, summary.inner_radius);
        Self { summary, bulk, balls, grid, skin }
    }

    /// The number of samples along each axis.
    pub fn counts(&self) -> [usize; 3] {
        self.grid.counts
    }

    /// The distance between samples, in raw units.
    pub fn voxel(&self) -> i64 {
        self.grid.voxel
    }

    /// Where the first sample is, in the stored frame.
    pub fn first_sample(&self) -> Offset {
        self.grid.low
    }

    /// The samples, in the order of [`from_samples`](Self::from_samples).
    pub fn samples(&self) -> &[Float32] {
        &self.grid.samples
    }

    /// As [`Cluster::patches_on`](super::Cluster::patches_on).
    pub fn patches_on(
        &self,
        target: Form<'_>,
        pose: Pose,
        approach: &Approach,
        patches: &mut Patches,
    ) {
        pair::on_target(Form::Sdf(self), target, pose, approach, patches);
    }
}

pub(super) fn check_voxel(voxel: i64) -> Result<(), Refusal> {
    if (FINEST..=EXTENT).contains(&voxel) {
        Ok(())
    } else {
        Err(Refusal::new("voxel_size", "must be from 0.0001 to 100,000 m"))
    }
}
