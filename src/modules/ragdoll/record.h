/* A ragdoll's part of the state is only its key and its size. The rest is its bodies and joints, which the public
 * functions make and drive with the core's commands. */
#pragma once
#include "core/world/module.h"

#include <lockstep/ragdoll.h>

/* Also the arguments of its commands. */
typedef struct ls_ragdoll_record {
    uint64_t ragdoll;
    uint32_t bone_count, kind;
} ls_ragdoll_record;

/* With a message. The world must be between steps. */
ls_result ls_find_ragdoll(ls_world *world, ls_ragdoll ragdoll, ls_ragdoll_record *record);

bool ls_rewind_struck_ragdolls(ls_world *world);
