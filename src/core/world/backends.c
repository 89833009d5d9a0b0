#include "core/base/float_mode.h"
#include "core/base/platform.h"
#include "core/base/self_check.h"
#include "core/world/world.h"

#define KERNELS(suffix, id) {id, ls_self_check_##suffix, ls_narrow_phase_##suffix, &ls_solver_kernels_##suffix},
static const ls_kernels built[] = {LS_EACH_BACKEND(KERNELS)};

const char *ls_backend_name(ls_backend backend)
{
    static const char names[][8] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "simd128", "cuda"};
    return backend < LS_COUNT_OF(names) ? names[backend] : NULL;
}

static const ls_kernels *find_kernels(ls_backend backend)
{
    for (size_t i = LS_COUNT_OF(built); i-- > 0;)
        if ((backend == LS_BACKEND_BEST || backend == built[i].backend) && ls_processor_runs(built[i].backend))
            return &built[i];
    return NULL;
}

bool ls_backend_available(ls_backend backend)
{
    return backend == LS_BACKEND_CUDA ? ls_offload_is_available() : find_kernels(backend) != NULL;
}

ls_result ls_kernels_choose(ls_backend backend, const ls_kernels **kernels, ls_error *error)
{
    if (!ls_backend_name(backend)) return LS_FAIL(error, LS_ERROR_INVALID, "there is no back end number %u", backend);
    const ls_kernels *found = find_kernels(backend);
    if (!found)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "the %s back end does not run on this machine",
                       ls_backend_name(backend));
    /* The scalar kernels are compiled as the rest of the library is, so they speak for it. */
    const ls_float_mode mode = ls_float_mode_enter();
    const char *fault = ls_self_check_scalar();
    if (!fault) fault = found->self_check();
    ls_float_mode_leave(mode);
    if (fault)
        return LS_FAIL(error, LS_ERROR_MISCOMPILED,
                       "this build would not match other machines: %s; compile it with its own CMake flags", fault);
    *kernels = found;
    return LS_OK;
}
