#include "core/dynamics/batches.h"

#include "core/dynamics/joint_batches.h"

/* Within a colour, plain joints come first, then those with frames, and then contacts by rising point count, so that
 * few lanes idle. */
enum { FRAMED_CLASS = LS_MAX_POINTS + 1, CLASSES };

static inline uint32_t class_of(const ls_active *active)
{
    return active->framed ? FRAMED_CLASS : active->point_count;
}

typedef enum part {
    NODE_SLOTS,
    NODES,
    MASSES,
    NODE_LANES,
    BATCHES,
    BATCH_LANES,
    FRAMED_BATCHES,
    FRAMED_LANES,
    OVERFLOW_ORDER,
    PARTS
} part;

/* Fills `starts`, and returns the end. */
static uint64_t divide_memory(const ls_group *group, const ls_solver_kernels *kernels, uint64_t starts[PARTS])
{
    const uint32_t width = kernels->width, coloured = group->active_count - group->overflow_count;
    const uint64_t node_batches = u32_divide_up(group->body_count, width) + u32_divide_up(group->carried_count, width);
    const uint64_t batches = coloured / width + u32_min(coloured, 3 * LS_COLOURS) + (uint64_t)group->overflow_count;
    const uint64_t framed =
        u32_min(group->framed_count, group->framed_count / width + LS_COLOURS + group->overflow_count);
    const uint64_t sizes[PARTS] = {
        [NODE_SLOTS] = node_batches * width * sizeof(uint32_t),
        [NODES] = (node_batches * width + 1) * sizeof(ls_node),
        [MASSES] = (node_batches * width + 1) * sizeof(ls_node_mass),
        [NODE_LANES] = node_batches * kernels->node_lanes_size,
        [BATCHES] = batches * sizeof(ls_batch),
        [BATCH_LANES] = batches * kernels->batch_lanes_size,
        [FRAMED_BATCHES] = framed * sizeof(ls_framed_batch),
        [FRAMED_LANES] = framed * kernels->framed_lanes_size,
        [OVERFLOW_ORDER] = 2 * sizeof(ls_sort_item) * group->overflow_count,
    };
    uint64_t end = 0;
    for (int i = 0; i < PARTS; ++i) {
        starts[i] = end;
        end += (sizes[i] + LS_ALIGNMENT - 1) / LS_ALIGNMENT * LS_ALIGNMENT;
    }
    return end;
}

uint64_t ls_group_memory(const ls_group *group, const ls_solver_kernels *kernels)
{
    uint64_t starts[PARTS];
    return divide_memory(group, kernels, starts);
}

typedef struct batcher {
    ls_solver_work *work;
    uint32_t width, width_bits;
    uint32_t node_count;
} batcher;

/* `place` counts lanes from the first batch's first. */
static inline void put(batcher *maker, uint32_t place, const ls_active *active)
{
    ls_batch *batch = &maker->work->batches[place >> maker->width_bits];
    const uint32_t at = place & (maker->width - 1);
    batch->slots[at] = active->slot;
    batch->framed = active->framed;
    batch->point_count = u32_max(batch->point_count, active->point_count);
    for (int side = 0; side < 2; ++side) {
        uint32_t member = active->members[side];
        if (member == LS_CARRIER) maker->work->node_slots[member = maker->node_count++] = active->body_slots[side];
        batch->nodes[side][at] = member + 1; /* LS_STILL becomes node 0 */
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

static void pad(ls_batch *batch, uint32_t width)
{
    for (uint32_t at = batch->count, last = batch->count - 1; at < width; ++at) {
        batch->slots[at] = batch->slots[last];
        for (int side = 0; side < 2; ++side) {
            batch->nodes[side][at] = batch->nodes[side][last];
            batch->body_slots[side][at] = batch->body_slots[side][last];
        }
    }
}

static void batch_colours(batcher *maker, const ls_active *actives, uint32_t count, uint32_t *colour_starts)
{
    uint32_t places[LS_COLOUR_OVERFLOW + 1][CLASSES] = {{0}}, next = 0;
    for (uint32_t i = 0; i < count; ++i) ++places[actives[i].colour][class_of(&actives[i])];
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
    for (uint32_t i = 0; i < count; ++i)
        if (actives[i].colour < LS_COLOURS) put(maker, places[actives[i].colour][class_of(&actives[i])]++, &actives[i]);
}

/* Joints before contacts, each in key order. Returns the batch after them. */
static uint32_t batch_overflow(batcher *maker, const ls_state *state, const ls_active *actives, uint32_t count,
                               uint32_t next, ls_sort_item *items)
{
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind) {
        const ls_table *table = &state->tables[constraint_section(kind)];
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; ++i)
            if (actives[i].colour == LS_COLOUR_OVERFLOW && (actives[i].point_count > 0) == (kind == LS_CONTACTS))
                items[found++] = ls_record_sort_item(table->layout, ls_table_slot(table, actives[i].slot), i);
        ls_sort(items, items + found, found);
        for (uint32_t i = 0; i < found; ++i) {
            const uint32_t place = next * maker->width;
            next = open_batches(maker, next, 1);
            put(maker, place, &actives[items[i].value]);
        }
    }
    return next;
}

/* Repeats the last node to the end of its batch, and returns the number of batches. */
static uint32_t pad_nodes(batcher *maker)
{
    uint32_t *slots = maker->work->node_slots;
    for (; maker->node_count % maker->width; ++maker->node_count)
        slots[maker->node_count] = slots[maker->node_count - 1];
    return maker->node_count / maker->width;
}

void ls_lay_out_group(ls_group_layout *layout, const ls_group *group, const ls_islands *islands, const ls_state *state,
                      const ls_solver_kernels *kernels, unsigned char *memory)
{
    uint64_t starts[PARTS];
    divide_memory(group, kernels, starts);
    ls_solver_work *work = &layout->work;
    *work = (ls_solver_work){.bodies = (ls_body_record *)state->tables[LS_SECTION_BODIES].records,
                             .joints = (ls_joint_record *)state->tables[LS_SECTION_JOINTS].records,
                             .joint_frames = (ls_joint_frame_record *)state->tables[LS_SECTION_JOINT_FRAMES].records,
                             .joint_axes = (ls_joint_axis_record *)state->tables[LS_SECTION_JOINT_DRIVES].records,
                             .framed_batches = (ls_framed_batch *)(memory + starts[FRAMED_BATCHES]),
                             .framed_lanes = memory + starts[FRAMED_LANES],
                             .contacts = (ls_contact_record *)state->tables[LS_SECTION_CONTACTS].records,
                             .node_slots = (uint32_t *)(memory + starts[NODE_SLOTS]),
                             .member_count = group->body_count,
                             .nodes = (ls_node *)(memory + starts[NODES]),
                             .masses = (ls_node_mass *)(memory + starts[MASSES]),
                             .node_lanes = memory + starts[NODE_LANES],
                             .batches = (ls_batch *)(memory + starts[BATCHES]),
                             .batch_lanes = memory + starts[BATCH_LANES]};
    memset(work->nodes, 0, (size_t)(starts[MASSES] - starts[NODES]));
    work->nodes[0].turn = quat_identity();
    work->masses[0] = (ls_node_mass){0};

    batcher maker = {work, kernels->width, lowest_bit(kernels->width), group->body_count};
    for (uint32_t i = 0; i < group->body_count; ++i)
        work->node_slots[i] = state->tables[LS_SECTION_BODIES].slot_of[islands->bodies.items[group->first_body + i]];
    layout->member_batches = pad_nodes(&maker);

    const ls_active *actives = group->active_count ? islands->actives.items + group->first_active : NULL;
    batch_colours(&maker, actives, group->active_count, layout->colour_starts);
    uint32_t end = layout->colour_starts[LS_COLOUR_OVERFLOW];
    if (group->overflow_count)
        end = batch_overflow(&maker, state, actives, group->active_count, end,
                             (ls_sort_item *)(memory + starts[OVERFLOW_ORDER]));
    layout->colour_starts[LS_COLOUR_OVERFLOW + 1] = end;
    layout->has_joints = false;
    for (uint32_t i = 0, framed = 0; i < end; ++i) {
        pad(&work->batches[i], maker.width);
        layout->has_joints |= work->batches[i].point_count == 0;
        if (!work->batches[i].framed) continue;
        ls_find_joint_parts(&work->framed_batches[framed], &work->batches[i], maker.width, state);
        work->batches[i].framed = ++framed;
    }
    layout->node_batches = pad_nodes(&maker);
}
