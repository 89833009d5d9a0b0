#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#define _FILE_OFFSET_BITS 64    /* NOLINT: the system's name */
#include "core/base/error.h"
#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define fseeko _fseeki64
#define ftello _ftelli64
typedef long long file_offset;

static FILE *open_stream(const char *path, bool writing)
{
    wchar_t wide[4096];
    errno = EINVAL;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LS_COUNT_OF(wide))) return NULL;
    return _wfopen(wide, writing ? L"wb" : L"rb");
}
#else
typedef off_t file_offset;

static FILE *open_stream(const char *path, bool writing)
{
    return fopen(path, writing ? "wb" : "rb");
}
#endif

static ls_result fail(ls_error *error, const char *action)
{
    return LS_FAIL(error, LS_ERROR_IO, "cannot %s: %s", action, strerror(errno));
}

ls_result ls_file_open(const char *path, ls_file **file, uint64_t *size, ls_error *error)
{
    FILE *stream = open_stream(path, false);
    if (!stream) return fail(error, "open");
    /* A folder opens, and fails only when it is read. */
    const bool readable = fgetc(stream) != EOF || !ferror(stream);
    const file_offset end = readable && fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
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
    if (fseeko(stream, (file_offset)offset, SEEK_SET) == 0 && fread(bytes, 1, size, stream) == size) return LS_OK;
    return feof(stream) ? LS_FAIL(error, LS_ERROR_IO, "cannot read: the file has shrunk") : fail(error, "read");
}

ls_result ls_file_create(const char *path, ls_file **file, ls_error *error)
{
    FILE *stream = open_stream(path, true);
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
