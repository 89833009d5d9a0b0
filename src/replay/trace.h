/* A trace record: what a step changed, as the difference between two portable snapshots. */
#pragma once
#include "replay/records.h"

/* Appends to `trace`. */
void ls_trace_make(ls_span before, ls_span after, ls_writer *trace);
/* Replaces what `after` holds. `trace` is untrusted. */
ls_result ls_trace_apply(ls_span before, ls_span trace, ls_writer *after, ls_error *error);
