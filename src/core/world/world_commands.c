/* The settings, and the key counter. */
#include "core/state/part_keys.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

#include <inttypes.h>

ls_result ls_check_settings(ls_world *world, ls_order *order)
{
    if (order->args.settings.length_scale == read_settings(&world->state)->tuning.length_scale) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "length_scale cannot change once the world is made");
}

static void wake_all(ls_world *world)
{
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    for (uint32_t id = 0; id < bodies->id_count; ++id)
        if (bodies->slot_of[id] != LS_NONE && body_link(&world->state, id)->type != LS_BODY_STATIC)
            ls_disturb(world, id);
}

void ls_do_world_set_settings(ls_world *world, const ls_order *order)
{
    const ls_tuning old = read_settings(&world->state)->tuning, *wanted = &order->args.settings;
    const bool same_gravity =
        old.gravity.x == wanted->gravity.x && old.gravity.y == wanted->gravity.y && old.gravity.z == wanted->gravity.z;
    write_settings(&world->state)->tuning = *wanted;
    if (!same_gravity || (old.sleep && !wanted->sleep)) wake_all(world);
}

ls_result ls_world_set_settings(ls_world *world, const ls_settings *settings)
{
    LS_TRY(ls_world_check_writable(world));
    ls_order order = {.args.settings = read_settings(&world_in_view(world)->state)->tuning};
    LS_TRY(ls_read_settings(settings, &order.args.settings, &world->error));
    return ls_submit(world, LS_COMMAND_world_set_settings, &order);
}

ls_result ls_check_callers_key(ls_world *world, uint64_t key)
{
    if (key <= LS_MAX_KEY) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID,
                   "key %" PRIu64 " belongs to the world's counter: choose one below 2^63, or 0", key);
}

ls_result ls_resolve_key(ls_world *world, ls_section section, uint64_t *key)
{
    const uint64_t next = read_settings(&world->state)->next_key;
    if (!*key) *key = next;
    if ((section == LS_SECTION_BODIES || section == LS_SECTION_JOINTS) && ls_is_part_key(LS_PARTS_OF_RAGDOLL, *key))
        return ls_check_part_key(world, section, *key);
    if (*key >= LS_FIRST_PART_KEY - 1) return LS_FAIL(&world->error, LS_ERROR_LIMIT, "the key counter has run out");
    if (ls_table_find(&world->state.tables[section], key) != LS_NONE || (*key > LS_MAX_KEY && *key < next))
        return LS_FAIL(&world->error, LS_ERROR_EXISTS, "that key is already in use");
    return LS_OK;
}

void ls_claim_key(ls_world *world, uint64_t key)
{
    if (key > LS_MAX_KEY && key < LS_FIRST_PART_KEY) write_settings(&world->state)->next_key = key + 1;
}

ls_result ls_check_part_key(ls_world *world, ls_section section, uint64_t key)
{
    if (ls_table_find(&world->state.tables[section], &key) == LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_EXISTS, "the keys of its parts are in use: give it another key");
}
