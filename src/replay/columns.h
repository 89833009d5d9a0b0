/* Keyframes hold their records by columns, since like bytes side by side compress far better than records do. */
#pragma once
#include "replay/records.h"

/* Appends the snapshot with each section's records turned into columns. */
void ls_columns_pack(ls_span state, ls_writer *writer);
/* Checks the framing, and replaces what `state` holds with the snapshot. */
ls_result ls_columns_unpack(ls_span packed, ls_writer *state, ls_error *error);
