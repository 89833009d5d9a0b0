/* The file part of the platform layer. Paths are UTF-8. Failures are LS_ERROR_IO, with the system's reason and without
 * the path, which the caller adds. */
#pragma once
#include <lockstep/base.h>

typedef struct ls_file ls_file;

/* Opens a file that can be read at any offset, and gives its size. */
ls_result ls_file_open(const char *path, ls_file **file, uint64_t *size, ls_error *error);
/* Reads exactly `size` bytes. */
ls_result ls_file_read(ls_file *file, uint64_t offset, void *bytes, size_t size, ls_error *error);

/* Creates the file, or empties it. */
ls_result ls_file_create(const char *path, ls_file **file, ls_error *error);
/* LS_ERROR_EXISTS if anything has that name. */
ls_result ls_file_create_new(const char *path, ls_file **file, ls_error *error);
/* Appends. The bytes have reached the operating system when this returns. */
ls_result ls_file_write(ls_file *file, const void *bytes, size_t size, ls_error *error);

/* Writes a whole file. If that fails, an ordinary file that was there is as it was. */
ls_result ls_file_replace(const char *path, const void *bytes, size_t size, ls_error *error);

/* NULL is ignored. */
ls_result ls_file_close(ls_file *file, ls_error *error);

/* For ls_file_replace. The file is closed even if the write fails. */
static inline ls_result ls_file_write_and_close(ls_file *file, const void *bytes, size_t size, ls_error *error)
{
    const ls_result written = ls_file_write(file, bytes, size, error);
    const ls_result closed = ls_file_close(file, written == LS_OK ? error : NULL);
    return written == LS_OK ? closed : written;
}
