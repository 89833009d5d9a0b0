/* Destruction's part of the state. A piece holds all that it needs to break, so no piece affects another but by
 * touching it. Its chunks are its body's shapes. */
#pragma once
#include "core/geometry/fracture.h"
#include "core/state/part_keys.h"
#include "core/state/state.h"

#include <lockstep/destruction.h>

#define LS_MAX_TOUGHNESS 1e18f

/* ls_destructible_def without its size. */
typedef struct ls_fragility {
    float toughness, min_impact_speed, impact_radius, debris_lifetime;
    uint32_t debris_chunks;
} ls_fragility;

/* A piece of n chunks owns the n part keys from `first_key` on, and deals them out when it splits. The first is its own
 * key, unless it is the origin. */
typedef struct ls_piece_record {
    uint64_t body, origin, first_key;
    uint64_t last_step; /* UINT64_MAX unless it is debris */
    ls_fragility fragility;
    uint16_t chunk_count, whole_count; /* the second is the fracture's */
    uint32_t bond_count;
    uint32_t reports_hits; /* the caller wants hit events, even once it has no bonds */
} ls_piece_record;

/* A piece's bonds are numbered from 0, with no gaps. */
typedef struct ls_bond_record {
    uint64_t body;
    uint32_t index;
    uint16_t shape_a, shape_b; /* B is 0 in an anchor */
    ls_vec3 center;            /* from shape A's origin */
    float area;
    float toughness; /* what damage has left of it. It is 0, for broken, only within a command or a step */
    uint32_t reserved;
} ls_bond_record;

enum { LS_MAX_PIECE_BONDS = LS_MAX_BONDS + LS_MAX_CHUNKS };

#define LS_FRAGILITY_FIELDS(X)                                                            \
    X(toughness, FLOAT, 1e-9f, LS_MAX_TOUGHNESS), X(min_impact_speed, FLOAT, 0, FLT_MAX), \
        X(impact_radius, FLOAT, 0, FLT_MAX), X(debris_lifetime, FLOAT, 0, FLT_MAX),       \
        X(debris_chunks, U32, 0, LS_MAX_CHUNKS)

/* A field of a struct's `fragility`, under the name that it has in ls_destructible_def. */
#define LS_FRAGILITY_FIELD(record, member, type, least, most)                                            \
    {                                                                                                    \
#member, LS_FIELD_##type, offsetof(record, fragility.member), 1, (double)(least), (double)(most) \
    }

static inline const ls_piece_record *find_piece(const ls_state *state, uint64_t body)
{
    return find_record(state, LS_SECTION_PIECES, &body);
}

static inline const ls_bond_record *find_bond(const ls_state *state, uint64_t body, uint32_t index)
{
    return find_record(state, LS_SECTION_BONDS, &(ls_bond_record){.body = body, .index = index});
}

static inline uint64_t fragment_key(uint64_t origin, uint32_t number)
{
    return ls_part_key(LS_PARTS_OF_DESTRUCTIBLE, origin, (uint16_t)number);
}

/* Whether a shape is fit to be a chunk, on whatever body it may come to be. */
ls_result ls_check_chunk(const ls_shape_record *shape, const ls_asset *hull, ls_error *error);

ls_result ls_destruction_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);
ls_result ls_destruction_check_whole(const ls_state *state, ls_error *error);

/* Erases the piece's bonds from that one on. */
void ls_erase_bonds(ls_state *state, const ls_piece_record *piece, uint32_t first);
