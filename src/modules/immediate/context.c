#include "modules/immediate/context.h"

#include "core/base/float_mode.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

enum { MOST_ITEMS = 1 << 24 };

#define NARROW_PHASE(suffix, id) {id, ls_collide_##suffix, ls_collide_surface_##suffix},
static const struct {
    ls_backend backend;
    ls_collide_fn *collide;
    ls_collide_surface_fn *collide_surface;
} narrow_phases[] = {LS_EACH_BACKEND(NARROW_PHASE)};

ls_result ls_immediate_create(ls_backend backend, const ls_allocator *allocator, ls_immediate **immediate,
                              ls_error *error)
{
    if (!immediate) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the ls_immediate is NULL");
    *immediate = NULL;
    size_t at = 0;
    const ls_kernels *kernels = NULL;
    LS_TRY(ls_kernels_choose(backend, &kernels, error));
    while (at < LS_COUNT_OF(narrow_phases) && narrow_phases[at].backend != (backend ? backend : kernels->backend)) ++at;
    if (at == LS_COUNT_OF(narrow_phases))
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "immediate mode runs only on the processor");
    *immediate = ls_allocate(allocator, 1, sizeof **immediate);
    if (!*immediate) return LS_OUT_OF_MEMORY(error);
    **immediate = (ls_immediate){.allocator = ls_allocator_or_default(allocator),
                                 .kernels = kernels->solver,
                                 .collide = narrow_phases[at].collide,
                                 .collide_surface = narrow_phases[at].collide_surface};
    return LS_OK;
}

void ls_immediate_destroy(ls_immediate *immediate)
{
    if (!immediate) return;
    const ls_allocator allocator = immediate->allocator;
    LS_FREE(&allocator, immediate->bodies);
    LS_FREE(&allocator, immediate->shapes);
    LS_FREE(&allocator, immediate->contacts);
    LS_FREE(&allocator, immediate->drifts);
    LS_FREE(&allocator, immediate->joints);
    LS_FREE(&allocator, immediate->frames);
    LS_FREE(&allocator, immediate->axes);
    LS_FREE(&allocator, immediate->pairs);
    LS_FREE(&allocator, immediate->by_body);
    LS_FREE(&allocator, immediate->order);
    LS_FREE(&allocator, immediate->memory);
    ls_release(&allocator, immediate, 1, sizeof *immediate);
}

ls_result ls_blame_item(ls_result result, const char *array, uint32_t index, ls_error *error)
{
    if (result != LS_OK) ls_error_prefix(error, "%s[%u]", array, (unsigned)index);
    return result;
}

ls_result ls_admit_record(ls_section section, void *record, ls_error *error)
{
    ls_record_tidy(ls_section_layout(section), record);
    return ls_record_check(ls_section_layout(section), record, error);
}

ls_result ls_admit_rotation(ls_quat *rotation, ls_error *error)
{
    const ls_vec3 sizes = vec3_abs(quat_vector(*rotation));
    if (!float_is_finite(sizes.x + sizes.y + sizes.z + float_abs(rotation->w)))
        return LS_FAIL(error, LS_ERROR_INVALID, "a rotation is not finite");
    LS_TRY(ls_check_rotation(*rotation, error));
    *rotation = ls_unit_rotation(quat_stored(*rotation));
    return LS_OK;
}

static ls_result check_array(const void *items, uint32_t count, const char *name, ls_error *error)
{
    if (count > MOST_ITEMS) return LS_FAIL(error, LS_ERROR_LIMIT, "a scene has at most %d %s", MOST_ITEMS, name);
    return items || !count ? LS_OK : LS_FAIL(error, LS_ERROR_INVALID, "the scene's %s are NULL", name);
}

static LS_NOINLINE ls_result open_scene(ls_immediate *immediate, const ls_immediate_scene *given, ls_error *error)
{
    ls_immediate_scene *scene = &immediate->scene;
    *scene = (ls_immediate_scene){0};
    LS_TRY(ls_read_definition(given, scene, sizeof *scene, "ls_immediate_scene", error));
    LS_CHECK_RESERVED(scene->reserved, "ls_immediate_scene", error);
    LS_TRY(check_array(scene->bodies, scene->body_count, "bodies", error));
    LS_TRY(check_array(scene->shapes, scene->shape_count, "shapes", error));
    LS_TRY(check_array(scene->contacts, scene->contact_count, "contacts", error));
    LS_TRY(check_array(scene->joints, scene->joint_count, "joints", error));
    const ls_settings usual = ls_world_default().settings;
    ls_settings_record settings = {0};
    LS_TRY(ls_read_settings(&usual, &settings.tuning, error));
    if (scene->settings) LS_TRY(ls_read_settings(scene->settings, &settings.tuning, error));
    LS_TRY(ls_admit_record(LS_SECTION_SETTINGS, &settings, error));
    immediate->tuning = settings.tuning;
    return ls_immediate_load_bodies(immediate, error);
}

ls_result ls_immediate_run(ls_immediate *immediate, const ls_immediate_scene *scene,
                           ls_result (*work)(ls_immediate *, ls_error *), ls_error *error)
{
    if (!immediate) return LS_FAIL(error, LS_ERROR_INVALID, "the ls_immediate is NULL");
    const ls_float_mode mode = ls_float_mode_enter();
    ls_result result = open_scene(immediate, scene, error);
    if (result == LS_OK) result = work(immediate, error);
    ls_float_mode_leave(mode);
    return result;
}
