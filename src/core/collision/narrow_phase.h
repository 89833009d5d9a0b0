/* Brings the manifolds of awake contacts up to date. */
#pragma once
#include "core/collision/news.h"
#include "core/state/state.h"

/* Contacts count from the first awake one, and `news` has a byte for each, 0 at first. Ranges may run at once: a
 * further part is written by its leader's range alone. */
typedef void ls_narrow_phase_fn(const ls_state *state, uint32_t begin, uint32_t end, unsigned char *news);

#define LS_DECLARE(suffix, id) ls_narrow_phase_fn ls_narrow_phase_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE
