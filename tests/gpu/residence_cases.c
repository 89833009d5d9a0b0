/* The state stays on the GPU: a step moves only what changed, and the host never acts on a record that is stale. */
#include "gpu_worlds.h"
#include "support/chaos.h"
#include "support/expect.h"

#include "core/world/commands.h"
#include "gpu/step/offload.h"

enum { STACK_HEIGHT = 3, FEW_STACKS = 16, MANY_STACKS = 400 };

/* Stacks that never sleep, and that report their contacts. Returns the top of the last. */
static ls_body add_stacks(ls_world *world, int count)
{
    ls_settings settings = ls_world_default().settings;
    settings.sleep = 0;
    must(ls_world_set_settings(world, &settings));
    ls_shape_def cube = unit_cube();
    cube.flags |= LS_SHAPE_CONTACT_EVENTS | LS_SHAPE_HIT_EVENTS;
    ls_body top = add_floor(world, 0.5f);
    for (int i = 0; i < count * STACK_HEIGHT; ++i) {
        const int stack = i / STACK_HEIGHT, row = stack / 20;
        top = add_dynamic(world, cube, 2 * (stack % 20) - 20, 0.5 + i % STACK_HEIGHT, 2 * row - 20);
    }
    return top;
}

typedef struct traffic {
    uint64_t bytes, waits, graphs;
} traffic;

static traffic traffic_since(const ls_world *world, ls_gpu_stats before)
{
    const ls_gpu_stats now = gpu_stats_of(world);
    return (traffic){now.uploaded_bytes + now.downloaded_bytes - before.uploaded_bytes - before.downloaded_bytes,
                     now.waits - before.waits, now.graphs - before.graphs};
}

typedef enum habit { ONLY_STEPS, HASHES, STEERS, SPAWNS, HABITS } habit;

static void play_step(ls_world *world, habit how, ls_body player)
{
    if (how == STEERS) must(ls_body_apply_force(world, player, (ls_vec3){-state_of(world, player).velocity.x, -1, 0}));
    if (how == SPAWNS) add_dynamic(world, unit_cube(), 30, 0.5, 2.0 * (double)ls_world_step_number(world));
    run_steps(world, 1);
    if (how == HASHES) EXPECT(ls_world_hash(world) != 0);
}

static traffic traffic_of_a_step(int stacks, habit how)
{
    ls_world *world = new_gpu_world(0);
    const ls_body player = add_stacks(world, stacks);
    /* Past the growth of any buffer. */
    for (int step = 0; step < 6; ++step) play_step(world, how, player);
    const ls_gpu_stats before = gpu_stats_of(world);
    play_step(world, how, player);
    const traffic moved = traffic_since(world, before);
    ck_assert_uint_ge(stats_of(world).solved_contacts, (uint64_t)stacks * STACK_HEIGHT);
    ls_world_destroy(world);
    return moved;
}

START_TEST(a_steady_step_moves_no_more_in_a_large_world_than_in_a_small_one)
{
    const traffic small = traffic_of_a_step(FEW_STACKS, (habit)_i), large = traffic_of_a_step(MANY_STACKS, (habit)_i);
    const uint64_t state = (sizeof(ls_body_record) + sizeof(ls_contact_record)) * MANY_STACKS * STACK_HEIGHT;
    /* A new shape goes up with the others of its page. */
    const uint64_t page = _i == SPAWNS ? LS_PAGE_RECORDS * (sizeof(ls_shape_record) + 2 * sizeof(ls_shape_link)) : 0;
    const uint64_t most_waits[HABITS] = {3, 4, 4, 9};
    ck_assert_uint_le(large.bytes, small.bytes + page);
    ck_assert_uint_lt(large.bytes, state / 200 + page);
    ck_assert_uint_le(large.waits, most_waits[_i]);
    ck_assert_uint_eq(large.graphs, 1);
}
END_TEST

/* Each is steered by what it reads, and hashed, as in training. */
static traffic traffic_of_worlds(uint32_t count, uint64_t *launches)
{
    ls_world *worlds[64];
    ls_body players[64];
    ls_gpu_stats before = {0};
    for (uint32_t i = 0; i < count; ++i) players[i] = add_stacks(worlds[i] = new_gpu_world(0), 2);
    for (int step = 0; step < 6; ++step) {
        before = gpu_stats_of(worlds[0]);
        must(ls_worlds_step(worlds, count, NULL));
        for (uint32_t i = 0; i < count; ++i) {
            EXPECT(ls_world_hash(worlds[i]) != 0);
            must(ls_body_apply_force(worlds[i], players[i],
                                     (ls_vec3){-state_of(worlds[i], players[i]).velocity.x, -1, 0}));
        }
    }
    const traffic moved = traffic_since(worlds[0], before);
    *launches = gpu_stats_of(worlds[0]).launches - before.launches;
    ck_assert_uint_eq(gpu_stats_of(worlds[0]).worlds, count);
    for (uint32_t i = 0; i < count; ++i) ls_world_destroy(worlds[i]);
    return moved;
}

START_TEST(many_worlds_take_the_launches_and_round_trips_of_one)
{
    uint64_t launches[2];
    const traffic one = traffic_of_worlds(1, &launches[0]), many = traffic_of_worlds(64, &launches[1]);
    ck_assert_uint_eq(many.waits, one.waits);
    ck_assert_uint_eq(launches[1], launches[0]);
}
END_TEST

START_TEST(the_rows_on_the_device_are_the_bodies)
{
    ls_world *world = new_gpu_world(0);
    const ls_body top = add_stacks(world, 2), gone = add_dynamic(world, unit_cube(), 5, 9, 5);
    uint32_t row, free_row;
    run_steps(world, 3);
    must(ls_body_get_gpu_row(world, top, &row));
    must(ls_body_get_gpu_row(world, gone, &free_row));
    must(ls_body_set_velocity(world, top, (ls_vec3){1, 2, 3}));
    must(ls_body_destroy(world, gone));
    ls_gpu_bodies view = {.size = sizeof view};
    must(ls_world_get_gpu_bodies(world, &view));

    unsigned char *rows = malloc((size_t)view.count * view.stride);
    ls_device *device = world->offload->gpu->device;
    const void *address = (const void *)(uintptr_t)view.address; /* NOLINT(performance-no-int-to-ptr) */
    ls_device_download(device, rows, address, (size_t)view.count * view.stride);
    finish(device);
    const ls_body_state state = state_of(world, top);
    const unsigned char *body = rows + (size_t)row * view.stride;
    ck_assert_mem_eq(body + view.key_offset, &top.key, sizeof top.key);
    ck_assert_mem_eq(body + view.position_offset, &state.position, sizeof state.position);
    ck_assert_mem_eq(body + view.rotation_offset, &state.rotation, sizeof state.rotation);
    ck_assert_mem_eq(body + view.velocity_offset, &((ls_vec3){1, 2, 3}), sizeof(ls_vec3));
    ck_assert_mem_eq(body + view.angular_velocity_offset, &state.angular_velocity, sizeof(ls_vec3));
    ck_assert_mem_eq(rows + (size_t)free_row * view.stride + view.key_offset, &(uint64_t){0}, sizeof(uint64_t));
    free(rows);

    must(ls_world_set_backend(world, LS_BACKEND_BEST));
    ck_assert_int_eq(ls_world_get_gpu_bodies(world, &view), LS_ERROR_UNSUPPORTED);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_call_that_names_a_world_twice_steps_none)
{
    ls_world *world = new_gpu_world(0), *other = new_world(), *worlds[] = {world, other, world, NULL};
    ls_result results[3];
    ck_assert_int_eq(ls_worlds_step(worlds, 3, results), LS_ERROR_INVALID);
    ck_assert_int_eq(results[1], LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(other), "world 2 of the call is named twice");
    ck_assert_int_eq(ls_worlds_step(worlds + 1, 3, NULL), LS_ERROR_INVALID);
    ck_assert_uint_eq(ls_world_step_number(world) + ls_world_step_number(other), 0);
    ls_world_destroy(world);
    ls_world_destroy(other);
}
END_TEST

/* The torture test's worlds have modules and bullets, and it reads them whole, so little in them is ever stale. Here
 * its commands are passed on without those, to worlds that are only hashed. */
typedef struct relay {
    ls_observer observer;
    const ls_world *source;
    ls_world *reference, *world;
} relay;

static void pass_on(ls_observer *observer, const ls_command *given)
{
    const relay *self = (relay *)observer;
    if (given->type >= LS_FIRST_MODULE_COMMAND || ls_world_is_mid_step(self->source)) return;
    ls_order order;
    ls_command command = *given;
    memcpy(&order.args, given->fields, ls_command_layout(given->type)->size);
    if (given->type == LS_COMMAND_body_create) order.args.body_create.options.flags &= ~(uint32_t)LS_BODY_BULLET;
    if (given->type == LS_COMMAND_body_set_options) order.args.options.options.flags &= ~(uint32_t)LS_BODY_BULLET;
    memcpy(command.fields, &order.args, ls_command_layout(given->type)->size);
    ls_command again = command;
    EXPECT(ls_world_execute(self->reference, &command) == ls_world_execute(self->world, &again));
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

static void ignore_result(ls_observer *observer, ls_result result)
{
    (void)observer, (void)result;
}

START_TEST(worlds_that_are_never_read_whole_keep_the_processors_hashes)
{
    enum { STEPS = 250, WORLDS = 2 };
    chaos sources[WORLDS];
    relay relays[WORLDS];
    ls_world *origins[WORLDS], *worlds[WORLDS];
    for (int i = 0; i < WORLDS; ++i) {
        sources[i] = chaos_create((uint64_t)_i * WORLDS + (uint64_t)i + 1);
        relays[i] = (relay){{.command = pass_on,
                             .before_step = ignore,
                             .after_step = ignore_result,
                             .restored = ignore,
                             .destroyed = ignore},
                            origins[i] = new_world(),
                            new_world(),
                            worlds[i] = new_gpu_world(0)};
        ls_world_add_observer(origins[i], &relays[i].observer);
    }
    for (int step = 0; step < STEPS; ++step) {
        for (int i = 0; i < WORLDS; ++i) {
            chaos_apply(&sources[i], origins[i]);
            run_steps(origins[i], 1);
            run_steps(relays[i].reference, 1);
        }
        must(ls_worlds_step(worlds, WORLDS, NULL));
        for (int i = 0; i < WORLDS; ++i)
            if (step + 1 == STEPS || ls_world_hash(worlds[i]) != ls_world_hash(relays[i].reference))
                expect_same_state(relays[i].reference, worlds[i]);
    }
    for (int i = 0; i < WORLDS; ++i) {
        ls_world_destroy(origins[i]);
        ls_world_destroy(relays[i].reference);
        ls_world_destroy(worlds[i]);
        chaos_destroy(&sources[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_steady_step_moves_no_more_in_a_large_world_than_in_a_small_one, 0, HABITS);
    tcase_add_test(tests, many_worlds_take_the_launches_and_round_trips_of_one);
    tcase_add_test(tests, the_rows_on_the_device_are_the_bodies);
    tcase_add_test(tests, a_call_that_names_a_world_twice_steps_none);
    tcase_add_loop_test(tests, worlds_that_are_never_read_whole_keep_the_processors_hashes, 0, 2);
}
