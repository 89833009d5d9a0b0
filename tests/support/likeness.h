/* States checked and compared through their field tables. Each says in `text` what it first finds wrong. */
#pragma once
#include <lockstep/lockstep.h>

/* Whether every field is within its range, and so finite. */
bool state_is_in_range(const ls_world *world, char *text, size_t size);

/* Whether the twin has the world's records and events, moved by `shift`, and no others but those of guests. */
bool states_agree(const ls_world *world, const ls_world *twin, ls_position shift, char *text, size_t size);
