/* Several workers going through one series of phases, each of which must end before the next begins. Whoever is running
 * does the work, so it ends even if the workers are run one after another. */
#pragma once
#include "core/base/memory.h"

#include <lockstep/jobs.h>
#include <stdatomic.h>

/* How far one worker's share has been claimed and finished, counted over all phases. */
typedef struct ls_phase_share {
    _Alignas(LS_ALIGNMENT) atomic_uint claimed;
    _Alignas(LS_ALIGNMENT) atomic_uint finished;
} ls_phase_share;

/* One worker's way through them. */
typedef struct ls_phase_walker {
    ls_phase_share *shares; /* one for each worker, all zero to begin with */
    uint32_t worker, workers;
    uint32_t claims; /* in each share, over the phases so far */
    uint64_t absent; /* a bit for each worker that took no part in the last one */
} ls_phase_walker;

typedef void ls_phase_fn(void *context, uint32_t begin, uint32_t end);

/* Covers 0 to `count` in any order, `claim_size` at a time unless there is one worker. All make the same calls. */
void ls_share_phase(ls_phase_walker *self, uint32_t count, uint32_t claim_size, ls_phase_fn *work, void *context);
