#pragma once
#include "core/base/compiler.h"

#include <lockstep/base.h>

/* Fills `error`, which may be NULL. Messages are lower case, name the cause, and have no full stop. */
void ls_error_write(ls_error *error, ls_result code, const char *format, ...) LS_PRINTF(3, 4);

/* Puts a place, such as "body 17", and a colon before the message that is there. */
void ls_error_prefix(ls_error *error, const char *format, ...) LS_PRINTF(2, 3);

/* Writes the error and yields its code: return LS_FAIL(error, LS_ERROR_INVALID, "..."). */
#define LS_FAIL(error, code, ...) (ls_error_write(error, code, __VA_ARGS__), (ls_result)(code))
#define LS_OUT_OF_MEMORY(error) LS_FAIL(error, LS_ERROR_MEMORY, "out of memory")

/* Returns from the calling function if the call fails. */
#define LS_TRY(call)                            \
    do {                                        \
        const ls_result ls_tried = (call);      \
        if (ls_tried != LS_OK) return ls_tried; \
    } while (0)
