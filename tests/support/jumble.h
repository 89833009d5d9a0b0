/* A random scene for immediate mode, with every kind of shape and joint. It is made of integers and exact fractions,
 * so it is the same everywhere. It uses nothing but the library, as the platform matrix builds it too. */
#pragma once
#include <lockstep/lockstep.h>

#include <string.h>

enum { JUMBLE_BODIES = 14, JUMBLE_JOINTS = 8, JUMBLE_PARTS = 3, JUMBLE_CONTACTS = 120, JUMBLE_FIRST_DYNAMIC = 3 };

/* It may be copied, but then still points to the first one's definitions. */
typedef struct jumble {
    ls_settings settings;
    ls_asset *hull, *field;
    ls_shape_def defs[JUMBLE_BODIES];
    ls_immediate_shape shapes[JUMBLE_BODIES];
    ls_immediate_body bodies[JUMBLE_BODIES];
    ls_immediate_joint joints[JUMBLE_JOINTS];
    ls_immediate_contact contacts[JUMBLE_CONTACTS];
    uint32_t contact_count;
} jumble;

/* From -most to most, which is a power of two. */
static inline float jumble_number(ls_random *random, float most)
{
    return (float)ls_random_int(random, -64, 64) / 64 * most;
}

static inline ls_vec3 jumble_vector(ls_random *random, float most)
{
    const float x = jumble_number(random, most), y = jumble_number(random, most);
    return (ls_vec3){x, y, jumble_number(random, most)};
}

/* A plane, a height field and a turning paddle, and then the dynamic bodies. */
static inline bool jumble_add_body(jumble *j, ls_random *random, uint32_t i)
{
    static const uint32_t fixtures[JUMBLE_FIRST_DYNAMIC] = {LS_SHAPE_PLANE, LS_SHAPE_HEIGHT_FIELD, LS_SHAPE_BOX};
    ls_shape_def *def = &j->defs[i];
    *def = ls_shape_default(i < JUMBLE_FIRST_DYNAMIC ? fixtures[i] : i % LS_SHAPE_PLANE);
    def->asset = def->type == LS_SHAPE_HULL ? j->hull : j->field;
    def->radius = 0.375f + jumble_number(random, 0.125f);
    def->half_height = 0.25f + jumble_number(random, 0.125f);
    def->half_extents = (ls_vec3){def->radius, def->half_height, i == 2 ? 1 : 0.25f};
    def->restitution = ls_random_below(random, 4) ? 0 : 0.5f;
    def->rolling_resistance = ls_random_below(random, 4) ? 0 : 0.0625f;
    def->surface_velocity.x = ls_random_below(random, 6) ? 0 : 1;
    j->shapes[i] = (ls_immediate_shape){def, i, 0};
    ls_immediate_body *body = &j->bodies[i];
    ls_immediate_body_init(body, (ls_position){0, 0, 0});
    body->angular_velocity.y = i == 2 ? 2 : 0;
    if (i < JUMBLE_FIRST_DYNAMIC) return true;
    const ls_vec3 place = jumble_vector(random, 1), axis = jumble_vector(random, 1);
    body->position = ls_position_offset(body->position, (ls_vec3){1.5f * place.x, 1.25f + place.y, 1.5f * place.z});
    body->rotation = (ls_quat){axis.x, axis.y, axis.z, 0.5f};
    body->velocity = jumble_vector(random, 4);
    body->angular_velocity = jumble_vector(random, 4);
    body->flags = ls_random_below(random, 6) ? 0 : (uint32_t)ls_random_below(random, 64);
    if (i % 2) def->position = jumble_vector(random, 0.25f);
    return ls_immediate_mass(def, 1, &body->mass, NULL) == LS_OK;
}

static inline bool jumble_add_joint(jumble *j, ls_random *random, uint32_t i)
{
    ls_immediate_joint *joint = &j->joints[i];
    const uint32_t b = JUMBLE_FIRST_DYNAMIC + i, a = (uint32_t)ls_random_below(random, b);
    if (ls_immediate_joint_init(joint, i % 6, j->bodies, a, b, j->bodies[b].position, j->bodies[b].rotation) != LS_OK)
        return false;
    const uint32_t axis = joint->type == LS_JOINT_SLIDER     ? LS_AXIS_X
                          : joint->type == LS_JOINT_DISTANCE ? LS_AXIS_DISTANCE
                                                             : LS_AXIS_TWIST;
    if (i == 0 || joint->type == LS_JOINT_FIXED) return true;
    joint->axes[axis].limit = (ls_joint_limit){0, 0.5f + jumble_number(random, 0.25f), 0, 0};
    if (ls_random_below(random, 2)) joint->axes[axis].motor = (ls_joint_motor){jumble_number(random, 2), 100};
    if (ls_random_below(random, 2)) joint->axes[axis].spring = (ls_joint_spring){0.25f, 3, 0.5f, 1000};
    if (joint->type == LS_JOINT_SIX_DOF) joint->locked = 1 + (uint32_t)ls_random_below(random, 7);
    if (joint->type == LS_JOINT_BALL) joint->spring.hertz = 2;
    return true;
}

static inline bool jumble_make(jumble *j, uint64_t seed)
{
    static const ls_vec3 corners[] = {
        {-0.5f, 0, -0.25f}, {0.5f, 0, -0.25f}, {0, 0, 0.5f}, {0, 0.5f, 0}, {0, -0.25f, 0}};
    static const float heights[] = {0, 0.5f, 0, 0.25f, -0.25f, 0.75f, 0, 0.5f, 0};
    const ls_height_field_def field = {sizeof field, 3, 3, 1, 1, heights, NULL};
    ls_random random = ls_random_from_seed(seed);
    memset(j, 0, sizeof *j);
    j->settings = ls_world_default().settings;
    j->settings.substeps = 2 + (uint32_t)(seed % 3);
    j->settings.solver = seed % 4 == 3 ? LS_SOLVER_PGS : LS_SOLVER_TGS;
    bool made = ls_hull_create(corners, 5, NULL, &j->hull, NULL) == LS_OK &&
                ls_height_field_create(&field, NULL, &j->field, NULL) == LS_OK;
    for (uint32_t i = 0; made && i < JUMBLE_BODIES; ++i) made = jumble_add_body(j, &random, i);
    for (uint32_t i = 0; made && i < JUMBLE_JOINTS; ++i) made = jumble_add_joint(j, &random, i);
    for (uint32_t b = JUMBLE_FIRST_DYNAMIC; b < JUMBLE_BODIES; ++b)
        for (uint32_t a = 0; a < b; ++a) {
            const bool joined =
                b - JUMBLE_FIRST_DYNAMIC < JUMBLE_JOINTS && j->joints[b - JUMBLE_FIRST_DYNAMIC].body_a == a;
            for (uint32_t part = 0; !joined && part < (a == 1 ? JUMBLE_PARTS : 1); ++part)
                j->contacts[j->contact_count++] = (ls_immediate_contact){.shape_a = a, .shape_b = b};
        }
    return made;
}

static inline void jumble_free(const jumble *j)
{
    ls_asset_release(j->hull);
    ls_asset_release(j->field);
}

static inline ls_immediate_scene jumble_scene(jumble *j)
{
    return (ls_immediate_scene){sizeof(ls_immediate_scene),
                                0,
                                &j->settings,
                                j->bodies,
                                JUMBLE_BODIES,
                                j->shapes,
                                JUMBLE_BODIES,
                                j->contacts,
                                j->contact_count,
                                j->joints,
                                JUMBLE_JOINTS};
}

static inline ls_result jumble_step(jumble *j, ls_immediate *immediate, ls_error *error)
{
    const ls_immediate_scene scene = jumble_scene(j);
    const ls_result result = ls_immediate_collide(immediate, &scene, error);
    return result == LS_OK ? ls_immediate_solve(immediate, &scene, error) : result;
}

static inline uint64_t jumble_mix(uint64_t hash, const void *words, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

/* Of all that the caller can read, in any byte order. Positions are counted from `origin`. */
static inline uint64_t jumble_hash(const jumble *j, ls_position origin)
{
    uint64_t hash = 0;
    for (const ls_immediate_body *body = j->bodies; body < j->bodies + JUMBLE_BODIES; ++body) {
        const ls_position at = ls_fixed_vec3_sub(body->position, origin);
        hash += (uint64_t)at.x + 3 * (uint64_t)at.y + 5 * (uint64_t)at.z;
        hash = jumble_mix(hash, (const char *)body + sizeof at, offsetof(ls_immediate_body, reserved[3]) - sizeof at);
    }
    for (uint32_t i = 0; i < j->contact_count; ++i)
        hash = jumble_mix(hash, &j->contacts[i], offsetof(ls_immediate_contact, reserved));
    for (uint32_t i = 0; i < JUMBLE_JOINTS; ++i)
        hash = jumble_mix(hash, &j->joints[i], offsetof(ls_immediate_joint, reserved[1]));
    return hash;
}
