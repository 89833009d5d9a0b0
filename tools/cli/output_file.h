/* The file of -o. A recording must be at its own path while it grows, so that a killed run leaves it there. A file
 * that was at that path waits under another name meanwhile, and comes back if the recording fails. */
#pragma once
#include "command.h"

typedef struct output_file {
    char *path;  /* with links followed; NULL unless a file was there */
    char *aside; /* where that file waits */
} output_file;

/* Fails if `output` is the file `input`, under any name. */
exit_status refuse_overwriting(const char *input, const char *output);

exit_status output_file_begin(output_file *file, const char *path);
void output_file_end(output_file *file, bool succeeded);
