/* Every kernel that a device can launch: X(name, tag of its argument struct). Its source, in a header that
 * kernels/all.h includes, is
 *
 *     LS_KERNEL void name(const tag *arguments, uint32_t thread)
 *
 * which nvcc compiles for the GPU, and a C compiler for the tests' stand-in. */
#pragma once

#define LS_EACH_REDUCTION_KERNEL(X) \
    X(sum_integers, ls_integer_sum) \
    X(sum_floats, ls_float_sum)     \
    X(mark_kept, ls_compaction)     \
    X(gather_kept, ls_compaction)   \
    X(hash_items, ls_item_hashing)

#define LS_EACH_STEP_KERNEL(X)

#define LS_EACH_KERNEL(X) LS_EACH_REDUCTION_KERNEL(X) LS_EACH_STEP_KERNEL(X)

#define LS_NUMBER_KERNEL(name, tag) LS_KERNEL_##name,
typedef enum ls_kernel_id { LS_EACH_KERNEL(LS_NUMBER_KERNEL) LS_KERNEL_COUNT } ls_kernel_id;
#undef LS_NUMBER_KERNEL

#define LS_NAME_ARGUMENTS(name, tag) typedef struct tag ls_arguments_of_##name;
LS_EACH_KERNEL(LS_NAME_ARGUMENTS)
#undef LS_NAME_ARGUMENTS
