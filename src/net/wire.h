/* Packets: a byte of type and flags, a body, and a check that ties it to its match, its sender and its receiver. */
#pragma once
#include "core/base/bytes.h"

#include <lockstep/match.h>

enum {
    LS_PACKET_HELLO,
    LS_PACKET_PLAY,
    LS_PACKET_ROSTER,
    LS_PACKET_FOLLOW,
    LS_PACKET_FEED,
    LS_PACKET_WANT,
    LS_PACKET_CHUNK,
    LS_PACKET_CHAINS,
    LS_PACKET_TYPE_MASK = 7,
    LS_FIRST_FLAG = 8
};

enum { LS_PACKET_CHECK_SIZE = 4, LS_DRAFT_BYTES = LS_MAX_PACKET_BYTES - LS_PACKET_CHECK_SIZE, LS_OUTBOX_PACKETS = 256 };

/* Each kind of packet is laid out to fit. */
typedef struct ls_draft {
    uint32_t size;
    unsigned char bytes[LS_MAX_PACKET_BYTES];
} ls_draft;

typedef struct ls_outbox {
    uint32_t count;
    ls_packet packets[LS_OUTBOX_PACKETS];
    unsigned char bytes[LS_OUTBOX_PACKETS][LS_MAX_PACKET_BYTES];
} ls_outbox;

void ls_draft_start(ls_draft *draft, uint32_t type_and_flags);
/* The low `size` bytes, little-endian. */
void ls_put(ls_draft *draft, uint64_t value, uint32_t size);
void ls_put_bytes(ls_draft *draft, const void *bytes, uint32_t size);
uint32_t ls_packet_check(uint64_t match_id, uint32_t from, uint32_t to, const unsigned char *bytes, size_t size);
/* A full outbox loses the packet, as a network might. */
void ls_send_draft(ls_match *match, uint32_t to, const ls_draft *draft);

static inline uint32_t ls_take(ls_reader *packet, size_t size)
{
    return (uint32_t)ls_read_uint(packet, size);
}

/* Eight bytes; fails the reader past LS_LAST_STEP. */
uint64_t ls_take_step(ls_reader *packet);
/* Two bytes, as the nearest number to `reference` that ends in them. */
uint64_t ls_take_step_near(ls_reader *packet, uint64_t reference);
/* LS_ERROR_DAMAGED unless the packet has been read exactly to its end, and `valid`. */
ls_result ls_packet_end(ls_match *match, const ls_reader *packet, bool valid, const char *name);

/* A rate limit. The budget is the time up to which it has been spent, and lags the present by at most `burst`. */
bool ls_spend(uint64_t *budget, uint64_t now, uint64_t cost, uint64_t burst);

typedef struct ls_round_trip {
    uint64_t mean, jitter; /* ns */
    uint64_t stamp_at;
    uint16_t stamp; /* the other side's latest */
    bool measured;
} ls_round_trip;

/* Four bytes: the time here, and the other side's last time plus how long it has been held. */
void ls_put_times(ls_draft *draft, const ls_round_trip *trip, uint64_t now);
void ls_note_times(ls_round_trip *trip, uint32_t times, uint64_t now);
/* How long to wait for an answer before asking again. */
uint64_t ls_patience(const ls_round_trip *trip);
