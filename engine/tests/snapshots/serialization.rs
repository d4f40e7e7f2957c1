//! The `serde` feature.

use crate::support::*;
use crate::zoo::*;

#[test]
fn worlds_snapshots_deltas_commands_and_ids_pass_through_serde() {
    let mut world = zoo();
    let base = world.snapshot();
    world.run(30);
    let (id, delta) = (BodyId::new(6), base.delta_to(&world.snapshot()));
    let text = serde_json::to_string(&(&world, base, delta, Command::remove_body(id), id)).unwrap();
    let (mut twin, base, delta, command, same): (World, Snapshot, Delta, Command, BodyId) =
        serde_json::from_str(&text).unwrap();
    assert!(
        text.ends_with(",6]") && same == id && base.patched(&delta).unwrap() == world.snapshot()
    );
    world.remove_body(id).unwrap();
    twin.apply(&command).unwrap();
    assert!(play(&mut twin, 0, 30) == play(&mut world, 0, 30));

    let error = serde_json::from_str::<Snapshot>("[1, 2, 3]").unwrap_err();
    assert!(error.to_string().starts_with("it is not an Isostep snapshot"));
}
