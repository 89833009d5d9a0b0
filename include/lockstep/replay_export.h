/* A replay's states as a table or an animation. See docs/debugging.md. Thread rules are in replay.h.
 *
 * Each state is given once, by rising number, so those that a restore undid are left out. */
#pragma once
#include "replay_inspect.h"

#define LS_MAX_GLTF_BYTES (UINT32_C(1) << 30)

typedef struct ls_export_def {
    uint32_t size;
    uint32_t every; /* only the states whose numbers are multiples of this, and the first and last; 1 */
    /* Only the records of these bodies and joints; all if there are none. */
    const ls_body *bodies;
    const ls_joint *joints;
    uint32_t body_count, joint_count;
    /* For CSV alone. */
    const char *section; /* as ls_section_name gives it; NULL for "bodies" */
    const char *fields;  /* such as "position,velocity.y,mass", or "all"; NULL for a body's motion, and otherwise all */
} ls_export_def;

LS_API void ls_export_def_init(ls_export_def *def, uint32_t size);

static inline ls_export_def ls_export_default(void)
{
    ls_export_def def;
    ls_export_def_init(&def, sizeof def);
    return def;
}

/* In both, `def` may be NULL. LS_ERROR_NOT_FOUND, at the end, if one of its bodies or joints is not in the range. */

/* A row for each record in each state, by key, with every number exact. Text is quoted, made printable, and given an
 * apostrophe where a spreadsheet would take it for a formula. LS_ERROR_INVALID for an unknown section or field, or for
 * joints with a section that has no rows for them. */
LS_API ls_result ls_replay_export_csv(ls_replay *replay, const ls_playback *playback, const ls_export_def *def,
                                      const ls_sink *sink, ls_error *error);

/* Binary glTF 2.0 (.glb), in metres: a node for each body, one below it for each shape, and one animation.
 * LS_ERROR_LIMIT, with nothing written, past LS_MAX_GLTF_BYTES. */
LS_API ls_result ls_replay_export_gltf(ls_replay *replay, const ls_playback *playback, const ls_export_def *def,
                                       const ls_sink *sink, ls_error *error);
