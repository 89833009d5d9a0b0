/* Networked play: lockstep, input delay and rollback for up to 16 players. See docs/networking.md.
 *
 * A match does no I/O and reads no clock. Each frame the game gives it the packets that came and the time, and sends
 * the packets that it returns. They may be lost, repeated or reordered on the way.
 *
 * Threads: using a match counts as using its world. Its callbacks run on the calling thread, within ls_match_create
 * and ls_match_update. Of the functions that change the match they may call only ls_match_emit; the
 * others are then LS_ERROR_BUSY.
 *
 * Errors: a function that fails leaves its cause for ls_match_error. */
#pragma once
#include "asset.h"
#include "replay_recorder.h"

typedef struct ls_match ls_match;

/* Each peer has a seat, which the transport or a lobby gives it. Players have those below LS_MAX_PLAYERS, and
 * spectators the rest. In a set of seats, bit N stands for seat N. */
#define LS_MAX_PLAYERS 16
#define LS_MAX_SEATS 32
#define LS_NO_SEAT UINT32_MAX

#define LS_MAX_INPUT_BYTES 64
#define LS_MAX_PACKET_BYTES 1200
#define LS_MAX_GAME_STATES 16

/* What a step is made from. Once the step is confirmed it is the same on every peer. */
typedef struct ls_match_step {
    ls_match *match; /* for ls_match_emit */
    uint64_t number;
    uint32_t players; /* the seats that have an input */
    uint32_t joined;  /* those of them that had none in the step before: give them a body */
    uint32_t left;    /* the seats that had one then, and have none now */
    uint32_t input_size;
    const void *inputs[LS_MAX_PLAYERS]; /* by seat, aligned to 8 bytes, and untrusted; all zero for an empty seat */
} ls_match_step;

/* A part of the game's own state, which is saved, restored, hashed and sent along with the world. Its bytes must be
 * equal on every peer, so they hold no pointers, no unset padding, and one byte order. */
typedef struct ls_game_state {
    const char *name;  /* for reports and replays: 1 to LS_MAX_NAME_BYTES bytes; copied */
    void *memory;      /* the bytes themselves, or else the context of the two functions */
    uint32_t size;     /* in bytes; with the functions, the most that `save` writes */
    uint32_t reserved; /* zero */
    /* Both NULL for plain memory. `save` returns how many bytes it wrote. `load` may be given another peer's bytes,
     * which are untrusted, and refuses them with any result but LS_OK. */
    uint32_t (*save)(void *memory, void *bytes, uint32_t capacity);
    ls_result (*load)(void *memory, const void *bytes, uint32_t size);
} ls_game_state;

/* The arrays are copied. The handshake compares the fields marked "shared"; the others may differ among peers. */
typedef struct ls_match_def {
    uint32_t size;
    uint32_t seat; /* this peer's; 0 */
    /* The players who start the match, and wait for each other to do so. Any other seat joins once it is running,
     * so 0 always joins. Shared among those players; 1, which is seat 0 alone. */
    uint32_t founders;
    uint32_t input_size;   /* bytes for one player and step, 1 to LS_MAX_INPUT_BYTES. Shared; 8 */
    uint64_t game_version; /* yours: change it whenever the game's rules change. Shared; 0 */
    uint64_t match_id;     /* yours: keeps out the late packets of an earlier match. Shared; 0 */

    void *context; /* for the four functions */
    /* Writes this player's input for a step over `input_size` zeros. Called once for each step, in order. Spectators
     * need none. */
    void (*read_input)(void *context, uint64_t step, void *input);
    /* Turns a step's inputs into commands and changes to the game's state; the match then steps the world.
     * It may run many times for one step, so it must read nothing but its arguments and the registered state, and
     * change nothing else. Any result but LS_OK undoes the step, and is returned by ls_match_update. */
    ls_result (*step)(void *context, ls_world *world, const ls_match_step *step);
    /* May be NULL. Makes each step a split one, and is called between its halves, under the same rules. It may read
     * the game's state, but not change it. */
    ls_result (*edit_contacts)(void *context, ls_world *world, const ls_match_step *step);
    /* May be NULL. Opens a recorder on the world, from `def` or a changed copy that keeps its mode. The match gives it
     * the inputs and game hashes, confirms its steps and closes it. Called when play starts, and for a new recording
     * whenever the state comes from another peer. */
    ls_result (*open_recorder)(void *context, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder);

    const ls_game_state *states; /* shared, in one order */
    /* Those that the game may use later, beside the world's. Any others are sent to a joiner with the state. Shared. */
    ls_asset *const *assets;
    uint32_t state_count, asset_count;

    uint32_t input_delay;     /* steps from reading an input to using it, 0 to 64; 2 */
    uint32_t rollback_window; /* steps that may be run on guessed inputs, 0 to 64. 0 is pure lockstep; 8 */
    /* Above 0, each step is followed by going back that many and running them again, and any difference is reported as
     * a desync with this peer itself. 0 to 64; 0 */
    uint32_t self_test_steps;
    uint32_t max_steps;  /* new steps in one update, beside those run again: 1 to 256; 8 */
    uint32_t timeout_ms; /* of silence, after which a player is dropped: 100 to 600,000; 3,000 */
    /* Saved states, for rollback and for desync reports. Play waits unless they cover the delay and one and a half
     * round trips. From 8 above the sum of the delay, the window and the self-test, to 256; 96 */
    uint32_t kept_states;
    /* Steps of inputs kept for joiners and spectators, who must get a state within half of them. 1,024 to 16,384;
     * 4,096 */
    uint32_t history_steps;
    uint32_t
        transfer_rate; /* bytes a second for states and past inputs, to or from one peer: 16 KiB to 2 MiB; 512 KiB */
    uint32_t max_state_size; /* bytes of a state or report from a peer, unpacked: 1 KiB to 1 GiB; 64 MiB */
    uint32_t event_types;    /* bit N for the world's events of type N; all but LS_EVENT_MOVE */
    uint32_t event_drift;    /* steps by which a rollback may move an event and leave it the same one, 0 to 64; 4 */
    /* A peer that is joining gives up after this long with no part of a leader's state, or word from the leader whose
     * state it has: see LS_NOTICE_JOIN_FAILED. 100 to 3,600,000, or 0 for never; 30,000 */
    uint32_t join_timeout_ms;
} ls_match_def;

LS_API void ls_match_def_init(ls_match_def *def, uint32_t size);

static inline ls_match_def ls_match_default(void)
{
    ls_match_def def;
    ls_match_def_init(&def, sizeof def);
    return def;
}

/* Every peer, late or not, starts from the same world and game state. From here on, change them only in `step`; between
 * updates you may read, query and draw them. The match uses the world's allocator, and must be destroyed before it.
 * LS_ERROR_INVALID names the field that is wrong. */
LS_API ls_result ls_match_create(ls_world *world, const ls_match_def *def, ls_match **match, ls_error *error);
/* Closes the recording, and tells no one: see ls_match_leave. NULL is ignored. */
LS_API void ls_match_destroy(ls_match *match);
/* Why the last call that failed did so. */
LS_API const char *ls_match_error(const ls_match *match);

/* Takes a packet. The transport vouches for the seat that it is `from`; the bytes are untrusted. `now_ns` is
 * nanoseconds on any steady clock. One that is too long or past the rate is LS_ERROR_LIMIT, and a malformed one
 * LS_ERROR_DAMAGED. The match goes on as if a refused packet had been lost. */
LS_API ls_result ls_match_receive(ls_match *match, uint32_t from, const void *bytes, size_t size, uint64_t now_ns);

/* Rolls back if a guess was wrong, runs the steps that are due, and makes the packets to send. Call it every frame, in
 * every phase. After LS_ERROR_MEMORY or an error from `step`, there are still packets and events, and the next update
 * takes up the work; until then the world may be failed or within a step. */
LS_API ls_result ls_match_update(ls_match *match, uint64_t now_ns);

typedef struct ls_packet {
    uint32_t to;   /* a seat. If the transport has no one there, throw the packet away */
    uint32_t size; /* at most LS_MAX_PACKET_BYTES */
    const void *bytes;
} ls_packet;

/* What the last update gave to send, valid until the next. */
LS_API const ls_packet *ls_match_packets(const ls_match *match, uint32_t *count);

/* Leaves once the state with that number is confirmed by all, or at once if it is 0 or past. Keep updating until
 * LS_MATCH_ENDED; the world is then at its last confirmed state. If all name one state, all end on it. */
LS_API ls_result ls_match_leave(ls_match *match, uint64_t state);

/* The leader may drop any other player, who will join again unless the seat is closed. Other peers may drop only one
 * who has timed out, so as to play on in LS_MATCH_CUT_OFF; if that player is in fact alive, the match splits in two.
 * LS_ERROR_NOT_FOUND if the seat has no other player; LS_ERROR_INVALID if this peer may not. */
LS_API ls_result ls_match_drop(ls_match *match, uint32_t seat);
/* The seats that may join or watch while this peer leads; at first, all. */
LS_API ls_result ls_match_set_open_seats(ls_match *match, uint32_t seats);

/* Fetches that player's confirmed state, and puts it in place of this peer's, which plays on meanwhile.
 * LS_NOTICE_STATE_LOADED tells when. LS_ERROR_NOT_FOUND if the seat has no other player, or for a spectator is not the
 * leader; LS_ERROR_INVALID unless this peer is catching up, playing or watching. */
LS_API ls_result ls_match_resynchronize(ls_match *match, uint32_t seat);
