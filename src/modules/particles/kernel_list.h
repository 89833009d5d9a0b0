/* See deformable/kernel_list.h. */
#pragma once

#define LS_EACH_PARTICLE_LANE_KERNEL(X)        \
    X(blow_particles, ls_particle_work, 4096)  \
    X(list_neighbours, ls_particle_work, 256)  \
    X(find_pressures, ls_particle_work, 256)   \
    X(apply_pressures, ls_particle_work, 256)  \
    X(cohere_particles, ls_particle_work, 256) \
    X(find_curls, ls_particle_work, 256)       \
    X(confine_curls, ls_particle_work, 256)    \
    X(show_points, ls_particle_work, 4096)     \
    X(show_grains, ls_particle_work, 4096)     \
    X(rub_grains, ls_particle_work, 256)

#define LS_EACH_PARTICLE_ITEM_KERNEL(X)        \
    X(weigh_particles, ls_particle_work, 8192) \
    X(sort_particles, ls_particle_work, 4096)  \
    X(aim_particles, ls_particle_work, 8192)   \
    X(load_strains, ls_particle_work, 8192)    \
    X(store_strains, ls_particle_work, 8192)
