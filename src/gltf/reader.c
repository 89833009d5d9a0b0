#include "gltf/reader.h"

#include "core/base/float_mode.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_WORK 400000000

struct gltf_block {
    gltf_block *before;
    double contents[];
};

void *ls_gltf_allocate(gltf_reader *reader, gltf_arena *arena, size_t count, size_t size)
{
    gltf_block *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) ls_gltf_fail(reader, LS_ERROR_MEMORY, "out of memory");
    block->before = arena->last;
    arena->last = block;
    return block->contents;
}

char *ls_gltf_keep_text(gltf_reader *reader, const char *text, size_t length)
{
    return memcpy(GLTF_NEW(reader, kept, char, length + 1), text, length);
}

void ls_gltf_arena_clear(gltf_arena *arena)
{
    while (arena->last) {
        gltf_block *block = arena->last;
        arena->last = block->before;
        free(block);
    }
}

size_t ls_gltf_fitting_length(const char *text, size_t most)
{
    size_t length = strlen(text);
    if (length <= most) return length;
    for (length = most; length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80;) --length;
    return length;
}

size_t ls_gltf_label(char *text, uint32_t node, const char *name)
{
    *text = '\0';
    if (node == LS_GLTF_NONE) return 0;
    if (!name || !*name) return (size_t)snprintf(text, GLTF_LABEL_SIZE, "node %" PRIu32 ": ", node);
    return (size_t)snprintf(text, GLTF_LABEL_SIZE, "node %" PRIu32 " \"%.*s\": ", node,
                            (int)ls_gltf_fitting_length(name, 64), name);
}

_Noreturn void ls_gltf_fail(gltf_reader *reader, ls_result code, const char *format, ...)
{
    char cause[sizeof reader->error.message], label[GLTF_LABEL_SIZE], item[48] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ls_gltf_label(label, reader->node, reader->node == LS_GLTF_NONE ? NULL : reader->nodes[reader->node].name);
    if (reader->list) (void)snprintf(item, sizeof item, "%s[%" PRIu32 "]: ", reader->list, reader->item);
    const char *path = reader->path ? reader->path : "glTF";
    reader->error.code = code;
    (void)snprintf(reader->error.message, sizeof reader->error.message, "%.*s: %s%s%.*s",
                   (int)ls_gltf_fitting_length(path, 160), path, label, item, (int)ls_gltf_fitting_length(cause, 200),
                   cause);
    longjmp(reader->escape, 1);
}

ls_result ls_gltf_refuse(ls_error *error, ls_result code, const char *message)
{
    if (!error) return code;
    error->code = code;
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return code;
}

void ls_gltf_spend(gltf_reader *reader, uint64_t work)
{
    reader->work += work;
    if (reader->work > MOST_WORK)
        ls_gltf_fail(reader, LS_ERROR_LIMIT, "the file's geometry comes to more than %d numbers", MOST_WORK);
}

static LS_NOINLINE void attempt(gltf_reader *reader, const gltf_bytes *bytes, uint32_t scene, gltf_job *job,
                                void *context)
{
    if (setjmp(reader->escape)) return;
    ls_gltf_open_document(reader, *bytes);
    ls_gltf_read_nodes(reader, scene);
    job(reader, context);
}

ls_result ls_gltf_read(const char *path, gltf_bytes bytes, uint32_t scene, gltf_job *job, void *context,
                       gltf_arena *kept, ls_error *error)
{
    gltf_reader reader = {.path = path, .node = LS_GLTF_NONE};
    const ls_float_mode callers = ls_float_mode_enter();
    attempt(&reader, &bytes, scene, job, context);
    ls_float_mode_leave(callers);

    cJSON_Delete(reader.top);
    ls_gltf_model_close(reader.model);
    ls_gltf_arena_clear(&reader.held);
    ls_gltf_arena_clear(&reader.scratch);
    *kept = reader.kept;
    if (error && reader.error.code != LS_OK) *error = reader.error;
    return reader.error.code;
}
