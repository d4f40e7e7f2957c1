//! Making a manifold from a patch, and handing the old manifold's multipliers to it.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};

use super::{Impulses, Manifold, Reference};
use crate::body::BodyState;
use crate::convert::{canonical, float};
use crate::narrow::{FAR, Patch};

/// The combined material of a pair.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surface {
    /// The friction coefficient while sliding.
    pub friction: Float32,
    /// The friction coefficient while stuck.
    pub static_friction: Float32,
    /// The share of the approach speed that returns.
    pub restitution: Float32,
}

/// How one side's shape sits on its body.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// The body.
    pub state: &'a BodyState,
    /// From the centre of mass to the point from which the patch is measured.
    pub to_origin: Vec3,
    /// How far the shape's core reaches from the centre of mass.
    pub reach: Float32,
    /// The shape's radius.
    pub radius: Float32,
    /// The radius of the largest ball inside the shape.
    pub inner_radius: Float32,
}

/// How long manifolds are reused.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReuseRules {
    /// The allowance of shapes that touch.
    pub distance: Float32,
    /// The allowance of shapes that do not, if it is less.
    pub margin: Float32,
}

/// The manifold of `patch`, whose first shape is side `b` if `swapped` and side `a` otherwise.
#[inline]
pub fn build(
    patch: &Patch,
    swapped: bool,
    [a, b]: [Placement<'_>; 2],
    surface: Surface,
    rules: ReuseRules,
) -> (Manifold, Reference) {
    let normal = if swapped { -patch.normal } else { patch.normal };
    let (centre, gaps, arms, least) = if patch.count == 1 {
        let gap = patch.points[0].to_array()[3];
        (patch.points[0], Float32x4::new([gap, FAR, FAR, FAR]), [Float32x4::ZERO; 2], gap)
    } else {
        spread(patch, normal, a.inner_radius.min(b.inner_radius))
    };
    let on_second = Vec3::from(centre);
    let on_first = on_second - patch.normal * centre.to_array()[3];
    let [on_a, on_b] = if swapped { [on_second, on_first] } else { [on_first, on_second] };
    let manifold = Manifold {
        normal: normal.with(surface.restitution),
        levers: [
            (a.to_origin + on_a).with(surface.friction),
            (b.to_origin + on_b).with(surface.static_friction),
        ],
        arms,
        gaps,
    };

    let touching = least <= rules.margin * float(0.25);
    let allowance = if touching { rules.distance } else { rules.distance.min(rules.margin) };
    // A point that was left out must not be able to land unseen, and a small shape's normal goes
    // stale sooner.
    let small = a.inner_radius.min(b.inner_radius) * float(0.25);
    let reference = Reference {
        offset: b.state.position - a.state.position,
        allowance: allowance.min(patch.clearance).min(small),
        points: patch.count as u32,
        rotations: [a.state.rotation, b.state.rotation],
        levers: manifold.levers,
        gaps,
        extents: Float32x4::new([a.reach, b.reach, a.radius, b.radius]),
    };
    (manifold, reference)
}

/// The centre of several points with its separation, their gaps, their arms and the least gap.
#[inline]
fn spread(
    patch: &Patch,
    normal: Vec3,
    size: Float32,
) -> (Float32x4, Float32x4, [Float32x4; 2], Float32) {
    let (points, gaps) = Vec3::<Float32x4>::gather(|point| patch.points[point]);
    let count = Float32x4::splat(Float32::from_i32(patch.count as i32));
    let used = Float32x4::from_i32([0, 1, 2, 3]).less(count);
    let gaps = Float32x4::select(used, gaps, Float32x4::splat(FAR));
    let least = gaps.to_array().into_iter().fold(FAR, Float32::min);
    // Friction acts where the load is, so a point counts for less the higher it floats.
    let height = (gaps - Float32x4::splat(least.max(Float32::ZERO))).max(Float32x4::ZERO)
        / Float32x4::splat(size * float(0.02));
    let one = Float32x4::of(1.0);
    let weights =
        Float32x4::select(used, one / (one + height * height), Float32x4::ZERO).to_array();
    let (mut sum, mut total) = (Float32x4::ZERO, Float32::ZERO);
    for (point, weight) in patch.points.into_iter().zip(weights) {
        sum += point * Float32x4::splat(weight);
        total += weight;
    }
    let centre = sum / Float32x4::splat(total);
    let offsets = points - Vec3::splat(centre.into());
    let [first, second] = normal.tangents();
    let arms = [offsets.dot(Vec3::splat(second)), -offsets.dot(Vec3::splat(first))];
    (centre, gaps, arms.map(|arm| Float32x4::select(used, arm, Float32x4::ZERO)), least)
}

/// The multipliers with which `new` starts, from those that `old` ended with.
///
/// Each old point hands its load to the nearest new one, as seen from the body on side `anchor`.
/// Nearness is steadier than feature ids, which flicker where faces are flush.
#[inline]
pub fn carry_impulses(
    (old, old_points): (&Manifold, u32),
    impulses: &Impulses,
    (new, new_points): (&Manifold, u32),
    anchor: usize,
) -> Impulses {
    /// Past 45° it is another contact, and the old load would push the wrong way.
    const SAME_DIRECTION: Float32 = float(0.7);
    let (old_normal, new_normal) = (Vec3::from(old.normal), Vec3::from(new.normal));
    let [along_first, along_second, twist, flags] = impulses.friction.to_array();
    if old_normal.dot(new_normal) < SAME_DIRECTION {
        return Impulses { normal: Float32x4::ZERO, friction: Vec3::zero().with(flags) };
    }
    let (old_tangents, new_tangents) = (old_normal.tangents(), new_normal.tangents());
    let friction = old_tangents[0] * along_first + old_tangents[1] * along_second;
    let twist = if new_points > 1 { twist } else { Float32::ZERO };
    let friction = Vec3::new(friction.dot(new_tangents[0]), friction.dot(new_tangents[1]), twist);

    let mut normal = [Float32::ZERO; 4];
    let loads = impulses.normal.to_array();
    if new_points == 1 {
        normal[0] = (loads[0] + loads[1]) + (loads[2] + loads[3]);
    } else {
        let (from, to) = (points(old, old_tangents, anchor), points(new, new_tangents, anchor));
        for (i, &load) in loads.iter().enumerate().take(old_points as usize) {
            let point = Vec3::new(from.x.to_array()[i], from.y.to_array()[i], from.z.to_array()[i]);
            let distances = (to - Vec3::splat(point)).length_squared().to_array();
            let nearest = (1..new_points as usize)
                .fold(0, |best, j| if distances[j] < distances[best] { j } else { best });
            normal[nearest] += load;
        }
    }
    Impulses { normal: Float32x4::new(normal), friction: canonical(friction.with(flags)) }
}

/// The four points, from the centre of mass of side `anchor`.
#[inline]
fn points(manifold: &Manifold, [first, second]: [Vec3; 2], anchor: usize) -> Vec3<Float32x4> {
    Vec3::splat(manifold.levers[anchor].into()) + Vec3::splat(second) * manifold.arms[0]
        - Vec3::splat(first) * manifold.arms[1]
}
