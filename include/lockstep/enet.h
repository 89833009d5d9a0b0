/* Carries a match over UDP with ENet. It is a library of its own, lockstep::enet, and is not in lockstep.h.
 *
 * A newcomer calls any peer, and the match's leader gives it a seat and introduces it to the others. From then on a
 * seat's packets are taken only from its connection. Nothing is encrypted, and the addresses are IPv4.
 *
 * Threads: a transport is for one thread at a time. It uses the C library's heap, as ENet does. */
#pragma once
#include "match.h"

typedef struct ls_enet ls_enet;

#define LS_MAX_WELCOME_BYTES 1024

typedef struct ls_enet_def {
    uint32_t size;
    uint32_t port;            /* to listen on; 0, for any that is free */
    const char *bind_address; /* NULL, for all of this machine's */
    const char *join_address; /* the name or address of a peer; NULL, to host a match from seat 0 */
    uint32_t join_port;
    uint32_t spectator; /* 1 asks for a spectator's seat; 0 */
    uint32_t seat;      /* asks for that one, as after a restart; LS_NO_SEAT, for any */
    /* A host's settings for the match, such as its level and rules, which every newcomer gets with its seat. Copied. */
    uint32_t welcome_size; /* up to LS_MAX_WELCOME_BYTES; 0 */
    const void *welcome;
} ls_enet_def;

LS_API void ls_enet_def_init(ls_enet_def *def, uint32_t size);

static inline ls_enet_def ls_enet_default(void)
{
    ls_enet_def def;
    ls_enet_def_init(&def, sizeof def);
    return def;
}

/* LS_ERROR_IO if the port is taken or a name is unknown. Looking a name up may block. */
LS_API ls_result ls_enet_open(const ls_enet_def *def, ls_enet **enet, ls_error *error);
/* NULL is ignored. */
LS_API void ls_enet_close(ls_enet *enet);
/* The one that it listens on. */
LS_API uint32_t ls_enet_port(const ls_enet *enet);

/* Gives the seat for ls_match_def, waiting up to `wait_ms` for it; a host has it at once. LS_ERROR_BUSY if there is no
 * answer yet, and LS_ERROR_LIMIT if the answer is that no such seat is free. After either it may be called again. */
LS_API ls_result ls_enet_wait_for_seat(ls_enet *enet, uint32_t wait_ms, uint32_t *seat, ls_error *error);

/* The host's welcome, once this peer has a seat, even if the host has gone: build the world and the match from it. The
 * bytes are untrusted, and valid until the transport is closed. NULL, with a size of 0, if there are none. */
LS_API const void *ls_enet_welcome(const ls_enet *enet, uint32_t *size);

/* One frame's work, without blocking: gives the match what has come, updates it, and sends what it returns. The result
 * is that of ls_match_update. */
LS_API ls_result ls_enet_update(ls_enet *enet, ls_match *match, uint64_t now_ns);
