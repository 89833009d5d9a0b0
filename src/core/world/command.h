/* Every change to a world is a command. The public setters build one and execute it; so does the replay player. */
#pragma once
#include "core/state/fields.h"

#include <lockstep/asset.h>
#include <lockstep/world.h>

typedef struct ls_command {
    uint32_t type;   /* files name commands by their layouts, so the numbers may change between releases */
    ls_asset *asset; /* what the layout's LS_FIELD_ASSET names, if it has one and that is not zero */
    uint64_t fields[LS_MAX_RECORD_SIZE / 8]; /* a record of the command's layout */
} ls_command;

uint32_t ls_command_type_count(void);
/* Its name is the command's, such as "body_apply_impulse". A field that holds a body's key is "body" or "body_*". */
const ls_layout *ls_command_layout(uint32_t type);

/* Whether it is between ls_world_collide and ls_world_solve. */
bool ls_world_is_mid_step(const ls_world *world);

/* Validates, tells the observers, and applies. Keys and numbers given as 0 are resolved in place. */
ls_result ls_world_execute(ls_world *world, ls_command *command);
