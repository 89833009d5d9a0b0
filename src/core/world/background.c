/* Only the step's thread touches the state while it runs. The phase, the error, the observers and all that is here but
 * `job` and `succeeded` stay the caller's. */
#include "core/world/background.h"

#include "core/base/platform.h"
#include "core/world/body_view.h"

typedef struct queued_write {
    ls_command_type type;
    ls_retry *retry;
    ls_order order; /* it holds a reference to its asset */

    ls_queued_call *call; /* in place of all that */
    void *arguments;
    size_t size;
} queued_write;

typedef enum job { IDLE, STEP, QUIT } job;

struct ls_background {
    ls_monitor *monitor;
    ls_thread *thread;
    job job;
    bool succeeded;
    ls_body_view view;
    LS_ARRAY(queued_write) queue;
};

static void set_job(ls_background *background, job next)
{
    ls_monitor_lock(background->monitor);
    background->job = next;
    ls_monitor_wake_all(background->monitor);
    ls_monitor_unlock(background->monitor);
}

static job wait_while(ls_background *background, job current)
{
    ls_monitor_lock(background->monitor);
    while (background->job == current) ls_monitor_wait(background->monitor);
    const job next = background->job;
    ls_monitor_unlock(background->monitor);
    return next;
}

static void run_steps(void *argument)
{
    ls_world *world = argument;
    while (wait_while(world->background, IDLE) == STEP) {
        world->background->succeeded = ls_step_run(world);
        set_job(world->background, IDLE);
    }
}

void ls_background_destroy(ls_world *world)
{
    ls_background *background = world->background;
    const ls_allocator *allocator = ls_world_allocator(world);
    if (!background) return;
    if (world->phase == LS_RUNNING) ls_world_step_end(world, NULL, 0, NULL);
    if (background->thread) {
        set_job(background, QUIT);
        ls_thread_join(background->thread, allocator);
    }
    if (background->monitor) ls_monitor_destroy(background->monitor, allocator);
    ls_body_view_free(&background->view, world);
    LS_FREE(allocator, background->queue);
    ls_release(allocator, background, 1, sizeof *background);
}

static ls_result prepare(ls_world *world)
{
    const ls_allocator *allocator = ls_world_allocator(world);
    if (!world->background) world->background = ls_allocate_zeroed(allocator, 1, sizeof(ls_background));
    ls_background *background = world->background;
    if (!background || !ls_body_view_update(&background->view, world)) return LS_OUT_OF_MEMORY(&world->error);
    if (!LS_HAS_THREADS) return LS_OK;
    if (!background->monitor) background->monitor = ls_monitor_create(allocator);
    if (background->monitor && !background->thread) background->thread = ls_thread_start(run_steps, world, allocator);
    if (background->thread) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_MEMORY, "the system or the allocator refused a thread for the step");
}

ls_result ls_world_step_begin(ls_world *world)
{
    LS_TRY(ls_step_admit(world, LS_BETWEEN_STEPS));
    LS_TRY(ls_world_explain_unreadable_in(world, LS_FETCH_BODIES, &world->error));
    LS_TRY(prepare(world));
    ls_step_open(world);
    world->view = world->background->view.world;
    world->phase = LS_RUNNING;
    if (LS_HAS_THREADS)
        set_job(world->background, STEP);
    else
        world->background->succeeded = ls_step_run(world);
    return LS_OK;
}

static bool leaves_name_to_world(ls_command_type type, const ls_order *order)
{
    if (type == LS_COMMAND_shape_create) return !order->args.shape_create.number;
    if (type == LS_COMMAND_joint_create) return !order->args.joint_create.joint;
    return type == LS_COMMAND_body_create && !order->args.body_create.body;
}

ls_result ls_queue_write(ls_world *world, ls_command_type type, const ls_order *order, ls_retry *retry)
{
    ls_background *background = world->background;
    if (leaves_name_to_world(type, order))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "%s: choose its key or number yourself while a step is running",
                       ls_command_layout(type)->name);
    if (!LS_RESERVE(ls_world_allocator(world), background->queue, (uint64_t)background->queue.count + 1) ||
        !ls_body_view_write(&background->view, type, *order))
        return LS_OUT_OF_MEMORY(&world->error);
    if (order->asset) ls_asset_retain(order->asset);
    background->queue.items[background->queue.count++] = (queued_write){.type = type, .retry = retry, .order = *order};
    return LS_OK;
}

ls_result ls_queue_call(ls_world *world, ls_queued_call *call, void *arguments, size_t size)
{
    const queued_write write = {.call = call, .arguments = arguments, .size = size};
    if (arguments && LS_PUSH(ls_world_allocator(world), world->background->queue, write)) return LS_OK;
    ls_release(ls_world_allocator(world), arguments, 1, size);
    return LS_OUT_OF_MEMORY(&world->error);
}

static ls_result give(ls_world *world, queued_write *write)
{
    const ls_result result = write->call    ? write->call(world, write->arguments)
                             : write->retry ? write->retry(world, &write->order)
                                            : ls_submit(world, write->type, &write->order);
    ls_asset_release(write->order.asset);
    ls_release(ls_world_allocator(world), write->arguments, 1, write->size);
    return result;
}

static uint32_t give_writes(ls_world *world, ls_write_error *errors, uint32_t capacity)
{
    uint32_t refused = 0;
    for (uint32_t i = 0; i < world->background->queue.count; ++i) {
        const ls_result result = give(world, &world->background->queue.items[i]);
        if (result == LS_OK) continue;
        if (refused < capacity) errors[refused] = (ls_write_error){i, world->error};
        ++refused;
    }
    world->background->queue.count = 0;
    return refused;
}

ls_result ls_world_step_end(ls_world *world, ls_write_error *errors, uint32_t capacity, uint32_t *count)
{
    if (count) *count = 0;
    LS_TRY(ls_world_check_phase(world, LS_RUNNING));
    if (LS_HAS_THREADS) wait_while(world->background, STEP);
    const ls_result result = ls_step_close(world, world->background->succeeded);
    const uint32_t refused = give_writes(world, errors, errors ? capacity : 0);
    if (count) *count = refused;
    return result;
}
