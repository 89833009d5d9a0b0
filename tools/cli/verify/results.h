/* What `verify` prints, as text or as JSON. */
#pragma once
#include "check.h"

#include <stdio.h>

typedef struct tally {
    size_t files, verdicts[VERDICT_COUNT];
} tally;

void print_opening(const command_line *line);
/* `before` counts the files printed so far. */
void print_result(const command_line *line, const tally *before, const checked_file *file);
void print_closing(const command_line *line, const tally *total, exit_status status);

/* Room for the name of a folder that exists, and of a file in it. */
typedef struct artifact_path {
    char text[FILENAME_MAX + sizeof((ls_verification *)NULL)->artifacts[0] + 1];
} artifact_path;

/* False if the file left no such artifact. */
bool find_artifact(const command_line *line, const checked_file *file, int artifact, artifact_path *path);
