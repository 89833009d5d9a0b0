/* One step as this peer ran it. The replay is put together from what was saved then, and not by running the step
 * again, as the fault may not repeat. */
#include "net/game_state.h"
#include "net/match.h"
#include "replay/header.h"
#include "replay/notes.h"

#include <stdio.h>

typedef struct witness {
    ls_encoder encoder;
    ls_match *match;
    ls_world *world;
    ls_writer header, image;
    ls_asset_list assets;
} witness;

static ls_result add(witness *w, ls_recorder_event event)
{
    return ls_encoder_add(&w->encoder, &event, &w->match->error);
}

/* Leaves the state's image in the witness, and gives the replay its assets. */
static ls_result look_at(witness *w, const ls_saved_state *state)
{
    ls_match *match = w->match;
    LS_TRY(ls_view_state(match, state, &w->world));
    ls_assets_free(&w->assets, &match->allocator);
    if (!ls_assets_add_those_of(&w->assets, &match->allocator, w->world)) return LS_OUT_OF_MEMORY(&match->error);
    return ls_state_of_world(w->world, &w->image, &match->error);
}

static ls_result add_assets(witness *w, uint64_t state)
{
    for (uint32_t i = 0; i < w->assets.count; ++i)
        LS_TRY(add(w, (ls_recorder_event){.kind = LS_KIND_ASSET, .state = state, .asset = w->assets.items[i]}));
    return LS_OK;
}

static ls_result add_notes(witness *w, const ls_saved_state *after)
{
    const ls_match *match = w->match;
    LS_EACH_SEAT (seat, after->inputs.players) {
        const ls_span input = {(const unsigned char *)after->inputs.words[seat], match->def.input_size};
        LS_TRY(add(w, (ls_recorder_event){LS_KIND_INPUT, seat, after->number, 0, NULL, input}));
    }
    for (uint32_t i = 0; i < match->def.state_count; ++i) {
        unsigned char payload[LS_GAME_HASH_SIZE + LS_MAX_NAME_BYTES + 1];
        const size_t length = strlen(match->states[i].name);
        ls_store_uint(payload, after->game_hashes[i], LS_GAME_HASH_SIZE);
        memcpy(payload + LS_GAME_HASH_SIZE, match->states[i].name, length + 1);
        const ls_span note = {payload, LS_GAME_HASH_SIZE + length};
        LS_TRY(add(w, (ls_recorder_event){LS_KIND_GAME_HASH, 0, after->number, 0, NULL, note}));
    }
    return LS_OK;
}

static ls_result start(witness *w)
{
    ls_match *match = w->match;
    char seat[16];
    (void)snprintf(seat, sizeof seat, "%u", match->def.seat);
    const ls_metadata metadata = {"seat", seat};
    ls_header_write(&w->header, &(ls_recorder_def){.trace = 1, .metadata_count = 1, .metadata = &metadata});
    if (w->header.failed) return LS_OUT_OF_MEMORY(&match->error);
    const ls_encoding encoding = {ls_span_of(&w->header), ls_command_type_count(), true, {NULL, 0}};
    return ls_encoder_start(&w->encoder, &match->allocator, encoding, &match->error);
}

static ls_result record(witness *w, const ls_saved_state *before, const ls_saved_state *after)
{
    LS_TRY(start(w));
    LS_TRY(look_at(w, before));
    LS_TRY(add_assets(w, before->number));
    LS_TRY(add(w, (ls_recorder_event){LS_KIND_KEYFRAME, LS_KEYFRAME_OPENING, before->number, before->world_hash, NULL,
                                      ls_span_of(&w->image)}));
    LS_TRY(add_notes(w, after));
    LS_TRY(look_at(w, after));
    LS_TRY(add_assets(w, after->number));
    for (uint32_t i = 0; i < after->commands.events.count; ++i) {
        ls_recorder_event event = after->commands.events.items[i].event;
        if (event.bytes.size) event = ls_held_get(&after->commands, i);
        event.state = after->number;
        LS_TRY(add(w, event));
    }
    LS_TRY(add(w, (ls_recorder_event){.kind = LS_KIND_TRACE, .state = after->number, .bytes = ls_span_of(&w->image)}));
    LS_TRY(add(w, (ls_recorder_event){.kind = LS_KIND_HASH, .state = after->number, .hash = after->world_hash}));
    return ls_encoder_finish(&w->encoder, &w->match->error);
}

ls_result ls_evidence_pack(ls_match *match, const ls_saved_state *before, const ls_saved_state *after, ls_writer *cargo)
{
    witness w = {.match = match, .header.allocator = &match->allocator, .image.allocator = &match->allocator};
    ls_result result = record(&w, before, after);
    if (result == LS_OK) {
        ls_write_part(cargo, ls_span_of(&after->game));
        ls_write_part(cargo, ls_span_of(&w.encoder.output.compressed));
        if (cargo->failed) result = LS_OUT_OF_MEMORY(&match->error);
    }
    ls_encoder_free(&w.encoder);
    ls_writer_free(&w.header);
    ls_writer_free(&w.image);
    ls_assets_free(&w.assets, &match->allocator);
    ls_world_destroy(w.world);
    return result;
}
