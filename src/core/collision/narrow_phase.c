#include "core/collision/narrow_phase.h"

#define LS_COLLIDE LS_ON_BACKEND(ls_collide)
#define LS_COLLIDE_SURFACE LS_ON_BACKEND(ls_collide_surface)
#include "core/collision/contact_kernel.h"
#include "core/collision/contacts.h"

/* A block's stale contacts are taken by pair of shape types, which keeps the narrow phase's branches predictable. */
enum { BLOCK = 128, SHAPE_TYPES = LS_SHAPE_SOLID_MESH + 1, PAIR_TYPES = SHAPE_TYPES * SHAPE_TYPES, END = 0xff };

typedef struct pose_row {
    ls_pose pose;
    float unused;
} pose_row;

typedef struct contact_block {
    const ls_state *state;
    ls_contact_record *records;
    const uint32_t *ids;
    unsigned char *news, *all_news;
    unsigned char first_stale[PAIR_TYPES], next_stale[BLOCK];
    uint32_t contacts_left; /* from its first to the end of the range */
    pose_row rides[BLOCK];
} contact_block;

/* Links are asked for two lanes' width ahead, or more, and what they point to half as far. */
LS_KERNEL void prefetch_for_review(const contact_block *block, uint32_t at)
{
    const ls_state *state = block->state;
    const uint32_t near = u32_min(at + LS_LINKS_AHEAD / 2, block->contacts_left - 1);
    const uint32_t far = u32_min(at + LS_LINKS_AHEAD, block->contacts_left - 1);
    prefetch_link(constraint_link(state, LS_CONTACTS, block->ids[far]));
    LS_PREFETCH(&block->records[far]);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, block->ids[near]);
    for (int side = 0; side < 2; ++side) {
        LS_PREFETCH(read_body(state, link->bodies[side]));
        LS_PREFETCH(&read_body(state, link->bodies[side])->rotation);
        LS_PREFETCH(shape_link(state, link->shapes[side]));
    }
}

static inline void review(contact_block *block, uint32_t first, uint32_t count)
{
    const ls_state *state = block->state;
    const void *contacts[LS_LANES], *bases[LS_LANES], *riders[LS_LANES];
    void *rides[LS_LANES];
    float swings[LS_LANES];
    static const ls_contact_record unread;
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < LS_LANES; ++i) {
        const uint32_t at = first + u32_min(i, count - 1);
        prefetch_for_review(block, at);
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, block->ids[at]);
        contacts[i] = link->part ? &unread : &block->records[at];
        bases[i] = read_body(state, link->bodies[0]);
        riders[i] = read_body(state, link->bodies[1]);
        rides[i] = &block->rides[at];
        swings[i] = shape_link(state, link->shapes[1])->swing;
        if (link->part) continue;
        const bool overlap = shapes_overlap(shape_link(state, link->shapes[0]), shape_link(state, link->shapes[1]));
        overlapping |= (uint32_t)(overlap && i < count) << i;
        block->news[at] = news_of_review(state, link, overlap);
    }
    for (uint32_t stale = overlapping & find_stale_contacts(contacts, bases, riders, swings, rides); stale;
         stale &= stale - 1) {
        const uint32_t at = first + lowest_bit(stale);
        const uint32_t *shapes = constraint_link(state, LS_CONTACTS, block->ids[at])->shapes;
        const uint32_t a = shape_link(state, shapes[0])->type, b = shape_link(state, shapes[1])->type;
        for (int side = 0; side < 2; ++side) prefetch_bytes(shape_link(state, shapes[side]), sizeof(ls_shape_link));
        unsigned char *list = &block->first_stale[u32_min(a, b) * SHAPE_TYPES + u32_max(a, b)];
        prefetch_bytes(&block->records[at], sizeof(ls_contact_record));
        block->next_stale[at] = *list;
        *list = (unsigned char)at;
    }
}

static LS_NOINLINE void refresh_with_parts(const contact_block *block, uint32_t at)
{
    const ls_table *table = &block->state->tables[LS_SECTION_CONTACTS];
    uint32_t ids[LS_MAX_PATCHES];
    unsigned char news[LS_MAX_PATCHES];
    const uint32_t parts = ls_contact_parts(block->state, block->ids[at], ids);
    const uint32_t written = refresh_on_surface(block->state, ids, parts, block->rides[at].pose, news);
    for (uint32_t i = 0; i < written; ++i) block->all_news[table->slot_of[ids[i]] - table->resting] = news[i];
}

static void refresh(const contact_block *block, uint32_t at)
{
    ls_constraint_link *link = constraint_link(block->state, LS_CONTACTS, block->ids[at]);
    if (contact_has_parts(block->state, link))
        refresh_with_parts(block, at);
    else
        block->news[at] = refresh_convex(block->state, &block->records[at], link, block->rides[at].pose);
}

void LS_ON_BACKEND(ls_narrow_phase)(const ls_state *state, uint32_t begin, uint32_t end, unsigned char *news)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    contact_block block;
    block.state = state;
    block.all_news = news;
    for (; begin < end; begin += BLOCK) {
        const uint32_t count = u32_min(end - begin, BLOCK);
        block.records = (ls_contact_record *)table->records + table->resting + begin;
        block.ids = table->id_at + table->resting + begin;
        block.news = news + begin;
        block.contacts_left = end - begin;
        memset(block.first_stale, END, sizeof block.first_stale);
        for (uint32_t first = 0; first < count; first += LS_LANES)
            review(&block, first, u32_min(count - first, LS_LANES));
        for (uint32_t type = 0; type < PAIR_TYPES; ++type)
            for (uint32_t at = block.first_stale[type]; at != END; at = block.next_stale[at]) refresh(&block, at);
    }
}
