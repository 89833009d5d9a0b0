/* The ragdolls' section and commands, and the module as the core sees it. */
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

/* A key that was hashed cannot be turned back, so the owner is searched for. */
static void describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    const ls_table *table = &state->tables[LS_SECTION_RAGDOLLS];
    const uint32_t bone = ls_part_number(body->key);
    for (uint32_t slot = 0; ls_is_part_key(LS_PARTS_OF_RAGDOLL, body->key) && slot < table->count; ++slot) {
        const ls_ragdoll owner = {((const ls_ragdoll_record *)ls_table_slot(table, slot))->ragdoll};
        if (ls_ragdoll_body(owner, bone).key == body->key)
            narrator->say(narrator, ", bone %u of ragdoll %" PRIu64, bone, owner.key);
    }
}

const ls_module ls_ragdoll_module = {
    .first_section = LS_SECTION_RAGDOLLS,
    .last_section = LS_SECTION_RAGDOLLS,
    .check_record = check_record,
    .stages = {[LS_AFTER_MOVING] = ls_rewind_struck_ragdolls},
    .describe = describe,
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

/* Bones with no ragdoll would be stepped as bones only while some other ragdoll existed. */
static ls_result check_destroy(ls_world *world, ls_order *order)
{
    const ls_ragdoll ragdoll = {order->args.fields[0]};
    ls_ragdoll_record record = {0};
    LS_TRY(ls_find_ragdoll(world, ragdoll, &record));
    for (uint32_t bone = 0; bone < record.bone_count; ++bone)
        if (find_body(&world->state, ls_ragdoll_body(ragdoll, bone).key) != LS_NONE)
            return LS_FAIL(&world->error, LS_ERROR_INVALID, "its bone %u must be destroyed first", bone);
    return LS_OK;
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
    LS_TRY(ls_world_check_usable(world));
    /* The command refuses a key that names nothing. */
    (void)ls_find_ragdoll(world, ragdoll, &record);
    if (!ls_contacts_reserve_notices(&world->state)) return LS_OUT_OF_MEMORY(&world->error);
    for (uint32_t bone = record.bone_count; bone-- > 0;)
        if (ls_body_exists(world, ls_ragdoll_body(ragdoll, bone)))
            LS_TRY(ls_body_destroy(world, ls_ragdoll_body(ragdoll, bone)));
    return ls_submit(world, LS_COMMAND_ragdoll_destroy, &(ls_order){.args.fields = {ragdoll.key}});
}
