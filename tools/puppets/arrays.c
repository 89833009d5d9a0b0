/* From a world to the arrays. */
#include "arrays.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_LOCKS = 2 * LS_BODY_LOCK_TURN_Z - 1 };

static ls_result out_of_memory(ls_error *error)
{
    return PUPPETS_FAIL(error, LS_ERROR_MEMORY, "out of memory for immediate mode's arrays");
}

static ls_result check_sections(ls_world *world, ls_error *error)
{
    static const char *const copied[] = {"settings", "bodies", "names",        "shapes",       "joints",  "layers",
                                         "ignored",  "masses", "joint_frames", "joint_drives", "notices", "ragdolls"};
    for (uint32_t section = 0; ls_section_name(section); ++section) {
        bool known = !ls_world_section_hash(world, section);
        for (size_t i = 0; i < sizeof copied / sizeof *copied; ++i)
            known = known || strcmp(copied[i], ls_section_name(section)) == 0;
        if (!known)
            return PUPPETS_FAIL(error, LS_ERROR_UNSUPPORTED, "immediate mode has no %s", ls_section_name(section));
    }
    return LS_OK;
}

static const char *lacking_option(const ls_body_def *def, const ls_body_state *state, const ls_settings *settings)
{
    if (def->flags & LS_BODY_DISABLED) return "disabled bodies";
    if (def->flags & LS_BODY_BULLET) return "bullets";
    if (def->flags & LS_BODY_STABILIZE) return "stabilisation";
    if (def->max_speed < settings->max_speed || def->max_angular_speed < settings->max_angular_speed)
        return "speed caps but the scene's";
    return def->type == LS_BODY_DYNAMIC && state->asleep ? "sleep" : NULL;
}

/* The arrays are one island, so all get what any body asks for. As in a world, more substeps buy stiffness. */
static void raise_effort(ls_settings *settings, const ls_body_def *def)
{
    if (def->iterations > settings->iterations) settings->iterations = def->iterations;
    if (def->substeps <= settings->substeps) return;
    const float stiffening = (float)def->substeps / (float)settings->substeps;
    settings->contact_hertz *= stiffening;
    settings->joint_hertz *= stiffening;
    settings->substeps = def->substeps;
}

static ls_result copy_body(puppeteer *self, const ls_world *world, uint32_t index, ls_error *error)
{
    const ls_body key = self->keys[index];
    ls_body_def def = ls_body_default();
    ls_body_state state = {0};
    ls_body_get(world, key, &def);
    ls_body_get_state(world, key, &state);
    const char *lacking = lacking_option(&def, &state, &self->settings);
    if (lacking)
        return PUPPETS_FAIL(error, LS_ERROR_UNSUPPORTED, "body %" PRIu64 ": immediate mode has no %s", key.key,
                            lacking);
    raise_effort(&self->settings, &def);
    ls_immediate_body *body = &self->bodies[index];
    ls_immediate_body_init(body, def.position);
    body->rotation = def.rotation;
    body->velocity = def.velocity;
    body->angular_velocity = def.angular_velocity;
    body->linear_damping = def.linear_damping;
    body->angular_damping = def.angular_damping;
    body->gravity_scale = def.gravity_scale;
    body->flags = def.flags & ALL_LOCKS;
    if (def.type == LS_BODY_DYNAMIC) ls_body_get_mass(world, key, &body->mass);
    for (uint32_t other = 0; other < index; ++other)
        *apart_entry(self, other, index) = ls_body_is_ignored(world, self->keys[other], key);
    return LS_OK;
}

static void copy_shapes(puppeteer *self, const ls_world *world, uint32_t body)
{
    ls_shape shapes[LS_MAX_SHAPES_PER_BODY];
    const uint32_t count = ls_body_shapes(world, self->keys[body], shapes, LS_MAX_SHAPES_PER_BODY);
    for (uint32_t i = 0; i < count; ++i) {
        ls_shape_def *def = &self->defs[self->shape_count];
        *def = ls_shape_default(LS_SHAPE_SPHERE);
        ls_shape_get(world, shapes[i], def);
        if (def->flags & (LS_SHAPE_SENSOR | LS_SHAPE_NO_SIMULATION | LS_SHAPE_CHARACTERS_ONLY)) continue;
        if (def->asset) ls_asset_retain(def->asset);
        self->reaches[self->shape_count] = puppet_reach(def, self->settings.length_scale);
        self->shapes[self->shape_count++] = (ls_immediate_shape){.def = def, .body = body};
    }
}

static int compare_keys(const void *a, const void *b)
{
    const uint64_t first = ((const ls_body *)a)->key, second = ((const ls_body *)b)->key;
    return (first > second) - (first < second);
}

static uint32_t index_of(const puppeteer *self, ls_body body)
{
    return (uint32_t)((const ls_body *)bsearch(&body, self->keys, self->body_count, sizeof body, compare_keys) -
                      self->keys);
}

static ls_result copy_joint(puppeteer *self, const ls_world *world, ls_joint key, ls_error *error)
{
    ls_joint_def def = {.size = sizeof def};
    ls_joint_state state = {.size = sizeof state};
    ls_joint_get(world, key, &def);
    ls_joint_get_state(world, key, &state);
    if (state.broken || def.break_force < LS_UNLIMITED || def.break_torque < LS_UNLIMITED)
        return PUPPETS_FAIL(error, LS_ERROR_UNSUPPORTED, "joint %" PRIu64 ": immediate mode has no joints that break",
                            key.key);
    const uint32_t a = index_of(self, def.body_a), b = index_of(self, def.body_b);
    ls_immediate_joint *joint = &self->joints[self->joint_count++];
    *joint = (ls_immediate_joint){.type = def.type,
                                  .locked = def.locked,
                                  .body_a = a,
                                  .body_b = b,
                                  .anchor_a = def.anchor_a,
                                  .anchor_b = def.anchor_b,
                                  .rotation_a = def.rotation_a,
                                  .rotation_b = def.rotation_b,
                                  .spring = state.rotation_spring,
                                  .motor = state.rotation_motor};
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis) {
        ls_joint_axis_state given = {.size = sizeof given};
        ls_joint_get_axis(world, key, axis, &given);
        joint->axes[axis] = (ls_immediate_axis){.limit = given.limit, .spring = given.spring, .motor = given.motor};
    }
    if (!def.collide) *apart_entry(self, a < b ? a : b, a < b ? b : a) = true;
    return LS_OK;
}

static ls_result copy_joints(puppeteer *self, const ls_world *world, ls_error *error)
{
    const uint32_t count = ls_world_joints(world, NULL, 0);
    ls_joint *keys = calloc((size_t)count + 1, sizeof *keys);
    self->joints = calloc((size_t)count + 1, sizeof *self->joints);
    ls_result result = keys && self->joints ? LS_OK : out_of_memory(error);
    if (result == LS_OK) ls_world_joints(world, keys, count);
    for (uint32_t i = 0; i < count && result == LS_OK; ++i) result = copy_joint(self, world, keys[i], error);
    free(keys);
    return result;
}

static ls_result too_many(const char *what, ls_error *error)
{
    return PUPPETS_FAIL(error, LS_ERROR_LIMIT, "a scene in immediate mode has at most %d %s", PUPPETS_MOST_SHAPES,
                        what);
}

static ls_result copy_bodies(puppeteer *self, const ls_world *world, ls_error *error)
{
    const size_t count = self->body_count = ls_world_bodies(world, NULL, 0);
    if (count > PUPPETS_MOST_SHAPES) return too_many("bodies", error);
    self->keys = calloc(count + 1, sizeof *self->keys);
    if (!self->keys) return out_of_memory(error);
    ls_world_bodies(world, self->keys, self->body_count);
    size_t shapes = 0;
    for (size_t i = 0; i < count; ++i) shapes += ls_body_shapes(world, self->keys[i], NULL, 0);
    if (shapes > PUPPETS_MOST_SHAPES) return too_many("shapes", error);
    self->bodies = calloc(count + 1, sizeof *self->bodies);
    self->apart = calloc(count * count / 2 + 1, sizeof *self->apart);
    self->defs = calloc(shapes + 1, sizeof *self->defs);
    self->shapes = calloc(shapes + 1, sizeof *self->shapes);
    self->reaches = calloc(shapes + 1, sizeof *self->reaches);
    if (!self->bodies || !self->apart || !self->defs || !self->shapes || !self->reaches) return out_of_memory(error);
    ls_result result = LS_OK;
    for (uint32_t i = 0; i < count && result == LS_OK; ++i) {
        result = copy_body(self, world, i, error);
        copy_shapes(self, world, i);
    }
    return result;
}

ls_result puppeteer_create(ls_world *world, puppeteer **made, ls_error *error)
{
    *made = NULL;
    puppeteer *self = calloc(1, sizeof *self);
    if (!self) return out_of_memory(error);
    self->settings.size = sizeof self->settings;
    ls_world_get_settings(world, &self->settings);
    for (uint32_t a = 0; a < 32; ++a)
        for (uint32_t b = 0; b < 32; ++b) self->layers[a] |= (uint32_t)ls_world_layers_collide(world, a, b) << b;
    const ls_backend backend = ls_world_backend(world);
    ls_result result = check_sections(world, error);
    if (result == LS_OK) result = copy_bodies(self, world, error);
    if (result == LS_OK) result = copy_joints(self, world, error);
    if (result == LS_OK)
        result =
            ls_immediate_create(backend == LS_BACKEND_CUDA ? LS_BACKEND_BEST : backend, NULL, &self->immediate, error);
    if (result == LS_OK)
        *made = self;
    else
        puppeteer_destroy(self);
    return result;
}

void puppeteer_destroy(puppeteer *self)
{
    if (!self) return;
    ls_immediate_destroy(self->immediate);
    for (uint32_t i = 0; i < self->shape_count; ++i) ls_asset_release(self->defs[i].asset);
    void *const arrays[] = {self->keys,  self->bodies,  self->defs,           self->shapes,       self->joints,
                            self->apart, self->reaches, self->contacts.items, self->earlier.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; ++i) free(arrays[i]);
    free(self);
}
