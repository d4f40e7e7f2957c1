//! Lists past their limit are refused before they are gathered.

use std::iter::repeat_n;

use crate::support::*;

fn unread<T>(count: usize) -> impl Iterator<Item = T> {
    repeat_n((), count).map(|()| panic!("a list that is too long was read"))
}

#[test]
fn a_list_that_tells_of_too_many_items_is_not_read() {
    let (count, corners) = (1 << 30, [[0, 0, 0], [1, 0, 0], [0, 0, 1]]);
    let refusals = [
        ("points", 1 << 22, Hull::new(unread::<V>(count)).err()),
        ("points", 1 << 24, Cluster::new(unread::<V>(count), 1).err()),
        ("vertices", 1 << 25, Mesh::new(unread::<V>(count), [[0, 1, 2]]).err()),
        ("triangles", 1 << 25, Mesh::new(corners, unread(count)).err()),
        ("heights", 1 << 27, HeightField::new(1 << 15, unread::<f64>(count), [1, 1]).err()),
        ("samples", 1 << 25, Sdf::from_samples([1 << 10; 3], 1, unread::<f64>(count)).err()),
    ];
    for (field, most, error) in refusals {
        let expected = format!("{field}: must number at most {most}, not {count}");
        assert_eq!(error.unwrap().to_string(), expected);
    }
}

#[test]
fn a_list_of_unknown_length_is_read_only_up_to_its_limit() {
    let mut world = world(awake());
    let agent = world.add_agent(AgentDef::default()).unwrap();
    let untold = |count: usize| repeat_n([1, 2], count).filter(|_| true);
    world.set_goal_via(agent, [0, 0], untold(65_535)).unwrap();
    for count in [65_536, usize::MAX] {
        let error = world.set_goal_via(agent, [0, 0], untold(count)).unwrap_err();
        assert_eq!(error.to_string(), "via: must number at most 65535");
    }
}
