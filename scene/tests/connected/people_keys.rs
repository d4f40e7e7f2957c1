//! The `character` and `agent` tables.

use isostep::{AgentDef, BodyDef, CharacterDef, Filter, Rules, ShapeDef, World};

use crate::*;

const PLAZA: &str = "[[body]]
id = 1
kind = 'static'
position = [0, -1, 0]
shape = [{ type = 'box', half_extents = [50, 1, 50] }]
[[character]]
id = 2
walk = [2, 0]
[[agent]]
id = 3
position = [0, 0, 5]
goal = [3, 9]
via = [[3, 5]]
[[command]]
frame = 1
type = 'set_velocity'
body = 3
value = [1, 0, 0]
";

fn agent_feet(simulation: &Simulation, id: u64) -> DVec3 {
    simulation.world().agent(BodyId::new(id)).unwrap().position().to_f64().into()
}

#[test]
fn the_keys_and_their_defaults_make_the_world_that_the_calls_make() {
    let (character, agent) = (CharacterDef::default(), AgentDef::default());
    let filter = Filter::default().layers(3).mask(5).group(7);
    let common = "position = [1, 2, 3], radius = 0.2, height = 1.5, step_height = 0.25, mass = 60, \
                  layers = 3, mask = 5, group = 7";
    let cases = [
        ("character = [{}]\nagent = [{}]".to_owned(), character.clone(), agent.clone()),
        (
            format!(
                "character = [{{ {common}, max_slope_degrees = 30, walk = [4, 5], \
                 snap_distance = 0.5, skin = 0.01, strength = 90 }}]
                 agent = [{{ {common}, speed = 2, goal = [6, 7], via = [[8, 9], [10, 11]] }}]"
            ),
            (character.at([1, 2, 3]).radius(0.2).height(1.5).step_height(0.25).mass(60))
                .filter(filter)
                .max_slope(std::f64::consts::FRAC_PI_6)
                .walk([4, 5])
                .snap_distance(0.5)
                .skin(0.01)
                .strength(90),
            (agent.at([1, 2, 3]).radius(0.2).height(1.5).step_height(0.25).mass(60))
                .filter(filter)
                .speed(2)
                .goal([6, 7])
                .via([[8, 9], [10, 11]]),
        ),
    ];
    for (text, character, agent) in cases {
        let mut world = World::new(Rules::default()).unwrap();
        let post = world.add_body(BodyDef::fixed()).unwrap();
        world.add_shape(post, ShapeDef::sphere(1)).unwrap();
        world.add_character(character).unwrap();
        world.add_agent(agent).unwrap();
        let text =
            text + "\nbody = [{ kind = 'static', shape = [{ type = 'sphere', radius = 1 }] }]";
        assert_eq!(hash(&text, 0), world.hash().to_string(), "{text}");
    }
}

#[test]
fn missing_ids_go_to_bodies_characters_agents_and_then_cloths() {
    let text = r#"{
        "cloth": [{"origin": [0, 0, 0], "u": [1, 0, 0], "v": [0, 0, 1], "resolution": [2, 2]}],
        "agent": [{}, {"id": 20}, {}], "character": [{"id": 4}, {}], "body": [{"mass": 1}]}"#;
    let scene = Scene::parse("a.json", text, Format::Json).unwrap();
    let ids = (scene.bodies().iter().map(|it| it.id))
        .chain(scene.characters().iter().map(|it| it.id))
        .chain(scene.agents().iter().map(|it| it.id))
        .chain(scene.particle_sets().map(|it| it.id));
    assert_eq!(ids.collect::<Vec<_>>(), [21, 4, 22, 23, 20, 24, 25]);
}

#[test]
fn the_order_of_entries_with_ids_has_no_effect() {
    let entry = |id: u32| {
        let (list, aim) =
            if id.is_multiple_of(2) { ("agent", "goal") } else { ("character", "walk") };
        let x = f64::from(id) - 14.0;
        format!("[[{list}]]\nid = {id}\nposition = [{x}, 0, 2]\n{aim} = [{}, 0]\n", -x / 4.0)
    };
    let forwards: String = (10..20).map(entry).collect();
    let backwards: String = (10..20).rev().map(entry).collect();
    assert_eq!(hash(&format!("{PLAZA}{forwards}"), 150), hash(&(backwards + PLAZA), 150));
}

#[test]
fn a_character_walks_and_an_agent_reaches_its_goal_by_its_waypoint() {
    let simulation = run(PLAZA, 130).unwrap();
    assert!(position(&simulation, 2).distance(DVec3::new(2.0 * 130.0 / 60.0, 0.005, 0.0)) < 1e-3);
    assert!(agent_feet(&simulation, 3).distance(DVec3::new(3.0, 0.0, 5.0)) < 0.7);
    assert!(agent_feet(&run(PLAZA, 500).unwrap(), 3).distance(DVec3::new(3.0, 0.0, 9.0)) < 0.3);
}

#[test]
fn commands_move_throw_and_remove_them() {
    let order = |kind: &str, value: &str| {
        let one = |id| format!("[[command]]\nframe = 5\ntype = '{kind}'\nbody = {id}\n{value}\n");
        run(&format!("{PLAZA}{}{}", one(2), one(3)), 35).unwrap()
    };
    let fall = 9.81 / 8.0;
    for (kind, value, height) in [
        ("set_position", "value = [20, 9, 20]", 9.0 - fall),
        ("set_velocity", "value = [0, 6, 0]", 3.0 - fall),
        ("impulse", "value = [0, 480, 0]", 3.0 - fall),
    ] {
        let simulation = order(kind, value);
        assert_near(position(&simulation, 2).y, height, 0.01);
        assert_near(agent_feet(&simulation, 3).y, height, 0.05);
    }
    let emptied = order("remove", "");
    assert_eq!((emptied.world().body_count(), emptied.world().agent_count()), (1, 0));
}

#[test]
fn a_mistake_is_placed_at_its_key() {
    let (walk, via, last) = ("walk = [2, 0]", "via = [[3, 5]]", "value = [1, 0, 0]");
    let joint = format!("{last}\n[[joint]]\ntype = 'ball'\na = 2\nb = 3");
    assert_each_refused(
        PLAZA,
        &[
            (walk, "wlak = [2, 0]", 8, "character[0].wlak", "nearest known key is `walk`"),
            (walk, "walk = [2, 0, 0]", 8, "character[0].walk", "a list of 2"),
            (walk, "walk = [3000, 0]", 8, "character[0].walk", "2047"),
            (walk, "radius = 0", 8, "character[0].radius", "0.01"),
            (walk, "height = 0.5", 8, "character[0].height", "twice the radius"),
            (walk, "step_height = -1", 8, "character[0].step_height", "from 0"),
            (walk, "max_slope_degrees = 90", 8, "character[0].max_slope_degrees", "0 to 89"),
            ("id = 2", "id = 1", 7, "character[0].id", "body[0] already has it"),
            ("id = 3", "id = 2", 10, "agent[0].id", "character[0] already has it"),
            (via, "via = [3, 5]", 13, "agent[0].via[0]", "a list of 2"),
            (via, "via = [[1e10, 5]]", 13, "agent[0].via", "8"),
            (via, "sped = 1", 13, "agent[0].sped", "nearest known key is `speed`"),
            (via, "speed = -1", 13, "agent[0].speed", "from 0"),
            ("goal = [3, 9]", "", 13, "agent[0].via", "without a goal"),
            ("'set_velocity'", "'torque'", 17, "command[0].body", "3 is an agent"),
            ("set_velocity'\nbody = 3", "force'\nbody = 2", 17, "command[0].body", "a character"),
            (last, &joint, 22, "joint[0].b", "3 is an agent"),
        ],
    );
}
