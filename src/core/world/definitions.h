/* Public definitions begin with their size, so that a program built against an earlier release keeps working. */
#pragma once
#include "core/base/error.h"
#include "core/state/records.h"

/* Lays the caller's definition over the defaults that are in `whole`. */
ls_result ls_read_definition(const void *given, void *whole, size_t whole_size, const char *type, ls_error *error);

/* Gives the caller as much of `whole` as its definition has room for. */
ls_result ls_write_definition(void *wanted, const void *whole, size_t whole_size);

/* For the default functions, which are told the size. */
void ls_start_definition(void *wanted, uint32_t size, const void *whole, size_t whole_size);

ls_result ls_read_settings(const ls_settings *given, ls_tuning *tuning, ls_error *error);
ls_settings ls_settings_of(const ls_tuning *tuning);
