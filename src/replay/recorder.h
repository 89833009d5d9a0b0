/* A recorder follows a world, and passes its events to an encoder, at once or when they are confirmed. A flight
 * recorder leaves its own encoder unused, and starts another each time that it is written out. */
#pragma once
#include "core/world/observer.h"
#include "replay/destination.h"
#include "replay/flight.h"

struct ls_recorder {
    ls_encoder encoder;
    ls_observer observer;
    ls_allocator allocator;
    ls_world *world; /* NULL once either has left the other */
    ls_held held;
    ls_flight_log flight;
    ls_writer header;
    LS_ARRAY(ls_body) watched;
    ls_writer state;            /* scratch for a snapshot, a query or a note */
    ls_destination destination; /* until it has one, the bytes stay in the encoder */
    char name[LS_PATH_TEXT_SIZE];
    uint32_t keyframe_interval;
    bool holds, traces, never_overwrites, keeps_bytes, finished;
    bool is_fed;    /* its inputs come from a replay, and not from the game */
    ls_error error; /* that stopped it */
};

static inline ls_encoding ls_recorder_encoding(const ls_recorder *recorder)
{
    return (ls_encoding){ls_span_of(&recorder->header),
                         ls_command_type_count(),
                         recorder->traces,
                         {recorder->watched.items, recorder->watched.count}};
}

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

/* A whole replay as a file, over an earlier one only if the recorder may. The message lacks the path. */
ls_result ls_recorder_write_whole(const ls_recorder *recorder, const char *path, ls_span bytes, ls_error *error);
