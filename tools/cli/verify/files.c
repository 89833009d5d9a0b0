#include "files.h"

#include "cli/output_file.h"
#include "cli/print.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* A folder being read, and those around it, so that a link back to one is not followed. */
typedef struct open_folder {
    const struct open_folder *outer;
    const char *path;
} open_folder;

bool has_suffix(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

static void add(file_list *list, const char *path, const char *problem, int reason)
{
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 16;
        listed_file *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            list->out_of_memory = true;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    char *copy = strdup(path);
    if (copy)
        list->items[list->count++] = (listed_file){.path = copy, .problem = problem, .reason = reason};
    else
        list->out_of_memory = true;
}

bool is_named_as_artifact(const char *path)
{
    return has_suffix(path, ".before.lsr") || has_suffix(path, ".after.lsr") || has_suffix(path, ".trace.lsr");
}

static bool is_open(const open_folder *folder, const char *path)
{
    while (folder && !is_same_file(folder->path, path)) folder = folder->outer;
    return folder != NULL;
}

/* Returns whether the entry is a folder. */
static bool add_entry(file_list *list, const char *path)
{
    const bool named_as_replay = has_suffix(path, ".lsr");
    struct stat entry;
    if (stat(path, &entry) != 0) {
        /* Unless it is a link to nothing, it may be a folder of replays. */
        if (named_as_replay || (errno != ENOENT && errno != ELOOP)) add(list, path, "cannot open", errno);
        return false;
    }
    if (S_ISDIR(entry.st_mode)) return true;
    if (named_as_replay) add(list, path, S_ISREG(entry.st_mode) ? NULL : "not an ordinary file", 0);
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the system's longest path */
static void add_folder(const command_line *line, file_list *list, const open_folder *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder->path, &entries, NULL, NULL);
    if (count < 0) add(list, folder->path, "cannot read the folder", errno);
    const bool holds_artifacts = folder->outer && line->artifacts && is_same_file(line->artifacts, folder->path);
    for (int i = 0; i < count; ++i) {
        const char *name = entries[i]->d_name;
        const size_t size = strlen(folder->path) + strlen(name) + 2;
        char *path = malloc(size);
        list->out_of_memory |= !path;
        if (path && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            !(holds_artifacts && is_named_as_artifact(name))) {
            snprintf(path, size, "%s%s%s", folder->path, has_suffix(folder->path, "/") ? "" : "/", name);
            if (add_entry(list, path) && !is_open(folder, path)) add_folder(line, list, &(open_folder){folder, path});
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const listed_file *)a)->path, ((const listed_file *)b)->path);
}

static void add_operand(const command_line *line, file_list *list, const char *path)
{
    struct stat operand;
    if (stat(path, &operand) != 0)
        add(list, path, "cannot open", errno);
    else if (!S_ISDIR(operand.st_mode))
        add(list, path, NULL, 0);
    else {
        const size_t first = list->count;
        add_folder(line, list, &(open_folder){NULL, path});
        if (list->count > first)
            qsort(list->items + first, list->count - first, sizeof *list->items, by_path);
        else
            add(list, path, "there is no replay (*.lsr) in this folder", 0);
    }
}

/* Of copies of the list's entries, whose `rank` is their place in it. */
static int by_path_and_place(const void *a, const void *b)
{
    const int order = by_path(a, b);
    if (order) return order;
    return ((const listed_file *)a)->rank < ((const listed_file *)b)->rank ? -1 : 1;
}

/* Shards go by rank, since a shell may order the matches of `*.lsr` differently on each machine. */
static bool rank_files(file_list *list)
{
    listed_file *sorted = list->count ? calloc(list->count, sizeof *sorted) : NULL;
    if (!sorted) return false;
    for (size_t i = 0; i < list->count; ++i) sorted[i] = (listed_file){.path = list->items[i].path, .rank = i};
    qsort(sorted, list->count, sizeof *sorted, by_path_and_place);
    for (size_t i = 0, rank = 0; i < list->count; ++i) {
        listed_file *file = &list->items[sorted[i].rank];
        file->repeated = i > 0 && by_path(&sorted[i - 1], &sorted[i]) == 0;
        if (!file->repeated && !file->problem) file->rank = rank++;
    }
    free(sorted);
    return true;
}

exit_status list_files(const command_line *line, file_list *list)
{
    *list = (file_list){0};
    for (int i = 0; i < line->operand_count; ++i) add_operand(line, list, line->operands[i]);
    return !list->out_of_memory && rank_files(list) ? STATUS_OK : fail("out of memory");
}

void keep_shard(const command_line *line, file_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; ++i) {
        const listed_file file = list->items[i];
        if (!file.repeated && (file.problem || file.rank % line->shard_count == line->shard - 1))
            list->items[kept++] = file;
        else
            free(file.path);
    }
    list->count = kept;
}

void free_files(file_list *list)
{
    for (size_t i = 0; i < list->count; ++i) free(list->items[i].path);
    free(list->items);
}
