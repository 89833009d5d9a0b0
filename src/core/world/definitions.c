#include "core/world/definitions.h"

#include "core/base/float_mode.h"

enum { SIZE_FIELD = sizeof(uint32_t) };

static const ls_tuning default_tuning = {.rate = 60,
                                         .substeps = 4,
                                         .sleep = 1,
                                         .gravity = {0.0f, -9.81f, 0.0f},
                                         .contact_hertz = 35.0f,
                                         .contact_damping = 5.0f,
                                         .joint_hertz = 72.0f,
                                         .joint_damping = 5.0f,
                                         .max_push_speed = 3.0f,
                                         .restitution_threshold = 1.0f,
                                         .max_speed = 500.0f,
                                         .max_angular_speed = 400.0f,
                                         .sleep_speed = 0.05f,
                                         .sleep_time = 0.5f,
                                         .iterations = 1,
                                         .hit_threshold = 1.0f,
                                         .length_scale = 1.0f};

_Static_assert(sizeof(ls_settings) == SIZE_FIELD + sizeof(ls_tuning), "ls_tuning mirrors ls_settings");

ls_settings ls_settings_of(const ls_tuning *tuning)
{
    ls_settings settings = {.size = sizeof settings};
    memcpy((char *)&settings + SIZE_FIELD, tuning, sizeof *tuning);
    return settings;
}

ls_result ls_read_settings(const ls_settings *given, ls_tuning *tuning, ls_error *error)
{
    ls_settings settings = ls_settings_of(tuning);
    LS_TRY(ls_read_definition(given, &settings, sizeof settings, "ls_settings", error));
    memcpy(tuning, (char *)&settings + SIZE_FIELD, sizeof *tuning);
    return LS_OK;
}

void ls_world_def_init(ls_world_def *def, uint32_t size, uint32_t settings_size)
{
    const ls_world_def whole = {.thread_count = 1, .settings = ls_settings_of(&default_tuning)};
    ls_start_definition(def, size, &whole, sizeof whole);
    if (def && size >= offsetof(ls_world_def, settings) + SIZE_FIELD) def->settings.size = settings_size;
}

void ls_body_def_init(ls_body_def *def, uint32_t size)
{
    const ls_body_def whole = {.type = LS_BODY_DYNAMIC,
                               .rotation = quat_identity(),
                               .gravity_scale = 1.0f,
                               .max_speed = FLT_MAX,
                               .max_angular_speed = FLT_MAX,
                               .sleep_speed = LS_WORLDS_SLEEP_SPEED,
                               .substeps = 1,
                               .iterations = 1};
    ls_start_definition(def, size, &whole, sizeof whole);
}

void ls_shape_def_init(ls_shape_def *def, uint32_t size)
{
    const ls_shape_def whole = {.scale = {1.0f, 1.0f, 1.0f},
                                .rotation = quat_identity(),
                                .density = 1000.0f,
                                .friction = 0.6f,
                                .category = 1,
                                .mask = UINT32_MAX};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static LS_NOINLINE bool scale_lengths(ls_settings *settings, float factor)
{
    if (!(factor > 0.0f) || !float_is_finite(factor)) return false;
    float *const lengths[] = {&settings->gravity.x,
                              &settings->gravity.y,
                              &settings->gravity.z,
                              &settings->max_push_speed,
                              &settings->restitution_threshold,
                              &settings->max_speed,
                              &settings->sleep_speed,
                              &settings->hit_threshold,
                              &settings->length_scale};
    for (size_t i = 0; i < LS_COUNT_OF(lengths); ++i) *lengths[i] *= factor;
    return true;
}

ls_result ls_settings_scale_lengths(ls_settings *settings, float units_per_metre)
{
    ls_settings whole = ls_settings_of(&default_tuning);
    LS_TRY(ls_read_definition(settings, &whole, sizeof whole, "ls_settings", NULL));
    const ls_float_mode mode = ls_float_mode_enter();
    const bool scaled = scale_lengths(&whole, units_per_metre);
    ls_float_mode_leave(mode);
    return scaled ? ls_write_definition(settings, &whole, sizeof whole) : LS_ERROR_INVALID;
}

/* A number that does not fit stays out of range, for the field's check to refuse. */
static uint16_t narrowed(uint32_t value)
{
    return (uint16_t)u32_min(value, UINT16_MAX);
}

ls_body_options ls_options_of(const ls_body_def *def)
{
    return (ls_body_options){def->gravity_scale, def->max_speed,          def->max_angular_speed,    def->sleep_speed,
                             def->flags,         narrowed(def->substeps), narrowed(def->iterations), def->user_data};
}

ls_substance ls_substance_from(const ls_shape_def *def)
{
    return (ls_substance){def->friction,
                          def->static_friction,
                          def->restitution,
                          def->rolling_resistance,
                          def->surface_velocity,
                          narrowed(def->friction_combine),
                          narrowed(def->restitution_combine)};
}

ls_shape_record ls_shape_record_of(uint64_t body, const ls_shape_def *def)
{
    ls_shape_record shape = {.body = body,
                             .number = def->number,
                             .type = def->type,
                             .scale = def->scale,
                             .position = def->position,
                             .rotation = def->rotation,
                             .flags = def->flags,
                             .layer = def->layer,
                             .category = def->category,
                             .mask = def->mask,
                             .group = (uint32_t)def->group,
                             .density = def->density,
                             .material = ls_substance_from(def),
                             .user_data = def->user_data};
    if (type_has_radius(def->type)) shape.radius = def->radius;
    if (type_has_half_height(def->type)) shape.half_extents.y = def->half_height;
    if (def->type == LS_SHAPE_BOX) shape.half_extents = def->half_extents;
    if (type_has_asset(def->type) && def->asset) shape.asset = ls_asset_get_name(def->asset);
    return shape;
}

ls_shape_def ls_shape_def_of(const ls_shape_record *shape, const ls_substance *material, ls_asset *asset)
{
    return (ls_shape_def){.type = shape->type,
                          .asset = asset,
                          .number = shape->number,
                          .radius = shape->radius,
                          .half_height = type_has_half_height(shape->type) ? shape->half_extents.y : 0.0f,
                          .half_extents = shape->type == LS_SHAPE_BOX ? shape->half_extents : vec3_all(0.0f),
                          .scale = shape->scale,
                          .position = shape->position,
                          .rotation = shape->rotation,
                          .density = shape->density,
                          .friction = material->friction,
                          .restitution = material->restitution,
                          .static_friction = material->static_friction,
                          .rolling_resistance = material->rolling_resistance,
                          .surface_velocity = material->surface_velocity,
                          .friction_combine = material->friction_combine,
                          .restitution_combine = material->restitution_combine,
                          .flags = shape->flags,
                          .layer = shape->layer,
                          .category = shape->category,
                          .mask = shape->mask,
                          .group = (int32_t)shape->group,
                          .user_data = shape->user_data};
}
