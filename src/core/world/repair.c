#include "core/world/repair.h"

#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/height_fields.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define EACH_ARRIVAL(arrival, rewind)                                                                                \
    for (ls_arrival *arrival = (rewind)->arrivals.items, *end = arrival ? arrival + (rewind)->arrivals.count : NULL; \
         arrival != end; ++arrival)
/* NOLINTEND(bugprone-macro-parentheses) */

/* How much of the start of a record the links, bounds and candidates are derived from. */
static size_t linked_size(const ls_state *state, ls_section section)
{
    switch (section) {
    case LS_SECTION_SHAPES: return offsetof(ls_shape_record, density);
    case LS_SECTION_JOINTS: return offsetof(ls_joint_record, anchor_a);
    case LS_SECTION_CONTACTS: return offsetof(ls_contact_record, feature);
    case LS_SECTION_BODIES:
    case LS_SECTION_LAYERS:
    case LS_SECTION_TILES: return state->tables[section].layout->size;
    default: return state->tables[section].key_size;
    }
}

/* A pair that gains or loses its contact may have been left out of the candidates, or in them. */
static void unpair_contact(ls_world *world, uint32_t id)
{
    ls_broad_phase_unpair(&world->broad_phase, &world->state,
                          constraint_link(&world->state, LS_CONTACTS, id)->shapes[1]);
}

static void unlink_contacts(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_rewind *rewind = &world->rewinds[LS_SECTION_CONTACTS];
    for (uint32_t i = 0; i < rewind->departures.count; ++i) {
        unpair_contact(world, rewind->departures.items[i]);
        ls_unlink_constraint(state, LS_CONTACTS, rewind->departures.items[i]);
    }
    EACH_ARRIVAL (arrival, rewind) {
        if (arrival->id == LS_NONE) continue;
        const ls_contact_record *wanted = arrival->record;
        ls_constraint_link *link = constraint_link(state, LS_CONTACTS, arrival->id);
        link->point_count = wanted->point_count;
        ls_link_contact_kind(state, arrival->id, wanted->flags);
        arrival->relink = link->base_is_b != wanted->base_is_b;
        /* All old colours go before any new one comes, as they may be the same bit of one body. */
        if (arrival->relink)
            ls_unlink_constraint(state, LS_CONTACTS, arrival->id);
        else if (link->colour != wanted->colour)
            ls_link_colour(state, LS_CONTACTS, arrival->id, LS_NO_COLOUR);
    }
}

static void link_contacts(ls_world *world)
{
    ls_state *state = &world->state;
    EACH_ARRIVAL (arrival, &world->rewinds[LS_SECTION_CONTACTS]) {
        const ls_contact_record *contact = read_contact(state, arrival->id);
        if (arrival->relink) {
            ls_link_contact(state, arrival->id, find_shape(state, contact->body_a, contact->shape_a),
                            find_shape(state, contact->body_b, contact->shape_b));
            unpair_contact(world, arrival->id);
        } else if (constraint_link(state, LS_CONTACTS, arrival->id)->colour != contact->colour) {
            ls_link_colour(state, LS_CONTACTS, arrival->id, contact->colour);
        }
    }
}

static void unlink_joint(ls_world *world, uint32_t id)
{
    ls_unpair_joined(world, id);
    ls_unlink_constraint(&world->state, LS_JOINTS, id);
}

static void unlink_shape(ls_world *world, uint32_t id)
{
    ls_broad_phase_remove(&world->broad_phase, &world->state, id);
    ls_unlink_shape(&world->state, id);
}

/* Unlinks the records that go, and those whose links would differ. */
static void unlink_changed(ls_world *world, ls_section section, void (*unlink)(ls_world *, uint32_t))
{
    const size_t linked = linked_size(&world->state, section);
    const ls_rewind *rewind = &world->rewinds[section];
    for (uint32_t i = 0; i < rewind->departures.count; ++i) unlink(world, rewind->departures.items[i]);
    EACH_ARRIVAL (arrival, rewind) {
        if (arrival->id == LS_NONE) continue;
        arrival->relink =
            memcmp(ls_table_read(&world->state.tables[section], arrival->id), arrival->record, linked) != 0;
        if (arrival->relink) unlink(world, arrival->id);
    }
}

static bool differs(const ls_world *world, ls_section section)
{
    return world->rewinds[section].arrivals.count || world->rewinds[section].departures.count;
}

/* Pairs that a filter kept apart are not candidates, so they must be looked for again when it goes. */
static void unpair_unfiltered(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    for (uint32_t slot = bodies->resting; differs(world, LS_SECTION_LAYERS) && slot < bodies->count; ++slot)
        ls_broad_phase_unpair_body(&world->broad_phase, state, bodies->id_at[slot]);
    const ls_u32_array *gone = &world->rewinds[LS_SECTION_IGNORED].departures;
    for (uint32_t i = 0; i < gone->count; ++i) {
        const ls_ignored_record *pair = ls_table_read(&state->tables[LS_SECTION_IGNORED], gone->items[i]);
        const uint32_t a = find_body(state, pair->body_a);
        ls_broad_phase_unpair_body(&world->broad_phase, state,
                                   body_link(state, a)->type == LS_BODY_STATIC ? find_body(state, pair->body_b) : a);
    }
}

static void refresh_body(ls_world *world, uint32_t id)
{
    ls_state *state = &world->state;
    ls_relink_body(world, id);
    ls_broad_phase_move_body(&world->broad_phase, state, id);
}

static void link_arrivals(ls_world *world)
{
    ls_state *state = &world->state;
    EACH_ARRIVAL (arrival, &world->rewinds[LS_SECTION_BODIES])
        if (arrival->relink) ls_link_body(state, arrival->id);
    EACH_ARRIVAL (arrival, &world->rewinds[LS_SECTION_SHAPES]) {
        if (!arrival->relink) continue;
        ls_link_shape(state, arrival->id);
        ls_broad_phase_add(&world->broad_phase, state, arrival->id);
    }
    EACH_ARRIVAL (arrival, &world->rewinds[LS_SECTION_JOINTS])
        if (arrival->relink) ls_link_joint(state, arrival->id);
    link_contacts(world);
    EACH_ARRIVAL (arrival, &world->rewinds[LS_SECTION_BODIES])
        if (!arrival->relink) refresh_body(world, arrival->id);
    if (differs(world, LS_SECTION_TILES) || (state->tiles.count && differs(world, LS_SECTION_SHAPES)))
        ls_link_tiles(state, &world->broad_phase);
}

uint32_t ls_used_sections(const ls_state *state, const ls_saved_table saved[LS_SECTION_COUNT],
                          ls_section used[LS_SECTION_COUNT])
{
    uint32_t count = 0;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        used[count] = section;
        count += section < LS_FIRST_MODULE_SECTION ||
                 (state->tables[section].capacity | state->saved[section].folders.count | saved[section].folders.count);
    }
    return count;
}

LS_NOINLINE bool ls_world_rewind(ls_world *world, const ls_saved_table saved[LS_SECTION_COUNT])
{
    ls_state *state = &world->state;
    ls_section used[LS_SECTION_COUNT];
    const ls_section *const end = used + ls_used_sections(state, saved, used);
    for (const ls_section *at = used; at < end; ++at)
        if (!ls_rewind_prepare(&world->rewinds[*at], state_allocator(state), &state->tables[*at], &state->saved[*at],
                               &saved[*at]))
            return false;
    if (!ls_reserve_derived(world, state, &world->broad_phase)) return false;

    /* The save keeps alive those that are counted again. */
    ls_count_live_assets(state, LS_SECTION_DEFORMABLES, ls_asset_set_drop_live);
    for (const ls_section *at = used; at < end; ++at)
        ls_rewind_begin(&world->rewinds[*at], &state->tables[*at], &saved[*at], linked_size(state, *at));
    unlink_contacts(world);
    unlink_changed(world, LS_SECTION_JOINTS, unlink_joint);
    unlink_changed(world, LS_SECTION_SHAPES, unlink_shape);
    unpair_unfiltered(world);
    for (const ls_section *at = used; at < end; ++at) {
        ls_rewind_finish(&world->rewinds[*at], &state->tables[*at], &saved[*at]);
        ls_saved_table_assign(&state->saved[*at], &saved[*at], state->archive, *at);
    }
    ls_count_live_assets(state, LS_SECTION_DEFORMABLES, ls_asset_set_use_live);
    link_arrivals(world);
    return true;
}
