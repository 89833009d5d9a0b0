#include "engine.h"

#include <inttypes.h>
#include <stdio.h>

void engine_about(void)
{
    reply_number("interface", INTERFACE_VERSION);
    reply_text("version", ls_version());
    reply_number("physics_revision", ls_physics_revision());
}

char *engine_argument(void)
{
    static char argument[ARGUMENT_SIZE];
    return argument;
}

bool failed(ls_result result, const ls_error *error)
{
    if (result != LS_OK) reply_text("error", error->message);
    return result != LS_OK;
}

void reply_no_memory(void)
{
    reply_text("error", "out of memory");
}

void reply_written(const char *name, const ls_writer *writer)
{
    if (writer->failed)
        reply_no_memory();
    else
        reply_bytes(name, writer->bytes.items, writer->bytes.count);
}

void reply_hash(const char *name, uint64_t hash)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    reply_text(name, digits);
}

void reply_difference(const ls_difference *difference)
{
    if (difference->kind == LS_DIFFERENCE_NONE) return;
    reply_text("report", difference->text);
    if (difference->kind == LS_DIFFERENCE_REVISION || difference->kind == LS_DIFFERENCE_LENGTH) return;
    /* The other kinds lie in a step's own contents, which are shown with the state before it. */
    const bool in_next_state =
        difference->kind == LS_DIFFERENCE_COMMANDS || difference->kind == LS_DIFFERENCE_DIVERGENCE;
    reply_number("state", (double)(difference->step + in_next_state));
}
