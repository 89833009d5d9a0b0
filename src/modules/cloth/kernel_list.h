/* See deformable/kernel_list.h. */
#pragma once

#define LS_EACH_CLOTH_LANE_KERNEL(X)           \
    X(find_cloth_normals, ls_cloth_work, 4096) \
    X(blow_cloth, ls_cloth_work, 4096)         \
    X(pull_leashes, ls_cloth_work, 2048)       \
    X(measure_overruns, ls_cloth_work, 4096)   \
    X(pull_chords, ls_chord_work, 2048)        \
    X(stretch_panels, ls_panel_work, 1024)     \
    X(stretch_and_bend_panels, ls_panel_work, 512)

#define LS_EACH_CLOTH_ITEM_KERNEL(X)         \
    X(ease_pins, ls_point_work, 2048)        \
    X(place_leash_ends, ls_cloth_work, 2048) \
    X(start_burden, ls_cloth_work, 1)        \
    X(raise_burden, ls_cloth_work, 1)        \
    X(burden_points, ls_cloth_work, 4096)
