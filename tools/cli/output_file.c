#include "output_file.h"
#include "print.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_same_file(const char *one, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

exit_status refuse_overwriting(const char *input, const char *output)
{
    if (!is_same_file(input, output)) return STATUS_OK;
    return fail("-o %s would overwrite the input; choose another name", output);
}

exit_status make_folders(const char *path, bool last_too)
{
    char *folder = strdup(path);
    if (!folder) return fail("out of memory");
    exit_status status = STATUS_OK;
    for (size_t end = 1; status == STATUS_OK && path[end - 1]; ++end) {
        if (path[end] != '/' && (path[end] || !last_too)) continue;
        folder[end] = '\0';
        struct stat there;
        if (mkdir(folder, 0777) != 0) {
            const int problem = errno == EEXIST ? ENOTDIR : errno;
            if (stat(folder, &there) != 0 || !S_ISDIR(there.st_mode))
                status = fail("%s: cannot make the folder: %s", folder, strerror(problem));
        }
        folder[end] = path[end];
    }
    free(folder);
    return status;
}

static void forget(output_file *file)
{
    free(file->path);
    free(file->aside);
    *file = (output_file){0};
}

/* Sets errno if it fails. */
static bool move_aside(output_file *file, const char *path)
{
    static const char suffix[] = ".old-XXXXXX";
    file->path = realpath(path, NULL);
    if (!file->path || access(file->path, W_OK) != 0) return false;
    const size_t size = strlen(file->path) + sizeof suffix;
    file->aside = malloc(size);
    if (!file->aside) return false;
    snprintf(file->aside, size, "%s%s", file->path, suffix);
    const int placeholder = mkstemp(file->aside);
    if (placeholder < 0) return false;
    close(placeholder);
    if (rename(file->path, file->aside) == 0) return true;
    const int problem = errno;
    remove(file->aside);
    errno = problem;
    return false;
}

/* A device, such as /dev/null, may well be both. */
static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return !S_ISCHR(file->st_mode) && fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

exit_status output_file_begin(output_file *file, const char *path)
{
    *file = (output_file){0};
    struct stat there;
    if (stat(path, &there) != 0) return STATUS_OK;
    if (is_standard_output(&there))
        return fail("-o %s is standard output, where the report goes; name another file or pipe", path);
    if (!S_ISREG(there.st_mode)) return STATUS_OK;
    if (move_aside(file, path)) {
        /* The new file is no less private than the old. If this fails, so will opening it, with a message. */
        const int created = open(file->path, O_WRONLY | O_CREAT, there.st_mode & 0777);
        if (created >= 0) close(created);
        return STATUS_OK;
    }
    const exit_status status = fail("%s: cannot replace it: %s", path, strerror(errno));
    forget(file);
    return status;
}

void output_file_end(output_file *file, bool succeeded)
{
    if (file->aside && (succeeded ? remove(file->aside) : rename(file->aside, file->path)) != 0)
        warn("the earlier %s is left at %s: %s", file->path, file->aside, strerror(errno));
    forget(file);
}

static void fail_to_write(whole_output *output)
{
    if (!output->failed) output->problem = errno ? errno : EIO;
    output->failed = true;
}

bool whole_output_open(whole_output *output)
{
    struct stat there;
    output->is_new = lstat(output->path, &there) != 0;
    output->failed = output_file_begin(&output->file, output->path) != STATUS_OK;
    if (!output->failed) output->stream = fopen(output->path, "wb");
    if (!output->stream) fail_to_write(output);
    return !output->failed;
}

ls_result whole_output_write(void *output, const void *bytes, size_t size)
{
    whole_output *self = output;
    if (self->failed || (!self->stream && !whole_output_open(self))) return LS_ERROR_IO;
    self->written += size;
    if (fwrite(bytes, 1, size, self->stream) == size) return LS_OK;
    fail_to_write(self);
    return LS_ERROR_IO;
}

bool whole_output_close(whole_output *output, bool complete)
{
    if (output->stream && ferror(output->stream)) fail_to_write(output);
    if (output->stream && fclose(output->stream) != 0) fail_to_write(output);
    if (output->problem) fail("%s: cannot write: %s", output->path, strerror(output->problem));
    const bool kept = complete && !output->failed;
    if (!kept && output->stream && output->is_new) remove(output->path);
    output_file_end(&output->file, kept);
    output->stream = NULL;
    return kept;
}
