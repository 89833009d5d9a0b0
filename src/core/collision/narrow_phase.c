#include "core/collision/narrow_phase.h"

#include "core/collision/bounds.h"
#include "core/collision/contacts.h"
#include "core/collision/manifold_kernel.h"
#include "core/geometry/surface.h"

#define collide LS_ON_BACKEND(ls_collide)
#define collide_surface LS_ON_BACKEND(ls_collide_surface)

/* A block's stale contacts are taken by pair of shape types, which keeps the narrow phase's branches predictable. */
enum { BLOCK = 128, SHAPE_TYPES = LS_SHAPE_HEIGHT_FIELD + 1, PAIR_TYPES = SHAPE_TYPES * SHAPE_TYPES, END = 0xff };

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

static inline bool is_sleeping_dynamic(uint32_t flags)
{
    return (flags & (LS_SHAPE_IS_AWAKE | LS_SHAPE_IS_DYNAMIC)) == LS_SHAPE_IS_DYNAMIC;
}

static inline bool disturbs_a_sleeper(const ls_state *state, const ls_constraint_link *link)
{
    const uint32_t first = shape_link(state, link->shapes[0])->flags,
                   second = shape_link(state, link->shapes[1])->flags;
    if (!(is_sleeping_dynamic(first) || is_sleeping_dynamic(second)) || !link->point_count) return false;
    return first & second & LS_SHAPE_IS_DYNAMIC ||
           body_has_velocity(read_body(state, link->bodies[first & LS_SHAPE_IS_AWAKE ? 0 : 1]));
}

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
        block->news[at] = !overlap ? LS_CONTACT_ENDED : disturbs_a_sleeper(state, link) ? LS_CONTACT_WAKES : 0;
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

static inline ls_pose pose_of_shape(const ls_state *state, uint32_t shape, ls_pose body)
{
    if (shape_link(state, shape)->flags & LS_SHAPE_IS_CENTERED) return body;
    return pose_mul(body, shape_pose(read_shape(state, shape)));
}

static inline unsigned char adopt(const ls_state *state, ls_contact_record *contact, ls_constraint_link *link,
                                  const ls_contact_record *old, const ls_manifold *manifold, ls_pose ride)
{
    const float margin = contact_margin(&read_settings(state)->tuning);
    if (link->kind & LS_CONTACT_PASSIVE) {
        adopt_overlap(contact, manifold, ride, margin);
        return 0;
    }
    adopt_manifold(contact, old, manifold, ride, shape_link(state, link->shapes[1])->reach, margin);
    const bool touched = link->point_count > 0, touches = manifold->point_count > 0;
    link->point_count = contact->point_count;
    return (unsigned char)((touches & !touched) * LS_CONTACT_STARTED | (touched & !touches) * LS_CONTACT_STOPPED |
                           disturbs_a_sleeper(state, link) * LS_CONTACT_WAKES);
}

/* The old part that faces most like the patch, if it is not taken, hands on its impulses. */
static const ls_contact_record *take_likest(const ls_contact_record *olds, uint32_t count, uint32_t *taken,
                                            const ls_patch *patch)
{
    uint32_t best = count;
    float most = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const float alike = -vec3_dot(olds[i].normal, patch->manifold.normal);
        if (*taken >> i & 1 || !(alike > most)) continue;
        most = alike;
        best = i;
    }
    *taken |= 1U << best;
    return &olds[best];
}

static float deepest_of(const ls_manifold *manifold)
{
    float deepest = FLT_MAX;
    for (uint32_t i = 0; i < manifold->point_count; ++i) deepest = float_min(deepest, manifold->separations[i]);
    return deepest;
}

static LS_NOINLINE void refresh_on_surface(const contact_block *block, uint32_t at, const ls_pose poses[2])
{
    const ls_state *state = block->state;
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    ls_constraint_link *leader = constraint_link(state, LS_CONTACTS, block->ids[at]);
    ls_patch patches[LS_MAX_PATCHES];
    float gap;
    uint32_t found = collide_surface(&shape_link(state, leader->shapes[1])->geometry, &poses[1],
                                     &shape_link(state, leader->shapes[0])->geometry, &poses[0],
                                     contact_margin(&read_settings(state)->tuning), patches, &gap);
    for (; leader->kind & LS_CONTACT_PASSIVE && found > 1; --found)
        if (deepest_of(&patches[found - 1].manifold) < deepest_of(&patches[0].manifold))
            patches[0] = patches[found - 1];

    uint32_t ids[LS_MAX_PATCHES], taken = 0;
    const uint32_t parts = ls_contact_parts(state, block->ids[at], ids);
    if (found > parts) {
        leader->wanted_parts = (uint8_t)found;
        block->news[at] = LS_CONTACT_GROWS;
        return;
    }
    ls_contact_record olds[LS_MAX_PATCHES + 1];
    for (uint32_t i = 0; i < parts; ++i) olds[i] = *read_contact(state, ids[i]);
    olds[parts].point_count = 0;
    for (uint32_t i = 0; i < parts; ++i) {
        if (i >= found) patches[i] = (ls_patch){.manifold.gap = found ? 0.0f : gap, .material = olds[i].material};
        const uint32_t slot = table->slot_of[ids[i]];
        ls_contact_record *contact = ls_table_slot(table, slot);
        contact->feature = patches[i].triangle;
        contact->material = (uint8_t)patches[i].material;
        block->all_news[slot - table->resting] =
            (unsigned char)(adopt(state, contact, constraint_link(state, LS_CONTACTS, ids[i]),
                                  take_likest(olds, parts, &taken, &patches[i]), &patches[i].manifold,
                                  block->rides[at].pose) |
                            (contact->material != olds[i].material) * LS_CONTACT_REMIXED);
    }
}

static void refresh(const contact_block *block, uint32_t at)
{
    const ls_state *state = block->state;
    ls_contact_record *contact = &block->records[at];
    ls_constraint_link *link = constraint_link(state, LS_CONTACTS, block->ids[at]);
    const ls_pose ride = block->rides[at].pose;
    const ls_pose poses[2] = {pose_of_shape(state, link->shapes[0], pose_of(vec3_neg(ride.position), quat_identity())),
                              pose_of_shape(state, link->shapes[1], pose_of(vec3_all(0.0f), ride.rotation))};
    const uint32_t a = link->base_is_b, b = 1 - a;
    const ls_geometry *second = &shape_link(state, link->shapes[b])->geometry;
    if (geometry_is_surface(second)) {
        refresh_on_surface(block, at, poses);
        return;
    }
    ls_manifold manifold;
    collide(&shape_link(state, link->shapes[a])->geometry, &poses[a], second, &poses[b],
            contact_margin(&read_settings(state)->tuning), &contact->feature, &manifold);
    const ls_contact_record old = *contact;
    block->news[at] = adopt(state, contact, link, &old, &manifold, ride);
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
