#pragma once
#include <stddef.h>
#include <stdint.h>

/* Decodes the character at `text`, which holds `size` bytes. Returns its length, or 0 if it is not UTF-8. */
static inline size_t utf8_decode(const char *text, size_t size, uint32_t *code)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t ones = 0;
    while (ones < 5 && bytes[0] & 0x80U >> ones) ++ones;
    *code = bytes[0] & 0x7fU >> ones;
    if (ones == 0) return 1;
    if (ones == 1 || ones > 4 || ones > size) return 0;
    for (size_t i = 1; i < ones; ++i) {
        if (bytes[i] >> 6 != 2) return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const size_t shortest = 1U + (*code >= 0x80) + (*code >= 0x800) + (*code >= 0x10000);
    return ones == shortest && *code <= 0x10ffff && *code >> 11 != 0xd800 >> 11 ? ones : 0;
}
