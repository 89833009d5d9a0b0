/* Catches a library whose compiler fused, widened, reordered or approximated float arithmetic. */
#pragma once
#include "core/base/backends.h"

/* Each returns NULL, or what is wrong with that back end's code. Call under ls_float_mode_enter. */
#define LS_DECLARE(suffix, id) const char *ls_self_check_##suffix(void);
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE
