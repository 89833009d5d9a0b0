/* Random commands of every kind, many of them invalid, in spells that are followed by calm so that bodies also sleep.
 * A step's commands depend only on the seed and the step's number, so they can be given again after a rollback. */
#pragma once
#include <lockstep/lockstep.h>

/* The assets before the mesh are hulls. */
enum { CHAOS_MESH = 3, CHAOS_FIELD, CHAOS_ASSETS };

typedef struct chaos {
    uint64_t seed;
    ls_position origin;
    ls_asset *assets[CHAOS_ASSETS];
} chaos;

chaos chaos_create(uint64_t seed);
void chaos_destroy(chaos *source);

/* Gives the commands of the world's next step. Returns a digest of their results. */
uint64_t chaos_apply(const chaos *source, ls_world *world);
/* Runs that step, often split and with its contacts edited. */
void chaos_step(const chaos *source, ls_world *world);
