#include "core/base/phases.h"

#include "core/base/parallel.h"
#include "core/base/scalar.h"

/* Each worker takes its own share, which it is likely to have in its cache, then helps with the others', then waits for
 * the claims that others have begun. */
void ls_share_phase(ls_phase_walker *self, uint32_t count, uint32_t claim_size, ls_phase_fn *work, void *context)
{
    ls_phases *phases = self->phases;
    if (!count) return;
    if (self->workers == 1) {
        work(context, 0, count);
        return;
    }
    /* Every share has as many claims, though the last ones may be empty. */
    const uint32_t share_size = u32_max(u32_divide_up(count, self->workers), claim_size);
    const uint32_t first_claim = self->claims;
    self->claims += u32_divide_up(share_size, claim_size);
    const uint32_t goal = self->claims * self->workers;
    for (uint32_t i = 0; i < self->workers && atomic_load(&phases->finished_claims) < goal; ++i) {
        const uint32_t owner = (self->worker + i) % self->workers, start = owner * share_size;
        atomic_uint *claimed = &phases->shares[owner].claimed;
        uint32_t finished = 0;
        for (unsigned claim = atomic_load(claimed); claim < self->claims;) {
            if (!atomic_compare_exchange_weak(claimed, &claim, claim + 1)) continue;
            const uint32_t first = start + (claim++ - first_claim) * claim_size;
            const uint32_t last = u32_min(first + claim_size, u32_min(start + share_size, count));
            if (first < last) work(context, first, last);
            ++finished;
        }
        if (finished) atomic_fetch_add(&phases->finished_claims, finished);
    }
    for (uint32_t turns = 0; atomic_load(&phases->finished_claims) < goal;) ls_wait_briefly(&turns);
}
