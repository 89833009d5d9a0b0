/* The whole scene is one group, as dynamics/batches.c makes them for a world. */
#include "core/dynamics/batches.h"
#include "modules/immediate/context.h"

static uint32_t type_of(const ls_immediate *immediate, uint32_t body)
{
    return immediate->bodies.items[body].type;
}

/* A pair keeps the colour that it had if that is still free. The others then take the lowest that are. */
static void colour_pairs(const ls_immediate *immediate)
{
    uint32_t *colours = immediate->by_body.items;
    for (uint32_t i = 0; i < immediate->bodies.count; ++i) colours[i] = 0;
    for (int round = 0; round < 2; ++round)
        for (uint32_t i = 0; i < immediate->pairs.count; ++i) {
            ls_bound_pair *pair = &immediate->pairs.items[i];
            const uint64_t taken = colours[pair->bodies[0]] | colours[pair->bodies[1]];
            if (round == 0 && (pair->colour > LS_COLOUR_OVERFLOW || taken >> pair->colour & 1))
                pair->colour = LS_NO_COLOUR;
            if (round == 1 && pair->colour == LS_NO_COLOUR) pair->colour = (uint8_t)lowest_bit(~taken);
            for (int side = 0; side < 2 && pair->colour < LS_COLOURS; ++side)
                if (type_of(immediate, pair->bodies[side]) == LS_BODY_DYNAMIC)
                    colours[pair->bodies[side]] |= 1U << pair->colour;
        }
}

/* Those that agree in the first word of the key may share a batch. The overflow's go one by one, in their order. */
static ls_sort_item place_of(const ls_bound_pair *pair, uint32_t index)
{
    const uint32_t kind = pair->point_count ? 2 : pair->framed;
    return (ls_sort_item){
        {(uint64_t)pair->colour << 32 | (pair->colour < LS_COLOURS ? kind : index), pair->point_count}, index};
}

static uint32_t batch_size(const ls_immediate *immediate, uint32_t first, uint32_t width)
{
    const ls_sort_item *order = immediate->order.items;
    uint32_t count = 1;
    while (count < width && first + count < immediate->pairs.count &&
           order[first + count].key[0] == order[first].key[0])
        ++count;
    return count;
}

static const ls_bound_pair *pair_at(const ls_immediate *immediate, uint32_t at)
{
    return &immediate->pairs.items[immediate->order.items[at].value];
}

/* Gives the work its memory, or only counts it. */
static void deal(const ls_immediate *immediate, ls_immediate_layout *layout, ls_dealer *dealer)
{
    const ls_solver_kernels *kernels = layout->kernels;
    ls_solver_work *work = &layout->work;
    uint32_t nodes = work->member_count, framed = 0;
    layout->batches = 0;
    for (uint32_t at = 0; at < immediate->pairs.count; at += batch_size(immediate, at, kernels->width)) {
        ++layout->batches;
        framed += pair_at(immediate, at)->framed;
    }
    for (uint32_t i = 0; i < 2 * immediate->pairs.count; ++i)
        nodes += type_of(immediate, immediate->pairs.items[i / 2].bodies[i % 2]) == LS_BODY_KINEMATIC;
    layout->node_batches = u32_divide_up(nodes, kernels->width);
    ls_deal_nodes(work, layout->node_batches, 1, kernels, dealer);
    work->batches = ls_deal(dealer, layout->batches * (uint64_t)sizeof(ls_batch));
    work->batch_lanes =
        ls_deal(dealer, layout->batches * (uint64_t)kernels->contact_lane_count * kernels->width * sizeof(float));
    work->framed_batches = ls_deal(dealer, framed * (uint64_t)sizeof(ls_framed_batch));
    work->framed_lanes = ls_deal(dealer, framed * (uint64_t)kernels->framed_lanes_size);
}

static void list_joint_parts(const ls_immediate *immediate, const ls_batch *batch, uint32_t width,
                             ls_framed_batch *parts)
{
    parts->locked = parts->driven = 0;
    for (uint32_t at = 0; at < width; ++at) {
        const ls_joint_frame_record *frame = &immediate->frames.items[parts->frames[at] = batch->slots[at]];
        for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis)
            parts->axes[axis][at] = frame->axes >> axis & 1 ? batch->slots[at] * LS_AXIS_COUNT + axis : LS_NONE;
        parts->locked |= frame->locked;
        parts->driven |= frame->axes;
    }
}

/* A moving body with no mass gets a further node for each pair. Returns the nodes so far. */
static uint32_t fill_batch(const ls_immediate *immediate, const ls_solver_work *work, ls_batch *batch, uint32_t first,
                           uint32_t nodes)
{
    for (uint32_t at = 0; at < batch->count; ++at) {
        const ls_bound_pair *pair = pair_at(immediate, first + at);
        batch->slots[at] = pair->slot;
        batch->point_count = pair->point_count;
        for (int side = 0; side < 2; ++side) {
            const uint32_t body = batch->body_slots[side][at] = pair->bodies[side];
            const bool carries = type_of(immediate, body) == LS_BODY_KINEMATIC;
            if (carries) work->node_slots[nodes++] = body;
            batch->nodes[side][at] = carries ? nodes : immediate->by_body.items[body];
        }
    }
    return nodes;
}

static void fill(const ls_immediate *immediate, const ls_immediate_layout *layout)
{
    const ls_solver_work *work = &layout->work;
    const uint32_t width = layout->kernels->width, all_nodes = layout->node_batches * width;
    uint32_t nodes = 0;
    for (uint32_t body = 0; body < immediate->bodies.count; ++body) {
        const bool moves = type_of(immediate, body) != LS_BODY_STATIC;
        if (moves) work->node_slots[nodes++] = body;
        immediate->by_body.items[body] = moves ? nodes : 0;
    }
    for (uint32_t i = 0, first = 0, framed = 0; i < layout->batches; first += work->batches[i++].count) {
        ls_batch *batch = &work->batches[i];
        *batch = (ls_batch){.count = batch_size(immediate, first, width),
                            .first_lane = i * layout->kernels->contact_lane_count};
        nodes = fill_batch(immediate, work, batch, first, nodes);
        ls_pad_batch(batch, width, 1 + all_nodes);
        if (!pair_at(immediate, first)->framed) continue;
        list_joint_parts(immediate, batch, width, &work->framed_batches[framed]);
        batch->framed = ++framed;
    }
    for (; nodes < all_nodes; ++nodes) work->node_slots[nodes] = work->node_slots[nodes - 1];
    memset(work->nodes, 0, (1 + (size_t)all_nodes) * sizeof(ls_node));
    work->nodes[0].turn = quat_identity();
    work->masses[0] = (ls_node_mass){0};
}

bool ls_immediate_lay_out(ls_immediate *immediate, ls_immediate_layout *layout)
{
    const uint32_t count = immediate->pairs.count;
    if (!LS_RESERVE(&immediate->allocator, immediate->by_body, immediate->bodies.count) ||
        !LS_RESERVE(&immediate->allocator, immediate->order, 2 * (uint64_t)count))
        return false;
    colour_pairs(immediate);
    for (uint32_t i = 0; i < count; ++i) immediate->order.items[i] = place_of(&immediate->pairs.items[i], i);
    if (count) ls_sort(immediate->order.items, immediate->order.items + count, count);
    /* Where most pairs have a batch to themselves, wide batches would only multiply the memory. */
    const bool crowded = count && pair_at(immediate, count / 2)->colour == LS_COLOUR_OVERFLOW;
    *layout = (ls_immediate_layout){.kernels = crowded ? &ls_solver_kernels_scalar : immediate->kernels,
                                    .work = {.bodies = immediate->bodies.items,
                                             .joints = immediate->joints.items,
                                             .joint_frames = immediate->frames.items,
                                             .joint_axes = immediate->axes.items,
                                             .contacts = immediate->contacts.items,
                                             .drifts = immediate->drifts.items}};
    for (uint32_t i = 0; i < immediate->bodies.count; ++i)
        layout->work.member_count += type_of(immediate, i) != LS_BODY_STATIC;
    ls_dealer dealer = {0};
    deal(immediate, layout, &dealer);
    if (!LS_RESERVE(&immediate->allocator, immediate->memory, dealer.used)) return false;
    deal(immediate, layout, &(ls_dealer){immediate->memory.items, 0});
    fill(immediate, layout);
    return true;
}
