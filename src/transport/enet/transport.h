/* Every player is connected to every other seat. A seat is an address, as the leader's directory gives it. */
#pragma once
#include <lockstep/enet.h>
#include <lockstep/match_status.h>

#include <enet/enet.h>

enum { MATCH_CHANNEL, DIRECTORY_CHANNEL, CHANNELS };

typedef struct ls_enet_seat {
    bool taken;
    ENetAddress address;
    ENetPeer *peer;    /* connected, or being called */
    uint32_t since_ms; /* when it was given out, or last lost its connection */
    uint32_t called_ms;
} ls_enet_seat;

struct ls_enet {
    ENetHost *host;
    uint32_t seat;   /* LS_NO_SEAT until it is given */
    uint32_t leader; /* whose directory is believed */
    uint32_t players;
    ls_enet_seat seats[LS_MAX_SEATS];
    bool directory_changed;
    uint32_t published_ms;
    uint32_t welcome_size;
    unsigned char welcome[LS_MAX_WELCOME_BYTES]; /* every peer keeps it, as any may come to lead */

    /* Until it has a seat. */
    ls_enet_seat door;
    uint32_t request;
    bool refused;
};

/* directory.c */
uint32_t ls_enet_request(uint32_t seat, bool spectator);
/* LS_NO_SEAT for a stranger. */
uint32_t ls_enet_seat_of(const ls_enet *enet, const ENetPeer *peer);
void ls_enet_on_connect(ls_enet *enet, ENetPeer *peer, uint32_t request);
void ls_enet_on_disconnect(ls_enet *enet, const ENetPeer *peer);
void ls_enet_on_message(ls_enet *enet, ENetPeer *peer, const ENetPacket *message);
/* Calls those who are not connected, and sends the directory if it is due. */
void ls_enet_tend(ls_enet *enet);
