#include "support/chaos_immediate.h"

#include "support/expect.h"
#include "support/host_modes.h"
#include "support/jumble.h"
#include "support/test_heap.h"

#include <inttypes.h>

/* What a game might do between two steps. */
static void meddle(jumble *j, uint64_t seed, uint32_t step)
{
    ls_random random = ls_random_from_seed(seed << 32 | step);
    ls_immediate_body *body =
        &j->bodies[JUMBLE_FIRST_DYNAMIC + ls_random_below(&random, JUMBLE_BODIES - JUMBLE_FIRST_DYNAMIC)];
    ls_immediate_joint *joint = &j->joints[ls_random_below(&random, JUMBLE_JOINTS)];
    switch (ls_random_below(&random, 12)) {
    case 0: body->force = jumble_vector(&random, 65536); break;
    case 1: body->torque = jumble_vector(&random, 4096); break;
    case 2: body->position = j->bodies[JUMBLE_BODIES - 1].position; break;
    case 3: body->mass.mass = ls_random_below(&random, 3) ? 256 + jumble_number(&random, 128) : 0; break;
    case 4: joint->anchor_b = jumble_vector(&random, 0.5f); break;
    case 5: memset(joint->cache, 0, sizeof joint->cache); break;
    case 6: j->contacts[ls_random_below(&random, j->contact_count)].cache[3] ^= 1; break;
    default: break;
    }
}

static ls_immediate *open_any(ls_random *random, const ls_allocator *allocator)
{
    ls_backend backend;
    do backend = LS_BACKEND_SCALAR + (ls_backend)ls_random_below(random, LS_BACKEND_SIMD128);
    while (!ls_backend_available(backend));
    ls_immediate *immediate = NULL;
    EXPECT(ls_immediate_create(backend, allocator, &immediate, NULL) == LS_OK);
    return immediate;
}

void torture_immediate_mode(uint64_t seed, uint32_t steps)
{
    static jumble plain, twin, other;
    const ls_position origin = {INT64_C(1) << 60, -(INT64_C(3) << 50), 12345};
    ls_random random = ls_random_from_seed(seed);
    test_heap heap = {.fill = (unsigned char)(seed % 2 ? 0xff : 0x7f)};
    const ls_allocator allocator = allocator_of(&heap);
    ls_immediate *reference = NULL, *immediate = open_any(&random, &allocator);
    ls_error error;
    EXPECT(ls_immediate_create(LS_BACKEND_SCALAR, NULL, &reference, NULL) == LS_OK && jumble_make(&plain, seed));
    twin = plain;
    for (uint32_t i = 0; i < JUMBLE_BODIES; ++i)
        twin.bodies[i].position = ls_fixed_vec3_add(twin.bodies[i].position, origin);
    for (uint32_t step = 0; step < steps; ++step) {
        meddle(&plain, seed, step);
        if (jumble_step(&plain, reference, &error) != LS_OK) ck_abort_msg("step %u: %s", step, error.message);
        if (!ls_random_below(&random, 6)) {
            ls_immediate_destroy(immediate);
            immediate = open_any(&random, &allocator);
        }
        if (!ls_random_below(&random, 8)) {
            other = twin;
            meddle(&other, seed + 1, step);
            EXPECT(jumble_step(&other, immediate, NULL) == LS_OK);
        }
        meddle(&twin, seed, step);
        set_host_mode((int)ls_random_below(&random, HOST_MODES));
        const ls_result result = jumble_step(&twin, immediate, NULL);
        set_host_mode(0);
        if (result != LS_OK || jumble_hash(&twin, origin) != jumble_hash(&plain, (ls_position){0, 0, 0}))
            ck_abort_msg("immediate mode, seed %" PRIu64 ": the twin differs in step %u", seed, step);
    }
    ls_immediate_destroy(reference);
    ls_immediate_destroy(immediate);
    jumble_free(&plain);
    EXPECT(heap.bytes == 0);
}
