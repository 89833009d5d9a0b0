/* Runs a world's bodies in immediate mode. They are copied to arrays, which alone are simulated; the world's own become
 * kinematic puppets of those, so that they can be recorded and viewed. It uses only the public headers. */
#pragma once
#include <lockstep/lockstep.h>

enum { PUPPETS_MOST_SHAPES = 4096, PUPPETS_MOST_CONTACTS = 1 << 18 };

/* The game hash under which a recording holds the arrays as each step leaves them. */
#define PUPPETS_HASH_NAME "lockstep.immediate"

typedef struct puppeteer puppeteer;

/* Copies the bodies, shapes, joints and filters, and changes nothing. The arrays take the world's back end, or the best
 * of the processor's. LS_ERROR_UNSUPPORTED if the world has something that immediate mode lacks. */
ls_result puppeteer_create(ls_world *world, puppeteer **made, ls_error *error);
/* NULL is ignored. */
void puppeteer_destroy(puppeteer *self);

/* Steps the arrays alone. */
ls_result puppeteer_advance(puppeteer *self, ls_error *error);
/* Of the poses, velocities, contact points and impulses, and joints' forces. It is the same in any byte order. */
uint64_t puppeteer_hash(const puppeteer *self);
/* Steps the arrays, and then the world, whose bodies follow them exactly. `recorder` may be NULL. */
ls_result puppeteer_step(puppeteer *self, ls_world *world, ls_recorder *recorder, ls_error *error);

/* ls_replay_verify repeats only the puppets' moves. Call this when that has passed, with the same arguments but no
 * NULL: if puppeteer_step recorded the replay from state 0, it steps the arrays again and compares their hashes. */
ls_result puppets_verify(ls_replay *replay, const char *name, const ls_verify_def *def, ls_verification *verification,
                         ls_difference *difference, ls_error *error);
