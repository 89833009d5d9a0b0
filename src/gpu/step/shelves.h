/* The deformables' arrays that stay on a world's device. What to send is found by comparing with a copy of what is
 * there, so no command, restore or step on the processor has to report its changes. */
#pragma once
#include "gpu/step/offload.h"
#include "modules/deformable/executor.h"

/* Makes the device's bytes from `first` to `end` those of `bytes`, and returns its array. NULL if out of memory. */
void *ls_shelve(ls_world *world, ls_lasting_name name, const unsigned char *bytes, size_t first, size_t end);
/* Waits, and brings them back. False if the device has failed, and `bytes` are then as they were. */
bool ls_fetch_shelved(ls_world *world, ls_lasting_name name, unsigned char *bytes, size_t first, size_t end);
