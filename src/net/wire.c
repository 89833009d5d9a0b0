#include "core/base/hash.h"
#include "net/match.h"

enum { STAMP_NS = 250000, LONGEST_TRIP = 0x8000 };

void ls_draft_start(ls_draft *draft, uint32_t type_and_flags)
{
    draft->bytes[0] = (unsigned char)type_and_flags;
    draft->size = 1;
}

void ls_put(ls_draft *draft, uint64_t value, uint32_t size)
{
    for (uint32_t i = 0; i < size && draft->size < LS_DRAFT_BYTES; ++i)
        draft->bytes[draft->size++] = (unsigned char)(value >> 8 * i);
}

void ls_put_bytes(ls_draft *draft, const void *bytes, uint32_t size)
{
    if (size > LS_DRAFT_BYTES - draft->size) return;
    memcpy(draft->bytes + draft->size, bytes, size);
    draft->size += size;
}

uint32_t ls_packet_check(uint64_t match_id, uint32_t from, uint32_t to, const unsigned char *bytes, size_t size)
{
    /* A hello from another match must be understood, so that the mismatch can be named. */
    const uint64_t match = (bytes[0] & LS_PACKET_TYPE_MASK) == LS_PACKET_HELLO ? 0 : match_id;
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, match * UINT64_C(0x9e3779b97f4a7c15) + (from << 8 | to));
}

void ls_send_draft(ls_match *match, uint32_t to, const ls_draft *draft)
{
    ls_outbox *outbox = &match->outbox;
    if (outbox->count == LS_OUTBOX_PACKETS) return;
    unsigned char *bytes = memcpy(outbox->bytes[outbox->count], draft->bytes, draft->size);
    const uint32_t check = ls_packet_check(match->def.match_id, match->def.seat, to, bytes, draft->size);
    ls_store_uint(bytes + draft->size, check, LS_PACKET_CHECK_SIZE);
    const uint32_t size = draft->size + LS_PACKET_CHECK_SIZE;
    outbox->packets[outbox->count++] = (ls_packet){to, size, bytes};
    ls_peer_status *counts = &match->links[to].counts;
    ++counts->packets_sent;
    counts->bytes_sent += size;
    if ((bytes[0] & LS_PACKET_TYPE_MASK) == LS_PACKET_PLAY) counts->input_bytes_sent += size;
}

uint64_t ls_take_step(ls_reader *packet)
{
    const uint64_t step = ls_read_uint(packet, 8);
    if (step <= LS_LAST_STEP) return step;
    packet->failed = true;
    return 0;
}

uint64_t ls_take_step_near(ls_reader *packet, uint64_t reference)
{
    const uint64_t forward = (ls_read_uint(packet, 2) - reference) & 0xffff;
    return forward < 0x8000 ? reference + forward : reference - earlier(0x10000 - forward, reference);
}

ls_result ls_packet_end(ls_match *match, const ls_reader *packet, bool valid, const char *name)
{
    if (!packet->failed && !packet->left && valid) return LS_OK;
    return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "its %s packet is malformed", name);
}

bool ls_spend(uint64_t *budget, uint64_t now, uint64_t cost, uint64_t burst)
{
    *budget = later(*budget, now - burst);
    if (*budget > now) return false;
    *budget += cost;
    return true;
}

/* Never 0, which stands for none. */
static uint16_t stamp_of(uint64_t units)
{
    return (uint16_t)units ? (uint16_t)units : 1;
}

void ls_put_times(ls_draft *draft, const ls_round_trip *trip, uint64_t now)
{
    const uint64_t held = now - trip->stamp_at;
    ls_put(draft, stamp_of(now / STAMP_NS), 2);
    ls_put(draft, held < LS_SECOND ? stamp_of(trip->stamp + held / STAMP_NS) : 0, 2);
}

void ls_note_times(ls_round_trip *trip, uint32_t times, uint64_t now)
{
    trip->stamp = (uint16_t)times;
    trip->stamp_at = now;
    const uint32_t echo = times >> 16;
    const uint64_t units = (now / STAMP_NS - echo) & 0xffff;
    if (!echo || units >= LONGEST_TRIP) return;
    const uint64_t sample = units * STAMP_NS;
    if (!trip->measured) trip->mean = sample;
    trip->measured = true;
    trip->jitter = (7 * trip->jitter + later(sample, trip->mean) - earlier(sample, trip->mean)) / 8;
    trip->mean = (7 * trip->mean + sample) / 8;
}

uint64_t ls_patience(const ls_round_trip *trip)
{
    return trip->measured ? trip->mean + 3 * trip->jitter + 60 * LS_MILLISECOND : 300 * LS_MILLISECOND;
}
