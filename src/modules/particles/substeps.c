/* How many substeps a system takes. Its particles are squeezed in proportion to their load and to the square of the
 * substep, so it takes more while they are squeezed too far. */
#include "modules/particles/system.h"

static float tolerance_of(const ls_particle_system_record *system, uint32_t phase)
{
    return phase == LS_PARTICLE_FLUID ? system->compression : system->overlap;
}

/* In spacings: what gravity adds to a particle's move in each of that many substeps. */
static float fall_in_substep(const ls_state *state, const ls_deformable_options *options, uint32_t substeps)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const float rate = (float)(tuning->rate * substeps);
    return vec3_length(tuning->gravity) * float_abs(options->gravity_scale) / (2.0f * options->radius * rate * rate);
}

/* With no more than this, a few layers are firm from the first step. */
static float longest_fall(const ls_state *state, const ls_particle_system_record *system)
{
    static const float shares[LS_SQUEEZED_PHASES] = {[LS_PARTICLE_FLUID] = 0.25f, [LS_PARTICLE_GRANULAR] = 0.06f};
    float longest = FLT_MAX;
    for (uint32_t bits = system->used; bits; bits &= bits - 1) {
        const uint32_t phase = ls_stuff_of(state, system->deformable, lowest_bit(bits)).phase;
        if (phase < LS_SQUEEZED_PHASES) longest = float_min(longest, shares[phase] * tolerance_of(system, phase));
    }
    return longest;
}

uint32_t ls_particle_substeps(const ls_state *state, const ls_deformable_record *deformable)
{
    const ls_particle_system_record *system = find_particle_system(state, deformable->key);
    const ls_deformable_options *options = &deformable->options;
    const float longest = longest_fall(state, system);
    uint32_t count = u32_min(options->substeps + system->extra_substeps, system->max_substeps);
    while (count < system->max_substeps && fall_in_substep(state, options, count) > longest) ++count;
    return u32_max(count, options->substeps);
}

/* What their own weight could cause. Friction locks in more between walls, which no number of substeps would undo. */
static float most_overlap(const ls_point_run *run)
{
    const ls_state *state = &run->world->state;
    const ls_deformable_record *record = run->record;
    const ls_vec3 gravity = read_settings(state)->tuning.gravity;
    const float height =
        vec3_dot(vec3_sub(record->upper, record->lower), vec3_abs(gravity)) * float_inverse(vec3_length(gravity));
    return 1.5f * height / record->options.radius * fall_in_substep(state, &record->options, run->substeps);
}

/* Substeps are given up slowly: a fluid that stiffened and softened with each wave would feed it. */
void ls_adapt_substeps(ls_point_run *run, const ls_squeeze *lent)
{
    enum { STEPS_BETWEEN_EASINGS = 16 };
    ls_state *state = &run->world->state;
    ls_table *table = &state->tables[LS_SECTION_PARTICLE_SYSTEMS];
    ls_squeeze squeezes[LS_MAX_THREADS] = {0};
    run->executor->fetch(run->executor, squeezes, lent, run->executor->workers * sizeof *lent);
    ls_particle_system_record *system = ls_table_write(table, ls_table_find(table, &run->record->key));
    const float kept = 1.0f - 1.0f / (float)run->substeps;
    bool is_soft = false, may_ease = read_settings(state)->step % STEPS_BETWEEN_EASINGS == 0;
    for (uint32_t phase = 0; phase < LS_SQUEEZED_PHASES; ++phase) {
        uint64_t sum = 0, count = 0;
        for (uint32_t i = 0; i < run->executor->workers; ++i)
            sum += squeezes[i].sums[phase], count += squeezes[i].counts[phase];
        const float mean = float_from_fixed((ls_fixed)sum) / (float)u32_max((uint32_t)count, 1);
        const float squeezed =
            phase == LS_PARTICLE_GRANULAR && !run->has_dynamic_proxies ? float_min(mean, most_overlap(run)) : mean;
        const float allowed = tolerance_of(system, phase);
        is_soft |= squeezed > allowed;
        may_ease &= squeezed <= 0.75f * allowed * kept * kept;
    }
    system->extra_substeps = run->substeps - run->record->options.substeps;
    if (is_soft && run->substeps < system->max_substeps) ++system->extra_substeps;
    if (may_ease && system->extra_substeps) --system->extra_substeps;
}
