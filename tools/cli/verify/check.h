/* Verifying files. It prints nothing, so several threads may do so at once. */
#pragma once
#include "files.h"

typedef enum verdict {
    VERDICT_OK,
    VERDICT_NOTHING_COMPARED,
    VERDICT_OTHER_REVISION,
    VERDICT_DIVERGED,
    VERDICT_ERROR,
    VERDICT_COUNT
} verdict;

typedef struct checked_file {
    const char *path;
    verdict verdict;
    double seconds;
    bool opened;
    ls_replay_info info; /* once opened; `platform` and `metadata` are this struct's own, and other pointers NULL */
    ls_verification verification;
    ls_difference difference;
    ls_error error; /* for the last three verdicts */
} checked_file;

/* Steps their worlds together, and shares the time equally among them. */
void check_files(const command_line *line, const listed_file *files, checked_file *const *checked, size_t count,
                 ls_progress progress);
void free_checked_file(checked_file *file);

exit_status status_of(const checked_file *file);
