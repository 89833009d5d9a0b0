/* A recorder follows a world, and passes its events to an encoder, at once or when they are confirmed. */
#pragma once
#include "core/base/file.h"
#include "core/world/observer.h"
#include "replay/held.h"

struct ls_recorder {
    ls_encoder encoder;
    ls_observer observer;
    ls_allocator allocator;
    ls_world *world; /* NULL once either has left the other */
    ls_held held;
    ls_writer state; /* scratch for a snapshot, a query or a note */
    ls_file *file;
    ls_sink sink; /* until it has either, the bytes stay in the encoder */
    char name[LS_PATH_TEXT_SIZE];
    uint32_t keyframe_interval;
    bool holds, keeps_bytes, finished;
    ls_error error; /* that stopped it */
};

/* These do nothing once the recorder has stopped. */

/* Takes the opening keyframe, and starts to observe. */
void ls_recorder_follow(ls_recorder *recorder, ls_world *world);
/* Fills in the event's state as that after the step to come, and holds or encodes it. */
void ls_recorder_add_to_step(ls_recorder *recorder, ls_recorder_event event);
/* An input, a mark, a game hash or lines. Returns as ls_recorder_input. */
ls_result ls_recorder_add_note(ls_recorder *recorder, uint32_t kind, uint32_t channel, ls_span bytes);
/* Makes the present a new point in the world's history, for all its recorders, so that a snapshot saved from now on
 * brings back the notes so far, and one saved before undoes them. */
void ls_recorders_restamp(ls_world *world);
/* Encodes the first `count` held events. */
void ls_recorder_release(ls_recorder *recorder, uint32_t count);
/* Gives the encoded bytes to the file or the sink. */
void ls_recorder_deliver(ls_recorder *recorder);
