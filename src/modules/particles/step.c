#include "modules/particles/system.h"

void ls_simulate_particles(ls_point_run *run)
{
    for (uint32_t substep = 0; substep < run->record->options.substeps; ++substep) {
        ls_points_predict(run);
        ls_points_collide(run);
    }
}
