#include "core/dynamics/batches.h"

#include "core/dynamics/joint_batches.h"

/* Within a colour, plain joints come first, then those with frames, and then contacts by rising point count, so that
 * few lanes idle. */
enum { FRAMED_CLASS = LS_MAX_POINTS + 1, CLASSES };

enum { MOST_FETCHED_EARLY = 2048 };

static inline uint32_t class_of(const ls_active *active)
{
    return active->framed ? FRAMED_CLASS : active->point_count;
}

void ls_deal_nodes(ls_solver_work *work, uint32_t node_batches, uint32_t sinks, const ls_solver_kernels *kernels,
                   ls_dealer *dealer)
{
    const uint64_t nodes = (uint64_t)node_batches * kernels->width;
    work->node_slots = ls_deal(dealer, nodes * sizeof(uint32_t));
    work->nodes = ls_deal(dealer, (nodes + 1 + sinks) * sizeof(ls_node));
    work->masses = ls_deal(dealer, (nodes + 1) * sizeof(ls_node_mass));
    work->node_lanes = ls_deal(dealer, (uint64_t)node_batches * kernels->node_lanes_size);
}

void ls_deal_batches(ls_portion_layout *layout, const ls_portion *portion, const ls_solver_kernels *kernels,
                     ls_dealer *dealer)
{
    const uint32_t width = kernels->width, coloured = portion->active_count - portion->overflow_count;
    const uint32_t colours = count_bits(portion->colours);
    /* In each colour, plain joints, framed joints and contacts may each leave a batch part full. */
    const uint64_t batches = coloured / width + u32_min(coloured, 3 * colours) + (uint64_t)portion->overflow_count;
    const uint64_t framed =
        u32_min(portion->framed_count, portion->framed_count / width + colours + portion->overflow_count);
    layout->work.framed_batches = ls_deal(dealer, framed * sizeof(ls_framed_batch));
    layout->work.framed_lanes = ls_deal(dealer, framed * kernels->framed_lanes_size);
    layout->overflow_order = ls_deal(dealer, 2 * sizeof(ls_sort_item) * (uint64_t)portion->overflow_count);
    layout->work.batches = ls_deal(dealer, batches * sizeof(ls_batch));
    const uint64_t of_joints = portion->joint_count / width;
    const uint64_t lanes = of_joints * kernels->joint_lane_count + (batches - of_joints) * kernels->contact_lane_count;
    layout->work.batch_lanes = ls_deal(dealer, lanes * width * sizeof(float));
}

/* Clears the nodes from `first` to the end of the batch that `end` is in, whose last lanes repeat the last body. */
static void ready_nodes(const ls_solver_work *work, uint32_t first, uint32_t end, uint32_t width)
{
    for (; end % width; ++end) work->node_slots[end] = work->node_slots[end - 1];
    memset(work->nodes + 1 + first, 0, (size_t)(end - first) * sizeof(ls_node));
}

void ls_lay_out_members(const ls_solver_work *work, const uint32_t *slots, uint32_t begin, uint32_t end, uint32_t width)
{
    const uint32_t first = begin * width, last = u32_min(end * width, work->member_count);
    if (begin == 0) {
        work->nodes[0] = (ls_node){.turn = quat_identity()};
        work->masses[0] = (ls_node_mass){0};
    }
    memcpy(work->node_slots + first, slots + first, (last - first) * sizeof *slots);
    ready_nodes(work, first, last, width);
}

typedef struct batcher {
    ls_solver_work *work;
    ls_actives actives;
    const uint32_t *order;
    uint32_t count;
    uint32_t width, width_bits;
    uint32_t node_count;
} batcher;

static inline const ls_active *active_at(const batcher *maker, uint32_t at)
{
    return &maker->actives.list.items[maker->order[at]];
}

/* `place` counts lanes from the first batch's first. */
static inline void put(batcher *maker, uint32_t place, const ls_active *active)
{
    ls_batch *batch = &maker->work->batches[place >> maker->width_bits];
    const uint32_t at = place & (maker->width - 1);
    batch->slots[at] = active->slot;
    batch->framed = active->framed;
    batch->point_count = u32_max(batch->point_count, active->point_count);
    for (int side = 0; side < 2; ++side) {
        uint32_t node = maker->actives.posts.items[seat_of(&maker->actives, active->body_slots[side])].node;
        if (node == LS_CARRIER) {
            maker->work->node_slots[maker->node_count] = active->body_slots[side];
            node = ++maker->node_count;
        }
        batch->nodes[side][at] = node;
        batch->body_slots[side][at] = active->body_slots[side];
    }
}

/* Opens the batches for `count` constraints, and returns the batch after them. */
static uint32_t open_batches(const batcher *maker, uint32_t first, uint32_t count)
{
    for (; count; count -= maker->work->batches[first++].count) {
        maker->work->batches[first].count = u32_min(count, maker->width);
        maker->work->batches[first].point_count = 0;
    }
    return first;
}

static void batch_colours(batcher *maker, uint32_t *colour_starts)
{
    uint32_t places[LS_COLOUR_OVERFLOW + 1][CLASSES] = {{0}}, next = 0;
    for (uint32_t i = 0; i < maker->count; ++i) ++places[active_at(maker, i)->colour][class_of(active_at(maker, i))];
    for (uint32_t colour = 0; colour < LS_COLOURS; ++colour) {
        uint32_t *place = places[colour], contacts = 0;
        const uint32_t first_framed = open_batches(maker, next, place[0]);
        const uint32_t first_contact = open_batches(maker, first_framed, place[FRAMED_CLASS]);
        colour_starts[colour] = next;
        place[0] = next * maker->width;
        place[FRAMED_CLASS] = first_framed * maker->width;
        for (uint32_t points = 1; points <= LS_MAX_POINTS; ++points) {
            const uint32_t of_class = place[points];
            place[points] = first_contact * maker->width + contacts;
            contacts += of_class;
        }
        next = open_batches(maker, first_contact, contacts);
    }
    colour_starts[LS_COLOUR_OVERFLOW] = next;
    /* Here the contacts come in the order of memory, which is much quicker to fetch than the order of their batches. */
    const bool fits_cache = maker->count <= MOST_FETCHED_EARLY;
    for (uint32_t i = 0; i < maker->count; ++i) {
        const ls_active active = *active_at(maker, i);
        if (fits_cache && active.point_count)
            prefetch_bytes(&maker->work->contacts[active.slot], sizeof(ls_contact_record));
        if (active.colour < LS_COLOURS) put(maker, places[active.colour][class_of(&active)]++, &active);
    }
}

/* Joints before contacts, each in key order. Returns the batch after them. */
static uint32_t batch_overflow(batcher *maker, const ls_state *state, uint32_t next, ls_sort_item *items)
{
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind) {
        const ls_table *table = &state->tables[constraint_section(kind)];
        uint32_t found = 0;
        for (uint32_t i = 0; i < maker->count; ++i) {
            const ls_active *active = active_at(maker, i);
            if (active->colour == LS_COLOUR_OVERFLOW && (active->point_count > 0) == (kind == LS_CONTACTS))
                items[found++] = ls_record_sort_item(table->layout, ls_table_slot(table, active->slot), i);
        }
        ls_sort(items, items + found, found);
        for (uint32_t i = 0; i < found; ++i) {
            const uint32_t place = next * maker->width;
            next = open_batches(maker, next, 1);
            put(maker, place, active_at(maker, (uint32_t)items[i].value));
        }
    }
    return next;
}

static void find_frames(const ls_portion_layout *layout, uint32_t width, const ls_state *state)
{
    ls_batch *batches = layout->work.batches;
    for (uint32_t colour = 0, framed = 0; colour <= LS_COLOUR_OVERFLOW; ++colour) {
        const uint32_t end = layout->colour_starts[colour + 1];
        for (uint32_t first = layout->colour_starts[colour], next; first < end; first = next) {
            next = first + 1;
            if (!batches[first].framed) continue;
            while (colour < LS_COLOUR_OVERFLOW && next < end && batches[next].framed) ++next;
            ls_find_joint_frames(&layout->work.framed_batches[framed], &batches[first], next - first, width, state);
            framed += next - first;
        }
    }
}

void ls_lay_out_portion(ls_portion_layout *layout, const ls_portion *portion, const ls_actives *actives,
                        const ls_state *state, const ls_solver_kernels *kernels)
{
    const uint32_t width = kernels->width;
    ls_solver_work *work = &layout->work;
    batcher maker = {work,
                     *actives,
                     actives->order.items + portion->first_active,
                     portion->active_count,
                     width,
                     lowest_bit(width),
                     layout->first_carrier};
    batch_colours(&maker, layout->colour_starts);
    uint32_t end = layout->colour_starts[LS_COLOUR_OVERFLOW];
    if (portion->overflow_count) end = batch_overflow(&maker, state, end, layout->overflow_order);
    layout->colour_starts[LS_COLOUR_OVERFLOW + 1] = end;
    if (portion->framed_count) find_frames(layout, width, state);
    layout->has_joints = false;
    for (uint32_t i = 0, framed = 0, lanes = 0; i < end; ++i) {
        work->batches[i].first_lane = lanes;
        lanes += work->batches[i].point_count ? kernels->contact_lane_count : kernels->joint_lane_count;
        ls_pad_batch(&work->batches[i], width, layout->sink);
        layout->has_joints |= work->batches[i].point_count == 0;
        if (!work->batches[i].framed) continue;
        ls_find_joint_axes(&work->framed_batches[framed], width, state);
        work->batches[i].framed = ++framed;
    }
    ready_nodes(work, layout->first_carrier, maker.node_count, width);
}
