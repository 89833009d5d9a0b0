/* Who is at which address. The leader gives out the seats, and any other peer sends a newcomer on to it. */
#include "transport.h"

#include <string.h>

/* What a caller says as it connects, above a byte for the seat that it wants. */
enum { MEMBER = 0x4c530100, NEWCOMER = 0x4c530200, ANY_PLAYER = 0xfe, ANY_SPECTATOR = 0xff };
/* A directory has the receiver's seat, the sender's, and then a seat and an address for each other peer. */
enum { DIRECTORY, GO_TO, NO_SEAT_FREE, WELCOME };
enum { ADDRESS_BYTES = 6, ENTRY_BYTES = 1 + ADDRESS_BYTES, HEAD_BYTES = 3 };
enum { DIRECTORY_INTERVAL_MS = 1000 };
enum { CALL_INTERVAL_MS = 500, LEAST_TIMEOUT_MS = 2000, MOST_TIMEOUT_MS = 4000, FORGET_MS = 120000 };

uint32_t ls_enet_request(uint32_t seat, bool spectator)
{
    if (seat != LS_NO_SEAT) return NEWCOMER | seat;
    return NEWCOMER | (spectator ? ANY_SPECTATOR : ANY_PLAYER);
}

static bool is_same_address(ENetAddress a, ENetAddress b)
{
    return a.host == b.host && a.port == b.port;
}

static bool is_loopback(ENetAddress address)
{
    return ENET_NET_TO_HOST_32(address.host) >> 24 == 127;
}

static void put_address(unsigned char *at, ENetAddress address)
{
    memcpy(at, &address.host, 4); /* in the network's byte order already */
    at[4] = (unsigned char)address.port;
    at[5] = (unsigned char)(address.port >> 8);
}

static ENetAddress take_address(const unsigned char *at, const ENetPeer *sender)
{
    ENetAddress address = {0, (enet_uint16)(at[4] | at[5] << 8)};
    memcpy(&address.host, at, 4);
    /* That peer is on the sender's machine, which need not be this one. */
    if (is_loopback(address)) address.host = sender->address.host;
    return address;
}

static void send_message(ENetPeer *peer, const unsigned char *bytes, size_t size)
{
    ENetPacket *message = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    if (message && enet_peer_send(peer, DIRECTORY_CHANNEL, message) != 0) enet_packet_destroy(message);
}

static uint32_t seat_at(const ls_enet *enet, ENetAddress address)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (enet->seats[seat].taken && seat != enet->seat && is_same_address(enet->seats[seat].address, address))
            return seat;
    return LS_NO_SEAT;
}

uint32_t ls_enet_seat_of(const ls_enet *enet, const ENetPeer *peer)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (enet->seats[seat].peer == peer) return seat;
    return LS_NO_SEAT;
}

static void set_seat(ls_enet *enet, uint32_t seat, bool taken, ENetAddress address)
{
    ls_enet_seat *entry = &enet->seats[seat];
    if (entry->taken == taken && (!taken || is_same_address(entry->address, address))) return;
    if (entry->peer) enet_peer_disconnect_now(entry->peer, 0);
    *entry = (ls_enet_seat){taken, address, NULL, enet_time_get(), enet_time_get() - CALL_INTERVAL_MS};
}

static bool is_connected(const ls_enet_seat *entry)
{
    return entry->peer && entry->peer->state == ENET_PEER_STATE_CONNECTED;
}

static bool is_free(const ls_enet *enet, uint32_t seat)
{
    return seat != enet->seat && !is_connected(&enet->seats[seat]) && !(enet->players >> seat & 1);
}

/* One that was never taken comes first, as the last holder of another may yet come back. */
static uint32_t choose_seat(const ls_enet *enet, uint32_t wanted)
{
    if (wanted < LS_MAX_SEATS) return is_free(enet, wanted) ? wanted : LS_NO_SEAT;
    const uint32_t first = wanted == ANY_SPECTATOR ? LS_MAX_PLAYERS : 0;
    for (int reuse = 0; reuse < 2; ++reuse)
        for (uint32_t seat = first; seat < first + LS_MAX_PLAYERS; ++seat)
            if (is_free(enet, seat) && (reuse || !enet->seats[seat].taken)) return seat;
    return LS_NO_SEAT;
}

static void attach(ls_enet *enet, uint32_t seat, ENetPeer *peer)
{
    ls_enet_seat *entry = &enet->seats[seat];
    if (entry->peer && entry->peer != peer) enet_peer_disconnect_now(entry->peer, 0);
    entry->peer = peer;
    enet->directory_changed = true;
}

/* It goes ahead of the directory that gives the seat, on the same ordered channel. */
static void send_welcome(const ls_enet *enet, ENetPeer *peer)
{
    unsigned char bytes[1 + LS_MAX_WELCOME_BYTES] = {WELCOME};
    memcpy(bytes + 1, enet->welcome, enet->welcome_size);
    send_message(peer, bytes, 1 + enet->welcome_size);
}

static void meet_newcomer(ls_enet *enet, ENetPeer *peer, uint32_t wanted)
{
    unsigned char answer[1 + ADDRESS_BYTES] = {NO_SEAT_FREE};
    if (enet->leader == enet->seat) {
        uint32_t seat = seat_at(enet, peer->address);
        if (seat == LS_NO_SEAT) seat = choose_seat(enet, wanted);
        if (seat != LS_NO_SEAT) {
            set_seat(enet, seat, true, peer->address);
            attach(enet, seat, peer);
            send_welcome(enet, peer);
            return;
        }
    } else {
        answer[0] = GO_TO;
        put_address(answer + 1, enet->seats[enet->leader].address);
    }
    send_message(peer, answer, sizeof answer);
    enet_peer_disconnect_later(peer, 0);
}

static void configure(ENetPeer *peer)
{
    enet_peer_timeout(peer, 0, LEAST_TIMEOUT_MS, MOST_TIMEOUT_MS);
}

void ls_enet_on_connect(ls_enet *enet, ENetPeer *peer, uint32_t request)
{
    configure(peer);
    /* ENet would answer a rising round trip by dropping packets, and the match needs every one. */
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    if (peer == enet->door.peer) return;
    const uint32_t seat = seat_at(enet, peer->address);
    if (enet->seat != LS_NO_SEAT && (request & ~UINT32_C(0xff)) == NEWCOMER)
        meet_newcomer(enet, peer, request & 0xff);
    else if (seat != LS_NO_SEAT && (request == MEMBER || enet->seats[seat].peer == peer))
        attach(enet, seat, peer);
    else
        enet_peer_disconnect_now(peer, 0); /* if its introduction is still on the way, it will call again */
}

void ls_enet_on_disconnect(ls_enet *enet, const ENetPeer *peer)
{
    if (enet->door.peer == peer) enet->door.peer = NULL;
    const uint32_t seat = ls_enet_seat_of(enet, peer);
    if (seat != LS_NO_SEAT) enet->seats[seat].peer = NULL;
}

static void take_directory(ls_enet *enet, ENetPeer *peer, const unsigned char *bytes, size_t size)
{
    const uint32_t own = bytes[1], sender = bytes[2];
    if (own >= LS_MAX_SEATS || sender >= LS_MAX_PLAYERS || own == sender || (size - HEAD_BYTES) % ENTRY_BYTES) return;
    if (peer == enet->door.peer) {
        enet->seat = own;
        enet->leader = sender;
        enet->seats[sender] = (ls_enet_seat){true, peer->address, peer, enet_time_get(), enet_time_get()};
        enet->door = (ls_enet_seat){0};
    }
    if (own != enet->seat || sender != enet->leader || ls_enet_seat_of(enet, peer) != sender) return;
    /* A seat that is connected keeps its address, or the leader could take its place and give its inputs. */
    for (const unsigned char *entry = bytes + HEAD_BYTES; entry < bytes + size; entry += ENTRY_BYTES)
        if (entry[0] < LS_MAX_SEATS && entry[0] != own && entry[0] != sender && !is_connected(&enet->seats[entry[0]]))
            set_seat(enet, entry[0], true, take_address(entry + 1, peer));
}

void ls_enet_on_message(ls_enet *enet, ENetPeer *peer, const ENetPacket *message)
{
    const unsigned char *bytes = message->data;
    const size_t size = message->dataLength;
    if (size >= HEAD_BYTES && bytes[0] == DIRECTORY) take_directory(enet, peer, bytes, size);
    if (!size || peer != enet->door.peer) return;
    if (bytes[0] == WELCOME && size <= 1 + LS_MAX_WELCOME_BYTES) {
        enet->welcome_size = (uint32_t)size - 1;
        memcpy(enet->welcome, bytes + 1, enet->welcome_size);
    }
    if (size != 1 + ADDRESS_BYTES) return;
    if (bytes[0] == NO_SEAT_FREE) enet->refused = true;
    if (bytes[0] == GO_TO) enet->door.address = take_address(bytes + 1, peer);
}

static void send_directory(const ls_enet *enet, uint32_t to)
{
    unsigned char bytes[HEAD_BYTES + LS_MAX_SEATS * ENTRY_BYTES] = {DIRECTORY, (unsigned char)to,
                                                                    (unsigned char)enet->seat};
    size_t size = HEAD_BYTES;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        if (!enet->seats[seat].taken || (seat >= LS_MAX_PLAYERS && to >= LS_MAX_PLAYERS)) continue;
        bytes[size] = (unsigned char)seat;
        put_address(bytes + size + 1, enet->seats[seat].address);
        size += ENTRY_BYTES;
    }
    send_message(enet->seats[to].peer, bytes, size);
}

static void call(ls_enet *enet, ls_enet_seat *entry, uint32_t request)
{
    if (entry->peer || enet_time_get() - entry->called_ms < CALL_INTERVAL_MS) return;
    entry->called_ms = enet_time_get();
    entry->peer = enet_host_connect(enet->host, &entry->address, CHANNELS, request);
    if (entry->peer) configure(entry->peer);
}

/* Of two peers the higher seat calls. The lower sends it one byte, which ENet ignores and which opens its own NAT to
 * that call. */
static void reach(ls_enet *enet, uint32_t seat)
{
    ls_enet_seat *entry = &enet->seats[seat];
    const uint32_t now = enet_time_get();
    if (is_connected(entry)) entry->since_ms = now;
    if (now - entry->since_ms > FORGET_MS) return;
    if (seat < enet->seat) {
        call(enet, entry, MEMBER);
    } else if (!entry->peer && now - entry->called_ms >= CALL_INTERVAL_MS) {
        char nothing = 0;
        const ENetBuffer knock = {.data = &nothing, .dataLength = 1};
        enet_socket_send(enet->host->socket, &entry->address, &knock, 1);
        entry->called_ms = now;
    }
}

void ls_enet_tend(ls_enet *enet)
{
    if (enet->seat == LS_NO_SEAT) {
        call(enet, &enet->door, enet->request);
        return;
    }
    /* It is repeated, as a peer ignores it until it knows who leads, and until an old connection has closed. */
    const bool due = enet->directory_changed || enet_time_get() - enet->published_ms >= DIRECTORY_INTERVAL_MS;
    const bool publishes = due && enet->leader == enet->seat;
    if (publishes) enet->published_ms = enet_time_get();
    enet->directory_changed = false;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        if (!enet->seats[seat].taken) continue;
        reach(enet, seat);
        if (publishes && is_connected(&enet->seats[seat])) send_directory(enet, seat);
    }
}
