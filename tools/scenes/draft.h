/* A scene being put together, from a file or by code. The first failure is kept, and later additions are ignored. */
#pragma once
#include "scene.h"

#ifdef __GNUC__
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#else
#define PRINTF_LIKE(format_at, arguments_at)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct scene_draft {
    ls_scene scene;
    ls_error error;
} scene_draft;

scene_draft draft_begin(void);
/* Hands over the scene, or frees it and reports the failure. */
ls_result draft_finish(scene_draft *draft, ls_scene **scene, ls_error *error);

PRINTF_LIKE(3, 4) void draft_fail(scene_draft *draft, ls_result code, const char *format, ...);

static inline bool draft_failed(const scene_draft *draft)
{
    return draft->error.code != LS_OK;
}

/* Takes over the caller's reference. Returns the asset, or NULL after a failure. */
ls_asset *draft_add_asset(scene_draft *draft, ls_asset *asset);
/* Room, and a copy, that live as long as the scene; NULL after a failure. */
void *draft_add_array(scene_draft *draft, size_t count, size_t size);
const char *draft_add_name(scene_draft *draft, const char *name);
void draft_add_shape(scene_draft *draft, const ls_shape_def *shape);
void draft_add_body(scene_draft *draft, const ls_scene_body *body);
void draft_add_joint(scene_draft *draft, const ls_scene_joint *joint);
void draft_add_opening(scene_draft *draft, const ls_scene_command *command);
/* Commands, and edits, must come by rising step. */
void draft_add_command(scene_draft *draft, const ls_scene_command *command);
void draft_add_edit(scene_draft *draft, const ls_scene_command *edit);

/* A parallelogram with a corner at the origin, of at least 2 by 2 vertices, row after row. The draft keeps its arrays.
 */
ls_mesh_def draft_grid(scene_draft *draft, uint32_t columns, uint32_t rows, ls_vec3 across, ls_vec3 down);
