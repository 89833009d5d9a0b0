#include "core/base/sized.h"

#include <string.h>

enum { SIZE_FIELD = sizeof(uint32_t) };

static uint32_t size_of(const void *definition)
{
    uint32_t size = 0;
    if (definition) memcpy(&size, definition, sizeof size);
    return size;
}

static bool is_known_size(uint32_t size, size_t whole_size)
{
    return size > SIZE_FIELD && size <= whole_size && size % SIZE_FIELD == 0;
}

ls_result ls_read_definition(const void *given, void *whole, size_t whole_size, const char *type, ls_error *error)
{
    const uint32_t size = size_of(given);
    if (!given) return LS_FAIL(error, LS_ERROR_INVALID, "the %s is NULL", type);
    if (!is_known_size(size, whole_size))
        return LS_FAIL(
            error, LS_ERROR_INVALID,
            "the %s has size %u, not %zu: start from its default function or set sizeof(%s), with headers no "
            "later than the library",
            type, size, whole_size, type);
    memcpy(whole, given, size);
    return LS_OK;
}

ls_result ls_write_definition(void *wanted, const void *whole, size_t whole_size)
{
    if (!is_known_size(size_of(wanted), whole_size)) return LS_ERROR_INVALID;
    ls_start_definition(wanted, size_of(wanted), whole, whole_size);
    return LS_OK;
}

void ls_start_definition(void *wanted, uint32_t size, const void *whole, size_t whole_size)
{
    if (!wanted || size < SIZE_FIELD) return;
    memset(wanted, 0, size);
    memcpy(wanted, whole, size < whole_size ? size : whole_size);
    memcpy(wanted, &size, sizeof size);
}

ls_result ls_check_reserved(const void *room, size_t size, const char *type, ls_error *error)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < size; ++i) bits |= ((const unsigned char *)room)[i];
    return bits ? LS_FAIL(error, LS_ERROR_INVALID, "the reserved fields of an %s must be 0", type) : LS_OK;
}
