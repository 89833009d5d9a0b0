#include "transport.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONNECTIONS = 2 * LS_MAX_SEATS, MOST_WAITING_BYTES = 1 << 20, MOST_EVENTS_IN_A_FRAME = 8192, POLL_MS = 10 };

static ls_result fail(ls_error *error, ls_result code, const char *what, const char *subject)
{
    if (!error) return code;
    error->code = code;
    (void)snprintf(error->message, sizeof error->message, "%s%s", what, subject);
    return code;
}

void ls_enet_def_init(ls_enet_def *def, uint32_t size)
{
    const ls_enet_def defaults = {.size = size, .seat = LS_NO_SEAT};
    if (!def || size < sizeof size) return;
    memset(def, 0, size);
    memcpy(def, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static ls_result check_def(const ls_enet_def *def, ls_error *error)
{
    const char *fault = NULL;
    if (def->port > UINT16_MAX || def->join_port > UINT16_MAX || (def->join_address && !def->join_port))
        fault = "a port is at most 65535, and join_address needs join_port";
    else if (def->seat != LS_NO_SEAT && (def->seat >= LS_MAX_SEATS || (def->spectator && def->seat < LS_MAX_PLAYERS)))
        fault = "there is no such seat";
    else if (!def->join_address && (def->spectator || (def->seat != LS_NO_SEAT && def->seat != 0)))
        fault = "a host plays in seat 0";
    else if (def->welcome_size > LS_MAX_WELCOME_BYTES || (def->welcome_size && (!def->welcome || def->join_address)))
        fault = "only a host has a welcome, of at most 1,024 bytes, and it cannot be NULL";
    return fault ? fail(error, LS_ERROR_INVALID, "the ls_enet_def is wrong: ", fault) : LS_OK;
}

static ls_result start(ls_enet *enet, const ls_enet_def *def, ls_error *error)
{
    ENetAddress address = {ENET_HOST_ANY, (enet_uint16)def->port};
    if (def->bind_address && enet_address_set_host(&address, def->bind_address) != 0)
        return fail(error, LS_ERROR_IO, "cannot find the address ", def->bind_address);
    if (def->join_address) {
        if (enet_address_set_host(&enet->door.address, def->join_address) != 0)
            return fail(error, LS_ERROR_IO, "cannot find the address ", def->join_address);
        enet->door.address.port = (enet_uint16)def->join_port;
        enet->request = ls_enet_request(def->seat, def->spectator);
        enet->seat = enet->leader = LS_NO_SEAT;
    }
    if (def->welcome_size) memcpy(enet->welcome, def->welcome, def->welcome_size);
    enet->welcome_size = def->welcome_size;
    enet->host = enet_host_create(&address, MOST_CONNECTIONS, CHANNELS, 0, 0);
    if (!enet->host) {
        char port[16];
        (void)snprintf(port, sizeof port, "%u", (unsigned)def->port);
        return fail(error, LS_ERROR_IO, "cannot listen on UDP port ", port);
    }
    enet->host->maximumPacketSize = LS_MAX_PACKET_BYTES;
    enet->host->maximumWaitingData = MOST_WAITING_BYTES;
    return LS_OK;
}

ls_result ls_enet_open(const ls_enet_def *def, ls_enet **enet, ls_error *error)
{
    if (!enet) return fail(error, LS_ERROR_INVALID, "the place for the transport is NULL", "");
    *enet = NULL;
    if (!def || def->size <= offsetof(ls_enet_def, welcome) || def->size > sizeof *def)
        return fail(error, LS_ERROR_INVALID, "the ls_enet_def is wrong: ", "start it from ls_enet_default");
    ls_enet_def whole = ls_enet_default();
    memcpy(&whole, def, def->size);
    ls_result result = check_def(&whole, error);
    if (result != LS_OK) return result;
    if (enet_initialize() != 0) return fail(error, LS_ERROR_IO, "the system's sockets cannot be used", "");
    ls_enet *made = calloc(1, sizeof *made);
    if (!made) {
        enet_deinitialize();
        return fail(error, LS_ERROR_MEMORY, "out of memory", "");
    }
    result = start(made, &whole, error);
    if (result == LS_OK)
        *enet = made;
    else
        ls_enet_close(made);
    return result;
}

void ls_enet_close(ls_enet *enet)
{
    if (!enet) return;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (enet->seats[seat].peer) enet_peer_disconnect_now(enet->seats[seat].peer, 0);
    if (enet->host) enet_host_destroy(enet->host);
    free(enet);
    enet_deinitialize();
}

uint32_t ls_enet_port(const ls_enet *enet)
{
    return enet ? enet->host->address.port : 0;
}

/* With no match yet, its packets are lost, and it will ask for them again. */
static void pump(ls_enet *enet, ls_match *match, uint64_t now_ns, uint32_t wait_ms)
{
    ENetEvent event;
    for (int i = 0; i < MOST_EVENTS_IN_A_FRAME && enet_host_service(enet->host, &event, i ? 0 : wait_ms) > 0; ++i) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) ls_enet_on_connect(enet, event.peer, event.data);
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) ls_enet_on_disconnect(enet, event.peer);
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        const uint32_t from = ls_enet_seat_of(enet, event.peer);
        if (event.channelID == DIRECTORY_CHANNEL)
            ls_enet_on_message(enet, event.peer, event.packet);
        else if (match && from != LS_NO_SEAT)
            ls_match_receive(match, from, event.packet->data, event.packet->dataLength, now_ns);
        enet_packet_destroy(event.packet);
    }
}

ls_result ls_enet_wait_for_seat(ls_enet *enet, uint32_t wait_ms, uint32_t *seat, ls_error *error)
{
    if (!enet || !seat) return fail(error, LS_ERROR_INVALID, "the transport or the place for the seat is NULL", "");
    enet->refused = false;
    for (const uint32_t start_ms = enet_time_get(); enet->seat == LS_NO_SEAT;) {
        ls_enet_tend(enet);
        pump(enet, NULL, 0, wait_ms < POLL_MS ? wait_ms : POLL_MS);
        if (enet->seat != LS_NO_SEAT) break;
        if (enet->refused) return fail(error, LS_ERROR_LIMIT, "the match has no such seat free", "");
        if (enet_time_get() - start_ms >= wait_ms) return fail(error, LS_ERROR_BUSY, "the match has not answered", "");
    }
    *seat = enet->seat;
    return LS_OK;
}

const void *ls_enet_welcome(const ls_enet *enet, uint32_t *size)
{
    const bool has_one = enet && enet->seat != LS_NO_SEAT && enet->welcome_size;
    if (size) *size = has_one ? enet->welcome_size : 0;
    return has_one ? enet->welcome : NULL;
}

static void send_packets(ls_enet *enet, const ls_match *match)
{
    uint32_t count;
    const ls_packet *packets = ls_match_packets(match, &count);
    for (uint32_t i = 0; i < count; ++i) {
        ENetPeer *peer = enet->seats[packets[i].to].peer;
        if (!peer || peer->state != ENET_PEER_STATE_CONNECTED) continue;
        ENetPacket *packet = enet_packet_create(packets[i].bytes, packets[i].size, ENET_PACKET_FLAG_UNSEQUENCED);
        if (packet && enet_peer_send(peer, MATCH_CHANNEL, packet) != 0) enet_packet_destroy(packet);
    }
}

ls_result ls_enet_update(ls_enet *enet, ls_match *match, uint64_t now_ns)
{
    if (!enet || !match) return LS_ERROR_INVALID;
    pump(enet, match, now_ns, 0);
    const ls_result result = ls_match_update(match, now_ns);
    send_packets(enet, match);

    ls_match_status status = {.size = sizeof status};
    ls_match_get_status(match, &status);
    enet->players = status.players;
    if (status.leader != LS_NO_SEAT && status.leader != enet->leader) {
        enet->leader = status.leader;
        enet->directory_changed = true;
    }
    ls_enet_tend(enet);
    enet_host_flush(enet->host);
    return result;
}
