/* One real peer of game.h, on loopback: udp-peer RECORDING LAST_STATE [PORT [spectator]]. Without a port it hosts, and
 * prints its own. It leaves at LAST_STATE, and prints that state's hashes. */
#include "net/game.h"

#include <lockstep/enet.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SEAT_WAIT_MS = 20000, MOST_SECONDS = 90 };
static const char *recording_path;

static ls_result open_recorder(void *context, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    (void)context;
    return ls_recorder_open_file(world, recording_path, def, recorder);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool play(ls_enet *enet, ls_match *match)
{
    ls_match_status status = {.size = sizeof status};
    for (const uint64_t start = now_ns(); (now_ns() - start) / 1000000000 < MOST_SECONDS;) {
        if (ls_enet_update(enet, match, now_ns()) != LS_OK) break;
        for (ls_match_notice notice = {.size = sizeof notice}; ls_match_next_notice(match, &notice);) puts(notice.text);
        ls_match_get_status(match, &status);
        if (status.phase == LS_MATCH_ENDED) return !status.desyncs;
        nanosleep(&(struct timespec){0, 4000000}, NULL);
    }
    printf("stuck in phase %u at step %" PRIu64 ": %s\n", status.phase, status.step, ls_match_error(match));
    return false;
}

int main(int argc, char **argv)
{
    if (argc < 3 || setvbuf(stdout, NULL, _IOLBF, 0) != 0) return 2;
    recording_path = argv[1];
    ls_enet_def address = ls_enet_default();
    address.bind_address = "127.0.0.1";
    address.join_address = argc > 3 ? "127.0.0.1" : NULL;
    address.join_port = argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 10) : 0;
    address.spectator = argc > 4;

    net_game game = {.rock_step = 10};
    ls_world *world = net_game_world(NULL, 0);
    ls_enet *enet = NULL;
    ls_error error = {0};
    uint32_t seat = 0;
    bool good = ls_enet_open(&address, &enet, &error) == LS_OK &&
                ls_enet_wait_for_seat(enet, SEAT_WAIT_MS, &seat, &error) == LS_OK;
    ls_match_def def = net_game_def(&game, seat);
    def.founders = !address.join_address;
    def.open_recorder = open_recorder;
    good = good && ls_match_create(world, &def, &game.match, &error) == LS_OK;
    if (good)
        printf("seat %u on port %u with %s\n", seat, ls_enet_port(enet), ls_backend_name(ls_world_backend(world)));
    good = good && ls_match_leave(game.match, strtoull(argv[2], NULL, 10)) == LS_OK && play(enet, game.match);
    printf("%sstate %" PRIu64 " hash %016" PRIx64 " inputs ", error.message, ls_world_step_number(world),
           ls_world_hash(world));
    for (size_t i = 0; i < sizeof game.inputs_seen; ++i) printf("%02x", game.inputs_seen[i]);
    puts("");
    ls_match_destroy(game.match);
    ls_enet_close(enet);
    ls_world_destroy(world);
    return !good;
}
