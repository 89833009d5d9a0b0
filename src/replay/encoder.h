/* Turns what happened to a world into a replay's bytes. They depend only on the events, in their order. */
#pragma once
#include "replay/index.h"
#include "replay/output.h"
#include "replay/records.h"

typedef struct ls_recorder_event {
    uint32_t kind;   /* of record */
    uint32_t detail; /* a command's type, an input's channel, a keyframe's reason or a failed step's result */
    uint64_t state;  /* the first state that it has had a part in: a keyframe's own, or else its step's number plus 1 */
    uint64_t hash;   /* of the world at that moment, where it was taken */
    ls_asset *asset;
    ls_span bytes; /* an item's payload, with a command unpacked, or the portable snapshot for a keyframe or a trace */
} ls_recorder_event;

typedef struct ls_encoding {
    ls_span header;         /* the record's payload */
    uint32_t command_types; /* that it lists */
    bool makes_traces;      /* from the whole states that trace events have; else those have the record's payload */
    ls_watch watch;         /* for them; it must outlive the encoder */
} ls_encoding;

typedef struct ls_encoder {
    ls_output output;
    ls_index index;
    ls_writer payload;
    ls_writer keyframe;      /* a periodic one, which waits until there is something to play from it */
    ls_writer last_commands; /* of each type, LS_MAX_RECORD_SIZE apart */
    ls_writer traced, now_traced;
    ls_watch watch;
    bool makes_traces;
    uint64_t step_bytes;
} ls_encoder;

/* On zeroed memory; writes the header. Free it whatever the result. */
ls_result ls_encoder_start(ls_encoder *encoder, const ls_allocator *allocator, ls_encoding encoding, ls_error *error);
void ls_encoder_free(ls_encoder *encoder);

/* The bytes gather in output.compressed. After an error the encoder can only be freed. */
ls_result ls_encoder_add(ls_encoder *encoder, const ls_recorder_event *event, ls_error *error);
ls_result ls_encoder_finish(ls_encoder *encoder, ls_error *error);
