#include "core/base/error.h"

#include "core/base/float_mode.h"

#include <stdarg.h>
#include <stdio.h>

void ls_error_write(ls_error *error, ls_result code, const char *format, ...)
{
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    const ls_float_mode mode = ls_float_mode_enter(); /* printed numbers are rounded by it */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    ls_float_mode_leave(mode);
    va_end(arguments);
}

void ls_error_prefix(ls_error *error, const char *format, ...)
{
    if (!error) return;
    const ls_error cause = *error;
    char place[sizeof cause.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    ls_error_write(error, cause.code, "%s: %s", place, cause.message);
}

const char *ls_result_text(ls_result result)
{
    switch (result) {
    case LS_OK: return "no error";
    case LS_ERROR_INVALID: return "invalid argument";
    case LS_ERROR_NOT_FOUND: return "no such object";
    case LS_ERROR_EXISTS: return "key already in use";
    case LS_ERROR_MEMORY: return "out of memory";
    case LS_ERROR_LIMIT: return "limit exceeded";
    case LS_ERROR_FAILED_WORLD: return "the world has failed";
    case LS_ERROR_UNSUPPORTED: return "not supported";
    case LS_ERROR_MISCOMPILED: return "the library was compiled with inexact arithmetic";
    case LS_ERROR_DAMAGED: return "damaged data";
    case LS_ERROR_MISSING_ASSET: return "missing asset";
    case LS_ERROR_IO: return "input or output failed";
    case LS_ERROR_DIVERGED: return "the simulation diverged";
    case LS_ERROR_REVISION: return "another physics revision";
    case LS_ERROR_BUSY: return "a step is under way";
    case LS_ERROR_DEVICE: return "the GPU failed";
    default: return "unknown result";
    }
}

const char *ls_version(void)
{
    return LS_VERSION;
}
