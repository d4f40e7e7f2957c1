//! The connected shells of a closed surface. One that is wound against the rest takes its volume
//! away, which is right for a cavity and a silent error for a separate piece.

use super::wide::Wide;
use super::{Point, Surface, normal, refusal, step, tetrahedron};
use crate::target::Refusal;
use crate::tree::{CoarseBox, Tree};

/// Bits dropped so that any coordinate fits a [`CoarseBox`].
const COARSE_BITS: u32 = 7;

/// The sign of the whole volume. Refuses a surface with none, or with a piece that is inside out.
pub fn check(surface: &Surface) -> Result<i32, Refusal> {
    let shells = lowest_vertices(surface);
    let shell_of = |triangle: &[u32; 3]| shells[triangle[0] as usize];
    let mut volumes = vec![Wide::ZERO; shells.len()];
    for triangle in &surface.triangles {
        volumes[shell_of(triangle) as usize] += tetrahedron(surface.corners(*triangle)).0.into();
    }
    let total = volumes.iter().fold(Wide::ZERO, |sum, &volume| sum + volume).signum();
    // Equal pieces that cancel are a mistake of winding, whichever is taken for the right one.
    let sign = if total < 0 { -1 } else { 1 };
    let against: Vec<_> =
        (0..shells.len()).filter(|&shell| volumes[shell].signum() == -sign).collect();

    if !against.is_empty() {
        let mut highest = vec![0; shells.len()];
        shells.iter().enumerate().for_each(|(vertex, &shell)| highest[shell as usize] = vertex);
        let corners = |index: u32| surface.corners(surface.triangles[index as usize]);
        let (mut tree, all) = (Tree::default(), Vec::from_iter(0..surface.triangles.len() as u32));
        tree.rebuild(&all, |index| coarse(&corners(index)));
        for shell in against {
            let is_inside = |vertex: usize| {
                let (point, mut winding) = (surface.vertices[vertex], 0);
                let mut ray = coarse(&[point]);
                ray.max[0] = CoarseBox::LIMIT;
                tree.query(&ray, |index| {
                    if shell_of(&surface.triangles[index as usize]) as usize != shell {
                        winding += crossing(corners(index), point);
                    }
                });
                winding * sign > 0
            };
            // Two tries, since a cavity may touch the wall.
            if !is_inside(shell) && !is_inside(highest[shell]) {
                let place = surface.describe(shell as u32);
                return Err(refusal(format!(
                    "are wound inconsistently: the shell with a corner at {place} is inside out, \
                     and is not a cavity"
                )));
            }
        }
    }
    if total == 0 { Err(refusal("enclose no volume")) } else { Ok(sign) }
}

/// For each vertex, the lowest one that it is connected to.
fn lowest_vertices(surface: &Surface) -> Vec<u32> {
    let mut parents: Vec<_> = (0..surface.vertices.len() as u32).collect();
    for triangle in &surface.triangles {
        let roots = triangle.map(|mut vertex| {
            while parents[vertex as usize] != vertex {
                parents[vertex as usize] = parents[parents[vertex as usize] as usize];
                vertex = parents[vertex as usize];
            }
            vertex
        });
        let lowest = roots.into_iter().fold(u32::MAX, u32::min);
        roots.into_iter().for_each(|root| parents[root as usize] = lowest);
    }
    for vertex in 0..parents.len() {
        parents[vertex] = parents[parents[vertex] as usize];
    }
    parents
}

fn coarse(points: &[Point]) -> CoarseBox {
    let parts = |axis: usize| points.iter().map(move |point| (point[axis] >> COARSE_BITS) as i32);
    CoarseBox {
        min: [0, 1, 2].map(|axis| parts(axis).fold(i32::MAX, i32::min)),
        max: [0, 1, 2].map(|axis| parts(axis).fold(i32::MIN, i32::max)),
    }
}

/// One if a ray along x from `point` leaves through the triangle, minus one if it enters, else
/// zero. The ray is moved by ε in y and ε² in z, so that it meets no edge.
fn crossing(corners: [Point; 3], point: Point) -> i32 {
    let corners = corners.map(|corner| step(point, corner));
    let facing = normal(corners)[0].signum();
    let within = (0..3).all(|edge| {
        let [[_, ay, az], [_, by, bz]] = [edge, (edge + 1) % 3].map(|i| corners[i].map(i128::from));
        let terms = [ay * bz - az * by, az - bz, by - ay];
        terms.into_iter().find(|&term| term != 0).is_some_and(|term| term.signum() == facing)
    });
    if within && tetrahedron(corners).0.signum() == facing { facing as i32 } else { 0 }
}
