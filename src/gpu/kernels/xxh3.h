/* Yann Collet's XXH3-64, with no seed, as a kernel: xxHash's own header does not compile for a GPU. */
#pragma once
#include "core/base/scalar.h"

#define XXH3_PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define XXH3_PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define XXH3_PRIME_3 UINT64_C(0x165667b19e3779f9)
#define XXH3_SMALL_PRIME UINT64_C(0x9e3779b1)

/* The eight bytes at an offset in the algorithm's 192 constant ones. */
LS_KERNEL uint64_t xxh3_secret(size_t at)
{
    static const uint64_t words[24] = {0xbe4ba423396cfeb8, 0x1cad21f72c81017c, 0xdb979083e96dd4de, 0x1f67b3b7a4a44072,
                                       0x78e5c0cc4ee679cb, 0x2172ffcc7dd05a82, 0x8e2443f7744608b8, 0x4c263a81e69035e0,
                                       0xcb00c391bb52283c, 0xa32e531b8b65d088, 0x4ef90da297486471, 0xd8acdea946ef1938,
                                       0x3f349ce33f76faa8, 0x1d4f0bc7c7bbdcf9, 0x3159b4cd4be0518a, 0x647378d9c97e9fc8,
                                       0xc3ebd33483acc5ea, 0xeb6313faffa081c5, 0x49daf0b751dd0d17, 0x9e68d429265516d3,
                                       0xfca1477d58be162b, 0xce31d07ad1b8f88f, 0x280416958f3acb45, 0x7e404bbbcafbd7af};
    const size_t shift = at % 8 * 8;
    return shift ? words[at / 8] >> shift | words[at / 8 + 1] << (64 - shift) : words[at / 8];
}

LS_KERNEL uint64_t xxh3_bytes(const unsigned char *bytes, int count)
{
    uint64_t word = 0;
    for (int i = 0; i < count; ++i) word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

/* A GPU loads a word at once only from an aligned address. */
LS_KERNEL uint64_t xxh3_word(const unsigned char *bytes)
{
    if (LS_BIG_ENDIAN || (uintptr_t)bytes % 8) return xxh3_bytes(bytes, 8);
    uint64_t word;
    memcpy(&word, __builtin_assume_aligned(bytes, 8), sizeof word);
    return word;
}

/* The two halves of the 128-bit product, combined. */
LS_KERNEL uint64_t xxh3_fold(uint64_t a, uint64_t b)
{
    const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b, a_high = a >> 32, b_high = b >> 32;
    const uint64_t middle = a_high * b_low + (a_low * b_low >> 32), other = a_low * b_high + (uint32_t)middle;
    return a * b ^ (a_high * b_high + (middle >> 32) + (other >> 32));
}

LS_KERNEL uint64_t xxh3_avalanche(uint64_t hash)
{
    hash = (hash ^ hash >> 37) * UINT64_C(0x165667919e3779f9);
    return hash ^ hash >> 32;
}

LS_KERNEL uint64_t xxh3_pair(const unsigned char *bytes, size_t secret)
{
    return xxh3_fold(xxh3_word(bytes) ^ xxh3_secret(secret), xxh3_word(bytes + 8) ^ xxh3_secret(secret + 8));
}

LS_KERNEL_ROUTINE uint64_t xxh3_up_to_16(const unsigned char *bytes, size_t size)
{
    if (size > 8) {
        const uint64_t first = xxh3_word(bytes) ^ xxh3_secret(24) ^ xxh3_secret(32);
        const uint64_t last = xxh3_word(bytes + size - 8) ^ xxh3_secret(40) ^ xxh3_secret(48);
        uint64_t reversed = 0;
        for (int shift = 0; shift < 64; shift += 8) reversed = reversed << 8 | (first >> shift & 0xff);
        return xxh3_avalanche(size + reversed + last + xxh3_fold(first, last));
    }
    if (size >= 4) {
        const uint64_t mixer = UINT64_C(0x9fb21c651e98df25);
        uint64_t hash =
            (xxh3_bytes(bytes, 4) << 32 | xxh3_bytes(bytes + size - 4, 4)) ^ xxh3_secret(8) ^ xxh3_secret(16);
        hash = (hash ^ (hash << 49 | hash >> 15) ^ (hash << 24 | hash >> 40)) * mixer;
        hash = (hash ^ ((hash >> 35) + size)) * mixer;
        return hash ^ hash >> 28;
    }
    uint64_t hash = xxh3_secret(56) ^ xxh3_secret(64);
    if (size) {
        hash = (uint64_t)bytes[size / 2] << 24 | (uint64_t)bytes[0] << 16 | size << 8 | bytes[size - 1];
        hash ^= (uint32_t)(xxh3_secret(0) ^ xxh3_secret(4));
    }
    hash = (hash ^ hash >> 33) * XXH3_PRIME_2;
    hash = (hash ^ hash >> 29) * XXH3_PRIME_3;
    return hash ^ hash >> 32;
}

LS_KERNEL void xxh3_stripe(uint64_t sums[8], const unsigned char *bytes, size_t secret)
{
    for (size_t i = 0; i < 8; ++i) {
        const uint64_t word = xxh3_word(bytes + 8 * i), keyed = word ^ xxh3_secret(secret + 8 * i);
        sums[i ^ 1] += word;
        sums[i] += (uint32_t)keyed * (keyed >> 32);
    }
}

LS_KERNEL_ROUTINE uint64_t xxh3_over_240(const unsigned char *bytes, size_t size)
{
    uint64_t sums[8] = {0xc2b2ae3d,         XXH3_PRIME_1, XXH3_PRIME_2,       XXH3_PRIME_3,
                        0x85ebca77c2b2ae63, 0x85ebca77,   0x27d4eb2f165667c5, XXH3_SMALL_PRIME};
    for (size_t stripe = 0; stripe < (size - 1) / 64; ++stripe) {
        xxh3_stripe(sums, bytes + 64 * stripe, stripe % 16 * 8);
        if (stripe % 16 < 15) continue;
        for (size_t i = 0; i < 8; ++i)
            sums[i] = (sums[i] ^ sums[i] >> 47 ^ xxh3_secret(128 + 8 * i)) * XXH3_SMALL_PRIME;
    }
    xxh3_stripe(sums, bytes + size - 64, 121);
    uint64_t hash = size * XXH3_PRIME_1;
    for (size_t i = 0; i < 8; i += 2)
        hash += xxh3_fold(sums[i] ^ xxh3_secret(11 + 8 * i), sums[i + 1] ^ xxh3_secret(19 + 8 * i));
    return xxh3_avalanche(hash);
}

/* Quickest for a constant size that is a multiple of 8, at an address that is one too. */
LS_KERNEL uint64_t xxh3_64(const void *start, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)start;
    if (size <= 16) return xxh3_up_to_16(bytes, size);
    if (size > 240) return xxh3_over_240(bytes, size);
    uint64_t hash = size * XXH3_PRIME_1;
    if (size <= 128) {
        for (size_t at = 0; 2 * at < size; at += 16)
            hash += xxh3_pair(bytes + at, 2 * at) + xxh3_pair(bytes + size - 16 - at, 2 * at + 16);
        return xxh3_avalanche(hash);
    }
    for (size_t at = 0; at < 128; at += 16) hash += xxh3_pair(bytes + at, at);
    hash = xxh3_avalanche(hash);
    for (size_t at = 128; at + 16 <= size; at += 16) hash += xxh3_pair(bytes + at, at - 125);
    return xxh3_avalanche(hash + xxh3_pair(bytes + size - 16, 119));
}
