/* Two founders, a late joiner and a spectator play a short match, in which one has a desync. The input is a list of
 * changes to their packets, made behind the check value: which packet, what to do, where, and with which byte. */
#include "fuzz/harness.h"
#include "net/game.h"
#include "net/wire.h"

#include <stdlib.h>
#include <string.h>

enum { PEERS = 4, FRAMES = 45, FRAME_NS = 40000000, CHANGE_BYTES = 5, FAULT_STEP = 60 };
enum { SET_BYTE, ADD_TO_BYTE, SET_IN_HEAD, CUT, EXTEND, LOSE, REDIRECT, SILENCE, CHANGE_KINDS };
static const uint32_t seats[PEERS] = {0, 1, 2, LS_MAX_PLAYERS};

typedef struct table {
    net_game games[PEERS];
    ls_world *worlds[PEERS];
    bool silent[PEERS];
    uint32_t sent[LS_PACKET_TYPE_MASK + 1]; /* of each type */
    const uint8_t *changes;
    size_t change_count;
    uint64_t now;
} table;

static void apply(table *t, const uint8_t *change, uint32_t from, uint32_t *to, ls_draft *draft)
{
    const uint32_t place = (uint32_t)change[3] * draft->size / 256;
    switch (change[2] % CHANGE_KINDS) {
    case SET_BYTE: draft->bytes[place] = change[4]; break;
    case ADD_TO_BYTE: draft->bytes[place] = (unsigned char)(draft->bytes[place] + change[4]); break;
    case SET_IN_HEAD: draft->bytes[change[3] % draft->size] = change[4]; break;
    case CUT: draft->size = place + 1; break;
    case EXTEND: ls_put(draft, change[4], 1 + change[3] % 8); break;
    case LOSE: *to = from; break;
    case REDIRECT: *to = change[4] % PEERS; break;
    default: t->silent[from] = !t->silent[from];
    }
}

static void deliver(table *t, uint32_t from, const ls_packet *packet)
{
    HOLDS(packet->size > LS_PACKET_CHECK_SIZE && packet->size <= LS_MAX_PACKET_BYTES && packet->to < LS_MAX_SEATS);
    uint32_t to = 0;
    while (to < PEERS && seats[to] != packet->to) ++to;
    if (to == PEERS) return;
    ls_draft draft = {.size = packet->size - LS_PACKET_CHECK_SIZE};
    memcpy(draft.bytes, packet->bytes, draft.size);
    const uint32_t type = draft.bytes[0] & LS_PACKET_TYPE_MASK, number = t->sent[type]++;
    for (size_t i = 0; i < t->change_count; ++i) {
        /* The rest of the first byte says how many bits of the packet's number must match. */
        const uint8_t *change = t->changes + i * CHANGE_BYTES;
        if ((change[0] & LS_PACKET_TYPE_MASK) == type && !((change[1] ^ number) & 0xffU >> (change[0] >> 3 & 7)))
            apply(t, change, from, &to, &draft);
    }
    if (to == from || t->silent[from]) return;

    /* Of its exact size, so that a read past its end is caught. */
    unsigned char *bytes = malloc(draft.size + LS_PACKET_CHECK_SIZE);
    HOLDS(bytes);
    memcpy(bytes, draft.bytes, draft.size);
    const uint32_t check = ls_packet_check(0, seats[from], seats[to], bytes, draft.size);
    for (uint32_t i = 0; i < LS_PACKET_CHECK_SIZE; ++i) bytes[draft.size + i] = (unsigned char)(check >> 8 * i);
    ls_match *match = t->games[to].match;
    const ls_result result = ls_match_receive(match, seats[from], bytes, draft.size + LS_PACKET_CHECK_SIZE, t->now);
    HOLDS(result == LS_OK || (t->change_count && (result == LS_ERROR_DAMAGED || result == LS_ERROR_LIMIT)));
    free(bytes);
}

static void run_frame(table *t, uint32_t peer)
{
    ls_match *match = t->games[peer].match;
    /* A forged roster or feed may have a player join twice, which the game refuses. */
    const ls_result result = ls_match_update(match, t->now);
    HOLDS(result == LS_OK || (t->change_count && strstr(ls_match_error(match), "the game's step function failed")));
    for (ls_match_notice notice = {.size = sizeof notice}; ls_match_next_notice(match, &notice);)
        check_printable(notice.text);
    ls_match_status status = {.size = sizeof status};
    HOLDS(ls_match_get_status(match, &status) == LS_OK && status.confirmed <= status.step);
    uint32_t count;
    const ls_packet *packets = ls_match_packets(match, &count);
    for (uint32_t i = 0; i < count; ++i) deliver(t, peer, &packets[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    table t = {.changes = data, .change_count = size / CHANGE_BYTES};
    for (uint32_t peer = 0; peer < PEERS; ++peer) {
        t.games[peer] = (net_game){.rock_step = 1, .game_fault = peer == 1 ? FAULT_STEP : 0};
        t.worlds[peer] = net_game_world(&recycler, 0);
        ls_match_def def = net_game_def(&t.games[peer], seats[peer]);
        def.founders = 3;
        def.timeout_ms = 300;
        def.kept_states = 32;
        def.history_steps = 1024;
        def.max_state_size = 1 << 20;
        HOLDS(ls_match_create(t.worlds[peer], &def, &t.games[peer].match, NULL) == LS_OK);
    }
    for (int frame = 0; frame < FRAMES; ++frame) {
        t.now += FRAME_NS;
        for (uint32_t peer = 0; peer < PEERS; ++peer) run_frame(&t, peer);
    }
    for (uint32_t type = 0; type <= LS_PACKET_TYPE_MASK; ++type) HOLDS(t.change_count || t.sent[type]);
    for (uint32_t peer = 0; peer < PEERS; ++peer) {
        ls_desync desync = {.size = sizeof desync};
        if (ls_match_get_desync(t.games[peer].match, &desync) == LS_OK) check_printable(desync.difference->text);
        ls_match_destroy(t.games[peer].match);
        ls_world_destroy(t.worlds[peer]);
    }
    return 0;
}
