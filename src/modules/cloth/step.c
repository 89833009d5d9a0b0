#include "modules/cloth/step.h"

#include "modules/deformable/skin.h"

/* In radii. Unless a body is fast, triangles keep a little less than points do, so that the two do not take turns at
 * bearing a load. */
#define TRIANGLE_CLEARANCE 0.8f
#define TRIANGLE_CUSHION 0.22f
/* m/s, before the length scale. A plate that sways meets its own wake, so its drag does not vanish with the square of
 * its speed. */
#define LEAST_AIR_SPEED 0.5f

/* The share of its shortest ripples that a substep takes. Threads rub with a force that does not grow with speed, so a
 * slow cloth is calmed the most, and a fast one folds freely. */
static float calming_of(const ls_point_run *run)
{
    const float speed = run->record->top_speed / read_settings(&run->world->state)->tuning.length_scale;
    const float in_a_second = float_max(30.0f / float_max(3.0f * speed, 1.0f), 4.0f);
    return float_min(in_a_second * run->work.substep, 0.1f);
}

static ls_panel_work panel_work(ls_point_run *run, const ls_cloth *cloth, const ls_fabric *fabric)
{
    /* Each iteration adds its share of a spring's force. */
    const float softness = (float)run->record->options.iterations / (run->work.substep * run->work.substep);
    const uint32_t batches = cloth->colouring.starts[cloth->colouring.colour_count] / LS_CONSTRAINT_BATCH;
    return (ls_panel_work){.points = run->work.points,
                           .calming = calming_of(run),
                           .panels = ls_points_lend_asset(run, cloth->panels, batches, sizeof *cloth->panels),
                           .softness = {softness * fabric->stretch_compliance, softness * fabric->shear_compliance,
                                        softness / float_max(fabric->bend_stiffness, 1e-15f)}};
}

static ls_chord_work chord_work(ls_point_run *run, const ls_cloth *cloth, const ls_fabric *fabric)
{
    const uint32_t batches = cloth->chord_colouring.starts[cloth->chord_colouring.colour_count] / LS_CONSTRAINT_BATCH;
    return (ls_chord_work){.points = run->work.points,
                           .chords = ls_points_lend_asset(run, cloth->chords, batches, sizeof *cloth->chords),
                           .slack = 1.0f + fabric->stretch_limit};
}

/* Returns how many substeps its normals last. Stale ones would feed the ripples that the wind carries along. */
static uint32_t prepare_air(ls_point_run *run, const ls_cloth *cloth, const ls_fabric *fabric, ls_cloth_work *job)
{
    const float ratio = 0.5f * fabric->air_density / fabric->density;
    const float travel = (vec3_length(fabric->wind) + run->record->top_speed) * run->work.substep;
    job->wind = vec3_scale(fabric->wind, run->work.substep);
    job->least_speed = LEAST_AIR_SPEED * read_settings(&run->world->state)->tuning.length_scale * run->work.substep;
    job->drag = ratio * fabric->drag;
    job->skin_drag = ratio * fabric->skin_drag;
    job->spans = ls_points_lend_asset(run, cloth->spans, run->work.padded / LS_CONSTRAINT_BATCH, sizeof *cloth->spans);
    job->normals = ls_points_allocate(run, run->work.padded / LS_CONSTRAINT_BATCH, sizeof(ls_vector_batch));
    return (uint32_t)float_clamp(0.5f * cloth->skin.mean_edge / float_max(travel, LS_TINY), 1.0f, (float)run->substeps);
}

static void prepare_leashes(ls_point_run *run, const ls_fabric *fabric, ls_cloth_work *job)
{
    ls_lend_leashes(run, job);
    if (!job->leash_count) return;
    job->slack = 1.0f + fabric->stretch_limit;
    job->ends = ls_points_allocate(run, run->work.tether_count, sizeof(ls_leash_end));
    ls_take_up_burden(run, job);
}

static void pull_leashes(ls_point_run *run, const ls_cloth_work *job)
{
    LS_POINTS_LAUNCH(run, place_leash_ends, run->work.tether_count, job);
    LS_POINTS_LAUNCH(run, pull_leashes, run->work.padded, job);
    if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, push_proxies, run->work.proxy_count, &run->work);
}

static ls_skin_run begin_skin(ls_point_run *run, const ls_cloth *cloth, const ls_fabric *fabric)
{
    const float radius = run->record->options.radius;
    ls_skin_run skin =
        ls_skin_begin(run, &cloth->skin, ls_cloth_thickness(cloth, fabric, radius), fabric->self_friction);
    skin.job.insistence = 1.0f;
    if (skin.shape_passes < 2) {
        skin.job.clearance = TRIANGLE_CLEARANCE * radius;
        skin.job.cushion = TRIANGLE_CUSHION * radius;
    }
    return skin;
}

static void solve_fabric(ls_point_run *run, const ls_cloth *cloth, const ls_fabric *fabric, ls_chord_work *chords,
                         ls_panel_work *panels)
{
    if (fabric->stretch_limit < LS_NO_STRETCH_LIMIT)
        LS_POINTS_LAUNCH_COLOURS(run, pull_chords, &cloth->chord_colouring, chords, first);
    if (fabric->bend_stiffness > 0.0f)
        LS_POINTS_LAUNCH_COLOURS(run, stretch_and_bend_panels, &cloth->colouring, panels, first);
    else
        LS_POINTS_LAUNCH_COLOURS(run, stretch_panels, &cloth->colouring, panels, first);
}

void ls_simulate_cloth(ls_point_run *run)
{
    const ls_cloth *cloth = ls_asset_cloth(run->asset);
    const ls_fabric *fabric = &find_cloth(&run->world->state, run->record->key)->cloth;
    ls_panel_work panels = panel_work(run, cloth, fabric);
    ls_chord_work chords = chord_work(run, cloth, fabric);
    ls_cloth_work job = {.work = run->work};
    ls_skin_run skin = begin_skin(run, cloth, fabric);
    const uint32_t normals_last = fabric->air_density > 0.0f ? prepare_air(run, cloth, fabric, &job) : 0;
    if (fabric->stretch_limit < LS_NO_STRETCH_LIMIT) prepare_leashes(run, fabric, &job);
    panels.burden = job.burden;
    /* A loaded triangle may press on two edges of a body, and a pass finds only one. */
    if (skin.shape_passes == 1 && job.first_burden > 1.0f) skin.shape_passes = 2;

    for (uint32_t substep = 0; substep < run->substeps; ++substep) {
        ls_points_predict(run);
        if (run->work.tether_count) LS_POINTS_LAUNCH(run, ease_pins, run->work.tether_count, &run->work);
        if (normals_last && substep % normals_last == 0)
            LS_POINTS_LAUNCH(run, find_cloth_normals, run->work.padded, &job);
        if (normals_last) LS_POINTS_LAUNCH(run, blow_cloth, run->work.padded, &job);
        for (uint32_t iteration = 0; iteration < run->record->options.iterations; ++iteration)
            solve_fabric(run, cloth, fabric, &chords, &panels);
        if (job.leash_count) pull_leashes(run, &job);
        ls_skin_meet_shapes(run, &skin);
        if (job.burden) LS_POINTS_LAUNCH(run, measure_overruns, run->work.padded, &job);
        ls_skin_meet_itself(run, &skin);
        if (job.burden) ls_raise_burden(run, &job);
    }
    ls_keep_burden(run, &job);
}
