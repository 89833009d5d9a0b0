#include "core/base/float_math.h"
#include "core/geometry/hull.h"
#include "core/state/graph.h"
#include "core/world/definitions.h"
#include "core/world/loader.h"
#include "modules/destruction/split.h"

/* The shape is the pattern of the chunks, and names the fracture. */
typedef struct create_args {
    ls_shape_record pattern;
    ls_fragility fragility;
} create_args;

typedef struct anchor_args {
    uint64_t body;
    ls_vec3 lower, upper;
} anchor_args;

typedef struct damage_args {
    uint64_t body;
    ls_position point;
    float radius, damage;
} damage_args;

_Static_assert(sizeof(ls_destructible_def) == sizeof(uint32_t) + sizeof(ls_fragility), "the fragility mirrors it");

static ls_shape_record chunk_shape(ls_shape_record pattern, const ls_fracture *fracture, uint32_t at)
{
    pattern.number = at + 1;
    pattern.asset = ls_asset_get_name(fracture->chunks[at].hull);
    pattern.position = fracture->chunks[at].position;
    pattern.rotation = quat_identity();
    pattern.flags |= LS_SHAPE_HIT_EVENTS;
    return pattern;
}

static ls_result check_pattern(ls_world *world, const ls_order *order)
{
    const ls_shape_record *pattern = &order->args.shape_create;
    const ls_fracture *fracture = ls_asset_fracture(order->asset);
    if (!fracture || !ls_asset_names_equal(ls_asset_get_name(order->asset), pattern->asset))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the chunks need ls_shape_hull of an asset that is a fracture");
    if (pattern->number || vec3_length(pattern->position) + vec3_length(quat_vector(pattern->rotation)) > 0.0f)
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "the chunks cannot be given a number or a pose: pose the shape that is fractured");
    for (uint32_t i = 0; i < fracture->chunk_count; ++i) {
        const ls_shape_record shape = chunk_shape(*pattern, fracture, i);
        LS_TRY(ls_check_chunk(&shape, fracture->chunks[i].hull, &world->error));
    }
    return LS_OK;
}

/* The pieces of an earlier body may have outlived it, and a key that is hashed may meet another. */
static ls_result check_keys_are_free(ls_world *world, uint64_t origin)
{
    const ls_table *pieces = &world->state.tables[LS_SECTION_PIECES];
    const uint64_t first = fragment_key(origin, 0);
    bool taken = false;
    for (uint32_t number = 1; pieces->count && number < LS_MAX_CHUNKS; ++number)
        taken |= find_piece(&world->state, first + number) != NULL;
    for (uint32_t slot = 0; ls_owner_is_hashed(origin) && slot < pieces->count; ++slot)
        taken |= ((const ls_piece_record *)ls_table_slot(pieces, slot))->first_key == first;
    if (!taken) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_EXISTS,
                   "the keys of its pieces are in use: destroy those of the earlier body, or choose another key");
}

static ls_result check_create(ls_world *world, ls_order *order)
{
    const uint64_t key = order->args.body.body;
    LS_TRY(ls_check_body(world, order));
    if (find_piece(&world->state, key))
        return LS_FAIL(&world->error, LS_ERROR_EXISTS, "the body is destructible already");
    if (body_link(&world->state, order->bodies[0])->first_shape != LS_NONE ||
        find_record(&world->state, LS_SECTION_MASSES, &key))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the body must have no shapes and no mass override");
    LS_TRY(check_pattern(world, order));
    LS_TRY(check_keys_are_free(world, key));
    const ls_fracture *fracture = ls_asset_fracture(order->asset);
    ls_asset_set *assets = &world->state.archive->assets;
    if (!LS_RESERVE(ls_world_allocator(world), *assets, (uint64_t)assets->count + fracture->chunk_count) ||
        !ls_bench_open(world))
        return LS_OUT_OF_MEMORY(&world->error);
    LS_TRY(ls_world_make_room(world, LS_SECTION_SHAPES, fracture->chunk_count));
    LS_TRY(ls_world_make_room(world, LS_SECTION_BONDS, fracture->bond_count));
    return ls_world_make_room(world, LS_SECTION_PIECES, 1);
}

static void do_create(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const ls_fracture *fracture = ls_asset_fracture(order->asset);
    const ls_waker waker = world_waker(world);
    create_args args;
    memcpy(&args, &order->args, sizeof args);
    const uint64_t key = args.pattern.body;
    /* Backwards, as a body's shapes are a list by rising number. */
    for (uint32_t i = fracture->chunk_count; i-- > 0;) {
        const ls_shape_record record = chunk_shape(args.pattern, fracture, i);
        const uint32_t shape = ls_add_shape(state, &record, fracture->chunks[i].hull);
        ls_broad_phase_add(&world->broad_phase, state, shape);
        if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_DYNAMIC)) ls_wake_overlapping(&waker, shape);
    }
    ls_update_mass(world, order->bodies[0]);
    for (uint32_t i = 0; i < fracture->bond_count; ++i) {
        const ls_bond *bond = &fracture->bonds[i];
        const ls_bond_record record = {key,          i,          (uint16_t)bond->chunk_a,  (uint16_t)bond->chunk_b,
                                       bond->center, bond->area, args.fragility.toughness, 0};
        ls_table_insert(&state->tables[LS_SECTION_BONDS], &record, false);
    }
    const ls_piece_record piece = {.body = key,
                                   .origin = key,
                                   .first_key = fragment_key(key, 0),
                                   .last_step = UINT64_MAX,
                                   .fragility = args.fragility,
                                   .chunk_count = (uint16_t)fracture->chunk_count,
                                   .whole_count = (uint16_t)fracture->chunk_count,
                                   .bond_count = fracture->bond_count,
                                   .reports_hits = (args.pattern.flags & LS_SHAPE_HIT_EVENTS) != 0};
    ls_table_insert(&state->tables[LS_SECTION_PIECES], &piece, false);
}

/* The other checks work on the bench, and leave there what their actions need. */
static ls_result load_piece(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    if (!find_piece(&world->state, order->args.body.body))
        return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the body is not destructible");
    return ls_bench_load(world, order->args.body.body) ? LS_OK : LS_OUT_OF_MEMORY(&world->error);
}

static bool reaches_into(const ls_geometry *hull, ls_vec3 position, const anchor_args *box)
{
    const ls_box bounds = ls_geometry_bounds(hull, quat_identity());
    const ls_vec3 gap = vec3_max(vec3_sub(vec3_add(bounds.lower, position), box->upper),
                                 vec3_sub(box->lower, vec3_add(bounds.upper, position)));
    return float_max(float_max(gap.x, gap.y), gap.z) <= 1e-4f * hull->hull->radius;
}

/* It is as large as a face of a cube of the chunk's volume. */
static ls_bond_record anchor_for(const ls_bench *bench, uint32_t number, const ls_hull *hull)
{
    const float area = float_exp(float_log(float_max(hull->volume, LS_TINY)) * (2.0f / 3.0f));
    return (ls_bond_record){.body = bench->piece.body,
                            .index = bench->bonds.count,
                            .shape_a = (uint16_t)number,
                            .area = float_clamp(area, LS_MIN_BOND_AREA, LS_MAX_BOND_AREA),
                            .toughness = bench->piece.fragility.toughness};
}

static ls_result check_anchor(ls_world *world, ls_order *order)
{
    const ls_state *state = &world->state;
    anchor_args args;
    memcpy(&args, &order->args, sizeof args);
    LS_TRY(load_piece(world, order));
    if (read_body(state, order->bodies[0])->type == LS_BODY_DYNAMIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "a dynamic body cannot be anchored: make it static or kinematic");
    if (args.lower.x > args.upper.x || args.lower.y > args.upper.y || args.lower.z > args.upper.z)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the box's lower corner is above its upper one");
    ls_bench *bench = world_bench(world);
    bool anchored[LS_MAX_CHUNKS + 1] = {false}, reaches_any = false;
    for (uint32_t i = 0; i < bench->bonds.count; ++i)
        anchored[bench->bonds.items[i].shape_a] |= !bench->bonds.items[i].shape_b;
    LS_EACH_SHAPE (id, state, bench->body) {
        const ls_shape_record *shape = read_shape(state, id);
        const ls_geometry *geometry = &shape_link(state, id)->geometry;
        if (!reaches_into(geometry, shape->position, &args)) continue;
        reaches_any = true;
        const ls_bond_record anchor = anchor_for(bench, shape->number, geometry->hull);
        if (!anchored[shape->number] && !LS_PUSH(ls_world_allocator(world), bench->bonds, anchor))
            return LS_OUT_OF_MEMORY(&world->error);
    }
    if (!reaches_any) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the box, in the body's frame, reaches no chunk");
    if (bench->bonds.count > LS_MAX_PIECE_BONDS)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a piece has at most %d bonds", LS_MAX_PIECE_BONDS);
    return ls_world_make_room(world, LS_SECTION_BONDS, bench->bonds.count - bench->piece.bond_count);
}

static void do_anchor(ls_world *world, const ls_order *order)
{
    ls_bench *bench = world_bench(world);
    (void)order;
    for (; bench->piece.bond_count < bench->bonds.count; ++bench->piece.bond_count)
        ls_table_insert(&world->state.tables[LS_SECTION_BONDS], &bench->bonds.items[bench->piece.bond_count], false);
    ls_table_put(&world->state.tables[LS_SECTION_PIECES], &bench->piece);
}

static ls_result check_damage(ls_world *world, ls_order *order)
{
    damage_args args;
    memcpy(&args, &order->args, sizeof args);
    LS_TRY(load_piece(world, order));
    const ls_bench *bench = world_bench(world);
    const ls_body_record *body = read_body(&world->state, bench->body);
    const ls_vec3 point = quat_unrotate(body->rotation, position_difference(args.point, body->position));
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        ls_bond_record *bond = &bench->bonds.items[i];
        const ls_vec3 center = vec3_add(bench_chunk(bench, bond->shape_a)->shape.position, bond->center);
        const float share = float_max(1.0f - vec3_length(vec3_sub(center, point)) / args.radius, 0.0f);
        bond->toughness = float_stored(float_max(bond->toughness - share * args.damage, 0.0f));
    }
    return ls_bench_plan(world);
}

static ls_result check_detach(ls_world *world, ls_order *order)
{
    LS_TRY(load_piece(world, order));
    LS_TRY(ls_check_shape(world, order));
    const ls_bench *bench = world_bench(world);
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        ls_bond_record *bond = &bench->bonds.items[i];
        if (bond->shape_a == order->args.shape.number || bond->shape_b == order->args.shape.number)
            bond->toughness = 0.0f;
    }
    return ls_bench_plan(world);
}

static void do_split(ls_world *world, const ls_order *order)
{
    (void)order;
    ls_bench_split(world);
}

#define BODY LS_FIELD(ls_body_args, body, U64)
#define FRAGILITY(member, type, least, most) LS_FRAGILITY_FIELD(create_args, member, type, least, most)

static const ls_field create_fields[] = {LS_SHAPE_FIELDS, LS_FRAGILITY_FIELDS(FRAGILITY)};
static const ls_field anchor_fields[] = {BODY, LS_FIELD(anchor_args, lower, FLOAT),
                                         LS_FIELD(anchor_args, upper, FLOAT)};
static const ls_field damage_fields[] = {BODY, LS_FIELD(damage_args, point, FIXED),
                                         LS_FIELD_IN(damage_args, radius, FLOAT, LS_MIN_SHAPE_SIZE, FLT_MAX),
                                         LS_FIELD_IN(damage_args, damage, FLOAT, 0, FLT_MAX)};
static const ls_field detach_fields[] = {BODY, LS_FIELD(ls_shape_args, number, U32)};

#define COMMAND(name, args, last, action)                                                                        \
    const ls_command_row ls_destructible_##name##_command = {{"destructible_" #name, name##_fields,              \
                                                              LS_COUNT_OF(name##_fields), 0,                     \
                                                              offsetof(args, last) + sizeof(((args *)0)->last)}, \
                                                             check_##name,                                       \
                                                             action}

COMMAND(create, create_args, fragility, do_create);
COMMAND(anchor, anchor_args, upper, do_anchor);
COMMAND(damage, damage_args, damage, do_split);
COMMAND(detach, ls_shape_args, number, do_split);

static ls_result submit(ls_world *world, ls_command_type type, const void *args, size_t size, ls_asset *asset)
{
    ls_order order = {.asset = asset};
    memcpy(&order.args, args, size);
    return ls_submit(world, type, &order);
}

ls_result ls_destructible_create(ls_world *world, ls_body body, const ls_shape_def *chunks,
                                 const ls_destructible_def *given)
{
    ls_shape_def pattern = ls_shape_default(LS_SHAPE_HULL);
    ls_destructible_def def = ls_destructible_default();
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(chunks, &pattern, sizeof pattern, "ls_shape_def", &world->error));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_destructible_def", &world->error));
    create_args args = {.pattern = ls_shape_record_of(body.key, &pattern)};
    memcpy(&args.fragility, (const char *)&def + sizeof def.size, sizeof args.fragility);
    return submit(world, LS_COMMAND_destructible_create, &args, sizeof args,
                  type_has_asset(pattern.type) ? pattern.asset : NULL);
}

ls_result ls_destructible_anchor(ls_world *world, ls_body piece, ls_vec3 lower, ls_vec3 upper)
{
    const anchor_args args = {piece.key, lower, upper};
    return submit(world, LS_COMMAND_destructible_anchor, &args, sizeof args, NULL);
}

ls_result ls_destructible_damage(ls_world *world, ls_body piece, ls_position point, float radius, float damage)
{
    const damage_args args = {piece.key, point, radius, damage};
    return submit(world, LS_COMMAND_destructible_damage, &args, sizeof args, NULL);
}

ls_result ls_destructible_detach(ls_world *world, ls_shape chunk)
{
    return ls_submit(world, LS_COMMAND_destructible_detach,
                     &(ls_order){.args.shape = {chunk.body.key, shape_number_of(chunk)}});
}
