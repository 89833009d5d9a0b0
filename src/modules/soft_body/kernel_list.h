/* See deformable/kernel_list.h. */
#pragma once

#define LS_EACH_SOFT_LANE_KERNEL(X)           \
    X(prepare_cells, ls_cell_work, 256)       \
    X(turn_creases, ls_cell_work, 256)        \
    X(strain_cells, ls_cell_work, 256)        \
    X(pull_points, ls_cell_work, 1024)        \
    X(note_motion, ls_calming_work, 8192)     \
    X(sum_motion, ls_calming_work, 64)        \
    X(calm_points, ls_calming_work, 4096)     \
    X(carry_vertices, ls_vertex_work, 2048)   \
    X(press_vertices, ls_vertex_work, 2048)   \
    X(load_bearers, ls_vertex_work, 4096)     \
    X(weigh_vertices, ls_vertex_work, 4096)   \
    X(release_vertices, ls_vertex_work, 4096) \
    X(solve_vertices, ls_vertex_work, 1024)

#define LS_EACH_SOFT_ITEM_KERNEL(X)          \
    X(lay_materials, ls_cell_work, 256)      \
    X(sum_rotations, ls_cell_work, 1024)     \
    X(find_creases, ls_cell_work, 512)       \
    X(find_rigid_motion, ls_calming_work, 1) \
    X(excuse_vertices, ls_vertex_work, 2048) \
    X(add_presses, ls_vertex_work, 4096)     \
    X(load_supports, ls_vertex_work, 4096)   \
    X(store_supports, ls_vertex_work, 4096)  \
    X(lift_bearers, ls_vertex_work, 2048)    \
    X(move_bearers, ls_vertex_work, 2048)    \
    X(place_facets, ls_fold_work, 1024)      \
    X(find_folds, ls_fold_work, 128)         \
    X(press_folds, ls_fold_work, 4096)       \
    X(load_folds, ls_fold_work, 4096)        \
    X(solve_folds, ls_fold_work, 4096)       \
    X(part_folds, ls_fold_work, 4096)
