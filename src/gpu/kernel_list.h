/* Every kernel that a device can launch: X(name, tag of its argument struct). Its source, in a header that
 * kernels/all.h includes, is
 *
 *     LS_KERNEL void name(const tag *arguments, uint32_t thread)
 *
 * which nvcc compiles for the GPU, and a C compiler for the tests' stand-in. The deformables' kernels are numbered
 * after these, from their own list, and compiled apart (kernels/points.h). */
#pragma once
#include "modules/deformable/kernel_list.h"

#define LS_EACH_REDUCTION_KERNEL(X) \
    X(sum_integers, ls_integer_sum) \
    X(sum_floats, ls_float_sum)     \
    X(mark_kept, ls_compaction)     \
    X(gather_kept, ls_compaction)   \
    X(clear_words, ls_clearing)     \
    X(number_keys, ls_grouping)     \
    X(find_key_starts, ls_grouping) \
    X(hash_items, ls_item_hashing)

#define LS_EACH_STEP_KERNEL(X)                \
    X(receive_records, ls_freight)            \
    X(collect_records, ls_freight)            \
    X(hash_rows, ls_step_work)                \
    X(bound_shapes, ls_step_work)             \
    X(key_shapes, ls_step_work)               \
    X(fit_leaves, ls_step_work)               \
    X(fit_branches, ls_step_work)             \
    X(bar_pairs, ls_step_work)                \
    X(count_pairs, ls_step_work)              \
    X(list_pairs, ls_step_work)               \
    X(review_contacts, ls_step_work)          \
    X(refresh_plain_contacts, ls_step_work)   \
    X(refresh_unusual_contacts, ls_step_work) \
    X(refresh_surface_contacts, ls_step_work) \
    X(list_footings, ls_step_work)            \
    X(find_seams, ls_step_work)               \
    X(survey_contacts, ls_step_work)          \
    X(watch_contacts, ls_step_work)           \
    X(seat_bodies, ls_step_work)              \
    X(connect_constraints, ls_step_work)      \
    X(gather_islands, ls_step_work)           \
    X(pace_islands, ls_step_work)             \
    X(tally_runs, ls_step_work)               \
    X(find_groups, ls_step_work)              \
    X(key_overflow, ls_step_work)             \
    X(find_joint_parts, ls_step_work)         \
    X(post_bodies, ls_step_work)              \
    X(post_constraints, ls_step_work)         \
    X(stage_on_nodes, ls_step_work)           \
    X(stage_on_joints, ls_step_work)          \
    X(prepare_colour, ls_step_work)           \
    X(solve_colour, ls_step_work)             \
    X(relax_colour, ls_step_work)             \
    X(finish_colour, ls_step_work)            \
    X(stage_on_overflow, ls_step_work)        \
    X(review_bodies, ls_step_work)            \
    X(screen_shapes, ls_step_work)            \
    X(review_islands, ls_step_work)           \
    X(review_constraints, ls_step_work)       \
    X(write_notes, ls_step_work)

#define LS_EACH_KERNEL(X) LS_EACH_REDUCTION_KERNEL(X) LS_EACH_STEP_KERNEL(X)

#define LS_NUMBER_KERNEL(name, tag) LS_KERNEL_##name,
typedef enum ls_kernel_id {
    LS_EACH_KERNEL(LS_NUMBER_KERNEL) LS_FIRST_POINT_KERNEL,
    LS_KERNEL_COUNT = LS_FIRST_POINT_KERNEL + (int)LS_POINT_KERNEL_COUNT
} ls_kernel_id;
#undef LS_NUMBER_KERNEL

/* The threads of a launch share so many sets of tallies, so that fewer add to one word. It changes no result. */
#define LS_DEVICE_WORKERS 8u

#define LS_NAME_ARGUMENTS(name, tag) typedef struct tag ls_arguments_of_##name;
LS_EACH_KERNEL(LS_NAME_ARGUMENTS)
#undef LS_NAME_ARGUMENTS
