/* Random commands of every kind, many of them invalid, in spells that are followed by calm so that bodies also sleep.
 * A step's commands depend only on the seed, the step's number and the state, so they can be given again after a
 * rollback. The torture test fails if a command of the table is never accepted here, or never refused. */
#pragma once
#include "support/transcript.h"

#include <lockstep/lockstep.h>

/* The assets before the mesh are hulls. */
enum { CHAOS_MESH = 3, CHAOS_FIELD, CHAOS_FRACTURE, CHAOS_SOLID, CHAOS_SOFT, CHAOS_ASSETS };

/* How a step with no edits and no queued writes is run. */
typedef enum chaos_manner { CHAOS_WHOLE, CHAOS_SPLIT, CHAOS_BACKGROUND } chaos_manner;

#define CHAOS_GUEST_KEYS (UINT64_C(1) << 40)

typedef struct chaos {
    uint64_t seed;
    uint32_t keys;      /* how many the commands choose among */
    uint32_t crowd;     /* bodies that are heaped up in step 0 */
    bool violent;       /* values go to the ends of their ranges */
    bool peopled;       /* most commands are for characters */
    bool motorised;     /* or for vehicles */
    bool linked;        /* or for articulations and ragdolls */
    bool deformed;      /* or for deformables */
    bool terrain_aside; /* so that few bodies meet its triangles, which cost most of a step */
    /* A guest has keys above CHAOS_GUEST_KEYS, and leaves alone the counter, the settings and the floor. */
    bool guest;
    ls_asset *assets[CHAOS_ASSETS];

    /* The rest must change nothing. */
    ls_position origin;
    bool backwards; /* the order in which the crowd is created */
    chaos_manner manner;
    transcript *transcript; /* may be NULL */
} chaos;

chaos chaos_create(uint64_t seed);
void chaos_destroy(chaos *source);

/* Gives the commands of the world's next step. Returns a digest of their results. */
uint64_t chaos_apply(const chaos *source, ls_world *world);
/* Runs that step: often split, with its contacts edited, and sometimes in the background, with writes queued. */
void chaos_step(const chaos *source, ls_world *world);
/* Asks a few queries of any kind, for the transcript and the world's recorders. Each `round` has others. */
void chaos_ask(const chaos *source, ls_world *world, uint32_t round);

static inline bool chaos_is_guest(uint64_t key)
{
    /* A part's key has its owner's above a number of 16 bits. */
    return (key >= LS_FIRST_PART_KEY ? key >> 16 & (16 * CHAOS_GUEST_KEYS - 1) : key) / CHAOS_GUEST_KEYS == 1;
}
