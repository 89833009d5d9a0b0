#include "core/dynamics/step_constants.h"
#include "modules/immediate/context.h"

static ls_result load_contact(ls_immediate *immediate, uint32_t slot, ls_error *error)
{
    const ls_immediate_contact *given = &immediate->scene.contacts[slot];
    ls_contact_cache cache;
    if (!given->point_count) return LS_OK;
    LS_CHECK_RESERVED(given->reserved, "ls_immediate_contact", error);
    const ls_contact_record *record = &cache.record;
    if (!read_cache(given->cache, sizeof cache, &cache) || record->point_count != given->point_count ||
        record->point_count > LS_MAX_POINTS || record->body_a >= immediate->bodies.count ||
        record->body_b >= immediate->bodies.count)
        return LS_FAIL(error, LS_ERROR_INVALID, "its points are not those of ls_immediate_collide for these bodies");
    if (!(given->friction >= 0.0f && given->friction <= LS_MAX_FRICTION * LS_MAX_FRICTION &&
          given->restitution >= 0.0f && given->restitution <= 1.0f))
        return LS_FAIL(error, LS_ERROR_INVALID, "its friction or restitution is out of range");
    const uint32_t a = (uint32_t)record->body_a, b = (uint32_t)record->body_b;
    if (immediate->bodies.items[a].type != LS_BODY_DYNAMIC && immediate->bodies.items[b].type != LS_BODY_DYNAMIC)
        return LS_OK;
    ls_contact_record *contact = &immediate->contacts.items[slot];
    *contact = *record;
    if (given->friction != record->friction) contact->static_friction = 0.0f;
    contact->friction = float_stored(given->friction);
    contact->restitution = float_stored(given->restitution);
    immediate->drifts.items[slot] = cache.drift;
    immediate->pairs.items[immediate->pairs.count++] = (ls_bound_pair){
        slot, {record->base_is_b ? b : a, record->base_is_b ? a : b}, record->colour, record->point_count, 0};
    return LS_OK;
}

static void store_contact(const ls_immediate *immediate, const ls_bound_pair *pair)
{
    ls_immediate_contact *solved = &immediate->scene.contacts[pair->slot];
    ls_contact_cache cache;
    memcpy(&cache, solved->cache, sizeof cache);
    cache.record = immediate->contacts.items[pair->slot];
    cache.record.colour = pair->colour;
    solved->impulse = cache.record.step_impulse;
    write_cache(solved->cache, sizeof cache, &cache);
}

/* The impulses of one that the caller has disabled would be stale when it is next solved. */
static void rest_contact(ls_immediate_contact *contact)
{
    ls_contact_cache cache;
    contact->impulse = 0.0f;
    memcpy(&cache, contact->cache, sizeof cache);
    if (!contact->point_count && cache.record.point_count) memset(contact->cache, 0, sizeof cache);
}

static void run_stage(const ls_immediate_layout *layout, ls_stage stage)
{
    const uint32_t count = stage == LS_STAGE_STORE    ? u32_divide_up(layout->work.member_count, layout->kernels->width)
                           : stage_is_on_nodes(stage) ? layout->node_batches
                                                      : layout->batches;
    if (count) layout->kernels->stages[stage](&layout->work, 0, count);
}

static void run_step(const ls_immediate_layout *layout, const ls_step_constants *constants)
{
    for (ls_stage stage = LS_STAGE_TENSION; stage <= LS_STAGE_PREPARE; ++stage) run_stage(layout, stage);
    for (uint32_t substep = 0; substep < constants->substeps; ++substep) {
        if (substep > 0) run_stage(layout, LS_STAGE_ADVANCE);
        for (uint32_t i = 0; i < constants->iterations; ++i) run_stage(layout, LS_STAGE_SOLVE);
        run_stage(layout, LS_STAGE_INTEGRATE);
        for (uint32_t i = 0; i < constants->iterations; ++i) run_stage(layout, LS_STAGE_RELAX);
    }
    run_stage(layout, LS_STAGE_FINISH);
    run_stage(layout, LS_STAGE_STORE);
}

static LS_NOINLINE ls_result solve_all(ls_immediate *immediate, ls_error *error)
{
    const ls_immediate_scene *scene = &immediate->scene;
    const ls_tuning *tuning = &immediate->tuning;
    immediate->pairs.count = 0;
    if (!LS_RESERVE(&immediate->allocator, immediate->pairs, (uint64_t)scene->joint_count + scene->contact_count) ||
        !LS_RESERVE(&immediate->allocator, immediate->contacts, scene->contact_count) ||
        !LS_RESERVE(&immediate->allocator, immediate->drifts, scene->contact_count))
        return LS_OUT_OF_MEMORY(error);
    LS_TRY(ls_immediate_load_joints(immediate, error));
    for (uint32_t i = 0; i < scene->contact_count; ++i)
        LS_TRY(ls_blame_item(load_contact(immediate, i, error), "contacts", i, error));
    ls_immediate_layout layout;
    if (!ls_immediate_lay_out(immediate, &layout)) return LS_OUT_OF_MEMORY(error);

    const ls_step_constants constants =
        ls_step_constants_for(tuning, (ls_effort){(uint8_t)tuning->substeps, (uint8_t)tuning->iterations});
    layout.work.constants = &constants;
    run_step(&layout, &constants);

    for (uint32_t i = 0; i < scene->contact_count; ++i) rest_contact(&scene->contacts[i]);
    for (uint32_t i = 0; i < immediate->pairs.count; ++i) {
        const ls_bound_pair *pair = &immediate->pairs.items[i];
        if (pair->point_count)
            store_contact(immediate, pair);
        else
            immediate->joints.items[pair->slot].colour = pair->colour;
    }
    ls_immediate_store_joints(immediate);
    ls_immediate_store_bodies(immediate);
    return LS_OK;
}

ls_result ls_immediate_solve(ls_immediate *immediate, const ls_immediate_scene *scene, ls_error *error)
{
    return ls_immediate_run(immediate, scene, solve_all, error);
}
