/* The ragdolls' section and commands, and the keys of their parts. */
#include "core/collision/contacts.h"
#include "core/state/part_keys.h"
#include "modules/ragdoll/record.h"

#include <inttypes.h>

static const ls_field fields[] = {
    LS_FIELD(ls_ragdoll_record, ragdoll, U64),
    LS_FIELD_IN(ls_ragdoll_record, bone_count, U32, 1, LS_MAX_BONES),
    LS_FIELD_IN(ls_ragdoll_record, kind, U32, 0, LS_RAGDOLL_ARTICULATED),
};

const ls_layout ls_ragdolls_layout = LS_LAYOUT("ragdolls", ls_ragdoll_record, fields, 1);

static ls_result check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    const uint64_t key = ((const ls_ragdoll_record *)record)->ragdoll;
    (void)section;
    if (key && key < read_settings(state)->next_key) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "its key is 0, or ahead of the counter");
}

const ls_module ls_ragdoll_module = {
    .first_section = LS_SECTION_RAGDOLLS,
    .last_section = LS_SECTION_RAGDOLLS,
    .check_record = check_record,
    .stages = {[LS_AFTER_MOVING] = ls_rewind_struck_ragdolls},
};

static ls_result check_create(ls_world *world, ls_order *order)
{
    LS_TRY(ls_world_make_room(world, LS_SECTION_RAGDOLLS, 1));
    return ls_resolve_key(world, LS_SECTION_RAGDOLLS, &order->args.fields[0]);
}

static void do_create(ls_world *world, const ls_order *order)
{
    ls_claim_key(world, order->args.fields[0]);
    ls_table_put(&world->state.tables[LS_SECTION_RAGDOLLS], &order->args);
}

static ls_result check_destroy(ls_world *world, ls_order *order)
{
    ls_ragdoll_record record;
    return ls_find_ragdoll(world, (ls_ragdoll){order->args.fields[0]}, &record);
}

static void do_destroy(ls_world *world, const ls_order *order)
{
    ls_table_erase(&world->state.tables[LS_SECTION_RAGDOLLS], &order->args);
}

const ls_command_row ls_ragdoll_create_command = {LS_LAYOUT("ragdoll_create", ls_ragdoll_record, fields, 0),
                                                  check_create, do_create};
const ls_command_row ls_ragdoll_destroy_command = {
    {"ragdoll_destroy", fields, 1, 0, sizeof(uint64_t)}, check_destroy, do_destroy};

ls_result ls_find_ragdoll(ls_world *world, ls_ragdoll ragdoll, ls_ragdoll_record *record)
{
    LS_TRY(ls_world_check_usable(world));
    const ls_ragdoll_record *found = find_record(&world->state, LS_SECTION_RAGDOLLS, &ragdoll.key);
    if (!found) return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no ragdoll %" PRIu64, ragdoll.key);
    *record = *found;
    return LS_OK;
}

ls_result ls_ragdoll_destroy(ls_world *world, ls_ragdoll ragdoll)
{
    ls_ragdoll_record record = {0};
    LS_TRY(ls_find_ragdoll(world, ragdoll, &record));
    if (!ls_contacts_reserve_notices(&world->state)) return LS_OUT_OF_MEMORY(&world->error);
    for (uint32_t bone = record.bone_count; bone-- > 0;)
        if (ls_body_exists(world, ls_ragdoll_body(ragdoll, bone)))
            LS_TRY(ls_body_destroy(world, ls_ragdoll_body(ragdoll, bone)));
    return ls_submit(world, LS_COMMAND_ragdoll_destroy, &(ls_order){.args.fields = {ragdoll.key}});
}

ls_body ls_ragdoll_body(ls_ragdoll ragdoll, uint32_t bone)
{
    return (ls_body){bone < LS_MAX_BONES ? ls_part_key(LS_PARTS_OF_RAGDOLL, ragdoll.key, (uint16_t)bone) : 0};
}

ls_joint ls_ragdoll_joint(ls_ragdoll ragdoll, uint32_t bone)
{
    return (ls_joint){ls_ragdoll_body(ragdoll, bone).key};
}

uint32_t ls_ragdoll_bone_count(const ls_world *world, ls_ragdoll ragdoll)
{
    if (world_check_readable(world) != LS_OK) return 0;
    const ls_ragdoll_record *record = find_record(&world->state, LS_SECTION_RAGDOLLS, &ragdoll.key);
    return record ? record->bone_count : 0;
}

uint32_t ls_world_ragdolls(const ls_world *world, ls_ragdoll *ragdolls, uint32_t capacity)
{
    if (world_check_readable(world) != LS_OK) return 0;
    const ls_table *table = &world->state.tables[LS_SECTION_RAGDOLLS];
    if (ragdolls && capacity >= table->count) ls_table_sorted_keys(table, (uint64_t *)ragdolls);
    return table->count;
}
