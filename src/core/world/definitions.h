/* Between the public definitions and the state's records. */
#pragma once
#include "core/base/sized.h"
#include "core/state/records.h"

/* LS_ERROR_INVALID, naming the value, unless it is in that range. */
ls_result ls_check_range(const char *name, float value, float least, float most, ls_error *error);

/* Too large a number stays too large. */
static inline uint32_t shape_number_of(ls_shape shape)
{
    return shape.number > UINT32_MAX ? UINT32_MAX : (uint32_t)shape.number;
}

/* Between definitions and records. These only copy, so any float mode will do. */
ls_body_options ls_options_of(const ls_body_def *def);
ls_substance ls_substance_from(const ls_shape_def *def);
ls_shape_record ls_shape_record_of(uint64_t body, const ls_shape_def *def);
ls_shape_def ls_shape_def_of(const ls_shape_record *shape, const ls_substance *material, ls_asset *asset);

ls_result ls_read_settings(const ls_settings *given, ls_tuning *tuning, ls_error *error);
ls_settings ls_settings_of(const ls_tuning *tuning);
