/* Turns a replay input (inputs.h) into a file, with the frames, checks, index and trailer that its records call for. */
#pragma once
#include "replay/format.h"

/* The caller frees the writer. */
ls_writer wrap_records(uint8_t flags, ls_span records);
