/* The PTX instructions that C has no operator for. */
#include "machine.h"

#include <inttypes.h>
#include <math.h>

_Thread_local void *at;

void *ptx_reach(uint64_t address, uint32_t size, ptx_space space, bool writes)
{
    if (address & (size - 1)) stand_in_stop("the %u bytes at %#" PRIx64 " are misaligned", size, address);
    if (space != GENERIC && (space == LOCAL) != fence_holds_on_stack((uintptr_t)address))
        stand_in_stop("%#" PRIx64 " is not in %s memory", address, space == LOCAL ? "local" : "global");
    fence_check((uintptr_t)address, size, writes);
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* A NaN gives way, and -0 is less than +0. */
float ptx_min(float a, float b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

float ptx_max(float a, float b)
{
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

/* It saturates. */
uint64_t ptx_truncate(float value, uint32_t bits, bool is_signed)
{
    const uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    const float limit = 2.0f * (float)(most / 2 + 1);
    if (isnan(value)) return is_signed && bits == 64 ? ~most : 0;
    if (value >= limit) return most;
    if (value >= 0.0f) return (uint64_t)value;
    return !is_signed ? 0 : value <= -limit ? ~most : (uint64_t)(int64_t)value;
}

uint32_t ptx_permute(uint32_t low, uint32_t high, uint32_t choices)
{
    uint32_t result = 0;
    for (uint32_t place = 0; place < 32; place += 8, choices >>= 4) {
        const uint32_t byte = (uint32_t)(((uint64_t)high << 32 | low) >> 8 * (choices & 7)) & 0xff;
        result |= (choices & 8 ? (byte >> 7) * 0xff : byte) << place;
    }
    return result;
}

uint64_t ptx_insert(uint64_t field, uint64_t into, uint64_t first, uint64_t length)
{
    first &= 0xff, length &= 0xff;
    if (first > 63) return into;
    const uint64_t mask = (length > 63 ? UINT64_MAX : (UINT64_C(1) << length) - 1) << first;
    return (into & ~mask) | (field << first & mask);
}
