/* A trace record: what a step changed, as the difference between two portable snapshots. */
#pragma once
#include "replay/records.h"

/* Whether the sections that both have are laid out alike, as ls_trace_make needs. */
bool ls_trace_can_join(ls_span before, ls_span after);
/* Appends to `trace`. */
void ls_trace_make(ls_span before, ls_span after, ls_writer *trace);
/* Replaces what `after` holds. `trace` is untrusted. */
ls_result ls_trace_apply(ls_span before, ls_span trace, ls_writer *after, ls_error *error);
