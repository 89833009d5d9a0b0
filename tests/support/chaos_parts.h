/* What the parts of chaos.h share. */
#pragma once
#include "support/dice.h"

/* For dice_for. The last two are each the first of a range. */
enum { FOR_COMMANDS, FOR_THE_STEP, FOR_QUERIES, FOR_THE_CROWD = 100 };

/* Gives a command, or a few that belong together, and returns the last one's result. */
typedef ls_result chaos_command(dice *d);

chaos_command chaos_any_command, chaos_direct_character;
chaos_command chaos_direct_vehicle, chaos_direct_linkage;
/* Notes the command's result, and may give it again with other values in its fields. */
void chaos_give(dice *d, chaos_command *command);

chaos_command chaos_destroy_something;
ls_asset *chaos_cook_fracture(void);

chaos_command chaos_direct_deformable;
ls_result chaos_create_cloth(dice *d, ls_deformable deformable);
ls_result chaos_direct_cloth(dice *d, ls_deformable deformable);
ls_deformable chaos_any_deformable(dice *d);
ls_deformable_def chaos_deformable_def(dice *d, ls_deformable deformable);

void chaos_gather_crowd(const chaos *source, ls_world *world);

ls_asset *chaos_cook_soft(void);
ls_result chaos_create_soft_body(dice *d, ls_deformable body);
ls_result chaos_direct_soft_body(dice *d, ls_deformable body);
