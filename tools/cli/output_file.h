/* The file of -o. A recording must be at its own path while it grows, so that a killed run leaves it there. A file
 * that was at that path waits under another name meanwhile, and comes back if the recording fails. */
#pragma once
#include "command.h"

typedef struct output_file {
    char *path;  /* with links followed; NULL unless a file was there */
    char *aside; /* where that file waits */
} output_file;

/* False unless both exist. */
bool is_same_file(const char *one, const char *other);
/* Makes those on the way to `path` that are missing, and with `last_too` the path itself. */
exit_status make_folders(const char *path, bool last_too);

/* Fails if `output` is the file `input`, under any name. */
exit_status refuse_overwriting(const char *input, const char *output);

exit_status output_file_begin(output_file *file, const char *path);
void output_file_end(output_file *file, bool succeeded);
