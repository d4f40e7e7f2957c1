//! Every key of a scene reaches the engine, and whatever the engine refuses is traced to its line.

use isostep::{BodyId, Event};
use isostep_scene::{Answer, Builtin, Error, Format, Kind, Scene, Simulation};

const WEIGHTLESS: &str = "world = { gravity = [0, 0, 0], sleep = false }\n";
const FLOOR: &str = "[[body]]\nid = 100\nkind = 'static'\nposition = [0, -1, 0]\n\
                     shape = [{ type = 'box', half_extents = [50, 1, 50], friction = 1 }]\n";

fn run(text: &str, frames: u32) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(&Scene::parse("a.toml", text, Format::Toml)?)?;
    (0..frames).try_for_each(|_| simulation.step())?;
    Ok(simulation)
}

fn body(simulation: &Simulation, id: u64) -> isostep::Body<'_> {
    simulation.world().body(BodyId::new(id)).unwrap()
}

#[track_caller]
fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N]) {
    let is_near = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() < 0.01);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

#[test]
fn each_command_does_what_its_name_says() {
    let after = |kind: &str, value: &str| {
        let text = format!(
            "{WEIGHTLESS}body = [{{ mass = 2, inertia = [4, 4, 4] }}]\n\
             command = [{{ frame = 1, body = 1, type = '{kind}', value = {value} }}]"
        );
        run(&text, 3).unwrap()
    };
    assert_near(body(&after("set_position", "[1, 2, 3]"), 1).position().to_f64(), [1.0, 2.0, 3.0]);
    let turned = after("set_rotation", "[3, 0, 0, 4]");
    assert_near(body(&turned, 1).rotation().to_f64(), [0.6, 0.0, 0.0, 0.8]);
    for (kind, value, speed, spin) in [
        ("set_velocity", "[3, 0, 0]", 3.0, 0.0),
        ("impulse", "[3, 0, 0]", 1.5, 0.0),
        ("force", "[120, 0, 0]", 1.0, 0.0),
        ("set_angular_velocity", "[3, 0, 0]", 0.0, 3.0),
        ("angular_impulse", "[3, 0, 0]", 0.0, 0.75),
        ("torque", "[120, 0, 0]", 0.0, 0.5),
    ] {
        let simulation = after(kind, value);
        assert_near(body(&simulation, 1).velocity().to_f64(), [speed, 0.0, 0.0]);
        assert_near(body(&simulation, 1).angular_velocity().to_f64(), [spin, 0.0, 0.0]);
    }
}

#[test]
fn commands_apply_at_their_frame_in_order_and_before_steering() {
    let text = format!(
        "{WEIGHTLESS}body = [{{ mass = 1, steer = [1, 2] }}]
         command = [
            {{ frame = 4, body = 1, type = 'remove' }},
            {{ frame = 2, body = 1, type = 'set_velocity', value = [9, 3, 9] }},
            {{ frame = 2, body = 1, type = 'impulse', value = [9, 4, 9] }},
         ]"
    );
    let mut simulation = run(&text, 2).unwrap();
    assert_near(body(&simulation, 1).velocity().to_f64(), [1.0, 0.0, 2.0]);
    simulation.prepare().unwrap();
    simulation.prepare().unwrap();
    assert_eq!(body(&simulation, 1).velocity().to_f64(), [1.0, 7.0, 2.0]);
    assert_eq!(run(&text, 4).unwrap().world().body_count(), 1);
    assert_eq!(run(&text, 6).unwrap().world().body_count(), 0);
}

#[test]
fn damping_gravity_scale_and_locks_shape_a_bodys_motion() {
    let ball = "shape = [{ type = 'sphere', radius = 0.5, mask = 0 }]";
    let text = format!(
        "world = {{ gravity = [-2, -2, -2], hz = 30 }}
         [[body]]\n{ball}\ngravity_scale = 0\nvelocity = [1, 0, 0]\nangular_velocity = [1, 0, 0]
         linear_damping = 1\nangular_damping = 2
         [[body]]\n{ball}\ngravity_scale = 0.5\nlock_translation = ['x']\nlock_rotation = ['y']
         [[command]]\nframe = 0\nbody = 2\ntype = 'angular_impulse'\nvalue = [52.36, 52.36, 0]"
    );
    let simulation = run(&text, 30).unwrap();
    assert_near(body(&simulation, 1).velocity().to_f64(), [(-1.0_f64).exp(), 0.0, 0.0]);
    assert_near(body(&simulation, 1).angular_velocity().to_f64(), [(-2.0_f64).exp(), 0.0, 0.0]);
    assert_near(body(&simulation, 2).velocity().to_f64(), [0.0, -1.0, -1.0]);
    assert_near(body(&simulation, 2).angular_velocity().to_f64(), [1.0, 0.0, 0.0]);
}

#[test]
fn shapes_give_mass_and_hold_a_body_at_their_own_pose() {
    let text = format!(
        "{FLOOR}[[body]]\nid = 1\nposition = [0, 1.25, 0]\n[[body.shape]]\ntype = 'box'
         half_extents = [0.25, 0.5, 1]\nposition = [0, -1, 0]\nrotation = [0, 0, 1, 1]\ndensity = 8"
    );
    let simulation = run(&text, 60).unwrap();
    assert_near(body(&simulation, 1).position().to_f64(), [0.0, 1.25, 0.0]);
    assert_near([1, 100].map(|id| body(&simulation, id).mass().to_f64()), [8.0, 0.0]);
}

#[test]
fn filters_decide_which_shapes_meet() {
    let lands = |floor: &str, ball: &str| {
        let floor = FLOOR.replace("friction = 1", floor);
        let ball = format!("shape = [{{ type = 'sphere', radius = 0.5, {ball} }}]");
        let simulation =
            run(&format!("{floor}[[body]]\nid = 1\nposition = [0, 0.5, 0]\n{ball}"), 30);
        body(&simulation.unwrap(), 1).position().to_f64()[1] > 0.4
    };
    assert!(lands("layers = 2", "mask = 6"));
    assert!(!lands("layers = 2", "mask = 5"));
    assert!(lands("group = 3", "group = 4"));
    assert!(!lands("group = 3", "group = 3"));
}

#[test]
fn every_optional_key_changes_the_state() {
    let hash = |world: &str, body: &str, shape: &str| {
        let text = format!(
            "[world]\n{world}\n[[body]]\n{body}\n\
             [[body.shape]]\ntype = 'box'\nhalf_extents = [1, 2, 3]\n{shape}"
        );
        run(&text, 0).unwrap().world().hash().to_string()
    };
    let world = [
        "substeps = 8",
        "collision_passes = 2",
        "sleep = false",
        "restitution_combine = 'min'",
        "max_speed = 7",
        "max_angular_speed = 7",
        "contact_hz = 7",
        "contact_damping = 7",
        "push_speed = 7",
        "margin = 0.03",
        "reuse_distance = 0.03",
        "sleep_speed = 0.03",
        "sleep_time = 7",
        "exact_joints = 7",
        "particle_steps = 7",
    ];
    let body = [
        "gyroscopic = false",
        "ccd = true",
        "mass = 3",
        "center_of_mass = [0, 1, 0]",
        "inertia = [2, 3, 4]",
        "inertia = [2, 3, 4]\ninertia_rotation = [1, 0, 0, 2]",
    ];
    let shape = ["", "friction = 0.3", "static_friction = 0.9", "restitution = 0.3"];
    let hashes = (world.iter().map(|key| (hash(key, "", ""), key)))
        .chain(body.iter().map(|key| (hash("", key, ""), key)))
        .chain(shape.iter().map(|key| (hash("", "", key), key)));
    let mut seen = std::collections::HashMap::new();
    for (hash, key) in hashes {
        assert_eq!(seen.insert(hash, key), None, "`{key}` has the same effect as another");
    }
}

#[test]
fn a_value_that_the_engine_refuses_is_traced_to_its_line() {
    let text = "[world]\nhz = 60\nsubsteps = 4\n[[body]]\nmass = 1\n[[body]]\nkind = 'dynamic'\n\
                velocity = [1, 0, 0]\nsteer = [0, 0]\n[[body.shape]]\ntype = 'sphere'\nradius = 1\n\
                [[command]]\nframe = 1\nbody = 1\ntype = 'set_velocity'\nvalue = [2, 0, 0]";
    run(text, 2).unwrap();
    for (from, to, line, place) in [
        ("hz = 60", "hz = 0", 2, "world.hz"),
        ("substeps = 4", "collision_passes = 3", 3, "world.collision_passes"),
        ("mass = 1", "mass = -1", 5, "body[0].mass"),
        ("velocity = [1, 0, 0]", "velocity = [1e9, 0, 0]", 8, "body[1].velocity"),
        ("velocity = [1, 0, 0]", "rotation = [0, 0, 0, 0]", 8, "body[1].rotation"),
        ("velocity = [1, 0, 0]", "position = [1e300, 0, 0]", 8, "body[1].position"),
        ("velocity = [1, 0, 0]", "center_of_mass = [1e9, 0, 0]", 8, "body[1].center_of_mass"),
        ("steer = [0, 0]", "steer = [1e9, 0]", 9, "body[1].steer"),
        ("radius = 1", "radius = -1", 12, "body[1].shape[0].radius"),
        ("[2, 0, 0]", "[1e9, 0, 0]", 17, "command[0].value"),
    ] {
        let error = run(&text.replace(from, to), 2).expect_err(to);
        assert_eq!((error.line(), error.place()), (Some(line), Some(place)), "{error}");
    }
}

#[test]
fn every_built_in_scene_keeps_its_bodies_above_the_ground() {
    for builtin in Builtin::all().iter().filter(|builtin| builtin.name() != "cloth") {
        let scene = Scene::builtin(builtin.name(), Some(110)).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        (0..100).try_for_each(|_| simulation.step()).unwrap();
        for start in scene.bodies().iter().filter(|body| body.kind != Kind::Static) {
            let [_, height, _] = body(&simulation, start.id).position().to_f64();
            let lowest = match builtin.name() {
                "terrain" | "agents-city" => -2.0,
                "cart" => -0.5,
                // Its shelf is 8 cm thick.
                "rigging" => 0.035,
                // Its forearms have a radius of 4 cm.
                "ragdolls" => 0.02,
                // Bullets have a radius of 5 cm, and a loose board is twice that thick.
                "shapes" | "course" => 0.04,
                _ => 0.1,
            };
            assert!(height > lowest, "{}: body {} is at {height}", builtin.name(), start.id);
        }
    }
}

#[test]
fn the_mixed_scene_sleeps_wakes_and_overflows_the_colours() {
    let scene = Scene::builtin("mixed", None).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    let mut sleepers = Vec::new();
    let (mut woken, mut overflow, mut ended) = (0, 0, 0);
    for _ in 0..scene.frames() {
        simulation.step().unwrap();
        let world = simulation.world();
        let is_asleep = |id| world.body(id).map(|body| body.is_asleep()).ok();
        woken += sleepers.iter().filter(|&&id| is_asleep(id) == Some(false)).count();
        sleepers = world.body_ids().into_iter().filter(|&id| is_asleep(id) == Some(true)).collect();
        overflow += world.counters().overflow_contacts;
        ended += world.events().iter().filter(|e| matches!(e, Event::ContactEnd { .. })).count();
        assert!(!world.events().iter().any(|event| matches!(event, Event::Range { .. })));
    }
    // The slab and its load are 43 bodies, and the three stacks leave 8.
    assert!(woken >= 43 + 8 && overflow > 0 && ended > 0, "{woken} {overflow} {ended}");
}

#[test]
fn in_the_shapes_scene_floors_hold_sensors_report_and_bullets_stop() {
    let scene = Scene::builtin("shapes", None).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    let mut events = Vec::new();
    for _ in 0..60 {
        simulation.step().unwrap();
        events.extend_from_slice(simulation.world().events());
    }
    let count = |is: fn(&Event) -> bool| events.iter().filter(|event| is(event)).count();
    assert_eq!(count(|event| matches!(event, Event::SensorEnter { .. })), 2);
    assert_eq!(count(|event| matches!(event, Event::SensorExit { .. })), 1);
    assert_eq!(count(|event| matches!(event, Event::Range { .. })), 0);

    let place = |start: &isostep_scene::Body| body(&simulation, start.id).position().to_f64();
    // After the ground, each floor comes with its nine pieces.
    let (plots, rest) = scene.bodies()[1..].split_at(100);
    for plot in plots.chunks(10) {
        for piece in &plot[1..] {
            let (form, floor) = (&piece.shapes[0].geometry, &plot[0].shapes[0].geometry);
            assert!((0.8..1.6).contains(&place(piece)[1]), "{form:?} on {floor:?}");
        }
    }
    assert!((place(&rest[0])[1] - 0.2).abs() < 0.01, "the ball did not fall through the hole");
    let [.., pane, plain, plate, fast] = rest else { panic!() };
    assert!(place(plain)[0] < place(pane)[0] && place(fast)[0] < place(plate)[0]);
    assert!(place(plate) != plate.position);
    let puck = rest.iter().find(|body| body.shapes[0].friction == 0.0).unwrap();
    assert_near(body(&simulation, puck.id).velocity().to_f64(), puck.velocity);

    let answers = simulation.answers().unwrap();
    assert!(!answers.contains(&Answer::Nearest(None)));
    let [.., hole, past_sensor, at_sensor] = &answers[..] else { panic!() };
    let distances = [hole, past_sensor, at_sensor].map(|answer| match answer {
        Answer::Nearest(Some(hit)) => hit.distance.to_f64(),
        other => panic!("{other:?}"),
    });
    assert_near(distances, [5.0, 5.0, 2.75]);
}
