#include "modules/destruction/records.h"

#include "core/world/commands.h"
#include "core/world/loader.h"

#include <inttypes.h>

#define FRAGILITY(member, type, least, most) LS_FRAGILITY_FIELD(ls_piece_record, member, type, least, most)

static const ls_field piece_fields[] = {
    LS_FIELD(ls_piece_record, body, U64),
    LS_FIELD(ls_piece_record, origin, U64),
    LS_FIELD(ls_piece_record, first_key, U64),
    LS_FIELD(ls_piece_record, last_step, U64),
    LS_FRAGILITY_FIELDS(FRAGILITY),
    LS_FIELD_IN(ls_piece_record, chunk_count, U16, 1, LS_MAX_CHUNKS),
    LS_FIELD_IN(ls_piece_record, whole_count, U16, 1, LS_MAX_CHUNKS),
    LS_FIELD_IN(ls_piece_record, bond_count, U32, 0, LS_MAX_PIECE_BONDS),
    LS_FIELD_IN(ls_piece_record, reports_hits, U32, 0, 1),
};

static const ls_field bond_fields[] = {
    LS_FIELD(ls_bond_record, body, U64),
    LS_FIELD(ls_bond_record, index, U32),
    LS_FIELD_IN(ls_bond_record, shape_a, U16, 1, LS_MAX_CHUNKS),
    LS_FIELD_IN(ls_bond_record, shape_b, U16, 0, LS_MAX_CHUNKS),
    LS_FIELD_IN(ls_bond_record, center, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),
    LS_FIELD_IN(ls_bond_record, area, FLOAT, LS_MIN_BOND_AREA, LS_MAX_BOND_AREA),
    LS_FIELD_IN(ls_bond_record, toughness, FLOAT, LS_TINY, LS_MAX_TOUGHNESS),
    LS_FIELD_IN(ls_bond_record, reserved, U32, 0, 0),
};

const ls_layout ls_pieces_layout = LS_LAYOUT("pieces", ls_piece_record, piece_fields, 1);
const ls_layout ls_bonds_layout = LS_LAYOUT("bonds", ls_bond_record, bond_fields, 2);

ls_result ls_check_chunk(const ls_shape_record *shape, const ls_asset *hull, ls_error *error)
{
    const bool plain = shape->type == LS_SHAPE_HULL && shape->scale.x == 1.0f && shape->scale.y == 1.0f &&
                       shape->scale.z == 1.0f && vec3_length(quat_vector(shape->rotation)) == 0.0f;
    if (!plain) return LS_FAIL(error, LS_ERROR_INVALID, "a chunk is a hull with no scale or rotation");
    if (!(shape->density > 0.0f) || shape->flags & LS_SHAPE_SENSOR)
        return LS_FAIL(error, LS_ERROR_INVALID, "a chunk needs a density above 0, and cannot be a sensor");
    return ls_check_geometry(shape, hull, LS_BODY_DYNAMIC, error);
}

static ls_result check_piece(const ls_state *state, const ls_piece_record *piece, ls_error *error)
{
    const uint32_t body = find_body(state, piece->body), first = ls_part_number(piece->first_key);
    if (body == LS_NONE || find_record(state, LS_SECTION_MASSES, &piece->body))
        return LS_FAIL(error, LS_ERROR_INVALID, "its body is missing, or has its mass overridden");
    if (piece->first_key != fragment_key(piece->origin, first) || first + piece->chunk_count > piece->whole_count ||
        piece->body != (first ? piece->first_key : piece->origin))
        return LS_FAIL(error, LS_ERROR_INVALID, "its keys do not follow from its origin");
    for (uint32_t i = 1; i < piece->chunk_count; ++i)
        if (find_body(state, piece->first_key + i) != LS_NONE)
            return LS_FAIL(error, LS_ERROR_INVALID, "a body has a key that it keeps for its own pieces");
    uint32_t count = 0;
    LS_EACH_SHAPE (id, state, body) {
        const ls_shape_record *shape = read_shape(state, id);
        LS_TRY(ls_check_chunk(shape, ls_asset_of_record(state->archive, LS_SECTION_SHAPES, shape), error));
        if (shape->number > piece->whole_count)
            return LS_FAIL(error, LS_ERROR_INVALID, "it has a shape that is no chunk");
        ++count;
    }
    return count == piece->chunk_count ? LS_OK : LS_FAIL(error, LS_ERROR_INVALID, "its chunks are miscounted");
}

static ls_result check_bond(const ls_state *state, const ls_bond_record *bond, ls_error *error)
{
    const ls_piece_record *piece = find_piece(state, bond->body);
    if (!piece || bond->index >= piece->bond_count)
        return LS_FAIL(error, LS_ERROR_INVALID, "its piece is missing, or does not count it");
    if (find_shape(state, bond->body, bond->shape_a) == LS_NONE ||
        (bond->shape_b && (bond->shape_b <= bond->shape_a || find_shape(state, bond->body, bond->shape_b) == LS_NONE)))
        return LS_FAIL(error, LS_ERROR_INVALID, "it is not between two chunks of its piece, in order");
    return LS_OK;
}

ls_result ls_destruction_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    return section == LS_SECTION_PIECES ? check_piece(state, record, error) : check_bond(state, record, error);
}

/* Each bond is one that its piece counts, so equal totals mean that none is missing. */
ls_result ls_destruction_check_whole(const ls_state *state, ls_error *error)
{
    const ls_table *pieces = &state->tables[LS_SECTION_PIECES];
    uint64_t count = 0;
    for (uint32_t slot = 0; slot < pieces->count; ++slot)
        count += ((const ls_piece_record *)ls_table_slot(pieces, slot))->bond_count;
    if (count == state->tables[LS_SECTION_BONDS].count) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot's pieces count %" PRIu64 " bonds, and some are missing",
                   count);
}

void ls_erase_bonds(ls_state *state, const ls_piece_record *piece, uint32_t first)
{
    for (uint32_t index = piece->bond_count; index-- > first;)
        ls_table_erase(&state->tables[LS_SECTION_BONDS], &(ls_bond_record){.body = piece->body, .index = index});
}
