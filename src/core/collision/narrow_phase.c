#include "core/collision/narrow_phase.h"

#include "core/collision/bounds.h"
#include "core/collision/manifold_kernel.h"

/* A block's stale contacts are taken by pair of shape types, which keeps the narrow phase's branches predictable. */
enum { BLOCK = 128, SHAPE_TYPES = LS_SHAPE_PLANE + 1, PAIR_TYPES = SHAPE_TYPES * SHAPE_TYPES, END = 0xff };

typedef struct pose_row {
    ls_pose pose;
    float unused;
} pose_row;

typedef struct contact_block {
    const ls_state *state;
    ls_contact_record *records;
    const uint32_t *ids;
    unsigned char *news;
    unsigned char first_stale[PAIR_TYPES], next_stale[BLOCK];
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

static inline void review(contact_block *block, uint32_t first, uint32_t count)
{
    const ls_state *state = block->state;
    const void *contacts[LS_LANES], *bases[LS_LANES], *riders[LS_LANES];
    void *rides[LS_LANES];
    float swings[LS_LANES];
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < LS_LANES; ++i) {
        const uint32_t at = first + u32_min(i, count - 1);
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, block->ids[at]);
        contacts[i] = &block->records[at];
        bases[i] = read_body(state, link->bodies[0]);
        riders[i] = read_body(state, link->bodies[1]);
        rides[i] = &block->rides[at];
        swings[i] = shape_link(state, link->shapes[1])->swing;
        const bool overlap = shapes_overlap(shape_link(state, link->shapes[0]), shape_link(state, link->shapes[1]));
        overlapping |= (uint32_t)(overlap && i < count) << i;
        block->news[at] = !overlap ? LS_CONTACT_ENDED : disturbs_a_sleeper(state, link) ? LS_CONTACT_WAKES : 0;
    }
    for (uint32_t stale = overlapping & find_stale_contacts(contacts, bases, riders, swings, rides); stale;
         stale &= stale - 1) {
        const uint32_t at = first + lowest_bit(stale);
        const uint32_t *shapes = constraint_link(state, LS_CONTACTS, block->ids[at])->shapes;
        const uint32_t a = shape_link(state, shapes[0])->geometry.type, b = shape_link(state, shapes[1])->geometry.type;
        unsigned char *list = &block->first_stale[u32_min(a, b) * SHAPE_TYPES + u32_max(a, b)];
        block->next_stale[at] = *list;
        *list = (unsigned char)at;
    }
}

static inline ls_pose pose_of_shape(const ls_state *state, uint32_t shape, ls_pose body)
{
    if (shape_link(state, shape)->flags & LS_SHAPE_IS_CENTERED) return body;
    return pose_mul(body, shape_pose(read_shape(state, shape)));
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
    ls_manifold manifold;
    LS_ON_BACKEND(ls_collide)
    (&shape_link(state, link->shapes[a])->geometry, &poses[a], &shape_link(state, link->shapes[b])->geometry, &poses[b],
     LS_CONTACT_MARGIN, &contact->feature, &manifold);
    adopt_manifold(contact, &manifold, ride, shape_link(state, link->shapes[1])->reach);

    const bool touched = link->point_count > 0, touches = manifold.point_count > 0;
    link->point_count = contact->point_count;
    block->news[at] =
        (unsigned char)((touches & !touched) * LS_CONTACT_STARTED | (touched & !touches) * LS_CONTACT_STOPPED |
                        disturbs_a_sleeper(state, link) * LS_CONTACT_WAKES);
}

void LS_ON_BACKEND(ls_narrow_phase)(const ls_state *state, uint32_t begin, uint32_t end, unsigned char *news)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    contact_block block;
    block.state = state;
    for (; begin < end; begin += BLOCK) {
        const uint32_t count = u32_min(end - begin, BLOCK);
        block.records = (ls_contact_record *)table->records + table->resting + begin;
        block.ids = table->id_at + table->resting + begin;
        block.news = news + begin;
        memset(block.first_stale, END, sizeof block.first_stale);
        for (uint32_t first = 0; first < count; first += LS_LANES)
            review(&block, first, u32_min(count - first, LS_LANES));
        for (uint32_t type = 0; type < PAIR_TYPES; ++type)
            for (uint32_t at = block.first_stale[type]; at != END; at = block.next_stale[at]) refresh(&block, at);
    }
}
