/* A yard with a little of everything, run for three seconds with a rollback half way. It prints the
 * state hash, which is the one that the same calls reach in Rust.
 *
 *     cargo build --release -p isostep-capi
 *     cc capi/examples/yard.c -Icapi/include target/release/libisostep_c.a -lpthread -ldl -lm
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "isostep.h"

static void check(IsostepStatus status) {
    if (status != ISOSTEP_OK) {
        fprintf(stderr, "error %" PRId32 ": %s\n", status, isostep_last_error());
        exit(1);
    }
}

static IsostepBodyId put(IsostepWorld *world, uint32_t kind, IsostepVec3 at, IsostepShapeDef shape) {
    IsostepBodyDef def = isostep_body_def_default();
    IsostepBodyId id;
    def.kind = kind;
    def.position = at;
    check(isostep_body_add(world, &def, &id));
    check(isostep_shape_add(world, id, &shape, NULL));
    return id;
}

static IsostepShapeDef box(double x, double y, double z) {
    IsostepShapeDef shape = isostep_shape_def_default(ISOSTEP_SHAPE_BOX);
    shape.half_extents = (IsostepVec3){x, y, z};
    return shape;
}

static void build(IsostepWorld *world) {
    IsostepBodyId ground = put(world, ISOSTEP_BODY_STATIC, (IsostepVec3){0, -1, 0}, box(50, 1, 50));
    for (int level = 0; level < 5; level++) {
        put(world, ISOSTEP_BODY_DYNAMIC, (IsostepVec3){0, 0.5 + level, 0}, box(0.5, 0.5, 0.5));
    }

    const IsostepVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    IsostepGeometry *hull;
    check(isostep_geometry_hull(corners, 4, &hull));
    IsostepShapeDef rock = isostep_shape_def_default(ISOSTEP_SHAPE_GEOMETRY);
    rock.geometry = hull;
    put(world, ISOSTEP_BODY_DYNAMIC, (IsostepVec3){0, 8, 0}, rock);
    isostep_geometry_destroy(hull);

    IsostepBodyId arm = put(world, ISOSTEP_BODY_DYNAMIC, (IsostepVec3){6, 1, 0}, box(2, 0.25, 0.25));
    IsostepJointDef hinge = isostep_joint_def_default(ISOSTEP_JOINT_HINGE, ground, arm);
    hinge.motor = isostep_motor(ISOSTEP_MOTOR_VELOCITY, 1, 10000);
    check(isostep_joint_add(world, &hinge, NULL));

    IsostepCharacterDef hero = isostep_character_def_default();
    hero.position = (IsostepVec3){-3, 0, 0};
    hero.walk = (IsostepFlat){2, 0};
    check(isostep_character_add(world, &hero, NULL));

    for (int lane = 0; lane < 20; lane++) {
        IsostepAgentDef agent = isostep_agent_def_default();
        IsostepBodyId id;
        agent.position = (IsostepVec3){lane, 0, 10};
        check(isostep_agent_add(world, &agent, &id));
        check(isostep_agent_set_goal(world, id, (IsostepFlat){lane, 12}, NULL, 0));
    }
}

/* Returns how many agents arrived. */
static int play(IsostepWorld *world, int frames) {
    int arrivals = 0;
    while (frames-- > 0) {
        IsostepEvent events[256];
        size_t count;
        check(isostep_world_step(world));
        check(isostep_world_events(world, events, 256, &count));
        for (size_t index = 0; index < count && index < 256; index++) {
            arrivals += events[index].kind == ISOSTEP_EVENT_ARRIVAL;
        }
    }
    return arrivals;
}

int main(void) {
    IsostepWorld *world;
    IsostepRules rules = isostep_rules_default();
    check(isostep_world_create(&rules, &world));
    check(isostep_world_set_threads(world, 2));
    build(world);
    int arrivals = play(world, 90);

    IsostepCheckpoint *confirmed = isostep_checkpoint_create();
    check(isostep_world_checkpoint(world, confirmed));
    check(isostep_body_apply_impulse(world, 2, (IsostepVec3){0, 9000, 0}));
    play(world, 30);
    check(isostep_world_roll_back(world, confirmed));
    isostep_checkpoint_destroy(confirmed);
    arrivals += play(world, 90);

    IsostepQuery ray = isostep_query_default(ISOSTEP_QUERY_RAY, (IsostepVec3){6, 10, 0});
    IsostepHit hit;
    ray.direction.y = -1;
    ray.max_distance = 100;
    check(isostep_query_nearest(world, &ray, &hit));

    uint64_t hash;
    check(isostep_world_hash(world, &hash));
    printf("%d arrived, body %" PRIu64 " is %.2f m down, hash %016" PRIx64 "\n", arrivals,
           hit.shape.body, hit.distance, hash);
    isostep_world_destroy(world);
    return 0;
}
