/* The file of -o. A recording must be at its own path while it grows, so that a killed run leaves it there. A file
 * that was at that path waits under another name meanwhile, and comes back if the recording fails. */
#pragma once
#include "command.h"

#include <stdio.h>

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

/* Refuses the file or pipe that is standard output, where the command's report would end up among the bytes. */
exit_status output_file_begin(output_file *file, const char *path);
void output_file_end(output_file *file, bool succeeded);

/* An output that is of use only when whole. It is opened for the first bytes, so that a refusal leaves none. */
typedef struct whole_output {
    const char *path; /* all else starts as zero */
    FILE *stream;     /* NULL until it is opened */
    output_file file;
    bool is_new, failed;
    int problem;      /* an errno that is still to be told */
    uint64_t written; /* through whole_output_write */
} whole_output;

/* A failure sets `failed`, and has been told by the time that the output is closed. */
bool whole_output_open(whole_output *output);
/* The function of an ls_sink. */
ls_result whole_output_write(void *output, const void *bytes, size_t size);
/* Unless it is `complete` and all was written, leaves the path as it was and returns false. */
bool whole_output_close(whole_output *output, bool complete);
