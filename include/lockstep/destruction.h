/* Bodies that break. A destructible starts as one body, whose shapes are the chunks of a fracture. When bonds break it
 * falls into pieces: ordinary bodies, each with some of those shapes under their old numbers, which can break again.
 * A joint goes with the chunk that is nearest to its anchor. See docs/destruction.md.
 *
 * The setters are commands, with the errors and thread rules of body.h. The getters only read, and give LS_ERROR_BUSY
 * or nothing while a step runs in the background. */
#pragma once
#include "fracture.h"

typedef struct ls_destructible_def {
    uint32_t size;
    float toughness;        /* J/m^2: the work that parts two chunks, for each square metre that they share; 1000 */
    float min_impact_speed; /* m/s: a slower hit does no damage, nor does one below the world's hit_threshold; 2 */
    float impact_radius;    /* metres: how far from the chunks that it strikes a hit may break others; 10,000 */
    float debris_lifetime;  /* seconds after which debris is destroyed; FLT_MAX, for never */
    uint32_t debris_chunks; /* a dynamic piece that breaking leaves with this many chunks, or fewer, is debris; 1 */
} ls_destructible_def;

LS_API void ls_destructible_def_init(ls_destructible_def *def, uint32_t size);

static inline ls_destructible_def ls_destructible_default(void)
{
    ls_destructible_def def;
    ls_destructible_def_init(&def, sizeof def);
    return def;
}

/* Gives a body of any type, which has no shapes and no mass override, a shape for each chunk. `chunks` is a hull
 * definition whose asset is the fracture: its density, material, filter, flags and user data are those of every chunk.
 * It keeps the default number, scale and pose. LS_ERROR_EXISTS while pieces of an earlier body of that key remain. */
LS_API ls_result ls_destructible_create(ls_world *world, ls_body body, const ls_shape_def *chunks,
                                        const ls_destructible_def *def);

/* Bonds to the world each chunk of a static or kinematic piece whose bounds reach into a box, given in the piece's
 * frame. What is connected to an anchor keeps the piece's type, and all else turns dynamic once anything breaks. An
 * anchor breaks as a bond does. LS_ERROR_INVALID if the box reaches no chunk. */
LS_API ls_result ls_destructible_anchor(ls_world *world, ls_body piece, ls_vec3 lower, ls_vec3 upper);

/* Takes `damage`, in J/m^2, from the toughness that a bond at the point has left, and less from the piece's other
 * bonds, down to none at `radius` metres. The piece falls apart at once. Nothing is pushed. */
LS_API ls_result ls_destructible_damage(ls_world *world, ls_body piece, ls_position point, float radius, float damage);

/* Breaks all the bonds of one chunk, such as a ray has hit. */
LS_API ls_result ls_destructible_detach(ls_world *world, ls_shape chunk);

typedef struct ls_piece_state {
    uint32_t size;
    uint32_t chunk_count;
    ls_body origin; /* what was made destructible; it may be gone */
    uint32_t bond_count, anchor_count;
    uint64_t last_step; /* the step that will destroy it, if it is debris; or UINT64_MAX */
} ls_piece_state;

/* `state->size` must be set. LS_ERROR_NOT_FOUND if the body is no piece. A whole destructible is one. */
LS_API ls_result ls_piece_get_state(const ls_world *world, ls_body piece, ls_piece_state *state);

/* Returns how many pieces of `origin` there are, and writes the first `capacity`, by rising key. */
LS_API uint32_t ls_destructible_pieces(const ls_world *world, ls_body origin, ls_body *pieces, uint32_t capacity);

/* Where to draw a chunk's mesh: at `position` in the frame of `body`, and not turned in it. */
typedef struct ls_chunk_place {
    ls_body body; /* its key is 0 if the chunk has been destroyed */
    ls_vec3 position;
    uint32_t reserved;
} ls_chunk_place;

/* Writes the places of chunks 1 to `count`. They change only when a piece splits or goes, and at a restore. */
LS_API ls_result ls_destructible_places(const ls_world *world, ls_body origin, ls_chunk_place *places, uint32_t count);
