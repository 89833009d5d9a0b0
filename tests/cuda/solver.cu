// The solver and the manifold upkeep, as a GPU would run them: one thread to a batch of one lane.
#include "core/collision/bounds.h"
#include "core/collision/manifold_kernel.h"
#include "core/dynamics/kernels/stages.h"

static __device__ uint32_t thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void solver_stage(ls_solver_work work, ls_stage stage, uint32_t begin, uint32_t end)
{
    if (begin + thread_number() < end) run_stage(&work, stage, begin + thread_number());
}

extern "C" __global__ void review_contacts(const ls_contact_record *contacts, const ls_constraint_link *links,
                                           const ls_body_record *bodies, const ls_shape_link *shapes, float (*rides)[8],
                                           uint32_t *stale)
{
    const uint32_t i = thread_number();
    const void *contact = &contacts[i], *base = &bodies[links[i].bodies[0]], *rider = &bodies[links[i].bodies[1]];
    const ls_shape_link *a = &shapes[links[i].shapes[0]], *b = &shapes[links[i].shapes[1]];
    void *ride = rides[i];
    stale[i] = shapes_overlap(a, b) && find_stale_contacts(&contact, &base, &rider, &b->swing, &ride);
}

extern "C" __global__ void adopt_manifolds(ls_contact_record *contacts, const ls_manifold *manifolds,
                                           const ls_pose *rides, const float *reaches)
{
    const uint32_t i = thread_number();
    const ls_contact_record old = contacts[i];
    if (old.flags & LS_CONTACT_PASSIVE)
        adopt_overlap(&contacts[i], &manifolds[i], rides[i], LS_CONTACT_MARGIN);
    else
        adopt_manifold(&contacts[i], &old, &manifolds[i], rides[i], reaches[i], LS_CONTACT_MARGIN);
}
