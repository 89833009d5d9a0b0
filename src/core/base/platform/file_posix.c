#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#define _FILE_OFFSET_BITS 64    /* NOLINT: the system's name */
#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

enum { NAME_SIZE = FILENAME_MAX + 32 };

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

ls_result ls_file_create_new(const char *path, ls_file **file, ls_error *error)
{
    FILE *stream = fopen(path, "wbx");
    if (!stream && errno == EEXIST) return LS_FAIL(error, LS_ERROR_EXISTS, "cannot create: it exists already");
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

/* Creates a file of a new name with the permissions of `old`, and gives its descriptor. */
static int create_beside(char name[NAME_SIZE], const char *path, const struct stat *old)
{
#ifdef __wasi__
    /* It has neither permissions nor mkstemp. */
    (void)old;
    (void)snprintf(name, NAME_SIZE, "%s.%llx", path, (unsigned long long)ls_clock_ns());
    return open(name, O_WRONLY | O_CREAT | O_EXCL);
#else
    (void)snprintf(name, NAME_SIZE, "%s.XXXXXX", path);
    const int descriptor = mkstemp(name);
    /* Some file systems have no permissions to set. */
    if (descriptor >= 0) (void)fchmod(descriptor, old->st_mode & 0777);
    return descriptor;
#endif
}

ls_result ls_file_replace(const char *path, const void *bytes, size_t size, ls_error *error)
{
    struct stat old;
    char beside[NAME_SIZE];
    /* Renaming over a link or a device would put a file in its place. */
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode)) {
        ls_file *file = NULL;
        LS_TRY(ls_file_create(path, &file, error));
        return ls_file_write_and_close(file, bytes, size, error);
    }
    const int descriptor = create_beside(beside, path, &old);
    if (descriptor < 0) return fail(error, "create");
    FILE *stream = fdopen(descriptor, "wb");
    ls_result result = stream ? ls_file_write_and_close((ls_file *)stream, bytes, size, error) : fail(error, "create");
    if (!stream) close(descriptor);
    if (result == LS_OK && rename(beside, path) != 0) result = fail(error, "replace");
    if (result != LS_OK) (void)remove(beside);
    return result;
}
