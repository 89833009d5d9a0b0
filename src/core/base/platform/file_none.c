/* For a system without files. Replays then go to and from memory, or to a sink. */
#include "core/base/error.h"
#include "core/base/file.h"

static ls_result refuse(ls_error *error)
{
    return LS_FAIL(error, LS_ERROR_IO, "this build of Lockstep has no files: use memory or a sink");
}

ls_result ls_file_open(const char *path, ls_file **file, uint64_t *size, ls_error *error)
{
    *size = 0;
    return ls_file_create(path, file, error);
}

ls_result ls_file_read(ls_file *file, uint64_t offset, void *bytes, size_t size, ls_error *error)
{
    (void)file, (void)offset, (void)bytes, (void)size;
    return refuse(error);
}

ls_result ls_file_create(const char *path, ls_file **file, ls_error *error)
{
    (void)path;
    *file = NULL;
    return refuse(error);
}

ls_result ls_file_create_new(const char *path, ls_file **file, ls_error *error)
{
    return ls_file_create(path, file, error);
}

ls_result ls_file_write(ls_file *file, const void *bytes, size_t size, ls_error *error)
{
    (void)file, (void)bytes, (void)size;
    return refuse(error);
}

ls_result ls_file_replace(const char *path, const void *bytes, size_t size, ls_error *error)
{
    (void)path, (void)bytes, (void)size;
    return refuse(error);
}

ls_result ls_file_close(ls_file *file, ls_error *error)
{
    (void)file, (void)error;
    return LS_OK;
}
