#pragma once

/* What the step's bookkeeping has to do about a contact. */
enum {
    LS_CONTACT_ENDED = 1,   /* its bounds no longer overlap; said only of part 0 */
    LS_CONTACT_STOPPED = 2, /* it had points and has none */
    LS_CONTACT_STARTED = 4,
    LS_CONTACT_WAKES = 8,    /* something that moves touches a sleeping body */
    LS_CONTACT_REMIXED = 16, /* it has come to another material */
    LS_CONTACT_GROWS = 32    /* it is left as it was, for want of the parts in its link's `wanted_parts` */
};
