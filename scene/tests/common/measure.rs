//! Plain `f64` measures of a model.

use std::collections::HashMap;

use glam::DVec3;
use isostep_scene::import::Model;

pub fn triangles(model: &Model) -> impl Iterator<Item = [DVec3; 3]> {
    model.triangles.iter().map(|triangle| triangle.map(|i| model.vertices[i as usize].into()))
}

/// Negative if it is wound inside out.
pub fn volume(model: &Model) -> f64 {
    let origin = DVec3::from(model.vertices[0]);
    triangles(model).map(|[a, b, c]| (b - a).cross(c - a).dot(a - origin) / 6.0).sum()
}

pub fn area(model: &Model) -> f64 {
    triangles(model).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// Whether every edge is walked as often one way as the other.
pub fn is_closed(model: &Model) -> bool {
    let mut balance = HashMap::new();
    for (from, to) in model.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
    }
    balance.values().all(|&sum| sum == 0)
}
