#include "support/likeness.h"

#include "support/chaos.h"

#include "core/world/world.h"

#include <inttypes.h>
#include <stdio.h>

typedef union any_record {
    ls_event event;
    unsigned char bytes[LS_MAX_RECORD_SIZE];
} any_record;

/* Writes "bodies 17: " or the like, and then the fault. */
static bool blame(const ls_layout *layout, const void *record, const char *fault, char *text, size_t size)
{
    size_t used = (size_t)snprintf(text, size, "%s", layout->name);
    for (uint32_t i = 0; i < layout->key_count && used < size; ++i)
        used += (size_t)snprintf(text + used, size - used, " %" PRIu64, ls_field_bits(&layout->fields[i], record, 0));
    if (used < size) (void)snprintf(text + used, size - used, ": %s", fault);
    return false;
}

bool state_is_in_range(const ls_world *world, char *text, size_t size)
{
    ls_error error;
    (void)world_fetch(world, LS_FETCH_ALL);
    for (const ls_table *table = world->state.tables; table < world->state.tables + LS_SECTION_COUNT; ++table)
        for (uint32_t slot = 0; slot < table->count; ++slot)
            if (ls_record_check(table->layout, ls_table_slot(table, slot), &error) != LS_OK)
                return blame(table->layout, ls_table_slot(table, slot), error.message, text, size);
    return true;
}

static bool is_a_guests(const ls_layout *layout, const void *record)
{
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field)
        if (field->type == LS_FIELD_U64 && chaos_is_guest(ls_field_bits(field, record, 0))) return true;
    return false;
}

static void shift_back(const ls_layout *layout, any_record *record, ls_position shift)
{
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field) {
        if (field->type != LS_FIELD_FIXED) continue;
        ls_position at;
        memcpy(&at, record->bytes + field->offset, sizeof at);
        /* All zero is a position that the record does not use. */
        if (at.x || at.y || at.z) at = ls_fixed_vec3_sub(at, shift);
        memcpy(record->bytes + field->offset, &at, sizeof at);
    }
}

static bool records_agree(const ls_layout *layout, const void *ours, const void *theirs, char *text, size_t size)
{
    if (!ours) return blame(layout, theirs, "only the twin has it", text, size);
    if (memcmp(ours, theirs, layout->size) == 0) return true;
    for (const ls_field *field = layout->fields;; ++field)
        for (uint32_t i = 0; i < field->count; ++i) {
            const uint64_t a = ls_field_bits(field, ours, i), b = ls_field_bits(field, theirs, i);
            if (a == b) continue;
            char fault[160];
            (void)snprintf(fault, sizeof fault, "%s[%u] is 0x%" PRIx64 ", and in the twin 0x%" PRIx64, field->name, i,
                           a, b);
            return blame(layout, ours, fault, text, size);
        }
}

static bool sections_agree(const ls_state *state, const ls_state *twin, ls_section section, ls_position shift,
                           char *text, size_t size)
{
    const ls_table *ours = &state->tables[section], *theirs = &twin->tables[section];
    uint32_t matched = 0;
    for (uint32_t slot = 0; slot < theirs->count; ++slot) {
        any_record record;
        memcpy(&record, ls_table_slot(theirs, slot), theirs->layout->size);
        /* Guests' events move the others along, so it is their order that is compared. */
        if (section == LS_SECTION_EVENTS) record.event.index = matched;
        const void *own = find_record(state, section, &record);
        if (!own || memcmp(own, &record, ours->layout->size) != 0 || section == LS_SECTION_BODIES) {
            if (is_a_guests(ours->layout, &record)) continue;
            shift_back(ours->layout, &record, shift);
            if (!records_agree(ours->layout, own, &record, text, size)) return false;
        }
        ++matched;
    }
    if (matched == ours->count) return true;
    uint32_t slot = 0;
    while (slot + 1 < ours->count && find_record(twin, section, ls_table_slot(ours, slot))) ++slot;
    return blame(ours->layout, ls_table_slot(ours, slot), "the twin lacks it", text, size);
}

bool states_agree(const ls_world *world, const ls_world *twin, ls_position shift, char *text, size_t size)
{
    (void)world_fetch(world, LS_FETCH_ALL);
    (void)world_fetch(twin, LS_FETCH_ALL);
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        if (!sections_agree(&world->state, &twin->state, section, shift, text, size)) return false;
    return true;
}
