/* Compiled by .ci/cuda, so that the float functions stay fit for kernels. */
#include "core/base/float_math.h"

__global__ void float_functions(float *values)
{
    const float x = values[0];
    values[1] = float_sin(x) + float_cos(x) + float_tan(x);
    values[2] = float_asin(x) + float_acos(x) + float_atan2(x, values[2]);
    values[3] = float_exp(x) + float_log(x);
}
