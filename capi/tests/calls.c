/* Every function and every field. It prints a hash after each part, which programs.rs reaches too. */
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "isostep.h"

#define OK(call) ((call) == ISOSTEP_OK ? (void)0 : (puts(isostep_last_error()), fflush(stdout), assert(!#call)))
#define FAILS(call, code, text) assert((call) == ISOSTEP_##code && strstr(isostep_last_error(), text))
#define NEAR(value, expected) assert(fabs((value) - (expected)) < 2e-3)
#define V(x, y, z) ((IsostepVec3){x, y, z})

static IsostepWorld *world;
static const IsostepFilter FILTER = {3, 5, 7};

static uint64_t hash_of(const IsostepWorld *it) {
    uint64_t hash;
    OK(isostep_world_hash(it, &hash));
    return hash;
}

static void part(int frames) {
    while (frames--) OK(isostep_world_step(world));
    printf("%016" PRIx64 "\n", hash_of(world));
}

static void rules(void) {
    IsostepRules rules = {V(0, -5, 0), 50, 6, 2, 3, 20, 7, 4, 0.03, 0.04, 9, 0.06, 0.7, 300, 200, false, true};
    OK(isostep_world_create(&rules, &world));
    part(0);
    rules = isostep_rules_default();
    OK(isostep_world_set_rules(world, &rules));
    part(0);
}

static void bodies(void) {
    IsostepBodyDef def = {7, 99, V(1, 2, 3), {0, 1, 0, 1}, V(0, 5, 6), V(7, 0, 9), 0.1, 0.2, 0.3, 4,
                          ISOSTEP_BODY_DYNAMIC, ISOSTEP_AXIS_X, ISOSTEP_AXIS_Y, false, true};
    IsostepBody body;
    OK(isostep_body_add(world, &def, NULL));
    OK(isostep_body_get(world, 7, &body));
    assert(body.user_data == 99 && body.position.z == 3 && body.velocity.y == 5 && body.mass == 4);
    assert(body.angular_velocity.x == 7 && body.kind == ISOSTEP_BODY_DYNAMIC && !body.asleep);
    IsostepShapeDef shape = {NULL, V(0.1, 0.2, 0.3), 0.4, 0.5, V(0, 1, 0), {1, 0, 0, 2}, 50, 0.2, 0.3, 0.4, FILTER, 0, false};
    for (shape.kind = 0; shape.kind < ISOSTEP_SHAPE_GEOMETRY; shape.kind++) OK(isostep_shape_add(world, 7, &shape, NULL));
    part(1);

    OK(isostep_body_set_locks(world, 7, 0, ISOSTEP_AXIS_Z));
    OK(isostep_body_set_mass(world, 7, 0));
    OK(isostep_body_set_position(world, 7, V(4, 5, 6)));
    OK(isostep_body_set_rotation(world, 7, (IsostepQuat){1, 2, 3, 4}));
    OK(isostep_body_set_velocity(world, 7, V(1, 0, 2)));
    OK(isostep_body_set_angular_velocity(world, 7, V(2, 1, 0)));
    OK(isostep_body_set_damping(world, 7, 1, 2));
    OK(isostep_body_set_gravity_scale(world, 7, 2));
    OK(isostep_body_set_user_data(world, 7, UINT64_MAX));
    OK(isostep_body_apply_force(world, 7, V(10, 0, 0)));
    OK(isostep_body_apply_force_at(world, 7, V(0, 20, 0), V(1, 1, 1)));
    OK(isostep_body_apply_torque(world, 7, V(0, 30, 0)));
    OK(isostep_body_apply_impulse(world, 7, V(0, 0, 40)));
    OK(isostep_body_apply_impulse_at(world, 7, V(5, 0, 0), V(2, 2, 2)));
    OK(isostep_body_apply_angular_impulse(world, 7, V(6, 0, 0)));
    OK(isostep_body_wake(world, 7));
    OK(isostep_shape_remove(world, (IsostepShapeId){7, 1}));
    OK(isostep_shape_set_filter(world, (IsostepShapeId){7, 2}, (IsostepFilter){1, 2, 3}));
    shape = isostep_shape_def_default(ISOSTEP_SHAPE_SPHERE);
    shape.radius = 2;
    shape.sensor = true;
    OK(isostep_shape_set(world, (IsostepShapeId){7, 0}, &shape));
    part(1);
    OK(isostep_body_get(world, 7, &body));
    assert(body.user_data == UINT64_MAX && body.center_of_mass.x != body.position.x);
}

/* Body 8, with a floor of 20 m at y = 0, and the other kinds in a row high above it. */
static void geometry(void) {
    const IsostepVec3 points[] = {V(0, 0, 0), V(1, 0, 0), V(0, 1, 0), V(0, 0, 1)};
    const IsostepTriangle faces[] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    const double heights[] = {0, 0, 0, 0, 0, NAN};
    IsostepGeometry *all[5];
    OK(isostep_geometry_height_field(heights, 6, 3, 20, 21, &all[0]));
    OK(isostep_geometry_hull(points, 4, &all[1]));
    OK(isostep_geometry_mesh(points, 4, faces, 4, &all[2]));
    OK(isostep_geometry_cluster(points, 4, 0.25, &all[3]));
    OK(isostep_geometry_sdf(all[2], 0.125, &all[4]));
    FAILS(isostep_geometry_sdf(all[1], 0.125, &all[4]), INVALID, "mesh: ");
    IsostepBodyDef def = isostep_body_def_default();
    IsostepBodyId id;
    OK(isostep_body_add(world, &def, &id));
    OK(isostep_body_set_kind(world, id, ISOSTEP_BODY_STATIC));
    for (uint32_t index = 0; index < 5; index++) {
        IsostepShapeDef shape = isostep_shape_def_default(ISOSTEP_SHAPE_GEOMETRY);
        IsostepShapeId made;
        shape.geometry = all[index];
        shape.position.y = 20 * index;
        OK(isostep_shape_add(world, id, &shape, &made));
        assert(made.body == 8 && made.ordinal == index);
        isostep_geometry_destroy(all[index]);
    }
    part(1);
}

static void joints(void) {
    IsostepJointDef def = {5, 8, 7, V(1, 2, 3), V(3, 2, 1), V(1, 0, 0), -1, 2, 1.5, 0, 1e-3, 2, 3e-3, 4, 5e9, 6e9,
                           {0.5, 10, 3, 0.01, 0.2, ISOSTEP_MOTOR_POSITION}, ISOSTEP_JOINT_BALL, true, true, true, true, false, true};
    IsostepJointId id;
    IsostepJoint joint;
    IsostepEvent event;
    size_t count;
    OK(isostep_joint_add(world, &def, NULL));
    part(1);
    OK(isostep_joint_set_motor(world, 5, isostep_motor(ISOSTEP_MOTOR_VELOCITY, 1, 2)));
    for (uint32_t kind = ISOSTEP_JOINT_DISTANCE; kind <= ISOSTEP_JOINT_FIXED; kind++) {
        def = isostep_joint_def_default(kind, 8, 7);
        def.has_length = kind == ISOSTEP_JOINT_DISTANCE;
        def.length = 3;
        OK(isostep_joint_add(world, &def, &id));
    }
    part(1);
    OK(isostep_joint_get(world, id, &joint));
    assert(id == 9 && joint.a == 8 && joint.b == 7 && joint.force.y != 0);
    def.break_force = 1e-3;
    OK(isostep_joint_set(world, id, &def));
    OK(isostep_joint_remove(world, 6));
    part(1);
    OK(isostep_world_events(world, &event, 1, &count));
    assert(count == 1 && event.kind == ISOSTEP_EVENT_JOINT_BREAK && event.joint == 9 && event.b == 7);
    OK(isostep_body_remove(world, 7));
}

static void people(void) {
    IsostepCharacterDef hero = {20, V(2, 0, 2), {1, 0}, 0.4, 1.7, 0.6, 0.2, 0.1, 0.01, 70, 900, FILTER};
    IsostepAgentDef walker = {21, V(8, 0, 8), 0.35, 1.6, 0.25, 2, 60, FILTER};
    const IsostepFlat waypoint = {9, 8}, velocity = {0, 1.5};
    IsostepBodyId runner;
    IsostepCharacter character;
    IsostepAgent agent;
    OK(isostep_character_add(world, &hero, NULL));
    OK(isostep_agent_add(world, &walker, NULL));
    OK(isostep_agent_set_goal(world, 21, (IsostepFlat){9, 9}, &waypoint, 1));
    walker = isostep_agent_def_default();
    walker.position = V(15, 0, 2);
    OK(isostep_agent_add(world, &walker, &runner));
    OK(isostep_agents_set_preferred_velocities(world, &runner, &velocity, 1));
    OK(isostep_world_set_keep_poses(world, true));
    part(120);
    OK(isostep_character_get(world, 20, &character));
    OK(isostep_agent_get(world, 21, &agent));
    assert(character.grounded && character.ground.body == 8 && !character.touches_wall);
    assert(agent.arrived && agent.grounded && agent.waypoints_passed == 1);
    NEAR(character.position.x + character.velocity.x + character.ground_normal.y, 6);
    OK(isostep_agent_set_speed(world, 21, 3));
    OK(isostep_character_set_walk(world, 20, (IsostepFlat){0, 6}));
    OK(isostep_character_jump(world, 20, 2));
    part(1);
}

static void reading(void) {
    IsostepBodyId ids[3] = {0};
    IsostepPose poses[2];
    IsostepTransform shown;
    size_t count;
    uint64_t frame;
    OK(isostep_world_frame(world, &frame));
    OK(isostep_world_body_ids(world, ids, 1, &count));
    assert(frame == 127 && count == 2 && ids[0] == 8 && ids[1] == 0);
    OK(isostep_world_agent_ids(world, NULL, 0, &count));
    assert(count == 2);
    OK(isostep_world_moved_bodies(world, ids, 3, &count));
    assert(count == 1 && ids[0] == 20);
    ids[1] = 22;
    OK(isostep_world_read_poses(world, ids, 2, poses));
    OK(isostep_world_interpolate(world, ids, 1, 0.5f, V(0, 0, 2), &shown));
    NEAR(poses[0].position.z + poses[1].position.x + poses[1].rotation.w, 18.1);
    NEAR(shown.position[2] + shown.rotation[3], 1.05);

    IsostepShapeDef ball = isostep_shape_def_default(ISOSTEP_SHAPE_SPHERE);
    IsostepQuery queries[5];
    IsostepHit hits[5];
    bool found;
    ball.radius = 0.5;
    for (uint32_t kind = 0; kind < 5; kind++) {
        queries[kind] = isostep_query_default(kind, V(5, 3, 15));
        queries[kind].direction.y = -1;
        queries[kind].max_distance = 10;
        queries[kind].shape = &ball;
    }
    OK(isostep_query_nearest_each(world, queries, 5, hits));
    assert(!hits[ISOSTEP_QUERY_OVERLAP].found && !hits[ISOSTEP_QUERY_POINT].found && hits[0].shape.body == 8);
    NEAR(hits[0].distance + hits[1].distance + hits[4].distance + hits[0].normal.y + hits[0].point.z, 24.5);
    queries[4].max_distance = 1000;
    OK(isostep_query_all(world, &queries[4], hits, 2, &count));
    assert(count == 6 && hits[1].shape.body == 20);
    queries[0].ignore = 8;
    OK(isostep_query_any(world, &queries[0], &found));
    queries[1].has_filter = true;
    queries[1].filter.mask = 2;
    OK(isostep_query_nearest(world, &queries[1], hits));
    assert(!found && !hits[0].found);
}

static void saving(void) {
    IsostepBytes *whole, *lean;
    IsostepWorld *copy = NULL;
    const uint64_t before = hash_of(world);
    OK(isostep_world_save(world, true, &whole));
    OK(isostep_world_save(world, false, &lean));
    FAILS(isostep_world_load(isostep_bytes_data(lean), isostep_bytes_size(lean), &copy), UNREADABLE, "needs geometry");
    FAILS(isostep_world_load(isostep_bytes_data(whole), 100, &copy), UNREADABLE, "cut");
    assert(!copy);
    OK(isostep_world_load(isostep_bytes_data(whole), isostep_bytes_size(whole), &copy));
    part(5);
    OK(isostep_world_restore(world, isostep_bytes_data(lean), isostep_bytes_size(lean)));
    assert(hash_of(world) == before && hash_of(copy) == before);
    isostep_bytes_destroy(whole);
    isostep_bytes_destroy(lean);
    isostep_world_destroy(copy);
}

static void refusals(void) {
    const uint64_t before = hash_of(world);
    IsostepBodyDef body = isostep_body_def_default();
    IsostepShapeDef shape = isostep_shape_def_default(ISOSTEP_SHAPE_GEOMETRY);
    IsostepCheckpoint *empty = isostep_checkpoint_create();
    IsostepPose pose;
    FAILS(isostep_world_step(NULL), NULL, "world: is null");
    FAILS(isostep_body_add(world, NULL, NULL), NULL, "def: is null");
    FAILS(isostep_world_hash(world, NULL), NULL, "hash: is null");
    FAILS(isostep_shape_add(world, 8, &shape, NULL), NULL, "geometry: is null");
    FAILS(isostep_world_read_poses(world, NULL, 1, &pose), NULL, "bodies: is null");
    FAILS(isostep_world_read_poses(world, &before, SIZE_MAX, &pose), INVALID, "no list can have");
    FAILS(isostep_body_set_position(world, 8, V(NAN, 0, 0)), INVALID, "position: ");
    FAILS(isostep_body_set_kind(world, 8, 3), INVALID, "kind: 3 is not one of the ISOSTEP_BODY_");
    FAILS(isostep_body_set_locks(world, 8, 9, 0), INVALID, "translation: 8");
    FAILS(isostep_world_set_threads(world, 0), INVALID, "threads: ");
    FAILS(isostep_world_roll_back(world, empty), INVALID, "is empty");
    FAILS(isostep_body_wake(world, 7), UNKNOWN_ID, "no body has id 7");
    FAILS(isostep_character_jump(world, 21, 1), UNKNOWN_ID, "no character has id 21");
    body.id = 21;
    FAILS(isostep_body_add(world, &body, NULL), REPEATED_ID, "21");
    assert(hash_of(world) == before);
    isostep_checkpoint_destroy(empty);
    isostep_checkpoint_destroy(NULL);
    isostep_world_destroy(NULL);
}

int main(void) {
    assert(!*isostep_last_error());
    rules();
    bodies();
    geometry();
    joints();
    people();
    reading();
    saving();
    refusals();
    isostep_world_destroy(world);
    printf("%s %" PRIu32 "\n", isostep_version(), isostep_simulation_version());
    return 0;
}
