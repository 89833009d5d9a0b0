/* What the two exports share: which states and which records they are of. */
#pragma once
#include "replay/inspect/subjects.h"
#include "replay/inspect/walk.h"

#include <lockstep/replay_export.h>

typedef struct ls_exporter {
    ls_walk walk;
    ls_export_def def;
    const ls_sink *sink;
    LS_ARRAY(uint64_t) undone_from; /* by segment of the walk: the lowest state that a later restore goes to */
    LS_ARRAY(bool) found;           /* for each chosen body, and then each joint */
    bool has_begun;
} ls_exporter;

/* Free it whatever the result; it may start as all zero. */
ls_result ls_exporter_open(ls_exporter *exporter, ls_replay *replay, const ls_playback *playback,
                           const ls_export_def *def, const ls_sink *sink, ls_error *error);
void ls_exporter_free(ls_exporter *exporter);
/* Walks, and fails if one of the chosen objects was never there. */
ls_result ls_exporter_run(ls_exporter *exporter, const ls_visitor *visitor, void *context);

/* Whether the walk's state is in the range, and no restore undoes it. */
bool ls_exporter_keeps_state(const ls_exporter *exporter);
/* Whether it is exported. Ask once for each state. */
bool ls_exporter_takes_state(ls_exporter *exporter);
bool ls_exporter_takes_record(const ls_exporter *exporter, ls_section section, const void *record);

void ls_write_text(ls_writer *writer, const char *format, ...) LS_PRINTF(2, 3);
