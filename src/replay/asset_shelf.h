/* A replay's assets, loaded when they are first asked for. */
#pragma once
#include "replay/replay.h"

/* Start with all zero but the replay. */
typedef struct ls_asset_shelf {
    const ls_replay *replay;
    ls_input input;
    LS_ARRAY(ls_asset *) by_number; /* as in the index; NULL unless loaded */
    LS_ARRAY(ls_asset *) needed;    /* by the last state stocked for */
} ls_asset_shelf;

void ls_shelf_free(ls_asset_shelf *shelf);

/* Lends the asset, or gives NULL for the name zero. */
ls_result ls_shelf_get(ls_asset_shelf *shelf, ls_asset_name name, ls_asset **asset, ls_error *error);
/* Lists in `needed` the assets that a portable snapshot names, and lets go of the rest. */
ls_result ls_shelf_stock(ls_asset_shelf *shelf, ls_span state, ls_error *error);
