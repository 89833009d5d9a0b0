#include "core/dynamics/bookkeeping.h"

#include "core/collision/contacts.h"
#include "core/collision/narrow_phase.h"
#include "core/state/graph.h"

void ls_bookkeeper_free(ls_bookkeeper *books, const ls_allocator *allocator)
{
    LS_FREE(allocator, books->news);
    LS_FREE(allocator, books->ended);
    LS_FREE(allocator, books->waking);
    LS_FREE(allocator, books->uncoloured);
}

bool ls_bookkeeper_reserve(ls_bookkeeper *books, const ls_allocator *allocator, uint32_t constraints)
{
    return LS_RESERVE(allocator, books->news, constraints) && LS_RESERVE(allocator, books->ended, constraints) &&
           LS_RESERVE(allocator, books->waking, constraints) &&
           LS_RESERVE(allocator, books->uncoloured, 2 * (uint64_t)constraints);
}

static void set_colour(ls_state *state, ls_constraint_kind kind, uint32_t id, uint32_t colour)
{
    ls_link_colour(state, kind, id, colour);
    if (kind == LS_JOINTS)
        write_joint(state, id)->colour = (uint8_t)colour;
    else
        write_contact(state, id)->colour = (uint8_t)colour;
}

static uint32_t lowest_free_colour(const ls_state *state, const ls_constraint_link *link)
{
    const uint32_t taken = body_link(state, link->bodies[0])->colours | body_link(state, link->bodies[1])->colours;
    return lowest_bit(~(uint64_t)taken);
}

static bool note_uncoloured(ls_bookkeeper *books, const ls_state *state, ls_constraint_kind kind, uint32_t id)
{
    const ls_table *table = &state->tables[constraint_section(kind)];
    return LS_PUSH(state_allocator(state), books->uncoloured,
                   ls_record_sort_item(table->layout, ls_table_read(table, id), id));
}

static bool read_news(ls_bookkeeper *books, ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    books->ended.count = books->waking.count = books->uncoloured.count = 0;
    for (uint32_t i = 0; (i = next_set_byte(books->news.items, i, books->news.count)) < books->news.count; ++i) {
        const unsigned char news = books->news.items[i];
        const uint32_t id = table->id_at[table->resting + i];
        if (news & LS_CONTACT_REMIXED) ls_contact_set_kind(state, id, constraint_link(state, LS_CONTACTS, id)->kind);
        if (news & LS_CONTACT_STOPPED) set_colour(state, LS_CONTACTS, id, LS_NO_COLOUR);
        if ((news & LS_CONTACT_ENDED && !LS_PUSH(state_allocator(state), books->ended, id)) ||
            (news & LS_CONTACT_WAKES && !LS_PUSH(state_allocator(state), books->waking, id)) ||
            (news & LS_CONTACT_STARTED && !note_uncoloured(books, state, LS_CONTACTS, id)))
            return false;
    }
    return true;
}

static bool note_new_joints(ls_bookkeeper *books, const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_JOINTS];
    for (uint32_t slot = table->resting; state->uncoloured_joints && slot < table->count; ++slot)
        if (constraint_link(state, LS_JOINTS, table->id_at[slot])->colour == LS_NO_COLOUR &&
            !constraint_link(state, LS_JOINTS, table->id_at[slot])->broken &&
            !note_uncoloured(books, state, LS_JOINTS, table->id_at[slot]))
            return false;
    return true;
}

static void colour_in_key_order(ls_bookkeeper *books, ls_state *state, ls_constraint_kind kind, uint32_t first,
                                uint32_t count)
{
    if (!count) return;
    ls_sort_item *items = books->uncoloured.items + first;
    ls_sort(items, books->uncoloured.items + books->uncoloured.count, count);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t id = (uint32_t)items[i].value;
        set_colour(state, kind, id, lowest_free_colour(state, constraint_link(state, kind, id)));
    }
}

/* Adds them to the list, and leaves it room to be sorted. */
static bool colour_new_joints(ls_bookkeeper *books, ls_state *state)
{
    const uint32_t first = books->uncoloured.count;
    if (!note_new_joints(books, state) ||
        !LS_RESERVE(state_allocator(state), books->uncoloured, 2 * (uint64_t)books->uncoloured.count))
        return false;
    colour_in_key_order(books, state, LS_JOINTS, first, books->uncoloured.count - first);
    return true;
}

bool ls_colour_woken_joints(ls_bookkeeper *books, ls_state *state)
{
    books->uncoloured.count = 0;
    return colour_new_joints(books, state);
}

bool ls_keep_books(ls_bookkeeper *books, const ls_waker *waker)
{
    ls_state *state = waker->state;
    if (!read_news(books, state)) return false;
    for (uint32_t i = 0; i < books->ended.count; ++i) ls_contact_end(state, waker->broad_phase, books->ended.items[i]);
    for (uint32_t i = 0; i < books->waking.count; ++i) {
        const uint32_t *bodies = constraint_link(state, LS_CONTACTS, books->waking.items[i])->bodies;
        for (int side = 0; side < 2; ++side) ls_wake(waker, bodies[side]);
    }
    const uint32_t contacts = books->uncoloured.count;
    if (!colour_new_joints(books, state)) return false;
    colour_in_key_order(books, state, LS_CONTACTS, 0, contacts);
    return true;
}
