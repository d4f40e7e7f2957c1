//! Making a batch's rows from its manifolds, and warm starting the first substep.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mask, Sym3, Vec3};

use super::integrate::displacement;
use super::passes::Batch;
use super::rows::{Arm, Head, PRESSED, Point, RELEASE_GAP, Rows, Spin, TOUCH_GAP};
use super::{BodyView, Settings, SolverMass};
use crate::contact::Impulses;
use crate::convert::{float, inverse_above};

/// Of a point that the layout has and the contact lacks. Not even bodies that have run away close it,
/// which would make their result depend on the layout.
const IDLE_GAP: Float32 = float(1e35);

/// One side of a batch. All zero for a side that does not yield.
#[derive(Clone, Copy)]
struct Side<L> {
    mass: Vec3<L>,
    inertia: Sym3<L>,
    lever: Vec3<L>,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn gather(masses: &[SolverMass], indices: &[u32], lever: Vec3<L>, spins: bool) -> Self {
        let mut sources = [&masses[0]; 8];
        for (source, &index) in sources.iter_mut().zip(indices) {
            *source = &masses[index as usize];
        }
        let mut side = Self {
            mass: gather!(Vec3, |lane| sources[lane].chunks[0]).0,
            inertia: Sym3::zero(),
            lever,
        };
        if spins {
            side.inertia.diagonal = gather!(Vec3, |lane| sources[lane].chunks[1]).0;
            side.inertia.off = gather!(Vec3, |lane| sources[lane].chunks[2]).0;
        }
        side
    }

    /// A bound on the response that rotation can add to any row.
    #[inline(always)]
    fn most_turning(&self) -> L {
        let diagonal = self.inertia.diagonal;
        (diagonal.x + diagonal.y + diagonal.z) * self.lever.length_squared()
    }
}

/// The responses of a manifold at its centre, summed over both sides.
#[derive(Clone, Copy)]
struct Responses<L> {
    /// Between the three relative motions of the normal rows.
    normal: Sym3<L>,
    /// Between the tangents: both diagonal entries, then the other.
    friction: Vec3<L>,
    twist: L,
    /// The part of the response along the normal that translation gives.
    linear: L,
}

impl<L: Lanes> Responses<L> {
    #[inline(always)]
    fn linear(mass: Vec3<L>, normal: Vec3<L>, [first, second]: [Vec3<L>; 2]) -> Self {
        let mut along = Sym3::zero();
        along.diagonal.x = normal.times(mass).dot(normal);
        let pushed = first.times(mass);
        let friction =
            Vec3::new(pushed.dot(first), second.times(mass).dot(second), pushed.dot(second));
        Self { normal: along, friction, twist: L::zero(), linear: along.diagonal.x }
    }

    #[inline(always)]
    fn add_spin(
        &mut self,
        side: &Side<L>,
        normal: Vec3<L>,
        [first, second]: [Vec3<L>; 2],
        spread: bool,
    ) {
        let Side { inertia, lever, .. } = *side;
        let arm = lever.cross(normal);
        let turned = inertia * arm;
        self.normal.diagonal.x += turned.dot(arm);
        let (first_arm, second_arm) = (lever.cross(first), lever.cross(second));
        let first_turned = inertia * first_arm;
        self.friction += Vec3::new(
            first_turned.dot(first_arm),
            (inertia * second_arm).dot(second_arm),
            first_turned.dot(second_arm),
        );
        if spread {
            let about_first = inertia * first;
            self.normal.diagonal.y += about_first.dot(first);
            self.normal.diagonal.z += (inertia * second).dot(second);
            self.normal.off +=
                Vec3::new(about_first.dot(second), turned.dot(second), turned.dot(first));
            self.twist += (inertia * normal).dot(normal);
        }
    }
}

/// Returns whether any lane has restitution.
#[inline(always)]
pub(super) fn prepare<L: Lanes>(
    rows: &mut Rows<'_, L>,
    bodies: &mut impl BodyView,
    batch: &Batch<'_>,
    settings: &Settings,
) -> bool {
    let (zero, spins, spread) = (L::zero(), rows.spin.is_some(), !rows.arms.is_empty());
    let (manifolds, impulses) = (batch.manifolds::<L>(), batch.impulses::<L>());
    let (normal, restitution) = gather!(Vec3, |lane| manifolds[lane].normal);
    let (lever_a, dynamic_friction) = gather!(Vec3, |lane| manifolds[lane].levers[0]);
    let (lever_b, static_friction) = gather!(Vec3, |lane| manifolds[lane].levers[1]);
    let gaps: [L; 4] = gather!(L, |lane| manifolds[lane].gaps);
    let lambdas: [L; 4] = gather!(L, |lane| impulses[lane].normal);
    let (friction, flags) = gather!(Vec3, |lane| impulses[lane].friction);
    let tangent = normal.tangents()[0];
    let tangents = [tangent, normal.cross(tangent)];

    let (masses, indices) = (batch.input.masses, bodies.indices());
    let b = Side::gather(masses, &indices[..L::WIDTH], lever_b, spins);
    let mut a = Side { mass: Vec3::zero(), inertia: Sym3::zero(), lever: lever_a };
    let mut partner = [Vec3::zero(); 2];
    if rows.paired {
        a = Side::gather(masses, &indices[L::WIDTH..], lever_a, spins);
        partner = [a.mass, lever_a];
    } else if batch.input.partners_move {
        let [linear, angular] = displacement(
            #[inline(always)]
            |lane| batch.state(lane, 0),
            settings.substep,
        );
        // A point on a turntable goes along the chord of its arc. The tangent would spiral out.
        let twist = normal * normal.dot(angular);
        let half_solve = L::splat(Float32::from_i32(settings.substeps as i32) * float(0.5));
        let inward = twist.cross(twist.cross(lever_a)) * half_solve;
        partner = [linear + angular.cross(lever_a) + inward, angular];
    }
    let mass = a.mass + b.mass;
    let mut responses = Responses::linear(mass, normal, tangents);
    if spins {
        responses.add_spin(&b, normal, tangents, spread);
        if rows.paired {
            responses.add_spin(&a, normal, tangents, spread);
        }
    }

    // With an axis locked, a row within a degree of it would need a boundless push to move at all.
    // The same holds for a row that passes through the centre of a body that can only turn.
    let linear = (mass.x + mass.y + mass.z) * L::of(1e-4);
    let angular = (a.most_turning() + b.most_turning()) * L::of(1e-6);
    let immovable = L::select(linear.less(responses.linear), linear, linear + angular);
    let touched = L::splat(Impulses::TOUCHING).less_equal(flags);
    let slipping = L::splat(Impulses::SLIPPING)
        .less_equal(flags - L::select(touched, L::splat(Impulses::TOUCHING), zero));
    let (friction_mass, sliding_mass) = friction_masses(responses.friction, immovable);
    *rows.head = Head {
        normal,
        mass: b.mass,
        partner: partner[0],
        response: responses.normal.diagonal.x,
        touch_gap: L::select(touched, L::splat(RELEASE_GAP), L::splat(TOUCH_GAP)),
        tangent,
        friction_mass,
        sliding_mass,
        friction: [friction.x, friction.y],
        grip: L::select(slipping, dynamic_friction, static_friction),
        coefficients: [dynamic_friction, static_friction],
    };
    let twist = L::select(zero.less(responses.twist), friction.z, zero);
    if let Some(spin) = &mut rows.spin {
        let twist_mass = inverse_above(responses.twist, zero);
        **spin =
            Spin { lever: lever_b, partner: partner[1], inertia: b.inertia, twist_mass, twist };
    }
    if let Some(inertia) = &mut rows.partner_inertia {
        **inertia = a.inertia;
    }
    if spread {
        let first: [L; 4] = gather!(L, |lane| manifolds[lane].arms[0]);
        let second: [L; 4] = gather!(L, |lane| manifolds[lane].arms[1]);
        for (point, arm) in rows.arms.iter_mut().enumerate() {
            let about = [first[point], second[point]];
            let response = responses.normal * Vec3::new(L::of(1.0), about[0], about[1]);
            *arm =
                Arm { about, response, radius: (about[0] * about[0] + about[1] * about[1]).sqrt() };
        }
    }
    let (mut unused, mut total) = (Vec3::zero(), Vec3::zero());
    for point in 0..rows.points.len() {
        let response = match rows.arms.get(point) {
            Some(arm) => rows.opening(point, arm.response),
            None => rows.head.response,
        };
        let used = gaps[point].less(L::splat(PRESSED));
        let (response, gap) =
            (L::select(used, response, zero), L::select(used, gaps[point], L::splat(IDLE_GAP)));
        let lambda = L::select(immovable.less(response), lambdas[point], zero);
        rows.points[point] = Point { gap, lambda, mass: inverse_above(response, immovable) };
        rows.press(point, lambda, &mut unused, &mut total);
    }

    let mut steps = rows.load(bodies, false);
    let impulse = normal * total.x + (tangents[0] * friction.x + tangents[1] * friction.y);
    let couple = tangents[0] * total.y + tangents[1] * total.z + normal * twist;
    rows.apply(&mut steps, impulse, if spread { Some(couple) } else { None });
    rows.store(bodies, &steps);
    zero.less(restitution).any()
}

/// The inverse of the tangents' response, and the inverse of its larger eigenvalue.
#[inline(always)]
fn friction_masses<L: Lanes>(response: Vec3<L>, immovable: L) -> (Vec3<L>, L) {
    // Scaled by the trace so that no mass overflows, and stiffened so that a locked axis inverts.
    let inverse_trace = inverse_above(response.x + response.y, immovable);
    let (scaled, stiffening) = (response * inverse_trace, L::of(1e-4));
    let (first, second, other) = (scaled.x + stiffening, scaled.y + stiffening, scaled.z);
    let inverse =
        Vec3::new(second, first, -other) * (inverse_trace / (first * second - other * other));
    let difference = (first - second) * L::of(0.5);
    let larger = L::of(0.5) + (difference * difference + other * other).sqrt();
    (inverse, inverse_trace / larger)
}
