#include "junit.h"

#include "cli/print.h"
#include "scenes/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What XML 1.0 cannot hold, even escaped, becomes U+FFFD. */
static void write_text(FILE *to, const char *text, bool in_attribute)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = 0;
        const size_t length = utf8_decode(text, (size_t)(end - text), &code);
        const bool is_space = code == '\t' || code == '\n' || code == '\r';
        if (!length || (code < ' ' && !is_space) || code == 0xfffe || code == 0xffff) code = 0xfffd;
        if ((code >= ' ' && code <= '~' && !strchr("<>&\"", (int)code)) || (code == '\n' && !in_attribute))
            putc((int)code, to);
        else
            fprintf(to, "&#%" PRIu32 ";", code);
        text += length ? length : 1;
    }
}

static void write_attribute(FILE *to, const char *name, const char *text)
{
    fprintf(to, " %s=\"", name);
    write_text(to, text, true);
    putc('"', to);
}

static void write_properties(FILE *to, const ls_replay_info *info)
{
    fputs("      <properties>\n", to);
    for (uint32_t i = 0; i <= info->metadata_count; ++i) {
        const ls_metadata item = i ? info->metadata[i - 1] : (ls_metadata){"recorded_on", info->platform};
        fputs("        <property", to);
        write_attribute(to, "name", item.name);
        write_attribute(to, "value", item.value);
        fputs("/>\n", to);
    }
    fputs("      </properties>\n", to);
}

static void write_outcome(FILE *to, const char *element, const char *message, const char *details)
{
    fprintf(to, "      <%s", element);
    write_attribute(to, "message", message);
    putc('>', to);
    write_text(to, details, false);
    fprintf(to, "</%s>\n", element);
}

static void write_output(FILE *to, const command_line *line, const checked_file *file)
{
    fprintf(to, "      <system-out>%s agreed%s\n", counted(file->verification.steps, "step", "steps").text,
            file->info.complete ? "" : "; the file is cut short");
    artifact_path path;
    for (int i = 0; i < LS_ARTIFACT_COUNT; ++i) {
        if (!find_artifact(line, file, i, &path)) continue;
        fputs("[[ATTACHMENT|", to);
        write_text(to, path.text, true);
        fputs("]]\n", to);
    }
    fputs("</system-out>\n", to);
}

void junit_add(junit_report *report, const command_line *line, const checked_file *file)
{
    FILE *to = report->cases;
    ++report->tests;
    report->seconds += file->seconds;
    fputs("    <testcase classname=\"lockstep.verify\"", to);
    write_attribute(to, "name", file->path);
    fprintf(to, " time=\"%.3f\">\n", file->seconds);
    if (file->opened) write_properties(to, &file->info);
    const bool other_revision = file->verdict == VERDICT_OTHER_REVISION;
    if (file->verdict == VERDICT_DIVERGED || (other_revision && has_option(line, OPTION_STRICT))) {
        ++report->failures;
        write_outcome(to, "failure", file->error.message, file->difference.text);
    } else if (status_of(file) == STATUS_BAD_INPUT) {
        ++report->errors;
        const ls_error *error = file->verdict == VERDICT_ERROR ? &file->error : &file->verification.artifact_error;
        write_outcome(to, "error", error->message, error->message);
    } else if (file->verdict != VERDICT_OK) {
        ++report->skipped;
        write_outcome(to, "skipped", other_revision ? file->error.message : "there is no step to compare", "");
    }
    if (file->opened) write_output(to, line, file);
    fputs("    </testcase>\n", to);
}

exit_status junit_begin(junit_report *report, const char *path)
{
    *report = (junit_report){0};
    if (make_folders(path, false) != STATUS_OK || output_file_begin(&report->place, path) != STATUS_OK)
        return STATUS_BAD_INPUT;
    report->file = fopen(path, "w");
    if (report->file) report->cases = open_memstream(&report->cases_text, &report->cases_size);
    if (report->cases) return STATUS_OK;
    const exit_status status = fail("%s: cannot create: %s", path, strerror(errno));
    if (report->file) fclose(report->file);
    output_file_end(&report->place, false);
    return status;
}

static bool close_whole(FILE *file)
{
    const bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void write_document(const junit_report *report)
{
    char counts[192];
    snprintf(counts, sizeof counts, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
             report->tests, report->failures, report->errors, report->skipped, report->seconds);
    fprintf(report->file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite name=\"lockstep verify\" %s>\n",
            counts, counts);
    fputs(report->cases_text, report->file);
    fputs("  </testsuite>\n</testsuites>\n", report->file);
}

exit_status junit_end(junit_report *report, const char *path, bool whole)
{
    const bool gathered = close_whole(report->cases);
    if (gathered && whole) write_document(report);
    const bool written = close_whole(report->file) && gathered;
    const exit_status status = written ? STATUS_OK : fail("%s: cannot write: %s", path, strerror(errno));
    output_file_end(&report->place, written && whole);
    free(report->cases_text);
    return status;
}
