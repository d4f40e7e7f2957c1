/* The C interface of Isostep. cbindgen writes this file from capi/src: do not edit it.
 *
 * Units are metres, kilograms, seconds and radians. Quaternions are normalised for you.
 *
 * A call that does not return ISOSTEP_OK has changed nothing, and isostep_last_error() says why.
 * A pointer must not be null unless that is stated, or it is to a list of length zero. The pointer
 * for a new id may always be null. Nothing that is passed in is kept.
 *
 * Any number of threads may make calls that take a const world, while none makes another kind.
 * No struct here will ever change: later releases add new ones, and new functions. */

#ifndef ISOSTEP_H
#define ISOSTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Moved by gravity, forces, contacts and joints.
#define ISOSTEP_BODY_DYNAMIC 0

// Moved by its velocity alone.
#define ISOSTEP_BODY_KINEMATIC 1

// Moved by nothing but the caller.
#define ISOSTEP_BODY_STATIC 2

// The world's x axis.
#define ISOSTEP_AXIS_X 1

// The world's y axis.
#define ISOSTEP_AXIS_Y 2

// The world's z axis.
#define ISOSTEP_AXIS_Z 4

// `a` and `b` began to touch. `a` is the lower id.
#define ISOSTEP_EVENT_CONTACT_BEGIN 1

// `a` and `b` ceased to touch.
#define ISOSTEP_EVENT_CONTACT_END 2

// `b` entered a sensor of `a`.
#define ISOSTEP_EVENT_SENSOR_ENTER 3

// `b` left the sensors of `a`.
#define ISOSTEP_EVENT_SENSOR_EXIT 4

// `joint`, between `a` and `b`, broke and is gone.
#define ISOSTEP_EVENT_JOINT_BREAK 5

// Agent `a` reached its goal.
#define ISOSTEP_EVENT_ARRIVAL 6

// The position of `a` was held at its limit.
#define ISOSTEP_EVENT_POSITION_RANGE 7

// The speed of `a` was held at its limit.
#define ISOSTEP_EVENT_VELOCITY_RANGE 8

// The angular speed of `a` was held at its limit.
#define ISOSTEP_EVENT_ANGULAR_VELOCITY_RANGE 9

// The anchors stay together.
#define ISOSTEP_JOINT_BALL 0

// The anchors keep their distance.
#define ISOSTEP_JOINT_DISTANCE 1

// The bodies turn about the axis.
#define ISOSTEP_JOINT_HINGE 2

// The bodies slide along the axis.
#define ISOSTEP_JOINT_SLIDER 3

// The bodies move as one.
#define ISOSTEP_JOINT_FIXED 4

// No motor.
#define ISOSTEP_MOTOR_NONE 0

// It holds a speed.
#define ISOSTEP_MOTOR_VELOCITY 1

// It goes to a position.
#define ISOSTEP_MOTOR_POSITION 2

// Where a ray first meets each shape.
#define ISOSTEP_QUERY_RAY 0

// Where a convex shape first touches each, as it moves without turning.
#define ISOSTEP_QUERY_CAST 1

// The shapes that a convex shape touches.
#define ISOSTEP_QUERY_OVERLAP 2

// The shapes that a point is in.
#define ISOSTEP_QUERY_POINT 3

// The nearest point on the surface of each shape.
#define ISOSTEP_QUERY_CLOSEST 4

// A sphere.
#define ISOSTEP_SHAPE_SPHERE 0

// A capsule along y.
#define ISOSTEP_SHAPE_CAPSULE 1

// A box.
#define ISOSTEP_SHAPE_BOX 2

// A cylinder along y.
#define ISOSTEP_SHAPE_CYLINDER 3

// A cone with its tip up.
#define ISOSTEP_SHAPE_CONE 4

// Whatever an `IsostepGeometry` is.
#define ISOSTEP_SHAPE_GEOMETRY 5

// Bytes that Isostep made, and has to free.
typedef struct IsostepBytes IsostepBytes;

// A place to keep one frame of a world, in this process. It keeps its buffers from use to use.
typedef struct IsostepCheckpoint IsostepCheckpoint;

// A hull, mesh, height field, cluster or distance field. Any number of shapes and worlds can use it,
// and they keep it alive after it is destroyed.
typedef struct IsostepGeometry IsostepGeometry;

// Bodies, their shapes and joints, characters, agents, and the rules by which they move.
typedef struct IsostepWorld IsostepWorld;

// The id of a body, a character or an agent. Zero names nothing.
typedef uint64_t IsostepBodyId;

// A point or a vector. Every stored one converts to this without loss.
typedef struct IsostepVec3 {
  double x;
  double y;
  double z;
} IsostepVec3;

// Two shapes collide if each is in a layer of the other's mask, and they share no group.
typedef struct IsostepFilter {
  uint32_t layers;
  uint32_t mask;
  // Zero is no group.
  uint32_t group;
} IsostepFilter;

// Describes a crowd agent. Start from `isostep_agent_def_default`.
typedef struct IsostepAgentDef {
  // Zero takes the next of the world's counter.
  IsostepBodyId id;
  // Of its feet.
  struct IsostepVec3 position;
  double radius;
  double height;
  // Zero takes 0.3, or a third of its height if that is less.
  double step_height;
  double speed;
  double mass;
  // Which shapes it meets.
  struct IsostepFilter filter;
} IsostepAgentDef;

// What a call came to. Later releases may add codes.
typedef int32_t IsostepStatus;

// A point or a vector on the ground.
typedef struct IsostepFlat {
  double x;
  double z;
} IsostepFlat;

// An agent as it is now.
typedef struct IsostepAgent {
  // Of its feet.
  struct IsostepVec3 position;
  struct IsostepVec3 velocity;
  uint32_t waypoints_passed;
  bool grounded;
  bool arrived;
} IsostepAgent;

// A rotation. The identity is {0, 0, 0, 1}.
typedef struct IsostepQuat {
  double x;
  double y;
  double z;
  double w;
} IsostepQuat;

// Describes a body. Start from `isostep_body_def_default`.
typedef struct IsostepBodyDef {
  // Zero takes the next of the world's counter.
  IsostepBodyId id;
  // For the host's own use. It is saved, but not hashed.
  uint64_t user_data;
  struct IsostepVec3 position;
  struct IsostepQuat rotation;
  struct IsostepVec3 velocity;
  struct IsostepVec3 angular_velocity;
  double linear_damping;
  double angular_damping;
  double gravity_scale;
  // Zero takes it from the shapes.
  double mass;
  // One of `ISOSTEP_BODY_*`.
  uint32_t kind;
  // Any of `ISOSTEP_AXIS_*`, joined by `|`.
  uint32_t lock_translation;
  // Likewise.
  uint32_t lock_rotation;
  bool gyroscopic;
  // Whether it is kept from passing through bodies that move.
  bool ccd;
} IsostepBodyDef;

// A body as it is now.
typedef struct IsostepBody {
  uint64_t user_data;
  // Its origin.
  struct IsostepVec3 position;
  struct IsostepQuat rotation;
  struct IsostepVec3 center_of_mass;
  // Of its centre of mass.
  struct IsostepVec3 velocity;
  struct IsostepVec3 angular_velocity;
  // Zero unless it is dynamic.
  double mass;
  uint32_t kind;
  bool asleep;
} IsostepBody;

// Describes an upright capsule that walks. Start from `isostep_character_def_default`.
typedef struct IsostepCharacterDef {
  // Zero takes the next of the world's counter.
  IsostepBodyId id;
  // Of its feet.
  struct IsostepVec3 position;
  struct IsostepFlat walk;
  double radius;
  double height;
  double max_slope;
  double step_height;
  // How far it is drawn down to stay on ground that drops away.
  double snap_distance;
  // The gap that it keeps from everything.
  double skin;
  double mass;
  // The greatest force with which it pushes.
  double strength;
  struct IsostepFilter filter;
} IsostepCharacterDef;

// The id of a shape.
typedef struct IsostepShapeId {
  IsostepBodyId body;
  // How many shapes the body had been given before it.
  uint32_t ordinal;
} IsostepShapeId;

// A character as it is now.
typedef struct IsostepCharacter {
  // Of its feet.
  struct IsostepVec3 position;
  struct IsostepVec3 velocity;
  // What it stands on. This and the normal are zero in the air.
  struct IsostepShapeId ground;
  struct IsostepVec3 ground_normal;
  bool grounded;
  bool touches_wall;
  bool touches_ceiling;
} IsostepCharacter;

// The id of a joint. Zero names nothing.
typedef uint64_t IsostepJointId;

// Something that happened in the last step. An id that does not apply is zero.
typedef struct IsostepEvent {
  IsostepBodyId a;
  IsostepBodyId b;
  IsostepJointId joint;
  // One of `ISOSTEP_EVENT_*`. Pass over any that you do not know.
  uint32_t kind;
} IsostepEvent;

// Three indices from zero, counter-clockwise from outside.
typedef struct IsostepTriangle {
  uint32_t a;
  uint32_t b;
  uint32_t c;
} IsostepTriangle;

// What drives a joint's coordinate. Start from `isostep_motor`.
typedef struct IsostepMotor {
  // A speed or a position.
  double target;
  double max_force;
  // For a position motor. Zero is no limit.
  double max_speed;
  // Makes a position motor a spring.
  double compliance;
  double damping;
  // One of `ISOSTEP_MOTOR_*`.
  uint32_t kind;
} IsostepMotor;

// Describes a joint. Start from `isostep_joint_def_default`.
typedef struct IsostepJointDef {
  // Zero takes the next of the world's counter.
  IsostepJointId id;
  IsostepBodyId a;
  IsostepBodyId b;
  // In `a`'s frame, if `has_anchor_a`. One that is left out is put where the other is, and with
  // neither they are at `b`'s origin. Those of a distance joint are then at their bodies'
  // origins.
  struct IsostepVec3 anchor_a;
  // In `b`'s frame, if `has_anchor_b`.
  struct IsostepVec3 anchor_b;
  // In `a`'s frame.
  struct IsostepVec3 axis;
  // The range of the coordinate, if `has_limits`.
  double low;
  double high;
  // For a ball, if `has_swing_limit`.
  double swing_limit;
  // For a distance joint, if `has_length`. Otherwise it keeps the one that it starts with.
  double length;
  // In m/N. Zero is rigid.
  double compliance;
  double damping;
  double angular_compliance;
  double angular_damping;
  // Zero never breaks.
  double break_force;
  // Likewise.
  double break_torque;
  struct IsostepMotor motor;
  // One of `ISOSTEP_JOINT_*`.
  uint32_t kind;
  bool has_anchor_a;
  bool has_anchor_b;
  bool has_limits;
  bool has_swing_limit;
  bool has_length;
  // Whether its two bodies still collide.
  bool collide;
} IsostepJointDef;

// A joint as it is now.
typedef struct IsostepJoint {
  IsostepBodyId a;
  IsostepBodyId b;
  // A hinge's angle, a ball's twist, a slider's travel, or a distance less its length.
  double coordinate;
  // What it last put on `b`, in world axes.
  struct IsostepVec3 force;
  struct IsostepVec3 torque;
} IsostepJoint;

// Where a body's origin or an agent's feet are, exactly.
typedef struct IsostepPose {
  struct IsostepVec3 position;
  struct IsostepQuat rotation;
} IsostepPose;

// A pose to draw, measured from some origin near the camera.
typedef struct IsostepTransform {
  float position[3];
  // x, y, z and w.
  float rotation[4];
} IsostepTransform;

// Describes a shape. Start from `isostep_shape_def_default`.
typedef struct IsostepShapeDef {
  // For `ISOSTEP_SHAPE_GEOMETRY`.
  const struct IsostepGeometry *geometry;
  // For a box.
  struct IsostepVec3 half_extents;
  // For a sphere, capsule, cylinder or cone.
  double radius;
  // For a capsule, without its caps, and for a cylinder or cone.
  double half_height;
  // In its body's frame.
  struct IsostepVec3 position;
  struct IsostepQuat rotation;
  double density;
  double friction;
  // Zero takes the sliding one.
  double static_friction;
  double restitution;
  struct IsostepFilter filter;
  // One of `ISOSTEP_SHAPE_*`.
  uint32_t kind;
  // A sensor has no mass and no contacts, and reports what enters and leaves it.
  bool sensor;
} IsostepShapeDef;

// A question about a world's shapes. Start from `isostep_query_default`.
typedef struct IsostepQuery {
  // The convex shape of a cast or an overlap.
  const struct IsostepShapeDef *shape;
  struct IsostepVec3 origin;
  // For a ray or a cast, of any length but zero.
  struct IsostepVec3 direction;
  // For a ray, a cast or a closest point.
  double max_distance;
  // A body to pass over, or zero.
  IsostepBodyId ignore;
  // If `has_filter`, it sees only what a shape with this filter would collide with.
  struct IsostepFilter filter;
  // One of `ISOSTEP_QUERY_*`.
  uint32_t kind;
  bool has_filter;
  // Whether it sees sensors too.
  bool sensors;
} IsostepQuery;

// An answer. All of it is zero for a miss.
typedef struct IsostepHit {
  struct IsostepShapeId shape;
  double distance;
  struct IsostepVec3 point;
  struct IsostepVec3 normal;
  // The triangle or the sphere of a cluster, or else zero.
  uint32_t part;
  bool found;
} IsostepHit;

// The settings that are part of the result. Start from `isostep_rules_default`.
typedef struct IsostepRules {
  struct IsostepVec3 gravity;
  // Frames a second.
  uint32_t hz;
  uint32_t substeps;
  // How many times a frame contacts are found. It must divide the substeps.
  uint32_t collision_passes;
  uint32_t particle_steps;
  // The stiffness of contacts. Zero follows the substep rate.
  double contact_hz;
  double contact_damping;
  // The fastest that overlapping shapes are pushed apart.
  double push_speed;
  double margin;
  double reuse_distance;
  // The ratio of masses from which joints are solved all at once.
  double exact_joints;
  double sleep_speed;
  double sleep_time;
  double max_speed;
  double max_angular_speed;
  bool sleep;
  // Whether a pair takes the smaller restitution of its shapes, and not the larger.
  bool least_restitution;
} IsostepRules;

// It worked.
#define ISOSTEP_OK 0

// A pointer is null.
#define ISOSTEP_NULL 1

// A value is out of range, or does not suit the call.
#define ISOSTEP_INVALID 2

// An id names nothing.
#define ISOSTEP_UNKNOWN_ID 3

// An id is already in use.
#define ISOSTEP_REPEATED_ID 4

// The thread is not in the default floating-point mode.
#define ISOSTEP_FLOAT_ENVIRONMENT 5

// Stored data is cut short, damaged, too new, or lacks its geometry.
#define ISOSTEP_UNREADABLE 6

// A bug in Isostep. If the call could change a world, that world is good only for destroying.
#define ISOSTEP_INTERNAL 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A person who stands at the origin.
struct IsostepAgentDef isostep_agent_def_default(void);

// Adds an agent, which stands until it has a goal or a velocity. `isostep_body_remove` removes it.
IsostepStatus isostep_agent_add(struct IsostepWorld *world,
                                const struct IsostepAgentDef *def,
                                IsostepBodyId *id);

// Sends an agent to a goal, by way of `count` waypoints.
IsostepStatus isostep_agent_set_goal(struct IsostepWorld *world,
                                     IsostepBodyId agent,
                                     struct IsostepFlat goal,
                                     const struct IsostepFlat *waypoints,
                                     size_t count);

// Sets how fast it walks to a goal.
IsostepStatus isostep_agent_set_speed(struct IsostepWorld *world,
                                      IsostepBodyId agent,
                                      double speed);

// Gives each of `count` agents a velocity to keep to, in place of its route.
IsostepStatus isostep_agents_set_preferred_velocities(struct IsostepWorld *world,
                                                      const IsostepBodyId *agents,
                                                      const struct IsostepFlat *velocities,
                                                      size_t count);

// Reads an agent.
IsostepStatus isostep_agent_get(const struct IsostepWorld *world,
                                IsostepBodyId agent,
                                struct IsostepAgent *state);

// A dynamic body at rest at the origin.
struct IsostepBodyDef isostep_body_def_default(void);

// Adds a body with no shapes.
IsostepStatus isostep_body_add(struct IsostepWorld *world,
                               const struct IsostepBodyDef *def,
                               IsostepBodyId *id);

// Removes a body with its shapes and joints, or a character, or an agent.
IsostepStatus isostep_body_remove(struct IsostepWorld *world, IsostepBodyId body);

// Reads a body, or that of a character.
IsostepStatus isostep_body_get(const struct IsostepWorld *world,
                               IsostepBodyId body,
                               struct IsostepBody *state);

// Teleports a body, a character or an agent.
IsostepStatus isostep_body_set_position(struct IsostepWorld *world,
                                        IsostepBodyId body,
                                        struct IsostepVec3 position);

// Turns a body about its origin.
IsostepStatus isostep_body_set_rotation(struct IsostepWorld *world,
                                        IsostepBodyId body,
                                        struct IsostepQuat rotation);

// Sets the velocity of a body, or throws a character or an agent.
IsostepStatus isostep_body_set_velocity(struct IsostepWorld *world,
                                        IsostepBodyId body,
                                        struct IsostepVec3 velocity);

// Sets the angular velocity, in world axes.
IsostepStatus isostep_body_set_angular_velocity(struct IsostepWorld *world,
                                                IsostepBodyId body,
                                                struct IsostepVec3 velocity);

// Changes what moves a body, to one of `ISOSTEP_BODY_*`.
IsostepStatus isostep_body_set_kind(struct IsostepWorld *world, IsostepBodyId body, uint32_t kind);

// Sets the mass, or with zero takes it from the shapes.
IsostepStatus isostep_body_set_mass(struct IsostepWorld *world, IsostepBodyId body, double mass);

// Sets the axes along which a body cannot move, and those about which it cannot turn.
IsostepStatus isostep_body_set_locks(struct IsostepWorld *world,
                                     IsostepBodyId body,
                                     uint32_t translation,
                                     uint32_t rotation);

// Has its velocities decay as exp(-damping t).
IsostepStatus isostep_body_set_damping(struct IsostepWorld *world,
                                       IsostepBodyId body,
                                       double linear,
                                       double angular);

// Multiplies gravity for one body.
IsostepStatus isostep_body_set_gravity_scale(struct IsostepWorld *world,
                                             IsostepBodyId body,
                                             double scale);

// Changes the user data. It wakes nothing.
IsostepStatus isostep_body_set_user_data(struct IsostepWorld *world,
                                         IsostepBodyId body,
                                         uint64_t user_data);

// Wakes a body and its island.
IsostepStatus isostep_body_wake(struct IsostepWorld *world, IsostepBodyId body);

// Applies a force at the centre of mass throughout the next step.
IsostepStatus isostep_body_apply_force(struct IsostepWorld *world,
                                       IsostepBodyId body,
                                       struct IsostepVec3 force);

// Applies a force at a point in the world throughout the next step.
IsostepStatus isostep_body_apply_force_at(struct IsostepWorld *world,
                                          IsostepBodyId body,
                                          struct IsostepVec3 force,
                                          struct IsostepVec3 point);

// Applies a torque throughout the next step.
IsostepStatus isostep_body_apply_torque(struct IsostepWorld *world,
                                        IsostepBodyId body,
                                        struct IsostepVec3 torque);

// Changes the momentum of a body, a character or an agent at once.
IsostepStatus isostep_body_apply_impulse(struct IsostepWorld *world,
                                         IsostepBodyId body,
                                         struct IsostepVec3 impulse);

// Applies an impulse at a point in the world.
IsostepStatus isostep_body_apply_impulse_at(struct IsostepWorld *world,
                                            IsostepBodyId body,
                                            struct IsostepVec3 impulse,
                                            struct IsostepVec3 point);

// Changes the angular momentum at once.
IsostepStatus isostep_body_apply_angular_impulse(struct IsostepWorld *world,
                                                 IsostepBodyId body,
                                                 struct IsostepVec3 impulse);

// A person who stands at the origin.
struct IsostepCharacterDef isostep_character_def_default(void);

// Adds a character. It is a kinematic body, and the functions for bodies take its id.
IsostepStatus isostep_character_add(struct IsostepWorld *world,
                                    const struct IsostepCharacterDef *def,
                                    IsostepBodyId *id);

// Sets the velocity at which it tries to walk from now on.
IsostepStatus isostep_character_set_walk(struct IsostepWorld *world,
                                         IsostepBodyId character,
                                         struct IsostepFlat velocity);

// Gives it an upward speed, even in the air.
IsostepStatus isostep_character_jump(struct IsostepWorld *world,
                                     IsostepBodyId character,
                                     double speed);

// Reads a character.
IsostepStatus isostep_character_get(const struct IsostepWorld *world,
                                    IsostepBodyId character,
                                    struct IsostepCharacter *state);

// Lists what happened in the last step, in an order that comes from ids alone. It writes as many
// as `capacity` allows, and sets `count` to the number in all.
IsostepStatus isostep_world_events(const struct IsostepWorld *world,
                                   struct IsostepEvent *events,
                                   size_t capacity,
                                   size_t *count);

// Makes the convex hull of some points.
IsostepStatus isostep_geometry_hull(const struct IsostepVec3 *points,
                                    size_t count,
                                    struct IsostepGeometry **geometry);

// Makes a triangle mesh. For a dynamic body it must be closed.
IsostepStatus isostep_geometry_mesh(const struct IsostepVec3 *vertices,
                                    size_t vertex_count,
                                    const struct IsostepTriangle *triangles,
                                    size_t triangle_count,
                                    struct IsostepGeometry **geometry);

// Makes a height field. Height `i + columns * k` is at `(i * dx, height, k * dz)`, and NaN is a
// hole.
IsostepStatus isostep_geometry_height_field(const double *heights,
                                            size_t count,
                                            size_t columns,
                                            double dx,
                                            double dz,
                                            struct IsostepGeometry **geometry);

// Makes a cluster of spheres.
IsostepStatus isostep_geometry_cluster(const struct IsostepVec3 *points,
                                       size_t count,
                                       double radius,
                                       struct IsostepGeometry **geometry);

// Bakes a signed distance field from a closed mesh.
IsostepStatus isostep_geometry_sdf(const struct IsostepGeometry *mesh,
                                   double voxel_size,
                                   struct IsostepGeometry **geometry);

// Frees a handle, which may be null.
void isostep_geometry_destroy(struct IsostepGeometry *geometry);

// A motor of one of `ISOSTEP_MOTOR_*`.
struct IsostepMotor isostep_motor(uint32_t kind, double target, double max_force);

// A rigid joint of one of `ISOSTEP_JOINT_*`, with no limits.
struct IsostepJointDef isostep_joint_def_default(uint32_t kind, IsostepBodyId a, IsostepBodyId b);

// Joins two bodies. The pose in which they lie is its starting pose.
IsostepStatus isostep_joint_add(struct IsostepWorld *world,
                                const struct IsostepJointDef *def,
                                IsostepJointId *id);

// Gives a joint new settings. It keeps its starting pose.
IsostepStatus isostep_joint_set(struct IsostepWorld *world,
                                IsostepJointId joint,
                                const struct IsostepJointDef *def);

// Replaces a joint's motor.
IsostepStatus isostep_joint_set_motor(struct IsostepWorld *world,
                                      IsostepJointId joint,
                                      struct IsostepMotor motor);

// Removes a joint.
IsostepStatus isostep_joint_remove(struct IsostepWorld *world, IsostepJointId joint);

// Reads a joint.
IsostepStatus isostep_joint_get(const struct IsostepWorld *world,
                                IsostepJointId joint,
                                struct IsostepJoint *state);

// Lists the bodies and characters, by rising id. It writes as many as `capacity` allows, and sets
// `count` to the number in all.
IsostepStatus isostep_world_body_ids(const struct IsostepWorld *world,
                                     IsostepBodyId *ids,
                                     size_t capacity,
                                     size_t *count);

// Lists the agents, by rising id. It writes as many as `capacity` allows, and sets `count` to the
// number in all.
IsostepStatus isostep_world_agent_ids(const struct IsostepWorld *world,
                                      IsostepBodyId *ids,
                                      size_t capacity,
                                      size_t *count);

// Lists the bodies that the last step, or a call since the step before it, may have moved. It
// writes as many as `capacity` allows, and sets `count` to the number in all.
IsostepStatus isostep_world_moved_bodies(const struct IsostepWorld *world,
                                         IsostepBodyId *ids,
                                         size_t capacity,
                                         size_t *count);

// Reads the poses of `count` bodies, characters or agents.
IsostepStatus isostep_world_read_poses(const struct IsostepWorld *world,
                                       const IsostepBodyId *bodies,
                                       size_t count,
                                       struct IsostepPose *poses);

// Whether each step keeps the poses that it began with, for `isostep_world_interpolate`.
IsostepStatus isostep_world_set_keep_poses(struct IsostepWorld *world, bool keep);

// Blends the poses of `count` bodies, characters or agents across the last step: 0 is its start
// and 1 its end, and more extrapolates. What was added or placed since is shown where it is, and
// so is everything if poses are not kept.
IsostepStatus isostep_world_interpolate(const struct IsostepWorld *world,
                                        const IsostepBodyId *bodies,
                                        size_t count,
                                        float blend,
                                        struct IsostepVec3 origin,
                                        struct IsostepTransform *transforms);

// A query of one of `ISOSTEP_QUERY_*` that sees every solid shape.
struct IsostepQuery isostep_query_default(uint32_t kind, struct IsostepVec3 origin);

// Finds the nearest hit.
IsostepStatus isostep_query_nearest(const struct IsostepWorld *world,
                                    const struct IsostepQuery *query,
                                    struct IsostepHit *hit);

// Finds whether there is any hit, which is quicker.
IsostepStatus isostep_query_any(const struct IsostepWorld *world,
                                const struct IsostepQuery *query,
                                bool *found);

// Lists the nearest hit on each shape, by rising distance. It writes as many as `capacity` allows,
// and sets `count` to the number in all.
IsostepStatus isostep_query_all(const struct IsostepWorld *world,
                                const struct IsostepQuery *query,
                                struct IsostepHit *hits,
                                size_t capacity,
                                size_t *count);

// Finds the nearest hit of each of `count` queries, on the world's threads.
IsostepStatus isostep_query_nearest_each(const struct IsostepWorld *world,
                                         const struct IsostepQuery *queries,
                                         size_t count,
                                         struct IsostepHit *hits);

// A shape of one of `ISOSTEP_SHAPE_*`, whose size is still to be set.
struct IsostepShapeDef isostep_shape_def_default(uint32_t kind);

// Adds a shape to a body.
IsostepStatus isostep_shape_add(struct IsostepWorld *world,
                                IsostepBodyId body,
                                const struct IsostepShapeDef *def,
                                struct IsostepShapeId *id);

// Replaces all of a shape but its id.
IsostepStatus isostep_shape_set(struct IsostepWorld *world,
                                struct IsostepShapeId shape,
                                const struct IsostepShapeDef *def);

// Changes what a shape collides with.
IsostepStatus isostep_shape_set_filter(struct IsostepWorld *world,
                                       struct IsostepShapeId shape,
                                       struct IsostepFilter filter);

// Removes a shape from its body.
IsostepStatus isostep_shape_remove(struct IsostepWorld *world, struct IsostepShapeId shape);

// Saves the whole state as a portable file. Without `embed_geometry`, large geometry is only
// named, and the file restores into a world that has it.
IsostepStatus isostep_world_save(const struct IsostepWorld *world,
                                 bool embed_geometry,
                                 struct IsostepBytes **bytes);

// The first byte, or null for null.
const uint8_t *isostep_bytes_data(const struct IsostepBytes *bytes);

// How many there are, or zero for null.
size_t isostep_bytes_size(const struct IsostepBytes *bytes);

// Frees bytes, which may be null.
void isostep_bytes_destroy(struct IsostepBytes *bytes);

// Makes a world from a file that holds its geometry.
IsostepStatus isostep_world_load(const uint8_t *data, size_t size, struct IsostepWorld **world);

// Takes on the state in a file. Threads stay.
IsostepStatus isostep_world_restore(struct IsostepWorld *world, const uint8_t *data, size_t size);

// Makes an empty checkpoint.
struct IsostepCheckpoint *isostep_checkpoint_create(void);

// Frees a checkpoint, which may be null.
void isostep_checkpoint_destroy(struct IsostepCheckpoint *checkpoint);

// Copies the whole state into a checkpoint. That is far quicker than saving it.
IsostepStatus isostep_world_checkpoint(const struct IsostepWorld *world,
                                       struct IsostepCheckpoint *checkpoint);

// Takes on the state in a checkpoint.
IsostepStatus isostep_world_roll_back(struct IsostepWorld *world,
                                      const struct IsostepCheckpoint *checkpoint);

// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until
// the next call fails on this thread.
const char *isostep_last_error(void);

// The release, such as "0.1.0".
const char *isostep_version(void);

// Rises whenever results change. Peers must have the same one.
uint32_t isostep_simulation_version(void);

// The default rules.
struct IsostepRules isostep_rules_default(void);

// Makes an empty world that steps on the calling thread alone. With null `rules` it has the
// default ones.
IsostepStatus isostep_world_create(const struct IsostepRules *rules, struct IsostepWorld **world);

// Frees a world, which may be null.
void isostep_world_destroy(struct IsostepWorld *world);

// Changes the rules, and wakes every body.
IsostepStatus isostep_world_set_rules(struct IsostepWorld *world, const struct IsostepRules *rules);

// Steps on 1 to 1,024 threads from now on. Any count gives the same bits.
IsostepStatus isostep_world_set_threads(struct IsostepWorld *world, size_t threads);

// Advances by one frame.
IsostepStatus isostep_world_step(struct IsostepWorld *world);

// How many steps have been taken.
IsostepStatus isostep_world_frame(const struct IsostepWorld *world, uint64_t *frame);

// The hash of the whole state.
IsostepStatus isostep_world_hash(const struct IsostepWorld *world, uint64_t *hash);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ISOSTEP_H */
