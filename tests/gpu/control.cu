/* .ci/cuda compiles this with the right flags and with each wrong one, to show that its check of PTX can fail. */
#include "core/base/float_math.h"

__global__ void float_functions(float *values, float (*callback)(float))
{
    const float x = values[0];
    values[1] = float_sin(x) + float_cos(x) + float_tan(x) + float_sqrt(x);
    values[2] = float_asin(x) + float_acos(x) + float_atan2(x, values[2]);
    values[3] = float_exp(x) + float_log(x);
#ifdef FLOAT_ATOMIC
    atomicAdd(values, x);
#endif
#ifdef MIN_OF_ZERO
    values[5] = float_min(x, 0.0f);
#endif
#ifdef CALLBACK
    values[4] = callback(x);
#endif
}
