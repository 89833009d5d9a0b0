/* The game's registered states, saved one after another, each behind four bytes of size. */
#pragma once
#include "replay/format.h"

#include <lockstep/match.h>

/* These leave their message in the match. */
ls_result ls_game_save(ls_match *match, ls_writer *saved, uint64_t hashes[LS_MAX_GAME_STATES]);
/* The bytes are untrusted. After a failure some of the states may have been loaded. */
ls_result ls_game_load(ls_match *match, ls_span saved);

/* Four bytes of size, and that many more. */
ls_span ls_read_part(ls_reader *reader);
void ls_write_part(ls_writer *writer, ls_span part);
