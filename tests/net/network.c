#include "net/network.h"

#include <stdlib.h>

typedef struct flight {
    struct flight *next;
    uint32_t from, to, size;
    unsigned char bytes[];
} flight;

static unsigned char *grow(byte_buffer *buffer, size_t size)
{
    if (buffer->size + size > buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size);
        buffer->bytes = realloc(buffer->bytes, buffer->capacity); /* NOLINT(bugprone-suspicious-realloc-usage) */
        EXPECT(buffer->bytes);
    }
    buffer->size += size;
    return memset(buffer->bytes + buffer->size - size, 0, size);
}

static ls_result append(void *buffer, const void *bytes, size_t size)
{
    memcpy(grow(buffer, size), bytes, size);
    return LS_OK;
}

static ls_result open_recorder(void *context, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    peer *p = context;
    EXPECT(p->recording_count < MOST_RECORDINGS);
    return ls_recorder_open_sink(world, &(ls_sink){&p->recordings[p->recording_count++], append}, def, recorder);
}

static uint32_t below(network *net, uint32_t limit)
{
    return (uint32_t)ls_random_below(&net->random, limit);
}

network *network_create(uint64_t seed, uint32_t founders, uint32_t latency_ms, uint32_t loss_percent)
{
    network *net = calloc(1, sizeof *net);
    EXPECT(net);
    net->random = ls_random_from_seed(seed);
    net->seed = seed;
    net->founders = founders;
    net->latency_ms = latency_ms;
    net->jitter_ms = latency_ms / 5;
    net->loss_percent = loss_percent;
    net->duplicate_percent = loss_percent ? 5 : 0;
    net->straggler_percent = loss_percent ? 2 : 0;
    net->input_delay = 2;
    net->window = 8 + latency_ms / 16;
    return net;
}

static void free_flights(flight *list)
{
    for (flight *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

void peer_stop(network *net, uint32_t seat)
{
    peer *p = &net->peers[seat];
    ls_match_destroy(p->match);
    ls_world_destroy(p->world);
    free_flights(p->inbox);
    p->match = NULL;
    p->world = NULL;
    p->inbox = NULL;
    p->event_fates.size = 0;
    EXPECT(p->heap.bytes == 0);
}

void network_destroy(network *net)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        peer_stop(net, seat);
        for (uint32_t i = 0; i < MOST_RECORDINGS; ++i) free(net->peers[seat].recordings[i].bytes);
        free(net->peers[seat].event_fates.bytes);
    }
    for (uint32_t i = 0; i < WHEEL_MS; ++i) free_flights(net->wheel[i]);
    free(net);
}

ls_match_def peer_prepare(network *net, uint32_t seat)
{
    static const uint64_t frames_us[] = {16667, 16667, 16667, 6944, 33333};
    peer *p = &net->peers[seat];
    p->heap.fill = (unsigned char)(seat * 37);
    p->game = (net_game){.seed = net->seed,
                         .noisy = net->noisy,
                         .without_balls = net->without_balls,
                         .input_size = net->input_size,
                         .rock_step = net->rock_step,
                         .allocator = allocator_of(&p->heap)};
    p->world = net_game_world(&p->game.allocator, net->rocks);
    EXPECT(p->world);
    p->frame_us = frames_us[(seat + net->seed) % 5];
    p->next_frame_us = net->now_ms * 1000 + below(net, 16000);
    p->drift = (int64_t)below(net, 1001) - 500;
    p->inbox_end = &p->inbox;
    ls_match_def def = net_game_def(&p->game, seat);
    def.founders = net->founders;
    def.input_delay = net->input_delay;
    def.rollback_window = net->window;
    def.open_recorder = net->unrecorded ? NULL : open_recorder;
    return def;
}

void peer_launch(network *net, const ls_match_def *def)
{
    peer *p = &net->peers[def->seat];
    ls_error error;
    ck_assert_msg(ls_match_create(p->world, def, &p->match, &error) == LS_OK, "%s", error.message);
    p->game.match = p->match;
}

void peer_start(network *net, uint32_t seat)
{
    const ls_match_def def = peer_prepare(net, seat);
    peer_launch(net, &def);
}

void start_founders(network *net)
{
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat)
        if (net->founders >> seat & 1) peer_start(net, seat);
}

void set_partition(network *net, uint32_t seats, uint32_t others, bool parted)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        const uint32_t across = (seats >> seat & 1 ? others : 0) | (others >> seat & 1 ? seats : 0);
        net->peers[seat].deaf_to = parted ? net->peers[seat].deaf_to | across : net->peers[seat].deaf_to & ~across;
    }
}

static void transmit(network *net, uint32_t from, const ls_packet *packet)
{
    EXPECT(packet->to < LS_MAX_SEATS && packet->to != from && packet->size <= LS_MAX_PACKET_BYTES);
    if (net->tap) net->tap(net, from, packet);
    if (!net->peers[packet->to].match || below(net, 100) < net->loss_percent) return;
    for (uint32_t copies = below(net, 100) < net->duplicate_percent ? 2 : 1; copies; --copies) {
        uint64_t due = net->now_ms + 1 + net->latency_ms - net->jitter_ms + below(net, 2 * net->jitter_ms + 1);
        if (below(net, 100) < net->straggler_percent) due += below(net, 500);
        flight *f = malloc(sizeof *f + packet->size);
        EXPECT(f);
        *f = (flight){net->wheel[due % WHEEL_MS], from, packet->to, packet->size};
        memcpy(f->bytes, packet->bytes, packet->size);
        net->wheel[due % WHEEL_MS] = f;
    }
}

static void land(network *net)
{
    flight **list = &net->wheel[net->now_ms % WHEEL_MS];
    while (*list) {
        flight *f = *list;
        peer *p = &net->peers[f->to];
        *list = f->next;
        f->next = NULL;
        if (!p->match || (p->deaf_to >> f->from & 1)) {
            free(f);
        } else {
            *p->inbox_end = f;
            p->inbox_end = &f->next;
        }
    }
}

/* Each is reported first once, and a predicted one then gets exactly one fate. */
static void follow_events(peer *p)
{
    uint32_t count;
    const ls_match_event *events = ls_match_events(p->match, &count);
    for (const ls_match_event *e = events; count; ++e, --count) {
        if (e->id >= p->event_fates.size) grow(&p->event_fates, (size_t)e->id + 1 - p->event_fates.size);
        unsigned char *fate = &p->event_fates.bytes[e->id];
        EXPECT(e->first ? !*fate && e->status != LS_CANCELLED : *fate == 1 + LS_PREDICTED && e->status != LS_PREDICTED);
        *fate = (unsigned char)(1 + e->status);
        ++p->events[e->status];
        p->first_reports += e->first;
        if (e->status == LS_CONFIRMED)
            p->confirmed_digest = ((p->confirmed_digest * 31 + e->step) * 31 + e->event.type) * 31 + e->event.a;
    }
}

static void run_frame(network *net, uint32_t seat)
{
    peer *p = &net->peers[seat];
    const uint64_t now = (uint64_t)seat * 123456789012 + net->now_ms * (uint64_t)(1000000 + p->drift);
    for (const flight *f = p->inbox; f; f = f->next) {
        const ls_result result = ls_match_receive(p->match, f->from, f->bytes, f->size, now);
        if (result != LS_OK) ck_abort_msg("%s", ls_match_error(p->match));
    }
    free_flights(p->inbox);
    p->inbox = NULL;
    p->inbox_end = &p->inbox;

    const ls_result result = ls_match_update(p->match, now);
    p->failures += result != LS_OK;
    if (result != LS_OK && !(result == LS_ERROR_MEMORY && has_refused(&p->heap)))
        ck_abort_msg("seat %u: %s", seat, ls_match_error(p->match));
    uint32_t count;
    const ls_packet *packets = ls_match_packets(p->match, &count);
    for (uint32_t i = 0; i < count; ++i) transmit(net, seat, &packets[i]);
    follow_events(p);
    for (ls_match_notice notice = {.size = sizeof notice}; ls_match_next_notice(p->match, &notice);) {
        ++p->notices[notice.kind];
        p->last_notice[notice.kind] = notice;
        if (notice.kind == LS_NOTICE_JOINED) p->joined_at[notice.seat] = notice.step;
        if (notice.kind == LS_NOTICE_LEFT) p->left_at[notice.seat] = notice.step;
    }
}

void run_ms(network *net, uint64_t ms)
{
    for (const uint64_t end = net->now_ms + ms; net->now_ms < end; ++net->now_ms) {
        land(net);
        for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
            peer *p = &net->peers[seat];
            if (!p->match || p->next_frame_us > net->now_ms * 1000) continue;
            p->next_frame_us += p->frame_us;
            if (!p->frozen) run_frame(net, seat);
        }
    }
}

ls_match_status status_of(const network *net, uint32_t seat)
{
    ls_match_status status = {.size = sizeof status};
    EXPECT(ls_match_get_status(net->peers[seat].match, &status) == LS_OK);
    return status;
}

ls_peer_status link_of(const network *net, uint32_t seat, uint32_t other)
{
    ls_peer_status status = {.size = sizeof status};
    EXPECT(ls_match_get_peer(net->peers[seat].match, other, &status) == LS_OK);
    return status;
}

void run_until_phase(network *net, uint32_t seat, uint32_t phase, uint64_t limit_ms)
{
    for (uint64_t waited = 0; status_of(net, seat).phase != phase; waited += 10) {
        const ls_match_status s = status_of(net, seat);
        if (waited > limit_ms)
            ck_abort_msg("seed %u: seat %u is in phase %u, not %u, at step %u; leader %u, players 0x%x, waits for 0x%x",
                         (unsigned)net->seed, seat, s.phase, phase, (unsigned)s.step, s.leader, s.players,
                         s.waiting_for);
        run_ms(net, 10);
    }
}

uint64_t finish_together(network *net)
{
    uint64_t last = 0;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (net->peers[seat].match && status_of(net, seat).step > last) last = status_of(net, seat).step;
    last += 30;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (net->peers[seat].match) EXPECT(ls_match_leave(net->peers[seat].match, last) == LS_OK);
    const peer *first = NULL;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        const peer *p = &net->peers[seat];
        if (!p->match) continue;
        run_until_phase(net, seat, LS_MATCH_ENDED, 15000);
        if (!first) first = p;
        EXPECT(ls_world_step_number(p->world) == last && ls_world_hash(p->world) == ls_world_hash(first->world));
        EXPECT(memcmp(p->game.scores, first->game.scores, sizeof p->game.scores) == 0);
        EXPECT(memcmp(p->game.inputs_seen, first->game.inputs_seen, sizeof p->game.inputs_seen) == 0);
        EXPECT(!p->event_fates.size || !memchr(p->event_fates.bytes, 1 + LS_PREDICTED, p->event_fates.size));
    }
    return last;
}

void expect_no_alarm(const network *net)
{
    static const uint32_t alarms[] = {LS_NOTICE_DESYNC, LS_NOTICE_MISMATCH, LS_NOTICE_RECORDING};
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        for (size_t i = 0; i < sizeof alarms / sizeof *alarms; ++i)
            if (net->peers[seat].notices[alarms[i]])
                ck_abort_msg("seat %u: %s", seat, net->peers[seat].last_notice[alarms[i]].text);
}

ls_replay *open_bytes(const void *bytes, size_t size)
{
    ls_replay *replay = NULL;
    ls_error error;
    ck_assert_msg(ls_replay_open_memory(bytes, size, NULL, NULL, &replay, &error) == LS_OK, "%s", error.message);
    ls_replay_set_seek_memory(replay, 0);
    return replay;
}

static void expect_true_inputs(ls_replay *replay, const net_game *game)
{
    ls_player *player = NULL;
    EXPECT(ls_player_create(replay, NULL, &player, NULL) == LS_OK);
    while (!ls_player_done(player)) {
        ls_step_info step = {.size = sizeof step};
        EXPECT(ls_player_upcoming(player, &step) == LS_OK && step.game_hash_count == 2);
        for (uint32_t i = 0; i < step.input_count; ++i) {
            uint32_t seat;
            size_t size;
            unsigned char made[LS_MAX_INPUT_BYTES];
            const void *recorded = ls_player_input(player, i, &seat, &size);
            net_game_input(game, seat, step.number, made);
            EXPECT(size == game->input_size && memcmp(recorded, made, size) == 0);
        }
        EXPECT(ls_player_step(player, NULL) == LS_OK);
    }
    ls_player_destroy(player);
}

void expect_equal_replays(const network *net, uint32_t reference_seat)
{
    const peer *owner = &net->peers[reference_seat];
    ls_replay *reference = open_bytes(owner->recordings[0].bytes, owner->recordings[0].size);
    expect_true_inputs(reference, &owner->game);
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        for (uint32_t i = 0; i < net->peers[seat].recording_count; ++i) {
            ls_replay *replay = open_bytes(net->peers[seat].recordings[i].bytes, net->peers[seat].recordings[i].size);
            ls_replay_info info = {.size = sizeof info};
            ls_difference difference = {.size = sizeof difference};
            ls_error error;
            EXPECT(ls_replay_get_info(replay, &info) == LS_OK && info.complete && !info.restores);
            ck_assert_msg(ls_replay_verify(replay, NULL, NULL, NULL, &error) == LS_OK, "%s", error.message);
            EXPECT(ls_replay_diff(reference, replay, NULL, &difference, NULL) == LS_OK);
            ck_assert_msg(difference.kind == LS_DIFFERENCE_NONE || difference.kind == LS_DIFFERENCE_LENGTH,
                          "seat %u: %s", seat, difference.text);
            ls_replay_close(replay);
        }
    ls_replay_close(reference);
}
