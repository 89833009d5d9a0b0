/* Every kernel of the deformables: X(name, tag of its argument struct, the fewest items worth giving a thread). Its
 * source, in a header that kernels/all.h includes, is
 *
 *     LS_KERNEL void name(const tag *arguments, uint32_t at, uint32_t worker)
 *
 * A lane kernel does the items from `at` to `at + LS_LANES`, is launched on a multiple of LS_CONSTRAINT_BATCH, and is
 * compiled for each back end. An item kernel does item `at`, and is compiled once. Neither reads what another item of
 * the same launch writes. `worker` is only for `tally_of`. */
#pragma once
#include "modules/cloth/kernel_list.h"
#include "modules/particles/kernel_list.h"
#include "modules/soft_body/kernel_list.h"

#define LS_EACH_SHARED_LANE_KERNEL(X)      \
    X(predict_points, ls_point_work, 4096) \
    X(seek_contacts, ls_point_work, 1024)  \
    X(count_sharers, ls_point_work, 2048)  \
    X(solve_point_contacts, ls_point_work, 1024)

#define LS_EACH_SHARED_ITEM_KERNEL(X)      \
    X(load_points, ls_block_work, 512)     \
    X(store_points, ls_block_work, 512)    \
    X(advance_proxies, ls_point_work, 256) \
    X(push_proxies, ls_point_work, 256)    \
    X(share_proxies, ls_point_work, 1024)  \
    X(place_colliders, ls_point_work, 512) \
    X(read_odometer, ls_point_work, 1)     \
    X(tie_tethers, ls_point_work, 4096)    \
    X(lead_tethers, ls_point_work, 2048)   \
    X(count_tethers, ls_point_work, 4096)  \
    X(solve_tethers, ls_point_work, 1024)  \
    X(find_cells, ls_grid_work, 4096)

#define LS_EACH_SKIN_LANE_KERNEL(X)       \
    X(bound_patches, ls_skin_work, 256)   \
    X(pair_patches, ls_skin_work, 64)     \
    X(aim_skin_pairs, ls_skin_work, 256)  \
    X(test_skin_pairs, ls_skin_work, 256) \
    X(solve_skin_pairs, ls_skin_work, 256)

#define LS_EACH_SKIN_KERNEL(X)               \
    X(bound_regions, ls_skin_work, 512)      \
    X(seek_skin_presses, ls_skin_work, 64)   \
    X(solve_skin_presses, ls_skin_work, 512) \
    X(apply_skin_pushes, ls_skin_work, 512)

#define LS_EACH_POINT_LANE_KERNEL(X) \
    LS_EACH_SHARED_LANE_KERNEL(X)    \
    LS_EACH_PARTICLE_LANE_KERNEL(X)  \
    LS_EACH_SKIN_LANE_KERNEL(X)      \
    LS_EACH_CLOTH_LANE_KERNEL(X)     \
    LS_EACH_SOFT_LANE_KERNEL(X)      \
    /* end */

#define LS_EACH_POINT_ITEM_KERNEL(X) \
    LS_EACH_SHARED_ITEM_KERNEL(X)    \
    LS_EACH_PARTICLE_ITEM_KERNEL(X)  \
    LS_EACH_SKIN_KERNEL(X)           \
    LS_EACH_CLOTH_ITEM_KERNEL(X)     \
    LS_EACH_SOFT_ITEM_KERNEL(X)      \
    /* end */

#define LS_EACH_POINT_KERNEL(X) LS_EACH_POINT_LANE_KERNEL(X) LS_EACH_POINT_ITEM_KERNEL(X)

#define LS_NUMBER(name, tag, grain) LS_POINT_KERNEL_##name,
typedef enum ls_point_kernel { LS_EACH_POINT_KERNEL(LS_NUMBER) LS_POINT_KERNEL_COUNT } ls_point_kernel;
#undef LS_NUMBER

#define LS_NAME(name, tag, grain) typedef struct tag ls_point_arguments_of_##name;
LS_EACH_POINT_KERNEL(LS_NAME)
#undef LS_NAME
