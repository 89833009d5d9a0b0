#include "gltf_scene.h"
#include "print.h"
#include "scenes/draft.h"

#ifdef LOCKSTEP_HAS_GLTF
#include <lockstep/gltf.h>

static void import(scene_draft *draft, const char *path)
{
    ls_gltf *gltf = NULL;
    if (ls_gltf_load_file(path, NULL, &gltf, &draft->error) != LS_OK) return;
    ls_gltf_info info = {.size = sizeof info};
    ls_gltf_get_info(gltf, &info);
    for (uint32_t i = 0; i < info.note_count; ++i) warn("%s: %s", path, ls_gltf_note(gltf, i, NULL));
    ls_error error;
    if (ls_gltf_create_bundle(gltf, NULL, &draft->scene.bundle, &error) != LS_OK)
        draft_fail(draft, error.code, "%s: %s", path, error.message);
    draft->scene.bundled_bodies = info.body_count;
    ls_gltf_destroy(gltf);
}
#else
static void import(scene_draft *draft, const char *path)
{
    draft_fail(draft, LS_ERROR_UNSUPPORTED, "%s: this program was built without LOCKSTEP_BUILD_GLTF", path);
}
#endif

ls_result load_gltf_scene(const char *path, ls_scene **scene, ls_error *error)
{
    scene_draft draft = draft_begin();
    import(&draft, path);
    return draft_finish(&draft, scene, error);
}
