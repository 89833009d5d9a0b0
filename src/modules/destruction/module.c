/* The destruction module as the core sees it: its rules for the core's commands, the end of debris, and drawing. */
#include "core/collision/contacts.h"
#include "modules/destruction/split.h"

static ls_result check_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    const bool reshapes =
        type == LS_COMMAND_shape_create || type == LS_COMMAND_shape_destroy || type == LS_COMMAND_character_create;
    const bool weighs = type == LS_COMMAND_body_override_mass && order->args.mass.parts;
    if (!(reshapes || weighs || type == LS_COMMAND_shape_set) || !find_piece(&world->state, order->args.body.body))
        return LS_OK;
    if (reshapes)
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "a destructible's shapes are its chunks; to be rid of one, detach it and destroy its body");
    if (weighs) return LS_FAIL(&world->error, LS_ERROR_INVALID, "a destructible's mass is that of its chunks");
    const ls_shape_record *wanted = &order->args.shape_create;
    if (memcmp((const char *)wanted, (const char *)read_shape(&world->state, order->part),
               offsetof(ls_shape_record, flags)) != 0)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "a chunk's hull and pose cannot be changed");
    return ls_check_chunk(wanted, order->asset, &world->error);
}

static void forget_body(ls_world *world, uint64_t key)
{
    const ls_piece_record *piece = find_piece(&world->state, key);
    if (!piece) return;
    ls_erase_bonds(&world->state, piece, 0);
    ls_table_erase(&world->state.tables[LS_SECTION_PIECES], &key);
}

static bool clear_debris(ls_world *world, ls_bench *bench)
{
    ls_state *state = &world->state;
    const ls_table *pieces = &state->tables[LS_SECTION_PIECES];
    const uint64_t step = read_settings(state)->step;
    bench->keys.count = 0;
    for (uint32_t slot = 0; slot < pieces->count; ++slot) {
        const ls_piece_record *piece = ls_table_slot(pieces, slot);
        if (piece->last_step <= step && !LS_PUSH(state_allocator(state), bench->keys, piece->body)) return false;
    }
    if (!bench->keys.count) return true;
    if (!ls_contacts_reserve_notices(state)) return false;
    ls_sort_keys(bench->keys.items, bench->keys.count);
    for (uint32_t i = 0; i < bench->keys.count; ++i) {
        const uint64_t key = bench->keys.items[i];
        ls_reporter_add(&world->reporter, state, (ls_event){.type = LS_EVENT_DEBRIS_GONE, .a = key});
        const uint32_t body = find_body(state, key);
        ls_note_reshaping(world, body);
        ls_do_body_destroy(world, &(ls_order){.args.body = {key}, .bodies = {body}});
    }
    return true;
}

static bool finish_step(ls_world *world)
{
    return ls_suffer_impacts(world) && clear_debris(world, world_bench(world));
}

static bool reserve(ls_world *world)
{
    return ls_bench_open(world) != NULL;
}

static void draw_bond(ls_pen *pen, const ls_state *state, const ls_bond_record *bond)
{
    const ls_body_record *body = read_body(state, find_body(state, bond->body));
    const ls_vec3 a = read_shape(state, find_shape(state, bond->body, bond->shape_a))->position;
    const ls_vec3 marker = vec3_all(0.25f * pen->def.marker_size);
    const ls_vec3 b = bond->shape_b ? read_shape(state, find_shape(state, bond->body, bond->shape_b))->position : a;
    pen->frame = pose_of(position_difference(body->position, pen->def.origin), body->rotation);
    const ls_box box = box_between(pose_apply(pen->frame, a), pose_apply(pen->frame, b));
    if (body_role(body) == LS_BODY_ABSENT || !ls_pen_reaches(pen, box.lower, box.upper)) return;
    pen->color =
        bond->toughness < find_piece(state, bond->body)->fragility.toughness ? LS_COLOR_WEAK_BOND : LS_COLOR_BOND;
    if (bond->shape_b)
        ls_pen_line(pen, a, b);
    else
        ls_pen_box(pen, vec3_sub(a, marker), vec3_add(a, marker));
}

static void draw(ls_pen *pen, const ls_state *state)
{
    const ls_table *bonds = &state->tables[LS_SECTION_BONDS];
    for (uint32_t slot = 0; pen->def.parts & LS_DRAW_BONDS && slot < bonds->count; ++slot)
        draw_bond(pen, state, ls_table_slot(bonds, slot));
}

static void describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    const ls_piece_record *piece = find_piece(state, body->key);
    if (!piece) return;
    narrator->say(narrator, ", %d of the %d chunks of ", piece->chunk_count, piece->whole_count);
    narrator->name_body(narrator, piece->origin);
}

const ls_module ls_destruction_module = {
    .first_section = LS_SECTION_PIECES,
    .last_section = LS_SECTION_BONDS,
    .check_record = ls_destruction_check_record,
    .check_whole = ls_destruction_check_whole,
    .check_command = check_command,
    .forget_body = forget_body,
    .reserve = reserve,
    .stages = {[LS_AFTER_SLEEPING] = finish_step},
    .draw = draw,
    .describe = describe,
    .free_scratch = ls_bench_free,
};
