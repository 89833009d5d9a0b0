/* What playing a replay leaves out: cooking, the set-up of commands, rollback and a step in the background. Every input
 * is a whole number over a power of two, so this file's own arithmetic is exact however it is compiled. */
#include "verifier.h"

#include <inttypes.h>
#include <stdio.h>

#define TRY(call)                         \
    do {                                  \
        const ls_result tried = (call);   \
        if (tried != LS_OK) return tried; \
    } while (0)

/* The first steps are empty, and nothing is cooked or computed for the first bodies. So an inexact build first differs
 * in a step whose commands are the same, where `verify` must catch it. */
enum { FIRST_BODIES = 5, TERRAIN = 12, CROWD = 13, ROLLBACK = 30, BACKGROUND = 42, STEPS = 48 };
enum { FIRST_COUNT = 4, SIDE = 9, HULL_POINTS = 60, CROWD_SIZE = 96 };

typedef struct sample {
    ls_world *world;
    ls_random random;
    ls_error *error;
    uint64_t bodies;
} sample;

/* From -1 to 1. */
static float any(sample *s)
{
    return (float)ls_random_int(&s->random, -65536, 65536) / 65536;
}

static ls_vec3 any_vector(sample *s)
{
    const float x = any(s), y = any(s), z = any(s);
    return (ls_vec3){x, y, z};
}

static ls_result add_body(sample *s, ls_body_def *def, const ls_shape_def *shape)
{
    def->key = ++s->bodies;
    TRY(ls_body_create(s->world, def, NULL));
    return ls_shape_create(s->world, (ls_body){def->key}, shape, NULL);
}

/* Every fourth hangs on the one before it. */
static ls_result drop(sample *s, ls_shape_def shape)
{
    const int64_t number = (int64_t)s->bodies;
    ls_body_def def = ls_body_default();
    def.position =
        (ls_position){(number % 10 - 5) * LS_FIXED_ONE * 3 / 4, LS_FIXED_ONE, (number / 10 - 5) * LS_FIXED_ONE * 3 / 4};
    const ls_vec3 axis = any_vector(s);
    const bool plain = number < FIRST_COUNT;
    if (!plain) def.rotation = ls_quat_from_axis_angle(axis, 3 * any(s));
    def.velocity = any_vector(s);
    def.angular_velocity = any_vector(s);
    TRY(add_body(s, &def, &shape));
    if (plain || def.key % 4) return LS_OK;
    ls_joint_def joint = ls_joint_default((uint32_t)(def.key / 4 % 4), (ls_body){def.key - 1}, (ls_body){def.key});
    TRY(ls_joint_def_place(s->world, &joint, def.position, axis));
    return ls_joint_create(s->world, &joint, NULL);
}

static ls_result add_ground(sample *s, ls_shape_def shape, int64_t z)
{
    ls_body_def def = ls_body_default();
    def.type = LS_BODY_STATIC;
    def.position = (ls_position){-4 * LS_FIXED_ONE, 0, z * LS_FIXED_ONE};
    const ls_result result = add_body(s, &def, &shape);
    ls_asset_release(shape.asset);
    return result;
}

/* One rough surface, as a height field and beside it as a mesh. */
static ls_result add_terrain(sample *s)
{
    float heights[SIDE * SIDE];
    ls_vec3 vertices[SIDE * SIDE];
    uint32_t indices[SIDE * SIDE * 6], used = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; ++i) {
        const uint32_t column = i % SIDE, row = i / SIDE;
        heights[i] = any(s) / 4;
        vertices[i] = (ls_vec3){(float)column, heights[i], (float)row};
        const uint32_t corners[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
        for (int k = 0; k < 6 && column + 1 < SIDE && row + 1 < SIDE; ++k) indices[used++] = corners[k];
    }
    const ls_height_field_def field = {sizeof field, SIDE, SIDE, 1, 1, heights, NULL};
    const ls_mesh_def mesh = {sizeof mesh, SIDE * SIDE, vertices, indices, NULL, used / 3};
    ls_asset *asset = NULL;
    TRY(ls_height_field_create(&field, NULL, &asset, s->error));
    TRY(add_ground(s, ls_shape_height_field(asset), 0));
    TRY(ls_mesh_create(&mesh, NULL, &asset, s->error));
    return add_ground(s, ls_shape_mesh(asset), 1 - SIDE);
}

static ls_result add_crowd(sample *s)
{
    ls_result result = LS_OK;
    while (result == LS_OK && s->bodies < CROWD_SIZE) {
        ls_vec3 points[HULL_POINTS];
        for (int i = 0; i < HULL_POINTS; ++i) points[i] = any_vector(s);
        ls_asset *hull = NULL;
        TRY(ls_hull_create(points, HULL_POINTS, NULL, &hull, s->error));
        ls_shape_def shapes[] = {ls_shape_hull(hull),
                                 ls_shape_sphere(0.375f),
                                 ls_shape_capsule(0.25f, 0.25f),
                                 ls_shape_box(0.25f, 0.375f, 0.25f),
                                 ls_shape_cylinder(0.25f, 0.25f),
                                 ls_shape_cone(0.375f, 0.25f)};
        shapes[0].scale = (ls_vec3){0.25f, 0.375f, 0.25f};
        for (size_t i = 0; result == LS_OK && i < sizeof shapes / sizeof *shapes; ++i) result = drop(s, shapes[i]);
        ls_asset_release(hull);
    }
    return result;
}

static ls_result step_and_roll_back(ls_world *world)
{
    ls_snapshot *snapshot = NULL;
    ls_result result = ls_world_save(world, &snapshot);
    if (result == LS_OK) result = ls_body_destroy(world, (ls_body){CROWD_SIZE / 2});
    if (result == LS_OK) result = ls_world_step(world);
    if (result == LS_OK) result = ls_world_restore(world, snapshot);
    ls_snapshot_destroy(snapshot);
    return result;
}

static ls_result step(sample *s, uint32_t number)
{
    switch (number) {
    case FIRST_BODIES:
        for (int i = 0; i < FIRST_COUNT; ++i) TRY(drop(s, ls_shape_box(0.25f, 0.125f, 0.375f)));
        break;
    case TERRAIN: TRY(add_terrain(s)); break;
    case CROWD: TRY(add_crowd(s)); break;
    case ROLLBACK: TRY(step_and_roll_back(s->world)); break;
    case BACKGROUND: TRY(ls_world_step_begin(s->world)); return ls_world_step_end(s->world, NULL, 0, NULL);
    default: break;
    }
    return ls_world_step(s->world);
}

ls_result record_sample(const ls_verify_def *chosen, const char *path, ls_error *error)
{
    ls_world_def def = ls_world_default();
    def.backend = chosen->backend;
    def.thread_count = chosen->thread_count;
    def.error = error;
    sample s = {.random = ls_random_from_seed(1), .error = error};
    TRY(ls_world_create(&def, &s.world));
    error->code = LS_OK;
    ls_recorder *recorder = NULL;
    ls_recorder_def recording = ls_recorder_default();
    recording.keyframe_interval = STEPS / 2;
    ls_result result = ls_recorder_open_file(s.world, path, &recording, &recorder);
    for (uint32_t number = 0; result == LS_OK && number < STEPS; ++number) {
        result = step(&s, number);
        if (result == LS_OK) printf("step %" PRIu32 ": %016" PRIx64 "\n", number, ls_world_hash(s.world));
    }
    if (result == LS_OK) result = ls_recorder_finish(recorder, error);
    if (result != LS_OK && error->code == LS_OK) refuse(error, result, "%s", ls_world_error(s.world));
    ls_recorder_close(recorder);
    ls_world_destroy(s.world);
    return result;
}
