//! The vertices, edges and triangles of a tile that are near a box, with boxes of their own.

use isostep_math::lanes::{Float32x4, Lanes, Mask};

use super::tiles::Tile;

/// The low corner and the high one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds(pub [Float32x4; 2]);

impl Bounds {
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// A bit for each face of the other that it is wholly outside.
    #[inline(always)]
    fn outside(&self, other: &Self) -> u32 {
        self.0[1].less(other.0[0]).bits() | other.0[1].less(self.0[0]).bits() << 4
    }
}

/// Features of `N` particles each.
#[derive(Default)]
pub(super) struct List<const N: usize> {
    pub items: Vec<([u32; N], Bounds)>,
    /// Their boxes in fours, by corner and then by axis.
    lanes: Vec<[[Float32x4; 4]; 2]>,
}

impl<const N: usize> List<N> {
    fn pick(&mut self, all: impl Iterator<Item = [u32; N]>, corners: &[Corner]) {
        self.items.clear();
        for members in all.map(|members| members.map(|corner| &corners[corner as usize])) {
            if members.iter().fold(u32::MAX, |outside, member| outside & member.outside) == 0 {
                let bounds =
                    members[1..].iter().fold(members[0].bounds, |all, next| all.with(next.bounds));
                self.items.push((members.map(|member| member.particle), bounds));
            }
        }
    }

    fn transpose(&mut self) {
        self.lanes.clear();
        for four in self.items.chunks(4) {
            let corner = |corner: usize| {
                Float32x4::gather(|lane| four[lane.min(four.len() - 1)].1.0[corner])
            };
            self.lanes.push([corner(0), corner(1)]);
        }
    }

    /// Visits, in order, those from the `first` whose boxes overlap `bounds`.
    #[inline(always)]
    pub fn each_overlapping(&self, bounds: &Bounds, first: usize, mut visit: impl FnMut([u32; N])) {
        let [low, high] = bounds.0.map(|corner| corner.to_array().map(Float32x4::splat));
        for (word, lanes) in self.lanes.chunks(16).enumerate() {
            let mut hits = 0_u64;
            for (four, [min, max]) in lanes.iter().enumerate() {
                let apart = |axis: usize| max[axis].less(low[axis]) | high[axis].less(min[axis]);
                hits |= u64::from((!(apart(0) | apart(1) | apart(2))).bits()) << (4 * four);
            }
            while hits != 0 {
                let index = 64 * word + hits.trailing_zeros() as usize;
                hits &= hits - 1;
                if let Some(&(members, _)) = self.items.get(index).filter(|_| index >= first) {
                    visit(members);
                }
            }
        }
    }
}

struct Corner {
    particle: u32,
    bounds: Bounds,
    outside: u32,
}

#[derive(Default)]
pub(super) struct Features {
    corners: Vec<Corner>,
    pub vertices: List<1>,
    pub edges: List<2>,
    pub triangles: List<3>,
}

impl Features {
    /// Of a tile whose set's particles start at `first`. Returns whether there are any.
    pub fn gather(
        &mut self,
        (tile, first): (Tile<'_>, u32),
        near: &Bounds,
        bounds: impl Fn(u32) -> Bounds,
    ) -> bool {
        self.corners.clear();
        self.corners.extend(tile.corners.iter().map(|corner| {
            let bounds = bounds(first + corner);
            Corner { particle: first + corner, bounds, outside: bounds.outside(near) }
        }));
        self.vertices.pick((0..tile.owned as u32).map(|corner| [corner]), &self.corners);
        self.edges.pick(tile.edges.iter().copied(), &self.corners);
        self.triangles.pick(tile.triangles.iter().copied(), &self.corners);
        self.edges.transpose();
        self.triangles.transpose();
        self.vertices.items.len() + self.edges.items.len() + self.triangles.items.len() > 0
    }
}
