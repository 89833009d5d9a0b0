#pragma once
#include <stdint.h>

/* Steps a random scene in immediate mode, and a twin far away that keeps changing its back end, float mode and scratch
 * memory, and steps other scenes in between. Any difference fails the test. */
void torture_immediate_mode(uint64_t seed, uint32_t steps);
