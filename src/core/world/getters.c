/* Reading a world. These write nothing to it, not even a message, so any threads may call them at once. */
#include "core/base/float_mode.h"
#include "core/collision/materials.h"
#include "core/world/definitions.h"
#include "core/world/world.h"

static ls_result look_up_body(const ls_world *world, ls_body body, const void *out, const ls_body_record **record)
{
    if (!world || !out) return LS_ERROR_INVALID;
    if (world->failed) return LS_ERROR_FAILED_WORLD;
    world = world_in_view(world);
    const uint32_t id = find_body(&world->state, body.key);
    if (id == LS_NONE) return LS_ERROR_NOT_FOUND;
    LS_TRY(world_fetch_one(world, LS_FETCH_BODY, body.key));
    *record = read_body(&world->state, id);
    return LS_OK;
}

bool ls_body_exists(const ls_world *world, ls_body body)
{
    return world && find_body(&world_in_view(world)->state, body.key) != LS_NONE;
}

ls_result ls_body_get_state(const ls_world *world, ls_body body, ls_body_state *state)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, state, &record));
    *state = (ls_body_state){record->position,
                             record->rotation,
                             record->velocity,
                             record->angular_velocity,
                             record->type,
                             record->asleep,
                             record->acceleration,
                             record->angular_acceleration,
                             record->wake_counter,
                             record->options.flags,
                             .user_data = record->options.user_data};
    return LS_OK;
}

ls_result ls_body_get_mass(const ls_world *world, ls_body body, ls_mass *mass)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, mass, &record));
    *mass = (ls_mass){record->mass, record->center, record->inertia, record->inertia_rotation};
    return LS_OK;
}

ls_result ls_body_get_damping(const ls_world *world, ls_body body, float *linear, float *angular)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, linear ? angular : NULL, &record));
    *linear = record->linear_damping;
    *angular = record->angular_damping;
    return LS_OK;
}

const char *ls_body_name(const ls_world *world, ls_body body)
{
    if (!world) return NULL;
    const ls_table *names = &world_in_view(world)->state.tables[LS_SECTION_NAMES];
    const uint32_t id = ls_table_find(names, &body.key);
    return id == LS_NONE ? NULL : ((const ls_name_record *)ls_table_read(names, id))->text;
}

static bool is_within_world(ls_position point)
{
    return point.x >= -LS_WORLD_EDGE && point.x <= LS_WORLD_EDGE && point.y >= -LS_WORLD_EDGE &&
           point.y <= LS_WORLD_EDGE && point.z >= -LS_WORLD_EDGE && point.z <= LS_WORLD_EDGE;
}

static LS_NOINLINE void to_local(const ls_body_record *body, ls_position point, ls_vec3 *local)
{
    *local = vec3_stored(quat_unrotate(body->rotation, position_difference(point, body->position)));
}

static LS_NOINLINE bool to_world(const ls_body_record *body, ls_vec3 local, ls_position *point)
{
    if (!(vec3_length(local) <= 1e9f)) return false;
    *point = position_plus(body->position, quat_rotate(body->rotation, local));
    return true;
}

ls_result ls_body_local_point(const ls_world *world, ls_body body, ls_position point, ls_vec3 *local)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, local, &record));
    if (!is_within_world(point)) return LS_ERROR_INVALID;
    const ls_float_mode mode = ls_float_mode_enter();
    to_local(record, point, local);
    ls_float_mode_leave(mode);
    return LS_OK;
}

ls_result ls_body_world_point(const ls_world *world, ls_body body, ls_vec3 local, ls_position *point)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, point, &record));
    const ls_float_mode mode = ls_float_mode_enter();
    const bool valid = to_world(record, local, point);
    ls_float_mode_leave(mode);
    return valid ? LS_OK : LS_ERROR_INVALID;
}

uint32_t ls_world_bodies(const ls_world *world, ls_body *bodies, uint32_t capacity)
{
    if (!world) return 0;
    const ls_table *table = &world_in_view(world)->state.tables[LS_SECTION_BODIES];
    if (!bodies || capacity < table->count) return table->count;
    ls_table_sorted_keys(table, (uint64_t *)bodies);
    return table->count;
}

uint32_t ls_body_shapes(const ls_world *world, ls_body body, ls_shape *shapes, uint32_t capacity)
{
    uint32_t count = 0;
    if (world_is_running(world) || !ls_body_exists(world, body)) return 0;
    LS_EACH_SHAPE (shape, &world->state, find_body(&world->state, body.key)) {
        if (shapes && count < capacity) shapes[count] = (ls_shape){body, read_shape(&world->state, shape)->number};
        ++count;
    }
    return count;
}

ls_result ls_shape_get_triangle_material(const ls_world *world, ls_shape shape, uint32_t number, ls_shape_def *def)
{
    if (!world || number >= LS_HOLE) return LS_ERROR_INVALID;
    if (world_is_running(world)) return LS_ERROR_BUSY;
    const uint32_t id = find_shape(&world->state, shape.body.key, shape_number_of(shape));
    if (id == LS_NONE) return LS_ERROR_NOT_FOUND;
    const ls_shape_record *record = read_shape(&world->state, id);
    const ls_asset_entry *entry = ls_asset_set_find(&world->state.archive->assets, record->asset);
    const ls_shape_def whole =
        ls_shape_def_of(record, ls_substance_of(&world->state, record, number), entry ? entry->asset : NULL);
    return ls_write_definition(def, &whole, sizeof whole);
}

ls_result ls_shape_get(const ls_world *world, ls_shape shape, ls_shape_def *def)
{
    return ls_shape_get_triangle_material(world, shape, 0, def);
}

ls_result ls_body_get(const ls_world *world, ls_body body, ls_body_def *def)
{
    const ls_body_record *record;
    LS_TRY(look_up_body(world, body, def, &record));
    const ls_body_options *options = &record->options;
    const ls_body_def whole = {.type = record->type,
                               .key = record->key,
                               .name = ls_body_name(world, body),
                               .position = record->position,
                               .rotation = record->rotation,
                               .velocity = record->velocity,
                               .angular_velocity = record->angular_velocity,
                               .linear_damping = record->linear_damping,
                               .angular_damping = record->angular_damping,
                               .flags = options->flags,
                               .gravity_scale = options->gravity_scale,
                               .max_speed = options->max_speed,
                               .max_angular_speed = options->max_angular_speed,
                               .sleep_speed = options->sleep_speed,
                               .substeps = options->substeps,
                               .iterations = options->iterations,
                               .user_data = options->user_data};
    return ls_write_definition(def, &whole, sizeof whole);
}

ls_result ls_world_get_settings(const ls_world *world, ls_settings *settings)
{
    if (!world) return LS_ERROR_INVALID;
    const ls_settings whole = ls_settings_of(&read_settings(&world_in_view(world)->state)->tuning);
    return ls_write_definition(settings, &whole, sizeof whole);
}

ls_result ls_world_get_stats(const ls_world *world, ls_world_stats *stats)
{
    if (!world) return LS_ERROR_INVALID;
    if (world_is_running(world)) return LS_ERROR_BUSY;
    const ls_table *tables = world->state.tables;
    ls_world_stats whole = world->last_step;
    whole.bodies = tables[LS_SECTION_BODIES].count;
    whole.awake_bodies = ls_table_awake_count(&tables[LS_SECTION_BODIES]);
    whole.shapes = tables[LS_SECTION_SHAPES].count;
    whole.joints = tables[LS_SECTION_JOINTS].count;
    whole.contacts = tables[LS_SECTION_CONTACTS].count;
    return ls_write_definition(stats, &whole, sizeof whole);
}

uint32_t ls_world_assets(const ls_world *world, ls_asset **assets, uint32_t capacity)
{
    uint32_t count = 0;
    for (uint32_t i = 0; world && !world_is_running(world) && i < world->state.archive->assets.count; ++i) {
        const ls_asset_entry *entry = &world->state.archive->assets.items[i];
        if (entry->live_uses && assets && count < capacity) assets[count] = entry->asset;
        count += entry->live_uses > 0;
    }
    return count;
}
