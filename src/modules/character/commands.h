/* What the module's commands give the rest of it. */
#pragma once
#include "core/world/module.h"
#include "modules/character/record.h"

/* Refuses the core's commands that would move a character or reshape it behind the controller's back. */
ls_result ls_character_check_command(ls_world *world, ls_command_type type, const ls_order *order);
