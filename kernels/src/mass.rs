//! Mass, centre and inertia of shapes, their sum, and its principal axes.

use isostep_math::Float32;
use isostep_math::lanes::{Quat, Sym3, Vec3};

use crate::convert::float;
use crate::shape::{Extents, Kind};

const PI: Float32 = float(std::f32::consts::PI);

/// A mass with its principal moments, each per kilogram so that no size overflows.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    /// In kilograms.
    pub mass: Float32,
    /// The squared radii of gyration about the shape's own axes.
    pub gyration: Vec3,
}

/// The solid of a primitive of uniform `density`. A cone's gyration is about its centre of mass,
/// which is halfway from its origin to its base.
pub fn solid(kind: Kind, extents: Extents, density: Float32) -> Solid {
    let (core, radius) = (extents.core(), extents.radius());
    if kind == Kind::Box {
        let square = core.times(core);
        let sums = Vec3::new(square.y + square.z, square.z + square.x, square.x + square.y);
        let mass = density * float(8.0) * core.x * core.y * core.z;
        return Solid { mass, gyration: sums * float(1.0 / 3.0) };
    }
    if kind == Kind::Cylinder || kind == Kind::Cone {
        // As shares of a cylinder's volume, of the squared radius and of the squared half height.
        let [volume, wide, tall] = if kind == Kind::Cone {
            [float(1.0 / 3.0), float(0.15), float(0.15)]
        } else {
            [Float32::ONE, float(0.25), float(1.0 / 3.0)]
        };
        let (half, square) = (core.y, core.x * core.x);
        let across = square * wide + half * half * tall;
        return Solid {
            mass: density * PI * square * (half + half) * volume,
            gyration: Vec3::new(across, square * (wide + wide), across),
        };
    }
    // A cylinder and the two halves of a ball, weighted by their shares of the volume.
    let (half, square) = (core.y, radius * radius);
    let (tube, ball) = (half + half, radius * float(4.0 / 3.0));
    let (tube_share, ball_share) = (tube / (tube + ball), ball / (tube + ball));
    let along = square * (tube_share * float(0.5) + ball_share * float(0.4));
    let across = tube_share * (square * float(0.25) + half * half * float(1.0 / 3.0))
        + ball_share * (square * float(0.4) + half * (half + radius * float(0.75)));
    Solid {
        mass: density * PI * square * (tube + ball),
        gyration: Vec3::new(across, along, across),
    }
}

/// The gyration tensor of a solid that is turned by `rotation` and centred at `offset`.
pub fn gyration_about(solid: &Solid, rotation: Quat, offset: Vec3) -> Sym3 {
    let square = offset.times(offset);
    let parallel_axis = Sym3 {
        diagonal: Vec3::new(square.y + square.z, square.z + square.x, square.x + square.y),
        off: Sym3::outer(offset, float(-1.0)).off,
    };
    Sym3::from_principal(rotation.to_matrix(), solid.gyration) + parallel_axis
}

/// The eigenvalues of `tensor`, and the rotation that takes x, y and z to their axes, by Jacobi's
/// method.
pub fn principal_axes(tensor: Sym3) -> (Vec3, Quat) {
    /// Convergence is quadratic, so this is far more than a float needs.
    const ROTATIONS: usize = 24;
    let mut axes = Quat::identity();
    let mut diagonal = tensor.diagonal;
    for _ in 0..ROTATIONS {
        let [x, y, z] = axes.to_matrix().columns();
        let (tx, ty, tz) = (tensor * x, tensor * y, tensor * z);
        diagonal = Vec3::new(x.dot(tx), y.dot(ty), z.dot(tz));
        let (values, off) = (diagonal.to_array(), [y.dot(tz), z.dot(tx), x.dot(ty)]);
        let axis = (1..3).fold(0, |best, i| if off[i].abs() > off[best].abs() { i } else { best });
        let (first, second) = (values[(axis + 1) % 3], values[(axis + 2) % 3]);
        if off[axis].abs() <= (first + second).abs() * float(5e-8) {
            break;
        }
        let ratio = (first - second) / (off[axis] + off[axis]);
        let tangent = Float32::ONE / (ratio.abs() + (ratio * ratio + Float32::ONE).sqrt());
        let mut v = [Float32::ZERO; 3];
        v[axis] = if ratio < Float32::ZERO { -tangent } else { tangent };
        let half_turn =
            Quat { v: v.into(), w: Float32::ONE + (Float32::ONE + tangent * tangent).sqrt() };
        axes = (axes * half_turn).normalized();
    }
    (diagonal, axes)
}

/// The same inertia with its moments in rising order.
pub fn sorted(moments: Vec3, mut axes: Quat) -> (Vec3, Quat) {
    let mut moments = moments.to_array();
    for low in [0, 1, 0] {
        if moments[low] > moments[low + 1] {
            // A quarter turn about the third axis exchanges the two.
            moments.swap(low, low + 1);
            let mut v = [Float32::ZERO; 3];
            v[(low + 2) % 3] = Float32::ONE;
            axes = (axes * Quat { v: v.into(), w: Float32::ONE }).normalized();
        }
    }
    (moments.into(), axes)
}
