/* Brings the manifolds of awake contacts up to date. */
#pragma once
#include "core/state/state.h"

/* What the step's bookkeeping has to do about a contact. */
enum {
    LS_CONTACT_ENDED = 1,   /* its bounds no longer overlap; said only of part 0 */
    LS_CONTACT_STOPPED = 2, /* it had points and has none */
    LS_CONTACT_STARTED = 4,
    LS_CONTACT_WAKES = 8,    /* something that moves touches a sleeping body */
    LS_CONTACT_REMIXED = 16, /* it has come to another material */
    LS_CONTACT_GROWS = 32    /* it is left as it was, for want of the parts in its link's `wanted_parts` */
};

/* Contacts count from the first awake one, and `news` has a byte for each, 0 at first. Ranges may run at once: a
 * further part is written by its leader's range alone. */
typedef void ls_narrow_phase_fn(const ls_state *state, uint32_t begin, uint32_t end, unsigned char *news);

#define LS_DECLARE(suffix, id) ls_narrow_phase_fn ls_narrow_phase_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE
