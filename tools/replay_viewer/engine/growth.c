/* Following a recording as it arrives, at a cost that does not grow with its length. */
#include "engine.h"

/* An input that ran out between flushes can go on. One that stopped within a flush must start from a keyframe. */
static ls_result catch_up(ls_input *scan, const ls_replay *replay, ls_error *error)
{
    if (scan->source && scan->at.stream == replay->stream_end) return LS_OK;
    if (!scan->source) LS_TRY(ls_input_open(scan, &replay->source, &replay->allocator, error));
    ls_input_seek(scan, replay->index.segments.items[replay->index.segments.count - 1].place);
    while (scan->at.stream < replay->stream_end) LS_TRY(ls_input_refill(scan, error));
    return LS_OK;
}

static ls_result index_flush(ls_input *scan, ls_replay *replay, ls_error *error)
{
    while (scan->records.left) {
        ls_record record;
        LS_TRY(ls_input_next(scan, &replay->header, &record, error));
        replay->complete = record.kind == LS_KIND_INDEX;
        if (replay->complete) return LS_OK;
        LS_TRY(ls_index_add(&replay->index, &record, error));
    }
    replay->stream_end = scan->at.stream;
    return LS_OK;
}

ls_result recording_grow(recording *self, ls_error *error)
{
    ls_replay *replay = self->replay;
    replay->source.size = self->size;
    if (replay->complete || replay->damage.code != LS_OK) return LS_OK;
    LS_TRY(catch_up(&self->scan, replay, error));
    while (!replay->complete) {
        const ls_result result = ls_input_refill(&self->scan, error);
        if (result == LS_ERROR_DAMAGED) {
            if (!self->scan.ran_out) replay->damage = *error;
            break;
        }
        LS_TRY(result);
        LS_TRY(index_flush(&self->scan, replay, error));
    }
    return LS_OK;
}
