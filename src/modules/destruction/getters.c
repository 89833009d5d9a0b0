/* Definitions, and reading pieces. Nothing is written to the world. */
#include "core/world/definitions.h"
#include "core/world/world.h"
#include "modules/destruction/records.h"

void ls_destructible_def_init(ls_destructible_def *def, uint32_t size)
{
    const ls_destructible_def whole = {.toughness = 1000.0f,
                                       .min_impact_speed = 2.0f,
                                       .impact_radius = LS_MAX_SHAPE_SIZE,
                                       .debris_lifetime = FLT_MAX,
                                       .debris_chunks = 1};
    ls_start_definition(def, size, &whole, sizeof whole);
}

ls_result ls_piece_get_state(const ls_world *world, ls_body body, ls_piece_state *state)
{
    LS_TRY(world_check_readable(world));
    const ls_piece_record *piece = find_piece(&world->state, body.key);
    if (!piece) return LS_ERROR_NOT_FOUND;
    uint32_t anchors = 0;
    for (uint32_t i = 0; i < piece->bond_count; ++i) anchors += !find_bond(&world->state, body.key, i)->shape_b;
    const ls_piece_state whole = {.chunk_count = piece->chunk_count,
                                  .origin = {piece->origin},
                                  .bond_count = piece->bond_count - anchors,
                                  .anchor_count = anchors,
                                  .last_step = piece->last_step};
    return ls_write_definition(state, &whole, sizeof whole);
}

/* The piece that follows `last`, or the first for NULL. The keys that a piece owns are skipped. */
static const ls_piece_record *next_piece(const ls_state *state, uint64_t origin, const ls_piece_record *last)
{
    const uint64_t first = fragment_key(origin, 0);
    const uint32_t end = last ? last->whole_count : LS_MAX_CHUNKS;
    for (uint32_t number = last ? ls_part_number(last->first_key) + (uint32_t)last->chunk_count : 0; number < end;
         ++number) {
        const ls_piece_record *piece = find_piece(state, number ? first + number : origin);
        if (piece && piece->origin == origin) return piece;
    }
    return NULL;
}

uint32_t ls_destructible_pieces(const ls_world *world, ls_body origin, ls_body *pieces, uint32_t capacity)
{
    uint32_t count = 0;
    if (world_check_readable(world) != LS_OK) return 0;
    for (const ls_piece_record *piece = NULL; (piece = next_piece(&world->state, origin.key, piece)) != NULL; ++count)
        if (pieces && count < capacity) pieces[count].key = piece->body;
    return count;
}

ls_result ls_destructible_places(const ls_world *world, ls_body origin, ls_chunk_place *places, uint32_t count)
{
    LS_TRY(world_check_readable(world));
    if (!places) return count ? LS_ERROR_INVALID : LS_OK;
    const ls_state *state = &world->state;
    for (uint32_t i = 0; i < count; ++i) places[i] = (ls_chunk_place){0};
    for (const ls_piece_record *piece = NULL; (piece = next_piece(state, origin.key, piece)) != NULL;)
        LS_EACH_SHAPE (id, state, find_body(state, piece->body)) {
            const ls_shape_record *shape = read_shape(state, id);
            if (shape->number <= count) places[shape->number - 1] = (ls_chunk_place){{piece->body}, shape->position, 0};
        }
    return LS_OK;
}
