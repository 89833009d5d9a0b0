#include "desync_report.h"

#include "print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NAME_OFFSET = 8, NAME_BYTES = 8, MOST_BYTES = 1 << 28 };

bool is_desync_report(const char *path)
{
    struct stat status;
    char head[NAME_OFFSET + NAME_BYTES];
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    const bool whole = fread(head, sizeof head, 1, file) == 1;
    fclose(file);
    return whole && memcmp(head + NAME_OFFSET, "LSDESYNC", NAME_BYTES) == 0;
}

static exit_status read_report(const char *path, desync_report *report)
{
    struct stat status;
    if (stat(path, &status) != 0) return fail("%s: cannot read it: %s", path, strerror(errno));
    if (status.st_size > MOST_BYTES) return fail("%s: a desync report has at most 256 MiB", path);
    const size_t size = (size_t)status.st_size;
    report->bytes = malloc(size);
    FILE *file = report->bytes ? fopen(path, "rb") : NULL;
    if (!file) return fail("%s: cannot read it: %s", path, strerror(errno));
    const size_t got = fread(report->bytes, 1, size, file);
    fclose(file);
    ls_error error;
    if (ls_desync_report_split(report->bytes, got, report->sides, &error) == LS_OK) return STATUS_OK;
    return fail("%s: %s", path, error.message);
}

exit_status open_desync_report(const char *path, desync_report *report, ls_replay *replays[2])
{
    if (read_report(path, report) != STATUS_OK) return STATUS_BAD_INPUT;
    for (int i = 0; i < 2; ++i) {
        const ls_desync_side *side = &report->sides[i];
        if (report->sides[0].seat == report->sides[1].seat)
            snprintf(report->names[i], sizeof report->names[i], "run %d", i + 1);
        else
            snprintf(report->names[i], sizeof report->names[i], "seat %u", (unsigned)side->seat);
        ls_error error;
        if (ls_replay_open_memory(side->bytes, (size_t)side->size, report->names[i], NULL, &replays[i], &error) !=
            LS_OK)
            return fail("%s: %s", path, error.message);
    }
    return STATUS_OK;
}
