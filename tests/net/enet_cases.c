/* The ENet transport, with several peers in one process on loopback. .ci/network runs them as separate processes. */
#include "net/network.h"
#include "transport/enet/transport.h"

#include <lockstep/enet.h>

#include <time.h>

static ls_enet_def on_loopback(const ls_enet *door)
{
    ls_enet_def def = ls_enet_default();
    def.bind_address = "127.0.0.1";
    def.join_address = door ? "127.0.0.1" : NULL;
    def.join_port = ls_enet_port(door);
    return def;
}

static ls_enet *transports[LS_MAX_SEATS];

static void run_frame(network *net)
{
    net->now_ms += 8;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (transports[seat])
            EXPECT(ls_enet_update(transports[seat], net->peers[seat].match, net->now_ms * 1000000) == LS_OK);
    nanosleep(&(struct timespec){0, 2000000}, NULL);
}

static ls_result enter(network *net, ls_enet_def def, uint32_t *seat)
{
    ls_enet *enet = NULL;
    ck_assert_int_eq(ls_enet_open(&def, &enet, NULL), LS_OK);
    ls_result result = LS_ERROR_BUSY;
    for (int i = 0; i < 5000 && (result = ls_enet_wait_for_seat(enet, 0, seat, NULL)) == LS_ERROR_BUSY; ++i)
        run_frame(net);
    if (result != LS_OK) {
        ls_enet_close(enet);
        return result;
    }
    transports[*seat] = enet;
    net->founders = !def.join_address;
    peer_start(net, *seat);
    const uint32_t phase = def.spectator ? LS_MATCH_WATCHING : LS_MATCH_PLAYING;
    for (int i = 0; i < 5000 && status_of(net, *seat).phase != phase; ++i) run_frame(net);
    ck_assert_uint_eq(status_of(net, *seat).phase, phase);
    return LS_OK;
}

static void close_seat(network *net, uint32_t seat)
{
    ls_enet_close(transports[seat]);
    transports[seat] = NULL;
    peer_stop(net, seat);
}

START_TEST(any_peer_is_a_way_in_and_to_the_welcome_even_after_the_host_has_gone)
{
    network *net = network_create(1, 1, 0, 0);
    uint32_t seat = LS_NO_SEAT;
    unsigned char welcome[LS_MAX_WELCOME_BYTES];
    for (size_t i = 0; i < sizeof welcome; ++i) welcome[i] = (unsigned char)(i * 7);
    ls_enet_def host = on_loopback(NULL);
    host.welcome = welcome;
    host.welcome_size = sizeof welcome;
    for (uint32_t i = 0; i < 3; ++i) {
        ck_assert_int_eq(enter(net, i ? on_loopback(transports[i - 1]) : host, &seat), LS_OK);
        ck_assert_uint_eq(seat, i);
    }
    ls_enet_def def = on_loopback(transports[0]);
    def.seat = 2;
    ck_assert_int_eq(enter(net, def, &seat), LS_ERROR_LIMIT);

    close_seat(net, 0);
    for (int i = 0; i < 5000 && status_of(net, 2).players != 6; ++i) run_frame(net);
    def = on_loopback(transports[2]);
    def.seat = 0;
    for (int i = 0; i < 50; ++i) run_frame(net);
    ck_assert(enter(net, def, &seat) == LS_OK && seat == 0 && status_of(net, 0).leader == 1);
    def = on_loopback(transports[1]);
    def.spectator = 1;
    ck_assert(enter(net, def, &seat) == LS_OK && seat == LS_MAX_PLAYERS);
    for (seat = 0; seat < LS_MAX_SEATS; ++seat) {
        uint32_t size;
        const void *bytes = ls_enet_welcome(transports[seat], &size);
        ck_assert(transports[seat] ? size == sizeof welcome && memcmp(bytes, welcome, size) == 0 : !bytes && !size);
    }

    const uint64_t goal = status_of(net, 1).step + 30;
    for (int i = 0; i < 5000 && status_of(net, 0).agreed < goal; ++i) run_frame(net);
    ck_assert(status_of(net, 0).agreed >= goal && status_of(net, 0).players == 7 && !status_of(net, 0).desyncs);
    for (seat = 0; seat < LS_MAX_SEATS; ++seat) close_seat(net, seat);
    network_destroy(net);
}
END_TEST

START_TEST(the_directory_is_repeated_and_cannot_move_a_connected_seat)
{
    network *net = network_create(1, 1, 0, 0);
    uint32_t seat = LS_NO_SEAT;
    for (uint32_t i = 0; i < 3; ++i) ck_assert_int_eq(enter(net, on_loopback(transports[0]), &seat), LS_OK);
    const ENetAddress hosts_own = transports[1]->seats[0].address;
    transports[0]->seats[2].address = hosts_own;
    transports[0]->seats[3] = (ls_enet_seat){.taken = true, .address = hosts_own};
    for (int i = 0; i < 1000 && !transports[1]->seats[3].taken; ++i) run_frame(net);
    ck_assert(transports[1]->seats[3].taken);
    ck_assert_uint_eq(transports[1]->seats[2].address.port, ls_enet_port(transports[2]));
    for (seat = 0; seat < 3; ++seat) close_seat(net, seat);
    network_destroy(net);
}
END_TEST

START_TEST(a_bad_definition_or_a_taken_port_is_named)
{
    ls_enet *first = NULL, *second = NULL;
    ls_error error;
    ls_enet_def def = on_loopback(NULL);
    ck_assert_int_eq(ls_enet_open(&def, &first, &error), LS_OK);
    def.port = ls_enet_port(first);
    ck_assert_int_eq(ls_enet_open(&def, &second, &error), LS_ERROR_IO);
    EXPECT_TEXT(error.message, "cannot listen on UDP port");
    def.port = 70000;
    ck_assert_int_eq(ls_enet_open(&def, &second, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "65535");
    def = on_loopback(NULL);
    def.welcome = "";
    def.welcome_size = LS_MAX_WELCOME_BYTES + 1;
    ck_assert_int_eq(ls_enet_open(&def, &second, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "welcome");

    /* The first is never updated, so it does not answer. */
    def = on_loopback(first);
    uint32_t seat;
    ck_assert_int_eq(ls_enet_open(&def, &second, &error), LS_OK);
    ck_assert_int_eq(ls_enet_wait_for_seat(second, 30, &seat, &error), LS_ERROR_BUSY);
    ls_enet_close(first);
    ls_enet_close(second);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_peer_is_a_way_in_and_to_the_welcome_even_after_the_host_has_gone);
    tcase_add_test(tests, the_directory_is_repeated_and_cannot_move_a_connected_seat);
    tcase_add_test(tests, a_bad_definition_or_a_taken_port_is_named);
}
