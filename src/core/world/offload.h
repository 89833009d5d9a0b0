/* How the core reaches the GPU back end, which src/gpu/ implements.
 *
 * The host keeps every slot, id, key and link, and all resting records. What a step changes in an awake record stays on
 * the device, and the host's copy is *stale* until it is fetched, as are the bounds of that body's shapes. Whatever
 * reads or writes a record fetches it first; the page marks then say what to send back. */
#pragma once
#include "core/base/error.h"

#include <lockstep/world.h>

typedef struct ls_offload ls_offload;

/* All the records of those kinds; a joint's frame and axes go with it. */
enum { LS_FETCH_NOTHING = 0, LS_FETCH_BODIES = 1, LS_FETCH_JOINTS = 2, LS_FETCH_CONTACTS = 4, LS_FETCH_ALL = 7 };

typedef enum ls_fetch_scope {
    LS_FETCH_BODY,
    LS_FETCH_JOINT,       /* with its bodies */
    LS_FETCH_SURROUNDINGS /* a body, its joints and contacts, and their other bodies */
} ls_fetch_scope;

enum { LS_FIRST_HALF = 1, LS_SECOND_HALF = 2, LS_WHOLE_STEP = 3 };

bool ls_offload_is_available(void);
/* Gives the world an `offload`, if the machine has its GPU. The device is opened later. */
ls_result ls_offload_create(ls_world *world);
/* Takes it away again. Unless all was fetched, the state is then fit only to be replaced. */
void ls_offload_destroy(ls_world *world);
/* Drops the device's copy of a state that has been replaced. */
void ls_offload_forget(ls_world *world);

/* Any threads may call these two at once. If they cannot fetch, the world has failed. A key need not exist. */
ls_result ls_offload_fetch(const ls_world *world, uint32_t kinds);
ls_result ls_offload_fetch_one(const ls_world *world, ls_fetch_scope scope, uint64_t key);

/* False if the section is the host's to hash. */
bool ls_offload_hash(ls_world *world, uint32_t section, uint64_t *hash);

/* Before a step: puts the world on the same device as `leader`, which is itself or has been admitted. */
ls_result ls_offload_admit(ls_world *world, const ls_world *leader);
/* Runs those halves for worlds that share a device. Each world's `fault` then says whether it went well. */
void ls_offload_step(ls_world *const *worlds, uint32_t count, uint32_t halves);
