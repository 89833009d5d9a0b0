/* Hellos: peers compare what they start from, founders find each other, and newcomers find the leader. */
#pragma once
#include "core/base/bytes.h"

#include <lockstep/match.h>

enum { LS_PROTOCOL_VERSION = 1 };

/* The body of this peer's hellos, past the part that changes. */
typedef struct ls_fingerprint {
    uint32_t size;
    unsigned char bytes[LS_MAX_PACKET_BYTES];
} ls_fingerprint;

typedef struct ls_greeting {
    uint64_t answered_at; /* its last reply, which shows that packets pass both ways */
    uint64_t replied_at;
    uint32_t mismatch;
    uint32_t leader; /* whom it named */
    bool compatible, wants_reply, founds;
} ls_greeting;

/* The match's simulation must have started. */
void ls_fingerprint_take(ls_match *match);
/* Another peer's, which is untrusted. Returns an LS_MISMATCH_*, with its reason, or else 0. */
uint32_t ls_fingerprint_compare(const ls_match *match, ls_reader *theirs, char *reason, size_t capacity);

ls_result ls_hello_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet);
void ls_handshake_tend(ls_match *match);
/* The players who have lately answered. */
uint32_t ls_seats_in_reach(const ls_match *match);
