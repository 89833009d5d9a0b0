#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PATH_BYTES = MAX_TEXT + 32 };

/* Mode "x" fails if the file exists, so even peers that share a folder never take the same name. */
static FILE *create_numbered(const char *folder, const char *stem, char path[MAX_PATH_BYTES])
{
    for (unsigned number = 1;; ++number) {
        (void)snprintf(path, MAX_PATH_BYTES, "%s/%s-%04u.lsr", folder, stem, number);
        FILE *file = fopen(path, "wbx");
        if (file) return file;
        if (errno != EEXIST) break;
    }
    fail("cannot write in the folder %s: %s", folder, strerror(errno));
    return NULL;
}

bool files_check_folder(const char *folder)
{
    char path[MAX_PATH_BYTES];
    FILE *file = create_numbered(folder, "probe", path);
    if (!file) return false;
    (void)fclose(file);
    (void)remove(path);
    return true;
}

ls_result files_open_recorder(const char *folder, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    char path[MAX_PATH_BYTES];
    ls_recorder_def careful = *def;
    careful.never_overwrite = 1;
    ls_result result = LS_ERROR_EXISTS;
    for (unsigned number = 1; result == LS_ERROR_EXISTS; ++number) {
        (void)snprintf(path, sizeof path, "%s/arena-%04u.lsr", folder, number);
        result = ls_recorder_open_file(world, path, &careful, recorder);
    }
    if (result == LS_OK) printf("recording to %s\n", path);
    return result;
}

bool files_write_report(const char *folder, const ls_desync *desync)
{
    char path[MAX_PATH_BYTES];
    FILE *file = create_numbered(folder, "desync", path);
    if (!file) return false;
    const bool written = fwrite(desync->report, 1, (size_t)desync->report_size, file) == desync->report_size;
    if (fclose(file) != 0 || !written) return fail("cannot write %s: %s", path, strerror(errno));
    printf("for the details, run: lockstep diff %s\n", path);
    return true;
}
