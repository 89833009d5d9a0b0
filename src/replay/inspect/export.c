#include "replay/inspect/export.h"

#include "core/world/definitions.h"

#include <stdarg.h>
#include <stdio.h>

void ls_export_def_init(ls_export_def *def, uint32_t size)
{
    const ls_export_def defaults = {.every = 1};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

ls_result ls_exporter_open(ls_exporter *exporter, ls_replay *replay, const ls_playback *playback,
                           const ls_export_def *def, const ls_sink *sink, ls_error *error)
{
    const ls_walk *walk = &exporter->walk;
    ls_export_def *own = &exporter->def;
    *own = ls_export_default();
    exporter->sink = sink;
    LS_TRY(ls_walk_plan(&exporter->walk, replay, playback, error));
    LS_TRY(ls_check_sink(sink, error));
    if (def) LS_TRY(ls_read_definition(def, own, sizeof *own, "ls_export_def", error));
    if (!own->every || (own->body_count && !own->bodies) || (own->joint_count && !own->joints))
        return LS_FAIL(error, LS_ERROR_INVALID, "the ls_export_def's `every` is 0, or one of its arrays is NULL");
    const uint32_t count = walk->last.segment - walk->first.segment + 1;
    if (!LS_RESIZE(walk->allocator, exporter->undone_from, count) ||
        !LS_RESIZE(walk->allocator, exporter->found, (uint64_t)own->body_count + own->joint_count))
        return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < exporter->found.count; ++i) exporter->found.items[i] = false;
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = count; i-- > 0;) {
        const ls_segment *segment = &replay->index.segments.items[walk->first.segment + i];
        exporter->undone_from.items[i] = lowest;
        if (segment->reason == LS_KEYFRAME_RESTORE && segment->first_state < lowest) lowest = segment->first_state;
    }
    return LS_OK;
}

void ls_exporter_free(ls_exporter *exporter)
{
    LS_FREE(exporter->walk.allocator, exporter->undone_from);
    LS_FREE(exporter->walk.allocator, exporter->found);
}

ls_result ls_exporter_run(ls_exporter *exporter, const ls_visitor *visitor, void *context)
{
    const ls_export_def *def = &exporter->def;
    LS_TRY(ls_walk_run(&exporter->walk, visitor, context));
    for (uint32_t i = 0; i < exporter->found.count; ++i) {
        if (exporter->found.items[i]) continue;
        return i < def->body_count ? ls_walk_miss(&exporter->walk, "body", def->bodies[i].key)
                                   : ls_walk_miss(&exporter->walk, "joint", def->joints[i - def->body_count].key);
    }
    return LS_OK;
}

bool ls_exporter_keeps_state(const ls_exporter *exporter)
{
    const ls_walk *walk = &exporter->walk;
    const uint32_t segment = walk->player->timeline.now.segment - walk->first.segment;
    return ls_walk_has_state(walk) && walk->step < exporter->undone_from.items[segment];
}

bool ls_exporter_takes_state(ls_exporter *exporter)
{
    const ls_walk *walk = &exporter->walk;
    const ls_export_def *def = &exporter->def;
    if (!ls_exporter_keeps_state(exporter)) return false;
    for (uint32_t i = 0; i < exporter->found.count; ++i)
        exporter->found.items[i] |= i < def->body_count
                                        ? ls_body_exists(walk->world, def->bodies[i])
                                        : ls_joint_exists(walk->world, def->joints[i - def->body_count]);
    const bool is_first = !exporter->has_begun;
    exporter->has_begun = true;
    return is_first || walk->step % def->every == 0 || ls_walk_is_over(walk);
}

bool ls_exporter_takes_record(const ls_exporter *exporter, ls_section section, const void *record)
{
    const ls_export_def *def = &exporter->def;
    if (!def->body_count && !def->joint_count) return true;
    const ls_subjects subjects = ls_record_subjects(exporter->walk.state, section, record);
    bool taken = !subjects.body_count && !subjects.joint;
    for (uint32_t i = 0; i < def->body_count; ++i) taken |= ls_subjects_have(&subjects, def->bodies[i].key);
    for (uint32_t i = 0; i < def->joint_count; ++i) taken |= subjects.joint && subjects.joint == def->joints[i].key;
    return taken;
}

void ls_write_text(ls_writer *writer, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ls_write_bytes(writer, text, strlen(text));
}
