/* The joints' share of chaos.h. */
#pragma once
#include "support/dice.h"

/* A joint of any type, and a few changes to it. */
ls_result chaos_create_joint(dice *d, uint64_t key, ls_body a, ls_body b);
/* Any command on a joint, which is usually one that exists. */
ls_result chaos_change_joint(dice *d);
