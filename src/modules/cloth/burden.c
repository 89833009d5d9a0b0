/* The host's part in how heavy a cloth is to bodies: see kernels/burden.h. */
#include "modules/cloth/step.h"
#include "modules/deformable/scratch.h"

/* A burdened cloth is at most this many times as heavy as the bodies about it. */
#define MOST_OUTWEIGHED 16.0f
/* Seconds in which a burden that is not needed falls to 1 / e. Each rise stores a little energy in the cloth, so a body
 * would bounce for ever if it were much less. */
#define FADING_TIME 0.5f

static uint32_t first_pin(const ls_deformable_scratch *scratch)
{
    for (uint32_t i = 0; i < scratch->tethers.count; ++i) {
        const ls_tether *tether = &scratch->tethers.items[i];
        if (tether->softness == 0.0f && scratch->proxies.items[tether->proxy].inverse_mass == 0.0f) return i;
    }
    return LS_NONE;
}

static float most_burden(const ls_point_run *run, const ls_deformable_scratch *scratch)
{
    float mass = 0.0f;
    for (uint32_t i = 0; i < scratch->proxies.count; ++i) mass += float_inverse(scratch->proxies.items[i].inverse_mass);
    return float_clamp(MOST_OUTWEIGHED * mass / (run->work.point_mass * (float)run->work.count), 1.0f, LS_MAX_BURDEN);
}

void ls_take_up_burden(ls_point_run *run, ls_cloth_work *job)
{
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    const uint32_t batches = run->work.padded / LS_CONSTRAINT_BATCH;
    /* Whether or not they are needed yet, so that meeting a body allocates nothing. */
    job->leashed = ls_points_allocate(run, batches, sizeof *job->leashed);
    ls_burden *burden = ls_points_allocate(run, 1, sizeof *burden);
    job->given = ls_points_allocate_zeroed(run, scratch->proxies.capacity, sizeof *job->given);
    job->first_pin = first_pin(scratch);
    if (!run->has_dynamic_proxies || job->first_pin == LS_NONE) return;
    job->burden = burden;
    job->substep_share = 1.0f / (float)run->substeps;
    job->most_burden = most_burden(run, scratch);
    /* It is the unit of the sums onto bodies, which would overflow for a heavy body on a fine cloth. */
    job->work.point_mass = run->work.point_mass *= float_max(job->most_burden / MOST_OUTWEIGHED, 1.0f);
    job->deepest_snag = ls_asset_cloth(run->asset)->skin.mean_edge + run->record->top_speed * run->work.substep;
    const float kept = float_min(find_cloth(&run->world->state, run->record->key)->burden, job->most_burden);
    job->first_burden = 1.0f;
    while (2.0f * job->first_burden <= kept) job->first_burden *= 2.0f;
    LS_POINTS_LAUNCH(run, start_burden, 1, job);
    LS_POINTS_LAUNCH(run, burden_points, batches, job);
}

void ls_raise_burden(ls_point_run *run, ls_cloth_work *job)
{
    job->work.earliness = run->work.earliness;
    LS_POINTS_LAUNCH(run, raise_burden, 1, job);
    LS_POINTS_LAUNCH(run, burden_points, run->work.padded / LS_CONSTRAINT_BATCH, job);
}

void ls_keep_burden(ls_point_run *run, const ls_cloth_work *job)
{
    ls_state *state = &run->world->state;
    ls_cloth_record record = *find_cloth(state, run->record->key);
    ls_burden burden = {0};
    if (job->burden)
        run->executor->fetch(run->executor, &burden, job->burden, sizeof burden);
    else if (ls_deformable_is_ready_to_sleep(state, run->record))
        return; /* bodies that sleep on it will need it again */
    const float faded = record.burden / (1.0f + 1.0f / (FADING_TIME * (float)read_settings(state)->tuning.rate));
    /* Halfway to the next power of two, so that it outlasts a moment's slack. */
    const float kept = burden.taut ? float_min(1.5f * burden.value, LS_MAX_BURDEN) : float_max(faded, 1.0f);
    if (run->executor->failed || kept == record.burden) return;
    record.burden = kept;
    ls_table_put(&state->tables[LS_SECTION_CLOTHS], &record);
}
