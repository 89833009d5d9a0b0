/* Where an encoder's bytes go. */
#pragma once
#include "core/base/file.h"
#include "replay/format.h"

typedef struct ls_destination {
    ls_file *file; /* or else */
    ls_sink sink;
} ls_destination;

/* Passes the bytes on and empties the writer. With neither a file nor a sink, they stay in it. */
ls_result ls_destination_take(const ls_destination *destination, ls_writer *bytes, ls_error *error);
