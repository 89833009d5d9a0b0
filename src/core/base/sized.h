/* Public structs begin with their size, or keep reserved room, so that a program built against an earlier release keeps
 * working. */
#pragma once
#include "core/base/error.h"

/* Lays the caller's definition over the defaults that are in `whole`. */
ls_result ls_read_definition(const void *given, void *whole, size_t whole_size, const char *type, ls_error *error);

/* Gives the caller as much of `whole` as its definition has room for. */
ls_result ls_write_definition(void *wanted, const void *whole, size_t whole_size);

/* For the default functions, which are told the size. */
void ls_start_definition(void *wanted, uint32_t size, const void *whole, size_t whole_size);

/* An input's reserved room must be zero today, or no later release could give it a meaning. */
ls_result ls_check_reserved(const void *room, size_t size, const char *type, ls_error *error);
#define LS_CHECK_RESERVED(field, type, error) LS_TRY(ls_check_reserved(&(field), sizeof(field), type, error))
