#include "core/base/phases.h"

#include "core/base/parallel.h"
#include "core/base/scalar.h"

/* Moving a share's data to another cache costs more than a short wait for its owner. */
enum { TURNS_BEFORE_HELPING = 256 };

typedef struct phase {
    ls_phase_fn *work;
    void *context;
    uint32_t count, claim_size, share_size;
    uint32_t first_claim, end_claim;
} phase;

/* Does what is left of that worker's share, and returns the number of claims. */
static uint32_t work_on_share(const phase *now, ls_phase_share *share, uint32_t owner)
{
    const uint32_t start = owner * now->share_size, end = u32_min(start + now->share_size, now->count);
    uint32_t finished = 0;
    for (unsigned claim = atomic_load(&share->claimed); claim < now->end_claim;) {
        if (!atomic_compare_exchange_weak(&share->claimed, &claim, claim + 1)) continue;
        const uint32_t first = start + (claim++ - now->first_claim) * now->claim_size;
        if (first < end) now->work(now->context, first, u32_min(first + now->claim_size, end));
        ++finished;
    }
    if (finished) atomic_fetch_add(&share->finished, finished);
    return finished;
}

void ls_share_phase(ls_phase_walker *self, uint32_t count, uint32_t claim_size, ls_phase_fn *work, void *context)
{
    if (!count) return;
    if (self->workers == 1) {
        work(context, 0, count);
        return;
    }
    /* Every share has as many claims, though the last ones may be empty. */
    const uint32_t share_size = u32_divide_up(count, self->workers), claims = u32_divide_up(share_size, claim_size);
    const phase now = {work, context, count, claim_size, share_size, self->claims, self->claims + claims};
    self->claims += claims;
    work_on_share(&now, &self->shares[self->worker], self->worker);

    uint64_t absent = 0;
    uint32_t turns = 0;
    for (uint32_t i = 1; i < self->workers; ++i) {
        const uint32_t owner = (self->worker + i) % self->workers;
        ls_phase_share *share = &self->shares[owner];
        while (!(self->absent >> owner & 1) && turns < TURNS_BEFORE_HELPING &&
               atomic_load(&share->finished) < now.end_claim)
            ls_wait_briefly(&turns);
        if (atomic_load(&share->finished) < now.end_claim && work_on_share(&now, share, owner) == claims)
            absent |= UINT64_C(1) << owner;
    }
    self->absent = absent;
    for (uint32_t i = 0; i < self->workers; ++i)
        while (atomic_load(&self->shares[i].finished) < now.end_claim) ls_wait_briefly(&turns);
}
