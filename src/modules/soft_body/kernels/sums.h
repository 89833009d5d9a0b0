/* Sums of rows of four floats. Each is one operation, which compilers do not find by themselves here. */
#pragma once
#include "core/base/vector.h"

#if LS_GNU_C && !defined(__CUDACC__)
typedef float ls_four __attribute__((vector_size(16)));

#define four_add(a, b) ((a) + (b))
#define four_part(four, index) ((four)[index])

LS_KERNEL ls_four four_scale(ls_four four, float factor)
{
    return four * (ls_four){factor, factor, factor, factor};
}
#else
typedef struct ls_four {
    float parts[4];
} ls_four;

LS_KERNEL ls_four four_add(ls_four a, ls_four b)
{
    for (int i = 0; i < 4; ++i) a.parts[i] += b.parts[i];
    return a;
}

LS_KERNEL ls_four four_scale(ls_four four, float factor)
{
    for (int i = 0; i < 4; ++i) four.parts[i] *= factor;
    return four;
}

#define four_part(four, index) ((four).parts[index])
#endif

LS_KERNEL ls_four four_at(const void *floats)
{
    ls_four four;
    memcpy(&four, LS_WORD_ALIGNED(floats), sizeof four);
    return four;
}

LS_KERNEL void four_put(void *floats, ls_four four)
{
    memcpy(LS_WORD_ALIGNED(floats), &four, sizeof four);
}

LS_KERNEL ls_four four_add_scaled(ls_four sum, const void *floats, float factor)
{
    return four_add(sum, four_scale(four_at(floats), factor));
}

LS_KERNEL ls_vec3 four_vector(ls_four four)
{
    return vec3_of(four_part(four, 0), four_part(four, 1), four_part(four, 2));
}
