/* A particle system's substeps, as launches. What none of its materials needs is left out. */
#include "modules/deformable/scratch.h"
#include "modules/particles/system.h"

/* Neighbours are listed afresh after at most this many substeps. */
enum { SUBSTEPS_FOR_EACH_SORTING = 4 };
enum { PRESSES = 1, RUBS = 2, BLOWS = 4, COHERES = 8, SWIRLS = 16 };

/* A denser gas would have more neighbours than are listed. */
#define DENSEST_GAS 1.5f
/* Metres. Finer particles move more slowly, so the world's sleep speed is lowered for them. */
#define USUAL_RADIUS 0.025f

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type */
#define SWAP(type, a, b)     \
    do {                     \
        type *const was = a; \
        (a) = b;             \
        (b) = was;           \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each effect is held to what an explicit substep can bear. */
static ls_matter matter_of(const ls_stuff *stuff, float spacing, float substep)
{
    const float area = spacing * spacing, mass = stuff->density * area * spacing, square = substep * substep;
    const bool flows = stuff->phase == LS_PARTICLE_FLUID || stuff->phase == LS_PARTICLE_GAS;
    /* So that water under the Earth's gravity behaves alike at any size. */
    const float viscosity = stuff->viscosity < 0.0f ? 0.125f * spacing * float_sqrt(spacing) : stuff->viscosity;
    const float most_viscous = 0.1f, viscous = 2.0f * viscosity * substep / (LS_REST_SPREAD * area);
    /* The pull between two particles that makes a surface tension of 1, for each metre of spacing. */
    const float pull = 156.0f;
    return (ls_matter){.inverse_mass = 1.0f / mass,
                       .densest = stuff->phase == LS_PARTICLE_FLUID ? 1.0f
                                  : flows                           ? DENSEST_GAS
                                                                    : FLT_MAX,
                       .gas_shove =
                           stuff->phase == LS_PARTICLE_GAS ? stuff->pressure * square * area / LS_REST_MOMENT : 0.0f,
                       .viscous_mass = mass * (flows ? float_min(viscous, most_viscous) : -most_viscous),
                       .friction = stuff->phase == LS_PARTICLE_GRANULAR ? stuff->friction : -1.0f,
                       .cohesion = flows ? spacing * float_min(pull * stuff->surface_tension * square, mass) : 0.0f,
                       .vorticity = flows ? mass * float_min(stuff->vorticity * substep, 0.02f * spacing) : 0.0f,
                       .is_dust = stuff->phase == LS_PARTICLE_DUST ? 1.0f : 0.0f,
                       .wind_share = stuff->drag * substep / (1.0f + stuff->drag * substep),
                       .buoyancy = stuff->buoyancy};
}

static uint32_t needs_of(const ls_matter *matter)
{
    return (matter->is_dust == 0.0f && matter->friction < 0.0f ? PRESSES : 0) | (matter->friction >= 0.0f ? RUBS : 0) |
           (matter->wind_share + matter->buoyancy > 0.0f ? BLOWS : 0) | (matter->cohesion > 0.0f ? COHERES : 0) |
           (matter->vorticity > 0.0f ? SWIRLS : 0);
}

static void allocate(ls_point_run *run, ls_particle_work *job, uint32_t needs)
{
    const size_t padded = run->work.padded, all = padded + LS_CONSTRAINT_BATCH;
    job->grid = ls_grid_make(run, run->work.count, job->reach);
    job->unsorted_points = ls_points_allocate(run, all, sizeof(ls_point));
    job->unsorted_ids = ls_points_allocate(run, padded, sizeof(uint32_t));
    job->places = ls_points_allocate(run, 3 * all, sizeof(float));
    job->cells = ls_points_allocate(run, padded, sizeof(uint32_t));
    job->neighbours = ls_points_allocate(run, all, LS_LIST_ROWS * sizeof(uint32_t));
    job->list_lengths = ls_points_allocate(run, padded, sizeof(uint32_t));
    job->faces = ls_points_allocate(run, all, sizeof(ls_particle_face));
    if (needs & PRESSES) job->aims = ls_points_allocate(run, all, sizeof(ls_particle_aim));
    if (needs & SWIRLS) job->curls = ls_points_allocate(run, all, sizeof(ls_particle_row));
    if (needs & RUBS) job->strains = ls_points_allocate(run, all, sizeof(ls_particle_row));
    if (needs & RUBS) job->old_strains = ls_points_allocate(run, all, sizeof(ls_particle_row));
}

static void load_strains(ls_point_run *run, ls_particle_work *job)
{
    ls_strain_block blank = {.deformable = run->record->key};
    job->strain_blocks =
        ls_points_lend_own_blocks(run, LS_SECTION_STRAINS, &blank, blocks_for(run->work.count), &job->strain_slots);
    LS_POINTS_LAUNCH(run, load_strains, run->work.count, job);
}

static void store_strains(ls_point_run *run, const ls_particle_work *job)
{
    LS_POINTS_LAUNCH(run, store_strains, run->work.count, job);
    ls_points_fetch_own_blocks(run, LS_SECTION_STRAINS);
}

static void sort(ls_point_run *run, ls_particle_work *job, uint32_t span, uint32_t needs)
{
    const uint32_t padded = run->work.padded;
    job->span = (float)span;
    job->ahead = 0.5f * (job->span + 1.0f);
    ls_grid_sort_points(run, &job->grid, job->ahead);
    SWAP(ls_point, run->work.points, job->unsorted_points);
    SWAP(uint32_t, run->work.ids, job->unsorted_ids);
    SWAP(ls_particle_row, job->strains, job->old_strains);
    job->work = run->work;
    LS_POINTS_LAUNCH(run, sort_particles, padded + LS_CONSTRAINT_BATCH, job);
    ls_points_forget_contacts(run);
    LS_POINTS_LAUNCH(run, list_neighbours, padded, job);
    if (!(needs & SWIRLS)) return;
    LS_POINTS_LAUNCH(run, show_points, padded, job);
    LS_POINTS_LAUNCH(run, find_curls, padded, job);
    LS_POINTS_LAUNCH(run, confine_curls, padded, job);
}

static void iterate(ls_point_run *run, ls_particle_work *job, uint32_t needs)
{
    const uint32_t padded = run->work.padded;
    if (needs & PRESSES) {
        ls_points_seek_contacts(run);
        if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, count_sharers, padded, &run->work);
        if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, share_proxies, run->work.proxy_count, &run->work);
        LS_POINTS_LAUNCH(run, aim_particles, padded + LS_CONSTRAINT_BATCH, job);
        LS_POINTS_LAUNCH(run, find_pressures, padded, job);
        LS_POINTS_LAUNCH(run, apply_pressures, padded, job);
    }
    if (needs & RUBS) {
        SWAP(ls_particle_row, job->strains, job->old_strains);
        LS_POINTS_LAUNCH(run, show_grains, padded, job);
        LS_POINTS_LAUNCH(run, rub_grains, padded, job);
    }
    ls_points_collide(run);
}

static void run_substeps(ls_point_run *run, ls_particle_work *job, uint32_t needs)
{
    ls_squeeze *squeezes = ls_points_allocate_zeroed(run, run->executor->workers, sizeof *squeezes);
    const ls_deformable_options *options = &run->record->options;
    for (uint32_t substep = 0; substep < run->substeps; ++substep) {
        ls_points_predict(run);
        job->work = run->work;
        if (needs & BLOWS) LS_POINTS_LAUNCH(run, blow_particles, run->work.padded, job);
        if (needs & (PRESSES | RUBS) && substep % SUBSTEPS_FOR_EACH_SORTING == 0)
            sort(run, job, u32_min(run->substeps - substep, SUBSTEPS_FOR_EACH_SORTING), needs);
        if (needs & COHERES) LS_POINTS_LAUNCH(run, show_points, run->work.padded, job);
        if (needs & COHERES) LS_POINTS_LAUNCH(run, cohere_particles, run->work.padded, job);
        for (uint32_t iteration = 0; iteration < options->iterations; ++iteration) {
            job->is_first = iteration ? 0.0f : 1.0f;
            job->squeezes = substep + 1 == run->substeps && iteration + 1 == options->iterations ? squeezes : NULL;
            iterate(run, job, needs);
        }
    }
    ls_adapt_substeps(run, squeezes);
}

void ls_simulate_particles(ls_point_run *run)
{
    const ls_state *state = &run->world->state;
    const ls_particle_system_record *system = find_particle_system(state, run->record->key);
    /* The unit of the sums onto bodies, which has to follow the radius. */
    run->work.point_mass = run->record->point_mass = nominal_particle_mass(run->work.radius);
    if (run->record->options.sleep_speed < 0.0f)
        run->sleep_speed *= float_min(float_sqrt(run->work.radius / USUAL_RADIUS), 1.0f);
    ls_particle_work job = {.wind = vec3_scale(system->wind, run->work.substep), .spacing = 2.0f * run->work.radius};
    ls_matter matter[LS_PARTICLE_MATERIALS];
    float grips[LS_PARTICLE_MATERIALS];
    uint32_t needs = 0;
    for (uint32_t number = 0; number < LS_PARTICLE_MATERIALS; ++number) {
        const ls_stuff stuff = ls_stuff_of(state, run->record->key, number);
        matter[number] = matter_of(&stuff, job.spacing, run->work.substep);
        grips[number] = stuff.grip;
        if (system->used >> number & 1) needs |= needs_of(&matter[number]);
    }
    job.reach = (needs & PRESSES ? 2.0f : 1.5f) * job.spacing;
    job.matter = run->executor->lend(run->executor, matter, sizeof matter, NULL);
    run->work.grips = run->executor->lend(run->executor, grips, sizeof grips, NULL);
    run->work.contact_reach = needs & PRESSES ? LS_WALL_REACH * job.spacing : 0.0f;
    job.work = run->work;
    LS_POINTS_LAUNCH(run, weigh_particles, run->work.count, &job);
    if (needs & (PRESSES | RUBS)) allocate(run, &job, needs);
    if (needs & RUBS) load_strains(run, &job);
    run_substeps(run, &job, needs);
    if (needs & RUBS) store_strains(run, &job);
    run->work.grips = NULL;
}
