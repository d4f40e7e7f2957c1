//! The `joint` table, and the commands on joints.

use std::f64::consts::{FRAC_PI_2, PI};

use isostep_scene::{Format, Scene};

use crate::{assert_all_differ, assert_each_refused, assert_near, coordinate, hash, position, run};

/// A post, and a kilogram one metre along x from it.
const PAIR: &str = "world.sleep = false
body = [{ kind = 'static' }, { mass = 1, inertia = [1, 1, 1], position = [1, 0, 0] }]
[[joint]]\na = 1\nb = 2\n";

#[test]
fn each_type_leaves_free_what_its_name_says() {
    let after = |keys: &str| position(&run(&format!("{PAIR}{keys}"), 30).unwrap(), 2);
    let pivot = "anchor_a = [0, 0, 0]\n";
    for keys in ["type = 'ball'", "type = 'distance'", "type = 'hinge'\naxis = [0, 0, 1]"] {
        let swung = after(&format!("{pivot}{keys}"));
        assert!(swung.y < -0.5, "{keys}: {swung}");
        assert_near(swung.length(), 1.0, 0.01);
    }
    for keys in ["type = 'fixed'", "type = 'hinge'", "type = 'slider'\naxis = [1, 0, 0]"] {
        assert!(
            after(&format!("{pivot}{keys}")).abs_diff_eq([1.0, 0.0, 0.0].into(), 0.01),
            "{keys}"
        );
    }
    let stopped = after("type = 'slider'\nlimits = [-0.25, 0]");
    assert!(stopped.abs_diff_eq([1.0, -0.25, 0.0].into(), 0.01), "{stopped}");
}

#[test]
fn a_spring_gives_by_its_compliance() {
    let keys = "type = 'distance'\nanchor_a = [1, 1, 0]\ncompliance = 0.001\ndamping = 60";
    assert_near(position(&run(&format!("{PAIR}{keys}"), 120).unwrap(), 2).y, -0.00981, 2e-4);
}

#[test]
fn every_key_reaches_the_engine() {
    let keys = [
        "",
        "anchor_a = [0, 1, 0]",
        "anchor_b = [0, 1, 0]",
        "axis = [1, 0, 0]",
        "limits = [-1, 1]",
        "swing_limit = 1",
        "compliance = 1",
        "compliance = 1\ndamping = 1",
        "angular_compliance = 1",
        "angular_compliance = 1\nangular_damping = 1",
        "break_force = 1",
        "break_torque = 1",
        "collide = true",
        "motor = { speed = 1, max_force = 1 }",
        "motor = { speed = 1, max_force = 2 }",
        "motor = { speed = 1, max_force = 1, damping = 1 }",
        "motor = { target = 1, max_force = 1 }",
        "motor = { target = 1, max_force = 1, max_speed = 1 }",
        "motor = { target = 1, max_force = 1, compliance = 1 }",
    ];
    assert_all_differ(&keys, |keys| hash(&format!("{PAIR}type = 'ball'\n{keys}"), 0));
    assert_near(
        coordinate(&run(&format!("{PAIR}type = 'distance'\nlength = 3"), 0).unwrap(), 1),
        -2.0,
        1e-6,
    );
}

#[test]
fn degrees_mean_the_same_as_radians() {
    let ball = |keys: String| hash(&format!("{PAIR}type = 'ball'\n{keys}"), 5);
    for (key, rest) in [
        ("limits@ = [-#, #]", ""),
        ("swing_limit@ = #", ""),
        ("[joint.motor]\nspeed@ = #", "max_force = 9"),
        ("[joint.motor]\ntarget@ = #", "max_force = 9"),
        ("[joint.motor]\nmax_speed@ = #", "max_force = 9\ntarget = 2"),
    ] {
        let written = |unit, value: f64| {
            ball(format!("{}\n{rest}", key.replace('@', unit).replace('#', &value.to_string())))
        };
        assert_eq!(written("_degrees", 90.0), written("", FRAC_PI_2), "{key}");
    }
}

#[test]
fn json_gives_the_same_joints_as_toml() {
    let toml =
        format!("{PAIR}type = 'hinge'\nlimits = [0, 1]\n[joint.motor]\nspeed = 2\nmax_force = 3");
    let json = r#"{"world": {"sleep": false},
        "joint": [{"type": "Hinge", "a": 1, "b": 2.0, "limits": [0, 1],
                   "motor": {"speed": 2, "max_force": 3}}],
        "body": [{"kind": "static"}, {"mass": 1, "inertia": [1, 1, 1], "position": [1, 0, 0]}]}"#;
    let parsed = |text, format| Scene::parse("a", text, format).unwrap();
    assert_eq!(parsed(&toml, Format::Toml), parsed(json, Format::Json));
}

#[test]
fn joints_have_ids_of_their_own_and_their_order_has_no_effect() {
    let bodies = (1..=5).map(|x| format!("{{ mass = {x}, position = [{x}, 0, 0] }}"));
    let bodies =
        format!("body = [{{ kind = 'static' }}, {}]\n", bodies.collect::<Vec<_>>().join(","));
    let chain = |links: [(&str, u32); 5]| {
        let link =
            |(id, a)| format!("[[joint]]\n{id}\ntype = 'distance'\na = {a}\nb = {}\n", a + 1);
        bodies.clone() + &links.map(link).concat()
    };
    let written = chain([("", 1), ("id = 3", 2), ("", 3), ("id = 1", 4), ("id = 2", 5)]);
    let scene = Scene::parse("a", &written, Format::Toml).unwrap();
    assert_eq!(scene.joints().iter().map(|joint| joint.id).collect::<Vec<_>>(), [4, 3, 5, 1, 2]);
    let shuffled =
        chain([("id = 5", 3), ("id = 2", 5), ("id = 4", 1), ("id = 1", 4), ("id = 3", 2)]);
    assert_eq!(hash(&written, 40), hash(&shuffled, 40));
}

#[test]
fn commands_set_a_motor_take_it_away_and_remove_the_joint() {
    let text = format!(
        "{PAIR}type = 'hinge'
        [[command]]\nframe = 10\ntype = 'set_motor'\njoint = 1
        value = {{ target_degrees = 180, max_force = 1000, max_speed = 6 }}
        [[command]]\nframe = 70\ntype = 'set_motor'\njoint = 1
        [[command]]\nframe = 70\ntype = 'set_angular_velocity'\nbody = 2\nvalue = [0, 1, 0]
        [[command]]\nframe = 130\ntype = 'remove_joint'\njoint = 1"
    );
    for (frames, angle) in [(10, 0.0), (70, PI), (130, PI + 1.0)] {
        assert_near(coordinate(&run(&text, frames).unwrap(), 1), angle, 0.01);
    }
    let freed = run(&text, 160).unwrap();
    assert!(freed.world().joint_count() == 0 && position(&freed, 2).y < -1.0);
}

#[test]
fn a_command_on_a_joint_that_has_broken_does_nothing() {
    let weak = format!("{PAIR}type = 'ball'\nbreak_force = 1\n");
    let command = "[[command]]\nframe = 5\ntype = 'remove_joint'\njoint = 1";
    assert_eq!(run(&weak, 5).unwrap().world().joint_count(), 0);
    assert_eq!(hash(&(weak.clone() + command), 9), hash(&weak, 9));
}

#[test]
fn a_mistake_is_traced_to_its_line() {
    let text = format!(
        "{PAIR}type = 'hinge'\nlimits = [0, 1]\n[joint.motor]\nspeed = 1\nmax_force = 5\n\
         [[joint]]\nid = 9\ntype = 'slider'\na = 2\nb = 1\n\
         [[command]]\nframe = 1\ntype = 'set_motor'\njoint = 9\nvalue = {{ target = 1, max_force = 2 }}"
    );
    let first = |command| format!("[[command]]\nframe = 0\n{command}\n[[command]]");
    let (no_joint, no_body) =
        (first("type = 'remove_joint'\njoint = 9"), first("type = 'remove'\nbody = 2"));
    let limits = "limits = [0, 1]";
    #[rustfmt::skip]
    assert_each_refused(&text, &[
        ("a = 1", "a = 3", 4, "joint[0].a", "no body with id 3"),
        ("b = 2", "b = 1", 5, "joint[0].b", "two different bodies"),
        ("b = 2\n", "", 3, "joint[0]", "`b` is missing"),
        ("'hinge'", "'hinj'", 6, "joint[0].type", "nearest is `hinge`"),
        (limits, "id = 9", 12, "joint[1].id", "joint[0] already has it"),
        (limits, "limit = [0, 1]", 7, "joint[0].limit", "nearest known key is `limits`"),
        (limits, "limits = [1, 0]", 7, "joint[0].limits", "above the high one"),
        (limits, "limits_degrees = [9, 0]", 7, "joint[0].limits_degrees", "in radians"),
        (limits, "limits = [0, 1]\nlimits_degrees = [0, 9]", 8, "joint[0].limits_degrees", "together"),
        (limits, "swing_limit_degrees = 9", 7, "joint[0].swing_limit_degrees", "only to a ball"),
        (limits, "length = 1", 7, "joint[0].length", "only to a distance joint"),
        (limits, "axis = [0, 0, 0]", 7, "joint[0].axis", ""),
        (limits, "anchor_a = [1e30, 0, 0]", 7, "joint[0].anchor_a", ""),
        (limits, "compliance = -1", 7, "joint[0].compliance", ""),
        (limits, "damping = 1", 7, "joint[0].damping", "without compliance"),
        ("speed = 1", "speed = 1e9", 9, "joint[0].motor.speed", ""),
        ("speed = 1", "speed = 1\ntarget = 1", 8, "joint[0].motor", "either"),
        ("speed = 1", "target = 1\ndamping = 1", 10, "joint[0].motor.damping", "without compliance"),
        ("max_force = 5", "max_force = -5", 10, "joint[0].motor.max_force", ""),
        ("b = 1", "b = 1\nlimits_degrees = [0, 9]", 16, "joint[1].limits_degrees", "only to a hinge"),
        ("joint = 9", "joint = 2", 19, "command[0].joint", "no joint with id 2"),
        ("joint = 9", "body = 2", 19, "command[0].body", "takes a `joint`"),
        ("target = 1", "target = 1e9", 20, "command[0].value.target", ""),
        ("target = 1", "target_degrees = 1", 20, "command[0].value.target_degrees", "only to a hinge"),
        ("'slider'", "'fixed'", 20, "command[0].value", "nothing to drive"),
        ("[[command]]", &no_joint, 23, "command[1].joint", "removed at frame 0"),
        ("[[command]]", &no_body, 23, "command[1].joint", "body 2 no longer exists"),
    ]);
}
