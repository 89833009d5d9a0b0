#include "support/twin.h"

#include "support/dice.h"
#include "support/host_modes.h"
#include "support/worlds.h"

#include "core/base/memory.h"
#include "core/base/scalar.h"
#include "core/world/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Farther than bodies can fly in a trial. */
#define GUESTS_DISTANCE (100000 * LS_FIXED_ONE)

enum { MOST_ASSETS_IN_USE = 64 };

bool twins_favour_the_gpu;

void twin_fail(const twin *self, uint64_t step, const char *fault)
{
    ck_abort_msg("seed %" PRIu64 ", step %" PRIu64 ": %s\n  The twin's last ordeal was %s. To repeat it: "
                 "scripts/torture --seed %" PRIu64 " --steps 1%s",
                 self->commands.seed, step, fault, self->last_ordeal, self->commands.seed,
                 twins_favour_the_gpu ? " --stand-in" : "");
}

static uint64_t now(const twin *self)
{
    return ls_world_step_number(self->world);
}

static void require(const twin *self, bool condition, const char *fault)
{
    if (!condition) twin_fail(self, now(self), fault);
}

static void succeed(const twin *self, ls_result result)
{
    require(self, result == LS_OK, ls_world_error(self->world));
}

static uint32_t roll(twin *self, uint32_t limit)
{
    return (uint32_t)ls_random_below(&self->random, limit);
}

static void *allocate_dirty(void *context, size_t size)
{
    (void)context;
    void *memory = ls_allocate(NULL, 1, size);
    return memory ? memset(memory, 0xff, size) : NULL;
}

static void release_dirty(void *context, void *memory, size_t size)
{
    (void)context;
    ls_release(NULL, memory, 1, size);
}

static ls_world *make_world(twin *self, const ls_settings *settings)
{
    ls_world_def def = ls_world_default();
    if (settings) def.settings = *settings;
    if (twins_favour_the_gpu) {
        def.backend = LS_BACKEND_CUDA;
        def.gpu_block_size = 1 + roll(self, 1024);
    }
    if (roll(self, 2)) def.allocator = (ls_allocator){NULL, allocate_dirty, release_dirty};
    ls_world *world = NULL;
    succeed(self, ls_world_create(&def, &world));
    return world;
}

static void give_commands(twin *self)
{
    if (self->guests.seed && now(self) % 4 == 0) chaos_apply(&self->guests, self->world);
    chaos_apply(&self->commands, self->world);
}

static void mispredict(twin *self)
{
    chaos wrong = self->commands;
    wrong.crowd = 0;
    for (uint32_t steps = roll(self, 3); steps > 0; --steps) {
        /* Several steps' commands at once change much that the restore must undo. */
        for (uint32_t rounds = roll(self, 4); rounds > 0; --rounds) {
            wrong.seed = roll(self, UINT32_MAX);
            chaos_apply(&wrong, self->world);
        }
        chaos_step(&wrong, self->world);
    }
    if (roll(self, 2)) chaos_apply(&wrong, self->world);
    if (!roll(self, 16)) succeed(self, ls_world_collide(self->world));
}

static void mispredict_and_return(twin *self)
{
    succeed(self, ls_world_save(self->world, &self->scratch));
    mispredict(self);
    succeed(self, ls_world_restore(self->world, self->scratch));
}

static void keep_snapshot(twin *self)
{
    ls_snapshot **slot = &self->kept[roll(self, TWIN_SNAPSHOTS)];
    if (!self->has_commands) {
        succeed(self, ls_world_save(self->world, slot));
    } else if (!roll(self, 4)) {
        ls_snapshot_destroy(*slot);
        *slot = NULL;
    }
}

static void roll_back(twin *self)
{
    const uint64_t reached = now(self);
    const ls_snapshot *from = self->kept[roll(self, TWIN_SNAPSHOTS)];
    if (!from) return;
    if (ls_snapshot_step_number(from) + TWIN_HISTORY <= reached) {
        succeed(self, ls_world_save(self->world, &self->scratch));
        succeed(self, ls_world_restore(self->world, from));
        if (roll(self, 2)) mispredict(self);
        succeed(self, ls_world_restore(self->world, self->scratch));
        return;
    }
    if (roll(self, 2)) mispredict(self);
    succeed(self, ls_world_restore(self->world, from));
    for (;;) {
        require(self, ls_world_hash(self->world) == self->hashes[now(self) % TWIN_HISTORY],
                "after a rollback, this state has another hash");
        if (now(self) < reached || self->has_commands) give_commands(self);
        if (now(self) == reached) return;
        chaos_step(&self->commands, self->world);
    }
}

static void load_into(twin *self, ls_world *other)
{
    const size_t size = ls_world_serialized_size(self->world);
    void *bytes = malloc(size);
    succeed(self, ls_world_serialize(self->world, bytes, size));
    /* Some commands cook assets of their own. */
    ls_asset *assets[CHAOS_ASSETS + MOST_ASSETS_IN_USE];
    memcpy(assets, self->commands.assets, sizeof self->commands.assets);
    const uint32_t in_use = ls_world_assets(self->world, assets + CHAOS_ASSETS, MOST_ASSETS_IN_USE);
    require(self, in_use <= MOST_ASSETS_IN_USE, "it uses too many assets");
    const ls_result result = ls_world_deserialize(other, bytes, size, assets, CHAOS_ASSETS + in_use);
    free(bytes);
    require(self, result == LS_OK, ls_world_error(other));
}

static void reload(twin *self)
{
    load_into(self, self->world);
}

static void move_house(twin *self)
{
    ls_world *other = make_world(self, NULL);
    if (roll(self, 2)) {
        load_into(self, other);
    } else {
        succeed(self, ls_world_save(self->world, &self->scratch));
        require(self, ls_world_restore(other, self->scratch) == LS_OK, ls_world_error(other));
    }
    ls_world_destroy(self->world);
    self->world = other;
}

static void rebuild(twin *self)
{
    succeed(self, ls_world_rebuild(self->world));
}

static void reserve(twin *self)
{
    const uint32_t count = roll(self, 32);
    succeed(self,
            ls_world_reserve(self->world, &(ls_capacity){sizeof(ls_capacity), count, count, count, count, count}));
}

static void change_back_end(twin *self)
{
    ls_backend last = LS_BACKEND_SCALAR;
    while (ls_backend_name(last + 1)) ++last;
    const ls_backend backend = LS_BACKEND_SCALAR + roll(self, last);
    if (ls_backend_available(backend)) succeed(self, ls_world_set_backend(self->world, backend));
}

static void change_broad_phase(twin *self)
{
    ls_region regions[3];
    const uint32_t kind = roll(self, LS_BROAD_PHASE_MULTI_BOX + 1);
    dice d = dice_for(&self->commands, self->world, roll(self, UINT32_MAX));
    for (size_t i = 0; i < LS_COUNT_OF(regions); ++i) {
        const ls_fixed half = (1 + roll(self, 16)) * LS_FIXED_ONE / 4;
        const ls_position center = place(&d), extent = {half, half, half};
        regions[i] = (ls_region){ls_fixed_vec3_sub(center, extent), ls_fixed_vec3_add(center, extent)};
    }
    succeed(self,
            ls_world_set_broad_phase(self->world, kind, regions,
                                     kind == LS_BROAD_PHASE_MULTI_BOX ? roll(self, LS_COUNT_OF(regions) + 1) : 0));
}

/* It costs no threads, and still has the work divided for them. */
static void run_backwards(void *context, ls_job *job, void *argument, uint32_t count)
{
    (void)context;
    while (count > 0) {
        set_host_mode((int)(count % HOST_MODES));
        job(argument, --count);
    }
}

static void change_threads(twin *self)
{
    self->world->always_use_threads = roll(self, 4) != 0;
    if (self->commands.crowd > KEYS ? roll(self, 2) : !roll(self, 32))
        succeed(self, ls_world_set_thread_count(self->world, 1 + roll(self, 4)));
    else
        succeed(self, ls_world_set_jobs(self->world, &(ls_job_system){NULL, run_backwards, 1 + roll(self, 8)}));
}

static void change_float_mode(twin *self)
{
    self->float_mode = (int)roll(self, HOST_MODES);
    set_host_mode(self->float_mode);
}

static void look(twin *self)
{
    ls_draw_def def = ls_draw_default();
    def.parts = roll(self, 8) ? LS_DRAW_ALL & ~LS_DRAW_SHAPES : LS_DRAW_ALL;
    def.origin = self->commands.origin;
    ls_error error = {0};
    require(self, ls_world_draw(self->world, &def, NULL, 0, NULL, &error) == LS_OK, error.message);
    chaos_ask(&self->commands, self->world, 2 + roll(self, 50));
}

/* Each leaves the state as it was. */
static const struct {
    const char *name;
    uint32_t in_a_thousand;
    void (*suffer)(twin *self);
} ordeals[] = {
    {"a snapshot", 200, keep_snapshot},
    {"a rollback", 35, roll_back},
    {"a misprediction", 25, mispredict_and_return},
    {"a portable save and load", 6, reload},
    {"a move to a new world", 3, move_house},
    {"a rebuild", 8, rebuild},
    {"a reservation", 2, reserve},
    {"another back end", 30, change_back_end},
    {"another broad phase", 15, change_broad_phase},
    {"other threads", 15, change_threads},
    {"another float mode", 30, change_float_mode},
    {"a drawing and more queries", 5, look},
};

static void suffer_something(twin *self)
{
    uint32_t chance = roll(self, 1000);
    for (size_t i = 0; i < LS_COUNT_OF(ordeals); chance -= ordeals[i++].in_a_thousand) {
        if (chance >= ordeals[i].in_a_thousand) continue;
        /* Taking the hash clears marks, so it is not always taken. */
        const uint64_t before = roll(self, 2) ? ls_world_hash(self->world) : 0;
        if (ordeals[i].suffer != keep_snapshot) self->last_ordeal = ordeals[i].name;
        ordeals[i].suffer(self);
        require(self, !before || ls_world_hash(self->world) == before, "an ordeal changed the hash");
        return;
    }
}

void twin_play(twin *self, transcript *answers)
{
    chaos heard = self->commands;
    heard.transcript = answers;
    heard.manner = roll(self, 128) ? (chaos_manner)roll(self, CHAOS_SPLIT + 1) : CHAOS_BACKGROUND;
    set_host_mode(self->float_mode);
    if (twins_favour_the_gpu && !roll(self, 4)) succeed(self, ls_world_set_backend(self->world, LS_BACKEND_CUDA));
    self->hashes[now(self) % TWIN_HISTORY] = ls_world_hash(self->world);

    /* A crowd is stepped only a few times. */
    const uint32_t rounds = self->commands.crowd > KEYS ? 3 : 1;
    self->has_commands = false;
    for (uint32_t i = 0; i < rounds; ++i) suffer_something(self);
    chaos_ask(&heard, self->world, 0);
    self->commands.transcript = answers;
    give_commands(self);
    self->commands.transcript = NULL;
    self->has_commands = true;
    for (uint32_t i = 0; i < rounds; ++i) suffer_something(self);
    chaos_ask(&heard, self->world, 1);
    chaos_step(&heard, self->world);

    const unsigned left = host_mode_bits();
    set_host_mode(self->float_mode);
    const bool kept = left == host_mode_bits();
    set_host_mode(0);
    require(self, kept, "the caller's float mode was changed");
}

void twin_start(twin *self, const chaos *commands, const ls_settings *settings)
{
    *self = (twin){.commands = *commands, .random = ls_random_from_seed(~commands->seed), .last_ordeal = "none"};
    self->commands.transcript = NULL;
    self->commands.backwards = roll(self, 2);
    /* Violence reaches the edge of the world, and any bystander. */
    if (!commands->violent && roll(self, 2)) {
        const ls_fixed reach = (999000000 * LS_FIXED_ONE) >> (roll(self, 2) ? 0 : roll(self, 60));
        self->commands.origin.x = ls_random_fixed(&self->random, -reach, reach);
        self->commands.origin.y = ls_random_fixed(&self->random, -reach, reach);
        self->commands.origin.z = ls_random_fixed(&self->random, -reach, reach);
    }
    if (!commands->violent && !roll(self, 3)) {
        self->guests = self->commands;
        self->guests.seed = 1 + roll(self, UINT32_MAX);
        self->guests.guest = true;
        self->guests.keys = 1 + roll(self, 8);
        self->guests.crowd = roll(self, 8);
        self->guests.origin.x += GUESTS_DISTANCE;
    }
    self->world = make_world(self, settings);
    change_threads(self);
    self->float_mode = (int)roll(self, HOST_MODES);
    if (!roll(self, 16)) succeed(self, ls_recorder_open_memory(self->world, NULL, &self->recorder));
}

static void verify_recording(const twin *self)
{
    ls_error error = {0};
    ls_replay *replay = NULL;
    size_t size = 0;
    require(self, ls_recorder_finish(self->recorder, &error) == LS_OK, error.message);
    const void *bytes = ls_recorder_bytes(self->recorder, &size);
    require(self, ls_replay_open_memory(bytes, size, "its recording", NULL, &replay, &error) == LS_OK, error.message);
    require(self, ls_replay_verify(replay, NULL, NULL, NULL, &error) == LS_OK, error.message);
    ls_replay_close(replay);
}

void twin_finish(twin *self)
{
    if (self->recorder) verify_recording(self);
    ls_recorder_close(self->recorder);
    ls_world_destroy(self->world);
    ls_snapshot_destroy(self->scratch);
    for (int i = 0; i < TWIN_SNAPSHOTS; ++i) ls_snapshot_destroy(self->kept[i]);
}

bool twin_is_identical(const twin *self)
{
    return !self->guests.seed && !self->commands.origin.x && !self->commands.origin.y && !self->commands.origin.z;
}
