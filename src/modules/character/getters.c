/* Definitions, and reading characters. Nothing is written to the world. */
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "core/world/world.h"
#include "modules/character/record.h"

void ls_character_def_init(ls_character_def *def, uint32_t size)
{
    const ls_character_def whole = {.radius = 0.3f,
                                    .half_depth = 0.3f,
                                    .height = 1.8f,
                                    .skin = 0.01f,
                                    .step_height = 0.3f,
                                    .max_slope = 0.7853982f,
                                    .snap_distance = 0.3f,
                                    .mass = 80.0f,
                                    .push_force = 1000.0f};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static LS_NOINLINE bool scale_lengths(ls_character_def *def, float factor)
{
    if (!(factor > 0.0f) || !float_is_finite(factor)) return false;
    float *const lengths[] = {&def->radius,      &def->half_depth,    &def->height,    &def->skin,
                              &def->step_height, &def->snap_distance, &def->push_force};
    for (size_t i = 0; i < LS_COUNT_OF(lengths); ++i) *lengths[i] *= factor;
    return true;
}

ls_result ls_character_scale_lengths(ls_character_def *def, float units_per_metre)
{
    ls_character_def whole = ls_character_default();
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_character_def", NULL));
    const ls_float_mode mode = ls_float_mode_enter();
    const bool scaled = scale_lengths(&whole, units_per_metre);
    ls_float_mode_leave(mode);
    return scaled ? ls_write_definition(def, &whole, sizeof whole) : LS_ERROR_INVALID;
}

static ls_result look_up(const ls_world *world, ls_body body, const ls_character_record **character)
{
    LS_TRY(world_check_readable(world));
    *character = find_character(&world->state, body.key);
    return *character ? LS_OK : LS_ERROR_NOT_FOUND;
}

bool ls_body_is_character(const ls_world *world, ls_body body)
{
    const ls_character_record *character = NULL;
    return look_up(world, body, &character) == LS_OK;
}

ls_result ls_character_get(const ls_world *world, ls_body body, ls_character_def *def)
{
    const ls_character_record *character = NULL;
    LS_TRY(look_up(world, body, &character));
    ls_character_def whole = {.size = sizeof whole};
    memcpy((char *)&whole + sizeof whole.size, &character->build, sizeof character->build);
    return ls_write_definition(def, &whole, sizeof whole);
}

ls_result ls_character_get_state(const ls_world *world, ls_body body, ls_character_state *state)
{
    const ls_character_record *character = NULL;
    LS_TRY(look_up(world, body, &character));
    const ls_body_record *own = find_record(&world->state, LS_SECTION_BODIES, &body.key);
    const ls_ground *ground = &character->ground;
    ls_character_state whole = {.footing = ground->footing,
                                .position = own->position,
                                .velocity = own->velocity,
                                .free_velocity = character->free_velocity,
                                .outcome = character->outcome_flags,
                                .height = character->present_height,
                                .ground = {{ground->key}, ground->shape},
                                .ground_normal = ground->normal,
                                .ground_velocity = ground->velocity,
                                .ground_triangle = ground->triangle,
                                .ground_material = ground->material};
    if (ground->footing != LS_FOOTING_AIR) whole.ground_point = ls_position_offset(own->position, ground->offset);
    return ls_write_definition(state, &whole, sizeof whole);
}

uint32_t ls_world_characters(const ls_world *world, ls_body *bodies, uint32_t capacity)
{
    if (world_check_readable(world) != LS_OK) return 0;
    const ls_table *table = &world->state.tables[LS_SECTION_CHARACTERS];
    if (!bodies || capacity < table->count) return table->count;
    ls_table_sorted_keys(table, (uint64_t *)bodies);
    return table->count;
}
