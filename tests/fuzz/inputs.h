/* The forms of input that the seeds and the targets agree on. */
#pragma once
#include <stdint.h>

/* An asset input is one of these bytes, perhaps with COOK_ON_GRID, and then bytes to load or numbers to cook. */
enum { ASSET_LOAD, ASSET_COOK_HULL, ASSET_COOK_MESH, ASSET_COOK_FIELD, ASSET_WAYS };
/* Each number is a byte and not a float, which makes for many equal and coplanar points. */
enum { COOK_ON_GRID = ASSET_WAYS };
/* A mesh is cooked as a solid mesh. */
enum { COOK_AS_SOLID = 2 * ASSET_WAYS };
/* Or as a cloth. */
enum { COOK_AS_CLOTH = 4 * ASSET_WAYS };
/* Or as a soft mesh. */
enum { COOK_AS_SOFT = 8 * ASSET_WAYS };

/* A replay input is this, and then the stream's records with no flushes, checks or compression. */
typedef struct replay_input {
    uint8_t flags;
    uint8_t seek;      /* where to seek and, by bit 6, how; from 128, what to copy; with a twin, the range to verify */
    uint8_t twin_flip; /* the replay is compared with a twin, whose byte at `twin_at` has these bits flipped */
    uint8_t twin_at[2];
} replay_input;

enum {
    REPLAY_WHOLE_FILE = 1 << 0, /* the rest is a file as it is */
    REPLAY_FINISHED = 1 << 1,   /* it gets an index and a trailer */
    /* With no header of its own, it gets this release's, so that few mutations are spent on the field tables: */
    REPLAY_TRACED = 1 << 2,
    REPLAY_WATCHED = 1 << 3,
    REPLAY_FOREIGN = 1 << 4, /* another physics revision, under which keyframes are not held to their hashes */
    /* It is checked, logged, exported or extracted from, as `seek` chooses. */
    REPLAY_INSPECTED = 1 << 5
};

enum { INSPECT_CHECK, INSPECT_LOG, INSPECT_CSV, INSPECT_GLTF, INSPECT_EXTRACT, INSPECT_WAYS };

enum { REPLAY_WATCHED_BODY = 3 };
