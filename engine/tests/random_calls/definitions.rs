//! Random descriptions of everything that a world can hold.

use crate::dice::{Dice, sometimes};
use crate::support::*;
use crate::zoo::{flat_mesh, octahedron, wedge};

/// Large geometry that is slow to build, and so is built once.
pub struct Stock {
    solids: Vec<ShapeDef>,
}

impl Stock {
    pub fn new() -> Self {
        let mesh = octahedron();
        let sdf = Sdf::from_mesh(&mesh, 0.1).unwrap();
        Self { solids: vec![ShapeDef::sdf(&sdf), ShapeDef::hull(&wedge()), ShapeDef::mesh(&mesh)] }
    }
}

pub fn rules(dice: &mut Dice) -> Rules {
    let (passes, substeps) = (dice.pick(&[1, 1, 1, 2, 3]), dice.pick(&[1, 2, 4, 4, 4]));
    let [hz, passes, particle_steps] =
        [dice.pick(&[30, 60, 60, 144]), passes, dice.pick(&[1, 4, 8])].map(|count| {
            if dice.is_hostile() { dice.pick(&[0, 1, 10_000, u32::MAX]) } else { count }
        });
    let rules = Rules::default().hz(hz).collision_passes(passes).particle_steps(particle_steps);
    sometimes!(dice, rules.substeps(passes.saturating_mul(substeps)).sleep_time(0.1).sleep_speed(0.3);
        gravity([dice.number(-1.0, 1.0), dice.number(-20.0, 0.0), 0.0]),
        contact_hz(dice.number(1.0, 8.0)), contact_damping(dice.number(1.0, 20.0)),
        push_speed(dice.number(0.0, 10.0)), margin(dice.number(0.005, 0.1)),
        reuse_distance(dice.number(0.0, 0.1)), restitution_combine(Combine::Min),
        exact_joints(dice.number(0.0, 8.0)), sleep(dice.flip()), sleep_speed(dice.number(0.0, 1.0)),
        sleep_time(dice.number(0.0, 0.5)), max_speed(dice.number(20.0, 2000.0)),
        max_angular_speed(dice.number(20.0, 2000.0)),
    )
}

pub fn kind(dice: &mut Dice) -> BodyKind {
    match dice.below(8) {
        0 => BodyKind::Static,
        1 => BodyKind::Kinematic,
        _ => BodyKind::Dynamic,
    }
}

pub fn axes(dice: &mut Dice) -> Axes {
    [Axes::NONE, Axes::NONE, Axes::ALL, Axes::Y, Axes::X | Axes::Z][dice.below(5) as usize]
}

pub fn mass(dice: &mut Dice) -> MassDef {
    sometimes!(dice, MassDef::default();
        mass(dice.number(1.0, 500.0)), center(dice.vector::<3>(0.3)),
        inertia([(); 3].map(|()| dice.number(2.0, 4.0))),
    )
}

pub fn body(dice: &mut Dice) -> BodyDef {
    let (kind, place, rotation) = (kind(dice), dice.place(), dice.rotation());
    let def = BodyDef::new(kind).at(place).rotation(rotation);
    if kind == BodyKind::Static || dice.flip() {
        return def;
    }
    let speed = dice.pick(&[1.0, 5.0, 200.0]);
    sometimes!(dice, def;
        velocity(dice.vector::<3>(speed)), angular_velocity(dice.vector::<3>(speed)),
        lock_translation(axes(dice)), lock_rotation(axes(dice)), linear_damping(dice.number(0.0, 4.0)),
        angular_damping(dice.number(0.0, 4.0)), gravity_scale(dice.number(-1.0, 3.0)),
        gyroscopic(dice.flip()), ccd(true), mass(mass(dice)), user_data(7),
    )
}

pub fn filter(dice: &mut Dice) -> Filter {
    sometimes!(dice, Filter::default(); layers(dice.below(4)), mask(dice.below(4)), group(dice.below(3)))
}

fn points(dice: &mut Dice, count: u32, reach: f64) -> Vec<V> {
    (0..count).map(|_| dice.vector(reach)).collect()
}

/// A sphere, if the geometry that was drawn is refused.
pub fn geometry(dice: &mut Dice, stock: &Stock) -> ShapeDef {
    let ([x, y, z], count) = ([(); 3].map(|()| dice.number(0.1, 0.9)), 1 + dice.below(12));
    let built = match dice.below(14) {
        0 | 1 => Ok(ShapeDef::sphere(x)),
        2 | 3 => Ok(ShapeDef::capsule(x, y / 2.0)),
        4..7 => Ok(ShapeDef::cuboid([x, y, z])),
        7 => Ok(ShapeDef::cylinder(x, y)),
        8 => Ok(ShapeDef::cone(x, y)),
        9 | 10 => Hull::new(points(dice, 3 + count, 0.7)).map(|hull| ShapeDef::hull(&hull)),
        11 => Cluster::new(points(dice, count, 0.4), x / 2.0)
            .map(|cluster| ShapeDef::cluster(&cluster)),
        _ => Ok(stock.solids[dice.below(stock.solids.len() as u32) as usize].clone()),
    };
    built.unwrap_or(ShapeDef::sphere(0.3))
}

/// Something to stand on, with its top at about zero.
pub fn ground(dice: &mut Dice) -> ShapeDef {
    let built = match dice.below(6) {
        0 => Ok(ShapeDef::mesh(&flat_mesh(8.0, 1 + dice.below(8)))),
        1 => {
            let heights: Vec<_> =
                (0..49).map(|_| (!dice.one_in(30)).then(|| dice.number(-0.5, 0.1))).collect();
            let field = HeightField::with_holes(7, heights, [dice.number(2.0, 3.0), 2.5]);
            field.map(|field| ShapeDef::height_field(&field).at([-7, 0, -7]))
        }
        2 => {
            let mut vertices = points(dice, 12, 6.0);
            vertices.iter_mut().for_each(|vertex| vertex[1] /= 8.0);
            let triangles: Vec<_> = (0..20).map(|_| [(); 3].map(|()| dice.below(12))).collect();
            Mesh::new(vertices, triangles).map(|mesh| ShapeDef::mesh(&mesh))
        }
        _ => Ok(ShapeDef::cuboid([dice.number(8.0, 500.0), 1.0, 20.0]).at([0, -1, 0])),
    };
    built.unwrap_or(slab().at([0, -1, 0]))
}

pub fn shape(dice: &mut Dice, stock: &Stock) -> ShapeDef {
    let def = if dice.one_in(40) { ground(dice) } else { geometry(dice, stock) };
    if dice.flip() {
        return def;
    }
    sometimes!(dice, def;
        at(dice.vector::<3>(0.6)), rotation(dice.rotation()), density(dice.number(0.0, 4000.0)),
        friction(dice.number(0.0, 1.0)), static_friction(dice.number(1.0, 2.0)),
        restitution(dice.number(0.0, 1.0)), filter(filter(dice)), sensor(dice.flip()),
    )
}

pub fn motor(dice: &mut Dice) -> Motor {
    let (aim, force) = (dice.number(-2.0, 2.0), dice.number(0.0, 1e4));
    if dice.flip() {
        return sometimes!(dice, Motor::velocity(aim, force); damping(dice.number(0.0, 100.0)));
    }
    sometimes!(dice, Motor::position(aim, force);
        max_speed(dice.number(0.5, 5.0)), compliance(dice.number(0.0, 1e-2)), damping(dice.number(0.0, 100.0)),
    )
}

pub fn joint(dice: &mut Dice, [a, b]: [BodyId; 2]) -> JointDef {
    use JointKind::*;
    let kind = [Distance, Ball, Hinge, Slider, Fixed][dice.below(5) as usize];
    let def = sometimes!(dice, JointDef::new(kind, a, b);
        anchor_a(dice.vector::<3>(0.5)), anchor_b(dice.vector::<3>(0.5)), collide(true),
        compliance(dice.number(0.0, 1e-4)), damping(dice.number(0.0, 100.0)), break_force(dice.number(1e3, 1e5)),
    );
    // A setting that does not suit the kind is refused.
    match if dice.is_hostile() { [Distance, Ball, Hinge][dice.below(3) as usize] } else { kind } {
        Distance => {
            sometimes!(dice, def; length(dice.number(0.5, 3.0)), limits(-0.2, dice.number(0.0, 1.0)))
        }
        Ball => {
            sometimes!(dice, def; swing_limit(dice.number(0.0, 2.0)), limits(-1, dice.number(0.0, 1.0)))
        }
        Hinge | Slider => sometimes!(dice, def;
            axis(dice.vector::<3>(1.0)), limits(dice.number(-1.0, 0.0), dice.number(0.0, 1.0)), motor(motor(dice)),
        ),
        _ => sometimes!(dice, def;
            angular_compliance(dice.number(0.0, 1e-3)), angular_damping(dice.number(0.0, 10.0)),
            break_torque(dice.number(1e2, 1e5)),
        ),
    }
}

pub fn particle_set(dice: &mut Dice) -> ParticleSetDef {
    let (corner, count) = (dice.place(), 2 + dice.below(5));
    let along =
        |step: V, index: u32| [0, 1, 2].map(|axis| corner[axis] + step[axis] * f64::from(index));
    let def = match dice.below(4) {
        0 => {
            return sometimes!(dice, ParticleSetDef::loose(); radius(dice.number(0.02, 0.2)), self_collision(true));
        }
        1 => {
            let step = dice.vector(0.3);
            ParticleSetDef::rope((0..count).map(|index| along(step, index)))
        }
        2 => {
            let vertices: Vec<_> = (0..count + 2).map(|_| along(dice.vector(1.0), 1)).collect();
            ParticleSetDef::cloth_mesh(vertices, (0..count).map(|at| [at, at + 1, at + 2]))
        }
        _ => {
            let rows = if dice.is_hostile() { dice.pick(&[0, 1, u32::MAX]) } else { 4 };
            let def = ParticleSetDef::cloth(
                corner,
                dice.vector::<3>(1.5),
                dice.vector::<3>(1.5),
                [count, rows],
            );
            sometimes!(dice, def; shear_compliance(dice.number(0.0, 0.1)), bend_compliance(dice.number(0.0, 10.0)))
        }
    };
    sometimes!(dice, def;
        mass(dice.number(0.2, 20.0)), radius(dice.number(0.01, 0.1)), velocity(dice.vector::<3>(4.0)),
        pinned([dice.below(count + 1)]), compliance(dice.number(0.0, 1e-3)), damping(dice.number(0.0, 5.0)),
        linear_damping(dice.number(0.0, 5.0)), gravity_scale(dice.number(0.0, 2.0)),
        friction(dice.number(0.0, 1.0)), filter(filter(dice)), self_collision(false),
        wind(dice.vector::<3>(8.0)), drag(dice.number(0.0, 2.0)), queryable(true),
    )
}

pub fn particle(dice: &mut Dice) -> ParticleDef {
    sometimes!(dice, ParticleDef::at(dice.place());
        velocity(dice.vector::<3>(5.0)), mass(dice.number(0.0, 2.0)), radius(dice.number(0.02, 0.2)),
    )
}

pub fn link(dice: &mut Dice) -> LinkDef {
    sometimes!(dice, LinkDef::default();
        length(dice.number(0.0, 2.0)), compliance(dice.number(0.0, 1e-2)), damping(dice.number(0.0, 5.0)), slack(true),
    )
}

pub fn character(dice: &mut Dice) -> CharacterDef {
    sometimes!(dice, CharacterDef::default().at(dice.place()).walk(dice.vector::<2>(4.0));
        radius(dice.number(0.2, 0.5)), height(dice.number(1.2, 2.4)), max_slope(dice.number(0.2, 1.3)),
        step_height(dice.number(0.0, 0.5)), snap_distance(dice.number(0.0, 0.5)), skin(dice.number(0.005, 0.04)),
        mass(dice.number(20.0, 200.0)), strength(dice.number(0.0, 5e3)), filter(filter(dice)),
    )
}

pub fn agent(dice: &mut Dice) -> AgentDef {
    sometimes!(dice, AgentDef::default().at(dice.place()).goal(dice.goal());
        radius(dice.number(0.2, 0.5)), height(dice.number(1.2, 2.4)), step_height(dice.number(0.0, 0.5)),
        speed(dice.number(0.0, 6.0)), mass(dice.number(20.0, 200.0)), filter(filter(dice)), via([dice.goal()]),
    )
}
