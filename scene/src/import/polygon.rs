//! Cuts a face into triangles that cover it, keep its winding and use all of its corners.
//!
//! A corner in the middle of a straight side has to stay, or the faces that meet there would no
//! longer close. Ear clippers drop such corners; a constrained Delaunay triangulation does not.

use std::cmp::Reverse;

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// The least sine of a turn that counts as convex. A fan across a straighter one has a sliver.
const LEAST_TURN: f64 = 1e-3;

/// A face that leaves its plane by this share of its size is warped, and not merely rounded.
const WARP: f64 = 0.01;

/// Far more than modelling programs write. It bounds the work on a face with a wild outline.
const MAX_CORNERS: usize = 100_000;

type Vector = [f64; 3];

fn minus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

/// Adds the triangles of the face whose corners, at least three, are `ring`.
pub(super) fn triangulate(
    vertices: &[Vector],
    ring: &[u32],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<(), String> {
    if let [a, b, c] = *ring {
        triangles.push([a, b, c]);
        return Ok(());
    }
    if ring.len() > MAX_CORNERS {
        return Err(format!("a face may have {MAX_CORNERS} corners, not {}", ring.len()));
    }
    let face = Face::new(ring.iter().map(|&index| vertices[index as usize]).collect());
    let fan = || (2..ring.len()).map(|last| [0, last - 1, last]).collect();
    let cut = if face.is_convex() || face.normal == [0.0; 3] {
        fan()
    } else {
        match face.delaunay() {
            Some(cut) if cut.len() == ring.len() - 2 || !face.is_warped() => cut,
            // A twisted face has no one right answer, and a fan is what viewers show for it.
            _ if ring.len() == 4 || face.is_warped() => fan(),
            _ => return Err("the outline of this face crosses itself".to_owned()),
        }
    };
    triangles.extend(cut.into_iter().map(|corners: [usize; 3]| corners.map(|corner| ring[corner])));
    Ok(())
}

struct Face {
    corners: Vec<Vector>,
    /// Twice its area, as a vector.
    normal: Vector,
}

impl Face {
    fn new(corners: Vec<Vector>) -> Self {
        let mut normal = [0.0; 3];
        for side in corners.windows(2) {
            let area = cross(minus(side[0], corners[0]), minus(side[1], corners[0]));
            normal = [0, 1, 2].map(|axis| normal[axis] + area[axis]);
        }
        Self { corners, normal }
    }

    fn is_convex(&self) -> bool {
        let count = self.corners.len();
        let turns_left = |corners: [usize; 3], least: f64| {
            let [a, b, c] = corners.map(|corner| self.corners[corner % count]);
            let (into, out) = (minus(b, a), minus(c, b));
            let lengths = (dot(into, into) * dot(out, out) * dot(self.normal, self.normal)).sqrt();
            dot(cross(into, out), self.normal) > least * lengths
        };
        // A star turns left everywhere too, but its fan does not.
        (0..count).all(|first| turns_left([first, first + 1, first + 2], LEAST_TURN))
            && (2..count).all(|last| turns_left([0, last - 1, last], 0.0))
    }

    fn is_warped(&self) -> bool {
        let spokes = self.corners.iter().map(|&corner| minus(corner, self.corners[0]));
        let size_squared = spokes.clone().map(|spoke| dot(spoke, spoke)).fold(0.0, f64::max);
        let limit = WARP * (size_squared * dot(self.normal, self.normal)).sqrt();
        spokes.map(|spoke| dot(spoke, self.normal).abs()).any(|height| height > limit)
    }

    /// The two axes along which the face looks largest, ordered so that it runs counter-clockwise.
    fn plane(&self) -> [usize; 2] {
        let size = self.normal.map(f64::abs);
        let up = (1..3).fold(0, |up, axis| if size[axis] > size[up] { axis } else { up });
        let (u, v) = ((up + 1) % 3, (up + 2) % 3);
        if self.normal[up] > 0.0 { [u, v] } else { [v, u] }
    }

    /// Triangles of corner numbers, or `None` if two sides cross.
    fn delaunay(&self) -> Option<Vec<[usize; 3]>> {
        let (count, [u, v]) = (self.corners.len(), self.plane());
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        // From coarse to fine. Going round in order can flip every edge at every step.
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&corner| Reverse((corner as u32).trailing_zeros()));
        let (mut handles, mut corner_of) = (vec![None; count], vec![0; count]);
        for corner in order {
            let point = Point2::new(self.corners[corner][u], self.corners[corner][v]);
            let handle = mesh.insert(mitigate_underflow(point)).ok()?;
            (handles[corner], corner_of[handle.index()]) = (Some(handle), corner);
        }

        // The slit that joins a hole to the outline is walked twice, and so bounds nothing.
        let mut is_border = vec![false; mesh.num_undirected_edges()];
        for corner in 0..count {
            let (from, to) = (handles[corner]?, handles[(corner + 1) % count]?);
            if from != to {
                let edges = Some(mesh.try_add_constraint(from, to)).filter(|e| !e.is_empty())?;
                edges.iter().for_each(|edge| is_border[edge.as_undirected().index()] ^= true);
            }
        }

        // Spreads inwards from the convex hull. Each border crossed leads into the face or out.
        let mut cut = Vec::with_capacity(count);
        let mut seen = vec![false; mesh.num_all_faces()];
        let mut doors: Vec<_> = mesh.convex_hull().map(|edge| (edge, false)).collect();
        while let Some((door, was_inside)) = doors.pop() {
            let Some(triangle) = door.rev().face().as_inner() else { continue };
            if std::mem::replace(&mut seen[triangle.fix().index()], true) {
                continue;
            }
            let inside = was_inside != is_border[door.fix().as_undirected().index()];
            doors.extend(triangle.adjacent_edges().map(|edge| (edge, inside)));
            if inside {
                let [a, b, c] = triangle.vertices().map(|vertex| corner_of[vertex.fix().index()]);
                cut.push([a, b, c].min([b, c, a]).min([c, a, b]));
            }
        }
        cut.sort_unstable();
        Some(cut)
    }
}
