#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#define _FILE_OFFSET_BITS 64    /* NOLINT: the system's name */
#include "core/base/error.h"
#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

static ls_result fail(ls_error *error, const char *action)
{
    return LS_FAIL(error, LS_ERROR_IO, "cannot %s: %s", action, strerror(errno));
}

ls_result ls_file_open(const char *path, ls_file **file, uint64_t *size, ls_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) return fail(error, "open");
    /* A folder opens, and fails only when it is read. */
    const bool readable = fgetc(stream) != EOF || !ferror(stream);
    const off_t end = readable && fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
    if (end < 0) {
        const ls_result result = fail(error, "read");
        (void)fclose(stream);
        return result;
    }
    *file = (ls_file *)stream;
    *size = (uint64_t)end;
    return LS_OK;
}

ls_result ls_file_read(ls_file *file, uint64_t offset, void *bytes, size_t size, ls_error *error)
{
    FILE *stream = (FILE *)file;
    if (fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(bytes, 1, size, stream) == size) return LS_OK;
    return feof(stream) ? LS_FAIL(error, LS_ERROR_IO, "cannot read: the file has shrunk") : fail(error, "read");
}

ls_result ls_file_create(const char *path, ls_file **file, ls_error *error)
{
    FILE *stream = fopen(path, "wb");
    if (!stream) return fail(error, "create");
    *file = (ls_file *)stream;
    return LS_OK;
}

ls_result ls_file_write(ls_file *file, const void *bytes, size_t size, ls_error *error)
{
    FILE *stream = (FILE *)file;
    return fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 ? LS_OK : fail(error, "write");
}

ls_result ls_file_close(ls_file *file, ls_error *error)
{
    return !file || fclose((FILE *)file) == 0 ? LS_OK : fail(error, "write");
}

static ls_result write_and_close(FILE *stream, const void *bytes, size_t size, ls_error *error)
{
    const ls_result written = ls_file_write((ls_file *)stream, bytes, size, error);
    const ls_result closed = ls_file_close((ls_file *)stream, written == LS_OK ? error : NULL);
    return written == LS_OK ? closed : written;
}

ls_result ls_file_replace(const char *path, const void *bytes, size_t size, ls_error *error)
{
    struct stat old;
    char beside[FILENAME_MAX + 16];
    /* Renaming over a link or a device would put a file in its place. */
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "wb");
        return stream ? write_and_close(stream, bytes, size, error) : fail(error, "create");
    }
    (void)snprintf(beside, sizeof beside, "%s.XXXXXX", path);
    const int descriptor = mkstemp(beside);
    if (descriptor < 0) return fail(error, "create");
    FILE *stream = fchmod(descriptor, old.st_mode & 0777) == 0 ? fdopen(descriptor, "wb") : NULL;
    ls_result result = stream ? write_and_close(stream, bytes, size, error) : fail(error, "create");
    if (!stream) close(descriptor);
    if (result == LS_OK && rename(beside, path) != 0) result = fail(error, "replace");
    if (result != LS_OK) (void)remove(beside);
    return result;
}
