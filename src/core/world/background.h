/* A step on another thread, and the writes that wait for it. */
#pragma once
#include "core/world/commands.h"

/* Waits for a step that is running. */
void ls_background_destroy(ls_world *world);

/* Calls a setter again, with the arguments that were kept in the order. */
typedef ls_result ls_retry(ls_world *world, const ls_order *order);

/* Keeps a command until the step ends. A setter that reads what it does not change gives a `retry`, so that it reads
 * the state that its command will meet; otherwise that is NULL. */
ls_result ls_queue_write(ls_world *world, ls_command_type type, const ls_order *order, ls_retry *retry);

/* For a setter with arrays. The queue takes `arguments`, which are from the world's allocator, or NULL if it refused.
 */
typedef ls_result ls_queued_call(ls_world *world, const void *arguments);
ls_result ls_queue_call(ls_world *world, ls_queued_call *call, void *arguments, size_t size);
