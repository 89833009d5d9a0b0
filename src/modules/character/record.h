/* A character's part of the state. Its pose and its shape are its body's. */
#pragma once
#include "core/state/state.h"

#include <lockstep/character.h>

/* As the world's max_speed may be. */
#define LS_MAX_CHARACTER_SPEED 1e6f

/* ls_character_def without its size. */
typedef struct ls_character_build {
    uint32_t kind, flags;
    float radius, half_depth, height, skin;
    float step_height, max_slope, snap_distance;
    float mass, push_force;
} ls_character_build;

/* All zero in the air. */
typedef struct ls_ground {
    uint64_t key; /* of a body that may be gone */
    uint32_t shape, triangle, material;
    ls_vec3 offset; /* from the feet to the point of contact */
    ls_vec3 anchor; /* that point in the ground's frame. If the two no longer agree, one of them was teleported */
    ls_vec3 normal;
    ls_vec3 velocity;
    uint32_t footing;
} ls_ground;

typedef struct ls_character_record {
    uint64_t body;
    ls_character_build build;
    float present_height;
    ls_vec3 walk_velocity, displacement, free_velocity;
    uint32_t outcome_flags;
    ls_ground ground;
} ls_character_record;

#define LS_BUILD_FIELDS(X)                                                                               \
    X(kind, U32, 0, LS_CHARACTER_BOX), X(flags, U32, 0, 2 * LS_CHARACTER_TOUCH_EVENTS - 1),              \
        X(radius, FLOAT, 1e-3f, 1e3f), X(half_depth, FLOAT, 1e-3f, 1e3f), X(height, FLOAT, 2e-3f, 1e4f), \
        X(skin, FLOAT, 1e-5f, 1e2f), X(step_height, FLOAT, 0, 1e4f), X(max_slope, FLOAT, 0, 1.5f),       \
        X(snap_distance, FLOAT, 0, 1e4f), X(mass, FLOAT, 0, LS_MAX_SHAPE_MASS), X(push_force, FLOAT, 0, 1e15f)

/* A field of a struct's `build`, under the name that it has in ls_character_def. */
#define LS_BUILD_FIELD(record, member, type, least, most)                                            \
    {                                                                                                \
#member, LS_FIELD_##type, offsetof(record, build.member), 1, (double)(least), (double)(most) \
    }

static inline const ls_character_record *find_character(const ls_state *state, uint64_t body)
{
    return find_record(state, LS_SECTION_CHARACTERS, &body);
}

/* By a shape's flags. */
static inline bool is_solid_to_characters(uint32_t flags)
{
    return !(flags & LS_SHAPE_SENSOR) && (flags & LS_SHAPE_CHARACTERS_ONLY || !(flags & LS_SHAPE_NO_SIMULATION));
}

/* Fit for the record. */
static inline ls_vec3 stored_velocity(ls_vec3 velocity)
{
    const ls_vec3 most = vec3_all(LS_MAX_CHARACTER_SPEED);
    return vec3_stored(vec3_max(vec3_min(velocity, most), vec3_neg(most)));
}

/* Half its least width. */
static inline float build_girth(const ls_character_build *build)
{
    return build->kind == LS_CHARACTER_BOX ? float_min(build->radius, build->half_depth) : build->radius;
}

/* The rules between its fields, were it that high. */
ls_result ls_character_check_build(const ls_character_build *build, float height, ls_error *error);

/* Gives a shape the geometry and the pose that the character's must have, and leaves the rest. */
void ls_character_fit_shape(const ls_character_record *character, ls_shape_record *shape);
bool ls_character_fits_shape(const ls_character_record *character, const ls_shape_record *shape);

ls_result ls_character_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);

/* Puts it in the state, and marks its page only if it has changed. */
void ls_character_store(ls_state *state, const ls_character_record *character);
