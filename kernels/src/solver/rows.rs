//! The rows of a batch of contacts, a lane each, and how they read and move their bodies.
//!
//! A manifold's points lie in a plane, so its normal rows see only three relative motions: along
//! the normal at the centre, and about each tangent. Points are solved in those three numbers, and
//! the bodies are touched once for all of them.

use isostep_math::lanes::{LaneRecord, Lanes, Sym3, Vec3, records_mut};
use isostep_math::{Float32, lane_record};

use super::BodyView;

/// Which terms a batch's rows hold. The order of values puts similar layouts together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Layout {
    /// One point, between bodies that cannot turn.
    #[default]
    UprightOne,
    /// Up to two points, between bodies that cannot turn.
    UprightTwo,
    /// One point.
    One,
    /// Up to two points.
    Two,
    /// Up to four points.
    Four,
}

impl Layout {
    /// The number of layouts.
    pub const COUNT: usize = 5;
    /// Each at the place of its value.
    pub const ALL: [Self; Self::COUNT] =
        [Self::UprightOne, Self::UprightTwo, Self::One, Self::Two, Self::Four];

    /// The smallest layout for `points` points, between bodies of which one `spins` or none does.
    #[inline]
    pub fn of(points: u32, spins: bool) -> Self {
        match (points, spins) {
            (1, false) => Self::UprightOne,
            (2, false) => Self::UprightTwo,
            (1, true) => Self::One,
            (2, true) => Self::Two,
            _ => Self::Four,
        }
    }

    /// The smallest layout that holds both.
    #[inline]
    pub fn with(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::UprightTwo, Self::One) => Self::Two,
            (_, larger) => larger,
        }
    }

    #[inline(always)]
    pub(super) const fn points(self) -> usize {
        match self {
            Self::UprightOne | Self::One => 1,
            Self::UprightTwo | Self::Two => 2,
            Self::Four => 4,
        }
    }

    #[inline(always)]
    pub(super) const fn spins(self) -> bool {
        !matches!(self, Self::UprightOne | Self::UprightTwo)
    }

    /// The chunks of storage that a batch of `width` contacts needs.
    #[inline]
    pub const fn chunks(self, paired: bool, width: usize) -> usize {
        const fn len<R: LaneRecord<Float32>>() -> usize {
            R::LEN
        }
        let (points, spins) = (self.points(), self.spins() as usize);
        let lanes = len::<Head<_>>()
            + points * len::<Point<_>>()
            + spins * (len::<Spin<_>>() + paired as usize * len::<Sym3>())
            + spins * (points > 1) as usize * points * len::<Arm<_>>();
        lanes * width / 4
    }
}

lane_record! {
    /// What every layout has.
    pub(super) struct Head<L> {
        pub normal: Vec3<L>,
        /// Side `b`'s inverse mass along each axis.
        pub mass: Vec3<L>,
        /// Side `a`'s inverse mass if paired; otherwise the displacement of its surface.
        pub partner: Vec3<L>,
        /// The inverse mass along the normal at the centre.
        pub response: L,
        /// The gap within which the shapes touch; huge once they have pressed on each other.
        pub touch_gap: L,
        pub tangent: Vec3<L>,
        /// The inverse of the tangents' two-by-two response: both diagonal entries, then the other.
        pub friction_mass: Vec3<L>,
        /// The inverse of that response's larger eigenvalue.
        pub sliding_mass: L,
        /// The multiplier along each tangent.
        pub friction: [L; 2],
        /// The coefficient in force.
        pub grip: L,
        /// The dynamic coefficient and the static one.
        pub coefficients: [L; 2],
    }
}

lane_record! {
    /// A point's normal row.
    pub(super) struct Point<L> {
        pub gap: L,
        pub lambda: L,
        /// `1 / w`, or zero if the bodies cannot move along the row.
        pub mass: L,
    }
}

lane_record! {
    /// What bodies that can turn add.
    pub(super) struct Spin<L> {
        pub lever: Vec3<L>,
        /// Side `a`'s lever if paired; otherwise its rotation in a substep.
        pub partner: Vec3<L>,
        /// Side `b`'s inverse inertia.
        pub inertia: Sym3<L>,
        pub twist_mass: L,
        pub twist: L,
    }
}

lane_record! {
    /// Where a point lies, when there are several and the bodies can turn.
    pub(super) struct Arm<L> {
        /// How its gap opens with rotation about each tangent.
        pub about: [L; 2],
        /// What a unit of its multiplier does to the three relative motions.
        pub response: Vec3<L>,
        /// Its distance from the centre.
        pub radius: L,
    }
}

/// A batch's rows. Sections that the layout lacks are empty. The shape is constant wherever this is
/// inlined, so the branches on it cost nothing.
pub(super) struct Rows<'a, L> {
    pub paired: bool,
    pub head: &'a mut Head<L>,
    pub points: &'a mut [Point<L>],
    pub spin: Option<&'a mut Spin<L>>,
    pub partner_inertia: Option<&'a mut Sym3<L>>,
    pub arms: &'a mut [Arm<L>],
}

/// The displacements of both sides. Those that the layout does not use are zero.
#[derive(Clone, Copy)]
pub(super) struct Steps<L> {
    pub linear: [Vec3<L>; 2],
    pub angular: [Vec3<L>; 2],
}

impl<L: Lanes> Steps<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { linear: [Vec3::zero(); 2], angular: [Vec3::zero(); 2] }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for side in 0..2 {
            self.linear[side] += other.linear[side];
            self.angular[side] += other.angular[side];
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for side in 0..2 {
            self.linear[side] -= other.linear[side];
            self.angular[side] -= other.angular[side];
        }
    }
}

impl<'a, L: Lanes> Rows<'a, L> {
    /// The batch at the start of `storage`, and what follows it.
    #[inline(always)]
    pub fn split(storage: &'a mut [L], layout: Layout, paired: bool) -> (Self, &'a mut [L]) {
        let (count, spins) = (layout.points(), usize::from(layout.spins()));
        let (head, rest) = records_mut::<L, Head<L>>(storage, 1);
        let (points, rest) = records_mut(rest, count);
        let (spin, rest) = records_mut::<L, Spin<L>>(rest, spins);
        let (inertia, rest) = records_mut::<L, Sym3<L>>(rest, spins * usize::from(paired));
        let (arms, rest) = records_mut(rest, if count > 1 { spins * count } else { 0 });
        let (spin, partner_inertia) = (spin.first_mut(), inertia.first_mut());
        (Self { paired, head: &mut head[0], points, spin, partner_inertia, arms }, rest)
    }

    /// This substep's displacements, or with `advanced` those by which the poses last advanced.
    #[inline(always)]
    pub fn load(&self, bodies: &impl BodyView, advanced: bool) -> Steps<L> {
        let mut steps =
            Steps { linear: [self.head.partner, Vec3::zero()], angular: [Vec3::zero(); 2] };
        steps.linear[1] = load_part(bodies, 0, 0, advanced);
        if self.paired {
            steps.linear[0] = load_part(bodies, L::WIDTH, 0, advanced);
        }
        if let Some(spin) = &self.spin {
            steps.angular[1] = load_part(bodies, 0, 1, advanced);
            steps.angular[0] =
                if self.paired { load_part(bodies, L::WIDTH, 1, advanced) } else { spin.partner };
        }
        steps
    }

    #[inline(always)]
    pub fn store(&self, bodies: &mut impl BodyView, steps: &Steps<L>) {
        let zero = L::zero();
        scatter!(steps.linear[1], zero, |lane| bodies.get_mut(lane).step[0]);
        if self.spin.is_some() {
            scatter!(steps.angular[1], zero, |lane| bodies.get_mut(lane).step[1]);
        }
        if self.paired {
            scatter!(steps.linear[0], zero, |lane| bodies.get_mut(L::WIDTH + lane).step[0]);
            if self.spin.is_some() {
                scatter!(steps.angular[0], zero, |lane| bodies.get_mut(L::WIDTH + lane).step[1]);
            }
        }
    }

    #[inline(always)]
    pub fn tangents(&self) -> [Vec3<L>; 2] {
        [self.head.tangent, self.head.normal.cross(self.head.tangent)]
    }

    /// How `b`'s surface moves against `a`'s at the centre.
    #[inline(always)]
    pub fn slip(&self, steps: &Steps<L>) -> Vec3<L> {
        let linear = steps.linear[1] - steps.linear[0];
        let Some(spin) = &self.spin else { return linear };
        let swing = steps.angular[1].cross(spin.lever);
        linear + if self.paired { swing - steps.angular[0].cross(spin.partner) } else { swing }
    }

    /// The three relative motions that the normal rows see.
    #[inline(always)]
    pub fn approach(&self, steps: &Steps<L>) -> Vec3<L> {
        let along = self.head.normal.dot(self.slip(steps));
        if self.arms.is_empty() {
            return Vec3::new(along, L::zero(), L::zero());
        }
        let (turn, [first, second]) = (steps.angular[1] - steps.angular[0], self.tangents());
        Vec3::new(along, turn.dot(first), turn.dot(second))
    }

    /// `J D` of a point.
    #[inline(always)]
    pub fn opening(&self, point: usize, approach: Vec3<L>) -> L {
        match self.arms.get(point) {
            Some(arm) => approach.x + (arm.about[0] * approach.y + arm.about[1] * approach.z),
            None => approach.x,
        }
    }

    /// Adds `change` of a point's multiplier to the relative motions and to the running `total`.
    #[inline(always)]
    pub fn press(&self, point: usize, change: L, approach: &mut Vec3<L>, total: &mut Vec3<L>) {
        total.x += change;
        match self.arms.get(point) {
            Some(arm) => {
                *approach += arm.response * change;
                total.y += arm.about[0] * change;
                total.z += arm.about[1] * change;
            }
            None => approach.x += self.head.response * change,
        }
    }

    /// Moves the bodies by the `total` that [`press`](Self::press) gathered.
    #[inline(always)]
    pub fn apply_normal(&self, steps: &mut Steps<L>, total: Vec3<L>) {
        let [first, second] = self.tangents();
        let couple =
            if self.arms.is_empty() { None } else { Some(first * total.y + second * total.z) };
        self.apply(steps, self.head.normal * total.x, couple);
    }

    /// Moves `b` by an impulse at the centre and a couple, and `a` by their opposites.
    #[inline(always)]
    pub fn apply(&self, steps: &mut Steps<L>, impulse: Vec3<L>, couple: Option<Vec3<L>>) {
        steps.linear[1] += impulse.times(self.head.mass);
        if self.paired {
            steps.linear[0] -= impulse.times(self.head.partner);
        }
        if let Some(spin) = &self.spin {
            let (mut on_b, mut on_a) = (spin.lever.cross(impulse), spin.partner.cross(impulse));
            if let Some(couple) = couple {
                on_b += couple;
                on_a += couple;
            }
            self.turn(steps, on_a, on_b);
        }
    }

    /// Turns `b` by the moment `on_b`, and `a` by the opposite of `on_a`.
    #[inline(always)]
    pub fn turn(&self, steps: &mut Steps<L>, on_a: Vec3<L>, on_b: Vec3<L>) {
        if let Some(spin) = &self.spin {
            steps.angular[1] += spin.inertia * on_b;
        }
        if let Some(inertia) = &self.partner_inertia {
            steps.angular[0] -= **inertia * on_a;
        }
    }
}

/// The touch gap of shapes that have pressed on each other.
pub(super) const PRESSED: Float32 = crate::convert::float(1e8);
/// Shapes start to touch within this gap, in metres, even if they bear no load.
pub(super) const TOUCH_GAP: Float32 = crate::convert::float(5e-4);
/// Shapes that touched go on touching within this gap, so that jitter raises no events.
pub(super) const RELEASE_GAP: Float32 = crate::convert::float(5e-3);

#[inline(always)]
pub(super) fn load_part<L: Lanes>(
    bodies: &impl BodyView,
    first: usize,
    part: usize,
    advanced: bool,
) -> Vec3<L> {
    gather!(Vec3, |lane| {
        let body = bodies.get(first + lane);
        if advanced { body.advanced[part] } else { body.step[part] }
    })
    .0
}
