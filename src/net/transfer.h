/* Moving a state, or the evidence of a desync, in compressed chunks. The receiver asks for those that it lacks, so the
 * sender keeps one copy for all, and nothing for each. */
#pragma once
#include "replay/format.h"

#include <lockstep/match.h>

typedef enum ls_cargo_kind { LS_CARGO_STATE, LS_CARGO_EVIDENCE, LS_CARGO_KINDS } ls_cargo_kind;

enum { LS_CHUNK_BYTES = 1152, LS_CHUNKS_IN_A_REQUEST = 64 };

typedef struct ls_offer {
    ls_writer packed;
    uint64_t state;
    uint32_t serial; /* rises with each that a peer makes; 0 for none */
    uint64_t made_at, used_at;
} ls_offer;

/* A subject is the number of the first bad state for evidence, and the least that will do for a state. */
typedef struct ls_request {
    bool waiting;
    uint64_t subject;
    uint32_t serial, count;
    uint32_t chunks[LS_CHUNKS_IN_A_REQUEST];
} ls_request;

typedef struct ls_fetch {
    bool active;
    uint32_t from, serial;
    uint64_t subject;
    uint64_t held_until; /* the state that has come, while this peer is still on its way there; else 0 */
    ls_byte_array packed, has_chunk;
    uint32_t announced; /* the size of a new serial, until there is memory for it */
    uint32_t missing, cursor;
    uint64_t asked_at, resume_at, progress_at, budget;
    ls_error failure;
} ls_fetch;

/* These leave their message in the match. */
ls_result ls_offer_make(ls_match *match, ls_offer *offer, uint64_t state, ls_span cargo);
/* The bytes are untrusted. */
ls_result ls_cargo_unpack(ls_match *match, ls_span packed, ls_writer *cargo);

ls_result ls_want_receive(ls_match *match, uint32_t from, ls_reader *packet);
ls_result ls_offers_serve(ls_match *match);
/* Counts the bytes against that peer's share, if it has any left. */
bool ls_transfer_allows(ls_match *match, uint32_t seat, uint32_t bytes);

void ls_fetch_start(ls_match *match, ls_cargo_kind kind, uint32_t from, uint64_t subject);
void ls_fetch_stop(ls_match *match, ls_cargo_kind kind);
ls_result ls_chunk_receive(ls_match *match, uint32_t from, ls_reader *packet);
ls_result ls_fetch_tend(ls_match *match, ls_cargo_kind kind);

static inline bool ls_fetch_is_whole(const ls_fetch *fetch)
{
    return fetch->active && fetch->packed.count && !fetch->missing;
}
