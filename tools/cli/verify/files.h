/* The replays that the operands name: files as given, and each folder's in the order of their paths' bytes. */
#pragma once
#include "cli/command.h"

typedef struct listed_file {
    char *path;
    const char *problem; /* why this folder, or this entry of one, gives no replay; else NULL */
    int reason;          /* the problem's errno, or 0 */
    bool repeated;       /* an earlier entry has the same path */
    size_t rank;         /* its place among the distinct paths that have no problem, in the order of their bytes */
} listed_file;

typedef struct file_list {
    listed_file *items;
    size_t count, capacity;
    bool out_of_memory;
} file_list;

/* Leaves out earlier artifacts, if their folder lies below an operand. Free the list whatever the result. */
exit_status list_files(const command_line *line, file_list *list);
/* Drops repeats, and the files of other shards. Every shard keeps the problems. */
void keep_shard(const command_line *line, file_list *list);
void free_files(file_list *list);

bool has_suffix(const char *text, const char *suffix);
bool is_named_as_artifact(const char *path);
