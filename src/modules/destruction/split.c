#include "modules/destruction/split.h"

#include "core/collision/contacts.h"
#include "core/geometry/convex.h"
#include "core/state/graph.h"
#include "core/world/joint_commands.h"
#include "core/world/loader.h"

ls_bench *ls_bench_open(ls_world *world)
{
    void **scratch = &world->module_scratch[LS_MODULE_destruction];
    if (!*scratch) *scratch = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof(ls_bench));
    return *scratch;
}

void ls_bench_free(const ls_allocator *allocator, void *memory)
{
    ls_bench *bench = memory;
    LS_FREE(allocator, bench->chunks);
    LS_FREE(allocator, bench->bonds);
    LS_FREE(allocator, bench->groups);
    LS_FREE(allocator, bench->blows);
    LS_FREE(allocator, bench->order);
    LS_FREE(allocator, bench->keys);
    ls_release(allocator, bench, 1, sizeof *bench);
}

bool ls_bench_load(ls_world *world, uint64_t key)
{
    const ls_state *state = &world->state;
    const ls_allocator *allocator = ls_world_allocator(world);
    const ls_piece_record *piece = find_piece(state, key);
    ls_bench *bench = ls_bench_open(world);
    if (!bench || !LS_RESIZE(allocator, bench->chunks, piece->chunk_count) ||
        !LS_RESERVE(allocator, bench->groups, piece->chunk_count) ||
        !LS_RESIZE(allocator, bench->bonds, piece->bond_count))
        return false;
    bench->piece = *piece;
    bench->body = find_body(state, key);
    uint16_t at = 0;
    LS_EACH_SHAPE (shape, state, bench->body) {
        bench->chunk_at[read_shape(state, shape)->number] = at;
        bench->chunks.items[at++] = (ls_bench_chunk){.shape = *read_shape(state, shape)};
    }
    for (uint32_t i = 0; i < piece->bond_count; ++i) bench->bonds.items[i] = *find_bond(state, key, i);
    return true;
}

void ls_bench_store_bonds(ls_world *world)
{
    const ls_bench *bench = world_bench(world);
    for (uint32_t i = 0; i < bench->bonds.count; ++i)
        if (find_bond(&world->state, bench->piece.body, i)->toughness != bench->bonds.items[i].toughness)
            ls_table_put(&world->state.tables[LS_SECTION_BONDS], &bench->bonds.items[i]);
}

static uint16_t root_of(uint16_t *parents, uint32_t number)
{
    for (; parents[number] != number; number = parents[number]) parents[number] = parents[parents[number]];
    return (uint16_t)number;
}

/* Each chunk's root becomes the lowest number that it is connected to. */
static void connect_chunks(ls_bench *bench)
{
    uint16_t *parents = bench->parents;
    parents[0] = 0;
    for (uint32_t i = 0; i < bench->chunks.count; ++i)
        parents[bench->chunks.items[i].shape.number] = (uint16_t)bench->chunks.items[i].shape.number;
    bench->broken_count = 0;
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        const ls_bond_record *bond = &bench->bonds.items[i];
        const uint16_t a = root_of(parents, bond->shape_a), b = root_of(parents, bond->shape_b);
        if (bond->toughness > 0.0f)
            parents[u32_max(a, b)] = (uint16_t)u32_min(a, b);
        else
            ++bench->broken_count;
    }
}

/* Groups are in the order of their lowest chunks. All that is anchored is one, and is kept; or else the largest is. */
static void find_groups(ls_bench *bench, const ls_state *state)
{
    uint32_t anchored = LS_NONE;
    bench->groups.count = 0;
    for (uint32_t i = 0; i < bench->chunks.count; ++i) {
        ls_bench_chunk *chunk = &bench->chunks.items[i];
        const uint32_t root = root_of(bench->parents, chunk->shape.number);
        chunk->group = !root ? anchored : root < chunk->shape.number ? bench_chunk(bench, root)->group : LS_NONE;
        if (chunk->group == LS_NONE)
            bench->groups.items[chunk->group = bench->groups.count++] = (ls_bench_group){.span = box_empty()};
        if (!root) anchored = chunk->group;
        ls_bench_group *group = &bench->groups.items[chunk->group];
        ++group->chunk_count;
        group->span = box_joined(group->span, box_between(chunk->shape.position, chunk->shape.position));
        group->volume +=
            shape_link(state, find_shape(state, chunk->shape.body, chunk->shape.number))->geometry.hull->volume;
    }
    bench->anchored = anchored != LS_NONE;
    bench->kept = bench->anchored ? anchored : 0;
    for (uint32_t i = 1; !bench->anchored && i < bench->groups.count; ++i)
        if (bench->groups.items[i].volume > bench->groups.items[bench->kept].volume) bench->kept = i;
}

ls_result ls_bench_plan(ls_world *world)
{
    ls_bench *bench = world_bench(world);
    connect_chunks(bench);
    if (!bench->broken_count) return LS_OK;
    find_groups(bench, &world->state);
    uint64_t key = bench->piece.first_key + bench->groups.items[bench->kept].chunk_count;
    for (uint32_t i = 0; i < bench->groups.count; ++i) {
        ls_bench_group *group = &bench->groups.items[i];
        group->key = i == bench->kept ? bench->piece.body : key;
        if (i == bench->kept) continue;
        LS_TRY(ls_check_part_key(world, LS_SECTION_BODIES, key));
        key += group->chunk_count;
    }
    const uint32_t more = bench->groups.count - 1;
    LS_TRY(ls_world_make_room(world, LS_SECTION_BODIES, more));
    LS_TRY(ls_world_make_room(world, LS_SECTION_PIECES, more));
    return ls_world_make_room(world, LS_SECTION_NOTICES, bench->broken_count + more + world->state.flagged_contacts);
}

static void notify(ls_world *world, ls_notice_record notice)
{
    ls_table_put(&world->state.tables[LS_SECTION_NOTICES], &notice);
}

static void deal_bonds(ls_world *world, ls_bench *bench)
{
    ls_erase_bonds(&world->state, &bench->piece, 0);
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        ls_bond_record bond = bench->bonds.items[i];
        if (!(bond.toughness > 0.0f)) {
            notify(world, (ls_notice_record){bond.body, 0, bond.shape_a, bond.shape_b, LS_EVENT_BOND_BREAK});
            continue;
        }
        ls_bench_group *group = &bench->groups.items[bench_chunk(bench, bond.shape_a)->group];
        bond.body = group->key;
        bond.index = group->bond_count++;
        ls_table_insert(&world->state.tables[LS_SECTION_BONDS], &bond, false);
    }
}

/* A new piece has its origin amid its chunks, however far they were from the old one. */
static ls_vec3 origin_of(const ls_bench_group *group)
{
    return vec3_scale(vec3_add(group->span.lower, group->span.upper), 0.5f);
}

static void create_body(ls_world *world, const ls_bench_group *group, const ls_body_record *whole)
{
    const ls_position origin = position_plus(whole->position, quat_rotate(whole->rotation, origin_of(group)));
    ls_do_body_create(world, &(ls_order){.args.body_create = {.body = group->key,
                                                              .position = position_within_world(origin),
                                                              .rotation = whole->rotation,
                                                              .linear_damping = whole->linear_damping,
                                                              .angular_damping = whole->angular_damping,
                                                              .options = whole->options,
                                                              .type = LS_BODY_DYNAMIC}});
    notify(world, (ls_notice_record){.a = whole->key, .b = group->key, .type = LS_EVENT_SPLIT});
}

static const ls_bench_chunk *nearest_chunk(const ls_state *state, const ls_bench *bench, ls_vec3 point)
{
    const ls_bench_chunk *nearest = bench->chunks.items;
    float least = FLT_MAX;
    LS_EACH_SHAPE (id, state, bench->body) {
        const ls_shape_record *shape = read_shape(state, id);
        const float gap = gap_to_hull(shape_link(state, id)->geometry.hull, vec3_sub(point, shape->position));
        if (gap < least) nearest = bench_chunk(bench, shape->number);
        least = float_min(least, gap);
    }
    return nearest;
}

/* Each goes with the chunk that is nearest to its anchor. */
static void deal_joints(ls_world *world, const ls_bench *bench)
{
    const ls_state *state = &world->state;
    const ls_vec3 most = vec3_all(LS_MAX_SHAPE_SIZE);
    for (uint32_t edge = body_link(state, bench->body)->first_edge[LS_JOINTS], next; edge != LS_NONE; edge = next) {
        next = constraint_link(state, LS_JOINTS, edge / 2)->next[edge % 2];
        const ls_vec3 anchor = edge % 2 ? read_joint(state, edge / 2)->anchor_b : read_joint(state, edge / 2)->anchor_a;
        const ls_bench_group *group = &bench->groups.items[nearest_chunk(state, bench, anchor)->group];
        if (group->key == bench->piece.body) continue;
        ls_move_joint_end(world, edge / 2, edge % 2, group->key,
                          vec3_stored(vec3_clamp(vec3_sub(anchor, origin_of(group)), vec3_neg(most), most)));
    }
}

static void move_chunk(ls_world *world, ls_shape_record shape, const ls_bench_group *group)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    const uint32_t old = find_shape(state, shape.body, shape.number);
    ls_asset *hull = ls_asset_of_record(state->archive, LS_SECTION_SHAPES, &shape);
    ls_wake_overlapping(&waker, old);
    /* This use keeps the hull while it is on neither body. */
    ls_asset_set_use(&state->archive->assets, shape.asset);
    ls_remove_shape(world, old);
    shape.body = group->key;
    shape.position = vec3_stored(vec3_sub(shape.position, origin_of(group)));
    if (!group->bond_count && !world_bench(world)->piece.reports_hits) shape.flags &= ~(uint32_t)LS_SHAPE_HIT_EVENTS;
    ls_broad_phase_add(&world->broad_phase, state, ls_add_shape(state, &shape, hull));
    ls_asset_set_drop(&state->archive->assets, shape.asset);
}

static void deal_chunks(ls_world *world, const ls_bench *bench)
{
    ls_state *state = &world->state;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, bench->body) {
        const uint32_t shape = constraint_link(state, LS_CONTACTS, edge / 2)->shapes[edge % 2];
        if (bench_chunk(bench, read_shape(state, shape)->number)->group != bench->kept) ls_end_contact(world, edge / 2);
    }
    for (uint32_t i = bench->chunks.count; i-- > 0;) {
        const ls_bench_chunk *chunk = &bench->chunks.items[i];
        if (chunk->group != bench->kept) move_chunk(world, chunk->shape, &bench->groups.items[chunk->group]);
    }
}

/* Each of its points goes on as it did in the whole, which keeps the momentum and the angular momentum. */
static void carry_on(ls_world *world, uint32_t id, const ls_body_record *whole, ls_vec3 origin)
{
    ls_update_mass(world, id);
    ls_body_record *body = write_body(&world->state, id);
    if (body->type != LS_BODY_DYNAMIC) return;
    const ls_vec3 arm = quat_rotate(whole->rotation, vec3_sub(vec3_add(origin, body->center), whole->center));
    body->velocity = stored_speed(vec3_add(whole->velocity, vec3_cross(whole->angular_velocity, arm)));
    body->angular_velocity = whole->angular_velocity;
    body->simulated = whole->simulated;
}

static void store_piece(ls_world *world, const ls_bench *bench, const ls_bench_group *group, uint32_t id)
{
    const ls_settings_record *settings = read_settings(&world->state);
    ls_piece_record piece = bench->piece;
    if (group->key != piece.body) piece.body = piece.first_key = group->key;
    piece.chunk_count = (uint16_t)group->chunk_count;
    piece.bond_count = group->bond_count;
    /* Anything longer is never. */
    const float steps = float_min(piece.fragility.debris_lifetime, 1e9f) * (float)settings->tuning.rate + 0.5f;
    if (piece.last_step == UINT64_MAX && piece.chunk_count <= piece.fragility.debris_chunks && steps < 1e9f &&
        read_body(&world->state, id)->type == LS_BODY_DYNAMIC)
        piece.last_step = settings->step + (uint32_t)steps;
    ls_table_put(&world->state.tables[LS_SECTION_PIECES], &piece);
}

void ls_bench_split(ls_world *world)
{
    ls_bench *bench = world_bench(world);
    if (!bench->broken_count) {
        ls_bench_store_bonds(world);
        return;
    }
    const ls_body_record whole = *read_body(&world->state, bench->body);
    ls_note_reshaping(world, bench->body);
    deal_bonds(world, bench);
    for (uint32_t i = 0; i < bench->groups.count; ++i)
        if (i != bench->kept) create_body(world, &bench->groups.items[i], &whole);
    deal_joints(world, bench);
    deal_chunks(world, bench);
    if (!bench->anchored)
        ls_do_body_set_type(world, &(ls_order){.args.type = {whole.key, LS_BODY_DYNAMIC}, .bodies = {bench->body}});
    for (uint32_t i = 0; i < bench->groups.count; ++i) {
        const ls_bench_group *group = &bench->groups.items[i];
        const uint32_t id = find_body(&world->state, group->key);
        carry_on(world, id, &whole, i == bench->kept ? vec3_all(0.0f) : origin_of(group));
        store_piece(world, bench, group, id);
        if (id != bench->body) ls_note_influence(world, bench->body, id);
    }
}
