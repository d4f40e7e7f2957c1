//! [`Transform`]: a pose as a renderer wants it.

use bytemuck::{Pod, Zeroable};
use isostep_math::{Distance, Pose, Position, Rotation};

/// A pose in floats, measured from the camera or some other origin near it. It is for drawing: its
/// last bits may differ between platforms, so never feed it back into a simulation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// In metres from that origin.
    pub position: [f32; 3],
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
    }
}

impl Transform {
    /// The pose that is `blend` of the way from `previous` to `current`, along a straight line and
    /// the shorter arc. Past 1 it carries on at the same rate.
    ///
    /// `origin` is subtracted exactly, so the result is as fine 8e9 m out as it is at zero.
    #[inline]
    pub fn between(previous: Pose, current: Pose, blend: f32, origin: Position) -> Self {
        Self {
            position: lerp([previous.position, current.position], blend, origin),
            rotation: slerp([previous.rotation, current.rotation], blend.into()),
        }
    }
}

#[inline]
pub(super) fn lerp([from, to]: [Position; 2], blend: f32, origin: Position) -> [f32; 3] {
    let metres = |end: i64, start: i64| Distance::from_raw(end.saturating_sub(start)).to_f64();
    let [from, to, origin] = [from, to, origin].map(Position::raw);
    [0, 1, 2].map(|axis| {
        (metres(from[axis], origin[axis]) + metres(to[axis], from[axis]) * f64::from(blend)) as f32
    })
}

#[inline]
fn slerp(ends: [Rotation; 2], blend: f64) -> [f32; 4] {
    let [from, to] = ends.map(Rotation::to_f64);
    let cosine: f64 = from.iter().zip(to).map(|(x, y)| x * y).sum();
    let sign = cosine.signum();
    // The part of the far end that is square to the near one. Its length is the sine.
    let across = [0, 1, 2, 3].map(|part| sign * (to[part] - cosine * from[part]));
    let sine = across.iter().map(|part| part * part).sum::<f64>().sqrt();
    if ends[0] == ends[1] || sine < 1e-8 {
        return from.map(|part| part as f32);
    }
    let (far, near) = (sine.atan2(cosine.abs()) * blend).sin_cos();
    [0, 1, 2, 3].map(|part| (near * from[part] + far / sine * across[part]) as f32)
}
