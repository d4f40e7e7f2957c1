//! The rows of a batch of joints, a lane each, and how they read and move their bodies.

use isostep_math::lanes::{LaneRecord, Lanes, Quat, Sym3, Vec3, records_mut};
use isostep_math::{Float32, lane_record};

use super::{JointImpulses, JointLayout, JointSpec, Mechanism};
use crate::body::BodyState;
use crate::convert::{canonical, offset_vector, quaternion_chunk, storable};
use crate::solver::integrate::displacement;
use crate::solver::rows::Steps;
use crate::solver::{Settings, SolverMass, Spring, Stance};

lane_record! {
    /// One body, as the solve began.
    pub(super) struct Side<L> {
        pub lever: Vec3<L>,
        pub frame: Quat<L>,
        pub mass: Vec3<L>,
        pub inertia: Sym3<L>,
        /// From the axes in which rows see its rotation to the world's, in this substep.
        pub swing: Quat<L>,
    }
}

lane_record! {
    /// What every joint has.
    pub(super) struct Head<L> {
        pub sides: [Side<L>; 2],
        /// From `a`'s anchor to `b`'s, as the solve began.
        pub offset: Vec3<L>,
        /// How the linear rows yield, then the angular ones.
        pub springs: [Spring<L>; 2],
        /// The greatest squares so far of the linear and the angular multipliers.
        pub peaks: [L; 2],
    }
}

lane_record! {
    /// `J D` is `linear · (dx_b − dx_a) + angular[1] · dθ_b − angular[0] · dθ_a`.
    pub(super) struct Row<L> {
        pub linear: Vec3<L>,
        pub angular: [Vec3<L>; 2],
        /// `C`, at the start of the substep.
        pub error: L,
        /// What the curve of the motion adds to `J D` in a substep. Aiming along the chord, where a
        /// tangent would drift off it, is what keeps a pendulum's energy.
        pub bend: L,
        /// The displacement that a rigid row takes back in the position pass.
        pub push: L,
        pub lambda: L,
        /// Its pivot in `J M⁻¹ Jᵀ + α`, and the inverse, which is zero if it cannot move.
        pub pivot: L,
        pub inverse: L,
        /// The least α, for each unit of its share, that a spring on it may have.
        pub floor: L,
        /// Its entries in the lower factor of that matrix.
        pub lower: [L; 5],
    }
}

lane_record! {
    /// The limits and the motor.
    pub(super) struct Drive<L> {
        pub limits: [L; 2],
        pub swing_limit: L,
        pub zero: L,
        pub target: L,
        /// A displacement in a substep.
        pub speed: L,
        /// The bound on the motor's multiplier.
        pub cap: L,
        pub seeks: L,
        pub spring: Spring<L>,
        pub lambda: L,
    }
}

impl JointLayout {
    /// The chunks of storage that a batch of `width` joints needs.
    #[inline]
    pub const fn chunks(self, width: usize) -> usize {
        self.floats() * width / 4
    }

    /// The floats of storage that each joint needs.
    #[inline]
    pub(super) const fn floats(self) -> usize {
        const fn len<R: LaneRecord<Float32>>() -> usize {
            R::LEN
        }
        let (rows, one_sided) = (self.mechanism.rows(), !matches!(self.moved, super::Moved::Both));
        len::<Head<_>>()
            + rows * len::<Row<_>>()
            + (rows > self.mechanism.equalities()) as usize * len::<Drive<_>>()
            + one_sided as usize * len::<Stance<_>>()
    }
}

/// A batch's rows. What the layout lacks is absent.
pub(super) struct Rows<'a, L> {
    pub layout: JointLayout,
    pub head: &'a mut Head<L>,
    pub rows: &'a mut [Row<L>],
    pub drive: Option<&'a mut Drive<L>>,
    /// The side that does not yield.
    pub given: Option<&'a mut Stance<L>>,
}

/// What multipliers do to the bodies: a push on `b`, a moment on `b`, and the opposite of one on `a`.
#[derive(Clone, Copy)]
pub(super) struct Wrench<L> {
    pub linear: Vec3<L>,
    pub angular: [Vec3<L>; 2],
}

impl<L: Lanes> Wrench<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { linear: Vec3::zero(), angular: [Vec3::zero(); 2] }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &Row<L>, lambda: L) {
        self.linear += row.linear * lambda;
        self.angular[0] += row.angular[0] * lambda;
        self.angular[1] += row.angular[1] * lambda;
    }
}

impl<L: Lanes> Row<L> {
    /// A spring, made no stiffer than this row can carry. One that is rigid stays so.
    #[inline(always)]
    pub fn tame(&self, Spring { share, alpha }: Spring<L>) -> Spring<L> {
        Spring {
            share,
            alpha: L::select(L::zero().less(alpha), alpha.max(share * self.floor), alpha),
        }
    }

    /// `J D`.
    #[inline(always)]
    pub fn opening(&self, steps: &Steps<L>) -> L {
        self.linear.dot(steps.linear[1] - steps.linear[0])
            + (self.angular[1].dot(steps.angular[1]) - self.angular[0].dot(steps.angular[0]))
    }
}

/// Where a batch's joints come from. `masses` has each yielding side's, by lane.
pub(super) struct Source<'a> {
    pub states: &'a [BodyState],
    pub specs: [&'a JointSpec; 8],
    pub impulses: [&'a JointImpulses; 8],
    pub masses: [[&'a SolverMass; 8]; 2],
}

impl<'a, L: Lanes> Rows<'a, L> {
    /// The batch at the start of `storage`.
    #[inline(always)]
    pub fn at(storage: &'a mut [L], layout: JointLayout) -> Self {
        let count = layout.mechanism.rows();
        let (head, rest) = records_mut::<L, Head<L>>(storage, 1);
        let (rows, rest) = records_mut(rest, count);
        let driven = usize::from(count > layout.mechanism.equalities());
        let (drive, rest) = records_mut::<L, Drive<L>>(rest, driven);
        let (given, _) = records_mut::<L, Stance<L>>(rest, 2 - layout.moved.sides().len());
        Self {
            layout,
            head: &mut head[0],
            rows,
            drive: drive.first_mut(),
            given: given.first_mut(),
        }
    }

    #[inline(always)]
    pub fn mechanism(&self) -> Mechanism {
        self.layout.mechanism
    }

    #[inline(always)]
    pub fn yields(&self, side: usize) -> bool {
        self.layout.moved.sides().contains(&side)
    }

    #[inline(always)]
    pub fn spring(&self, row: usize) -> Spring<L> {
        self.rows[row].tame(self.head.springs[usize::from(self.mechanism().is_angular(row))])
    }

    /// Takes in what is constant through a solve, and the multipliers that it starts with.
    #[inline(always)]
    pub fn load(&mut self, source: &Source<'_>, settings: &Settings) {
        let Source { states, specs, impulses, masses } = source;
        let (zero, substep, moved) = (L::zero(), L::splat(settings.substep), self.layout.moved);
        // A body that does not yield may be far from its anchor, which is then placed exactly.
        let (mut offset, _) = gather!(Vec3, |lane| {
            let mut places = [isostep_math::Position::ORIGIN; 2];
            for (side, place) in places.iter_mut().enumerate() {
                let pose = states[specs[lane].bodies[side] as usize].pose();
                let yields = moved.sides().contains(&side);
                *place =
                    if yields { pose.position } else { pose.to_world(specs[lane].anchors[side]) };
            }
            offset_vector(places[1] - places[0]).with(Float32::ZERO)
        });
        for side in 0..2 {
            let mut bodies = [&states[0]; 8];
            for (body, spec) in bodies.iter_mut().zip(&specs[..L::WIDTH]) {
                *body = &states[spec.bodies[side] as usize];
            }
            let rotation = gather!(Quat, |lane| quaternion_chunk(bodies[lane].rotation.raw()));
            let (anchor, _) =
                gather!(Vec3, |lane| offset_vector(specs[lane].anchors[side]).with(Float32::ZERO));
            let mut own = Side {
                lever: rotation.rotate(anchor),
                frame: rotation * gather!(Quat, |lane| specs[lane].frames[side]),
                mass: Vec3::zero(),
                inertia: Sym3::zero(),
                swing: Quat::identity(),
            };
            if self.yields(side) {
                own.mass = gather!(Vec3, |lane| masses[side][lane].chunks[0]).0;
                own.inertia.diagonal = gather!(Vec3, |lane| masses[side][lane].chunks[1]).0;
                own.inertia.off = gather!(Vec3, |lane| masses[side][lane].chunks[2]).0;
                offset = if side == 0 { offset - own.lever } else { offset + own.lever };
            } else if let Some(given) = &mut self.given {
                **given = Stance::at_start(displacement(
                    #[inline(always)]
                    |lane| bodies[lane],
                    settings.substep,
                ));
            }
            self.head.sides[side] = own;
        }
        let yielding: [L; 4] = gather!(L, |lane| specs[lane].yielding);
        self.head.springs = [
            Spring::new(yielding[0], yielding[1], substep),
            Spring::new(yielding[2], yielding[3], substep),
        ];
        (self.head.offset, self.head.peaks) = (offset, [zero; 2]);

        let first: [L; 4] = gather!(L, |lane| impulses[lane].lambdas[0]);
        let [fifth, sixth, lambda, coordinate] = gather!(L, |lane| impulses[lane].lambdas[1]);
        let lambdas = [first[0], first[1], first[2], first[3], fifth, sixth];
        for (index, row) in self.rows.iter_mut().enumerate() {
            (row.lambda, row.error) = (lambdas[index], coordinate);
        }
        let Some(drive) = &mut self.drive else { return };
        let [low, high, swing_limit, origin] = gather!(L, |lane| specs[lane].limits);
        let [target, speed, force, seeks] = gather!(L, |lane| specs[lane].motor);
        let [compliance, damping, ..] = gather!(L, |lane| specs[lane].motor_yielding);
        let (mut spring, cap) =
            (Spring::new(compliance, damping, substep), force * substep * substep);
        let viscous = !zero.less(seeks) & zero.less(damping);
        spring.alpha = L::select(viscous, L::of(1.0) / (substep * damping), spring.alpha);
        **drive = Drive {
            limits: [low, high],
            swing_limit,
            zero: origin,
            target,
            speed: speed * substep,
            cap,
            seeks,
            spring,
            lambda: lambda.clamp(-cap, cap),
        };
    }

    /// Displacements in which the side that does not yield has its own, and the rest are zero.
    #[inline(always)]
    pub fn given_steps(&self) -> Steps<L> {
        let mut steps = Steps::zero();
        if let Some(given) = &self.given {
            let side = usize::from(self.yields(0));
            [steps.linear[side], steps.angular[side]] = given.velocity;
        }
        steps
    }

    /// A row's multiplier, with the motor's if it acts there.
    #[inline(always)]
    pub fn total(&self, row: usize) -> L {
        match &self.drive {
            Some(drive) if row + 1 == self.rows.len() => self.rows[row].lambda + drive.lambda,
            _ => self.rows[row].lambda,
        }
    }

    /// What all the multipliers do.
    #[inline(always)]
    pub fn wrench(&self) -> Wrench<L> {
        let mut wrench = Wrench::zero();
        for (index, row) in self.rows.iter().enumerate() {
            wrench.add(row, self.total(index));
        }
        wrench
    }

    /// The displacements that a wrench gives.
    #[inline(always)]
    pub fn response(&self, wrench: &Wrench<L>) -> Steps<L> {
        let [a, b] = &self.head.sides;
        Steps {
            linear: [-wrench.linear.times(a.mass), wrench.linear.times(b.mass)],
            angular: [-(a.inertia * wrench.angular[0]), b.inertia * wrench.angular[1]],
        }
    }

    /// The force and the torque about `b`'s anchor, as multipliers in the axes that rows see.
    #[inline(always)]
    fn carried(&self) -> [Vec3<L>; 2] {
        let mut carried = [Vec3::zero(); 2];
        for (index, row) in self.rows.iter().enumerate() {
            if self.mechanism().is_angular(index) {
                carried[1] += row.angular[1] * self.total(index);
            } else {
                carried[0] += row.linear * self.total(index);
            }
        }
        carried
    }

    /// Notes the load at the end of a substep.
    #[inline(always)]
    pub fn note_peaks(&mut self, settings: &Settings) {
        let ([force, torque], per_square) = (self.carried(), per_square(settings));
        let [first, second] = self.head.peaks;
        self.head.peaks = [
            first.max((force * per_square).length_squared()),
            second.max((torque * per_square).length_squared()),
        ];
    }

    /// Writes each lane's record.
    #[inline(always)]
    pub fn store(&self, settings: &Settings, impulses: &mut [JointImpulses]) {
        let mut values = [L::zero(); 8];
        for (value, row) in values.iter_mut().zip(self.rows.iter()) {
            *value = storable(row.lambda);
        }
        if let (Some(drive), Some(last)) = (&self.drive, self.rows.last()) {
            (values[6], values[7]) = (storable(drive.lambda), storable(last.error));
        }
        scatter!([values[0], values[1], values[2], values[3]], |lane| impulses[lane].lambdas[0]);
        scatter!([values[4], values[5], values[6], values[7]], |lane| impulses[lane].lambdas[1]);
        let ([force, torque], per_square) = (self.carried(), per_square(settings));
        let [force, torque] = [force, self.head.sides[1].swing.rotate(torque)];
        let [first, second] = self.head.peaks;
        scatter!(with_peak(force * per_square, first), |lane| impulses[lane].force);
        scatter!(with_peak(torque * per_square, second), |lane| impulses[lane].torque);
    }
}

#[inline(always)]
fn per_square<L: Lanes>(settings: &Settings) -> L {
    L::splat(Float32::ONE / (settings.substep * settings.substep))
}

#[inline(always)]
fn with_peak<L: Lanes>(load: Vec3<L>, peak: L) -> [L; 4] {
    [storable(load.x), storable(load.y), storable(load.z), canonical(peak.min(L::of(3e38)))]
}
