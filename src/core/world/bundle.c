#include "core/collision/contacts.h"
#include "core/world/commands.h"
#include "core/world/scenery.h"

#include <inttypes.h>
#include <lockstep/bundle.h>

typedef struct kept_command {
    ls_asset *asset;
    uint32_t type, first_word;
    bool leaves_body; /* it creates one that no later command destroys */
} kept_command;

struct ls_bundle {
    ls_observer observer;
    ls_allocator allocator;
    ls_world *workshop; /* NULL once finished */
    ls_error fault;     /* the first */
    LS_ARRAY(kept_command) commands;
    LS_ARRAY(uint64_t) words; /* their fields */
    uint32_t most_records[LS_SECTION_COUNT], asset_uses;
    bool only_creates; /* bodies and shapes */
    ls_scenery scenery;
};

static void spoil(ls_bundle *bundle, ls_result code, const char *cause)
{
    if (bundle->fault.code == LS_OK) ls_error_write(&bundle->fault, code, "%s", cause);
}

static bool creates(uint32_t type)
{
    return type == LS_COMMAND_body_create || type == LS_COMMAND_joint_create;
}

static void keep_command(ls_observer *observer, const ls_command *command)
{
    ls_bundle *bundle = (ls_bundle *)observer;
    const uint32_t size = ls_command_layout(command->type)->size, first = bundle->words.count;
    if (command->type == LS_COMMAND_world_set_settings || command->type == LS_COMMAND_world_set_layers_collide)
        spoil(bundle, LS_ERROR_INVALID, "a bundle cannot change a world's settings or layers");
    if (ls_command_is_for_deformables(command->type))
        spoil(bundle, LS_ERROR_INVALID, "a bundle cannot hold particles, cloth or soft bodies");
    if (creates(command->type) && command->fields[0] > LS_MAX_KEY)
        spoil(bundle, LS_ERROR_INVALID, "a bundle's bodies and joints need keys of your own, not 0");
    if (!LS_RESIZE(&bundle->allocator, bundle->words, (uint64_t)first + u32_divide_up(size, sizeof(uint64_t))) ||
        !LS_PUSH(&bundle->allocator, bundle->commands, ((kept_command){command->asset, command->type, first, false}))) {
        spoil(bundle, LS_ERROR_MEMORY, "out of memory");
        return;
    }
    memcpy(bundle->words.items + first, command->fields, size);
    ls_asset_retain(command->asset);
    bundle->only_creates &= command->type == LS_COMMAND_body_create || command->type == LS_COMMAND_shape_create;
    bundle->asset_uses += command->asset != NULL;
}

static void refuse_use(ls_observer *observer)
{
    spoil((ls_bundle *)observer, LS_ERROR_INVALID, "a bundle's workshop must not be stepped or restored");
}

static void after_refused_step(ls_observer *observer, ls_result result)
{
    (void)result;
    refuse_use(observer);
}

static void lose_workshop(ls_observer *observer)
{
    ls_bundle *bundle = (ls_bundle *)observer;
    /* A table grew only as far as some command needed, give or take its headroom. */
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        const ls_table *table = &bundle->workshop->state.tables[section];
        bundle->most_records[section] = bundle->only_creates ? table->count : table->capacity;
    }
    for (uint32_t i = 0; i < bundle->commands.count; ++i) {
        kept_command *kept = &bundle->commands.items[i];
        kept->leaves_body = kept->type == LS_COMMAND_body_create &&
                            find_body(&bundle->workshop->state, bundle->words.items[kept->first_word]) != LS_NONE;
    }
    bundle->workshop = NULL;
}

ls_result ls_bundle_create(const ls_allocator *allocator, ls_bundle **bundle, ls_world **workshop, ls_error *error)
{
    if (!bundle || !workshop)
        return LS_FAIL(error, LS_ERROR_INVALID, "the place for the bundle or its workshop is NULL");
    *bundle = NULL;
    ls_world_def def = ls_world_default();
    def.allocator = ls_allocator_or_default(allocator);
    def.error = error;
    LS_TRY(ls_world_create(&def, workshop));
    *bundle = ls_allocate(allocator, 1, sizeof **bundle);
    if (!*bundle) {
        ls_world_destroy(*workshop);
        *workshop = NULL;
        return LS_OUT_OF_MEMORY(error);
    }
    **bundle = (ls_bundle){.observer = {.command = keep_command,
                                        .before_step = refuse_use,
                                        .after_step = after_refused_step,
                                        .restored = refuse_use,
                                        .destroyed = lose_workshop},
                           .allocator = def.allocator,
                           .workshop = *workshop,
                           .only_creates = true};
    ls_world_add_observer(*workshop, &(*bundle)->observer);
    return LS_OK;
}

ls_result ls_bundle_finish(ls_bundle *bundle, ls_error *error)
{
    if (!bundle) return LS_FAIL(error, LS_ERROR_INVALID, "the bundle is NULL");
    ls_world *workshop = bundle->workshop;
    if (workshop && workshop->observers == &bundle->observer && !bundle->observer.next && bundle->only_creates &&
        bundle->fault.code == LS_OK && ls_scenery_make(&bundle->scenery, workshop)) {
        ls_world_remove_observer(workshop, &bundle->observer);
        lose_workshop(&bundle->observer);
    }
    ls_world_destroy(bundle->workshop);
    if (error && bundle->fault.code != LS_OK) *error = bundle->fault;
    return bundle->fault.code;
}

void ls_bundle_destroy(ls_bundle *bundle)
{
    if (!bundle) return;
    const ls_allocator allocator = bundle->allocator;
    ls_world_destroy(bundle->workshop);
    ls_scenery_free(&bundle->scenery);
    for (uint32_t i = 0; i < bundle->commands.count; ++i) ls_asset_release(bundle->commands.items[i].asset);
    LS_FREE(&allocator, bundle->commands);
    LS_FREE(&allocator, bundle->words);
    ls_release(&allocator, bundle, 1, sizeof *bundle);
}

static ls_result check_bundle(ls_world *world, const ls_bundle *bundle)
{
    LS_TRY(ls_world_check_usable(world));
    if (bundle && !bundle->workshop && bundle->fault.code == LS_OK) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "the bundle is NULL, or ls_bundle_finish has not succeeded on it");
}

static ls_result refuse_key(ls_world *world, ls_section section, uint64_t key)
{
    return LS_FAIL(&world->error, LS_ERROR_EXISTS, "key %" PRIu64 " of the bundle's %s is already in use", key,
                   ls_section_name(section));
}

static ls_result check_keys(ls_world *world, const ls_bundle *bundle)
{
    if (bundle->scenery.model) {
        const uint64_t key = ls_scenery_taken_key(&bundle->scenery, world);
        return key ? refuse_key(world, LS_SECTION_BODIES, key) : LS_OK;
    }
    for (uint32_t i = 0; i < bundle->commands.count; ++i) {
        const kept_command *kept = &bundle->commands.items[i];
        const uint64_t key = bundle->words.items[kept->first_word];
        const ls_section section = kept->type == LS_COMMAND_body_create ? LS_SECTION_BODIES : LS_SECTION_JOINTS;
        if (creates(kept->type) && find_record(&world->state, section, &key)) return refuse_key(world, section, key);
    }
    return LS_OK;
}

/* The commands succeeded in the workshop, so only a taken key or a lack of memory could stop one here. */
static ls_result make_way(ls_world *world, const ls_bundle *bundle)
{
    LS_TRY(check_keys(world, bundle));
    for (ls_section section = LS_SECTION_BODIES; section < LS_SECTION_COUNT; ++section)
        LS_TRY(ls_world_make_room(world, section,
                                  bundle->most_records[section] +
                                      (section == LS_SECTION_NOTICES ? world->state.flagged_contacts : 0)));
    ls_asset_set *assets = &world->state.archive->assets;
    if (LS_RESERVE(ls_world_allocator(world), *assets, (uint64_t)assets->count + bundle->asset_uses + 1)) return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

static void announce_commands(ls_world *world, const ls_bundle *bundle)
{
    world_new_stamp(world);
    for (uint32_t i = 0; world->observers && i < bundle->commands.count; ++i) {
        const kept_command *kept = &bundle->commands.items[i];
        ls_command command = {.type = kept->type, .asset = kept->asset};
        memcpy(command.fields, bundle->words.items + kept->first_word, ls_command_layout(kept->type)->size);
        world_new_stamp(world);
        LS_EACH_OBSERVER (observer, world) observer->command(observer, &command);
    }
}

ls_result ls_world_add_bundle(ls_world *world, const ls_bundle *bundle)
{
    LS_TRY(check_bundle(world, bundle));
    LS_TRY(make_way(world, bundle));
    /* A new shape wakes the deformables near it, which only its command sees to. */
    if (!world->state.tables[LS_SECTION_DEFORMABLES].count && ls_scenery_suits(&bundle->scenery, world)) {
        announce_commands(world, bundle);
        ls_scenery_add(&bundle->scenery, world);
        return LS_OK;
    }
    for (uint32_t i = 0; i < bundle->commands.count; ++i) {
        const kept_command *kept = &bundle->commands.items[i];
        ls_order order = {.asset = kept->asset};
        memcpy(&order.args, bundle->words.items + kept->first_word, ls_command_layout(kept->type)->size);
        LS_TRY(ls_submit(world, (ls_command_type)kept->type, &order));
    }
    return LS_OK;
}

ls_result ls_world_remove_bundle(ls_world *world, const ls_bundle *bundle)
{
    LS_TRY(check_bundle(world, bundle));
    if (!ls_contacts_reserve_notices(&world->state)) return LS_OUT_OF_MEMORY(&world->error);
    for (uint32_t i = 0; i < bundle->commands.count; ++i) {
        const ls_body body = {bundle->words.items[bundle->commands.items[i].first_word]};
        if (bundle->commands.items[i].leaves_body && ls_body_exists(world, body)) LS_TRY(ls_body_destroy(world, body));
    }
    return LS_OK;
}
