//! Two boxes: the fifteen separating axes, in lanes.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Mat3, Quat, Vec3};

use super::{PARALLEL, PairLanes, by_lane, preference};

/// Axes are numbered: the first box's faces, the second's, then `EDGES + 3i + j` for the first
/// box's edge `i` crossed with the second's edge `j`.
pub(super) const EDGES: usize = 6;

/// Returns for each lane the number and separation of the preferred axis, then those of the axis
/// that parts the boxes most; and which lanes are within their margin.
#[inline(always)]
pub(super) fn separating_axes<L: Lanes>(pair: &PairLanes<L>) -> ([Float32x4; 8], L::Mask) {
    let (second, offset) = relative(pair.rotations, pair.offset);
    let ([first_half, second_half], spread) = (pair.cores, second.abs());
    let on_first = offset.abs() - first_half - spread * second_half;
    let on_second =
        second.transpose_mul(offset).abs() - second_half - spread.transpose_mul(first_half);

    // A later group of axes must win by this much, so that rounding cannot flip a resting pair.
    let preference = preference(second_half.x.min(second_half.y).min(second_half.z));
    let widest = Axis { number: L::of(1.0), separation: on_first.y };
    let mut best = Best { preferred: widest, score: on_first.y, widest };
    best.offer(0, on_first.x, L::zero());
    best.offer(2, on_first.z, L::zero());
    for (j, separation) in on_second.to_array().into_iter().enumerate() {
        best.offer(3 + j, separation, preference);
    }
    let (offset, first_half, second_half) =
        (offset.to_array(), first_half.to_array(), second_half.to_array());
    let r = [second.x.to_array(), second.y.to_array(), second.z.to_array()];
    for i in 0..3 {
        let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
        for j in 0..3 {
            let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
            // Each length is projected on the axis as it was rounded. The usual identities for the
            // second box's would save a few products, and fail for nearly parallel edges.
            let (u, v) = (r[j][i1], r[j][i2]);
            let apart = (offset[i2] * u - offset[i1] * v).abs()
                - (first_half[i1] * v.abs() + first_half[i2] * u.abs())
                - second_half[j1] * (r[j1][i2] * u - r[j1][i1] * v).abs()
                - second_half[j2] * (r[j2][i2] * u - r[j2][i1] * v).abs();
            // Parallel edges give no direction, and the faces cover them.
            let sine = (u * u + v * v).sqrt();
            let separation = L::select(L::splat(PARALLEL).less(sine), apart / sine, L::of(-1e30));
            best.offer(EDGES + 3 * i + j, separation, preference + preference);
        }
    }
    let Best { preferred, widest, .. } = best;
    let three = Vec3::new(preferred.number, preferred.separation, widest.number);
    (by_lane(three, widest.separation), widest.separation.less_equal(pair.margin))
}

/// The second box's axes and centre in the first one's frame.
#[inline(always)]
pub(super) fn relative<L: Lanes>(
    [first, second]: [Quat<L>; 2],
    offset: Vec3<L>,
) -> (Mat3<L>, Vec3<L>) {
    ((first.conjugate() * second).to_matrix(), first.to_matrix().transpose_mul(offset))
}

#[derive(Clone, Copy)]
struct Axis<L> {
    number: L,
    separation: L,
}

impl<L: Lanes> Axis<L> {
    #[inline(always)]
    fn replace_where(&mut self, mask: L::Mask, other: Self) {
        self.number = L::select(mask, other.number, self.number);
        self.separation = L::select(mask, other.separation, self.separation);
    }
}

struct Best<L> {
    preferred: Axis<L>,
    /// The preferred axis's separation less its handicap.
    score: L,
    widest: Axis<L>,
}

impl<L: Lanes> Best<L> {
    #[inline(always)]
    fn offer(&mut self, number: usize, separation: L, handicap: L) {
        let axis = Axis { number: L::splat(Float32::from_i32(number as i32)), separation };
        self.preferred.replace_where(self.score.less(separation - handicap), axis);
        self.score = (separation - handicap).max(self.score);
        self.widest.replace_where(self.widest.separation.less(separation), axis);
    }
}
