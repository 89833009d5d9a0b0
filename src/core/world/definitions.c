#include "core/world/definitions.h"

enum { SIZE_FIELD = sizeof(uint32_t) };

static const ls_tuning default_tuning = {.rate = 60,
                                         .substeps = 4,
                                         .sleep = 1,
                                         .gravity = {0.0f, -9.81f, 0.0f},
                                         .contact_hertz = 40.0f,
                                         .contact_damping = 10.0f,
                                         .joint_hertz = 72.0f,
                                         .joint_damping = 5.0f,
                                         .max_push_speed = 3.0f,
                                         .restitution_threshold = 1.0f,
                                         .max_speed = 500.0f,
                                         .max_angular_speed = 100.0f,
                                         .sleep_speed = 0.05f,
                                         .sleep_time = 0.5f};

_Static_assert(sizeof(ls_settings) == SIZE_FIELD + sizeof(ls_tuning), "ls_tuning mirrors ls_settings");

static uint32_t size_of(const void *definition)
{
    uint32_t size = 0;
    if (definition) memcpy(&size, definition, sizeof size);
    return size;
}

static bool is_known_size(uint32_t size, size_t whole_size)
{
    return size > SIZE_FIELD && size <= whole_size && size % SIZE_FIELD == 0;
}

ls_result ls_read_definition(const void *given, void *whole, size_t whole_size, const char *type, ls_error *error)
{
    const uint32_t size = size_of(given);
    if (!given) return LS_FAIL(error, LS_ERROR_INVALID, "the %s is NULL", type);
    if (!is_known_size(size, whole_size))
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "the %s has size %u, not %zu: start from its default function, with headers no later than the "
                       "library",
                       type, size, whole_size);
    memcpy(whole, given, size);
    return LS_OK;
}

ls_result ls_write_definition(void *wanted, const void *whole, size_t whole_size)
{
    if (!is_known_size(size_of(wanted), whole_size)) return LS_ERROR_INVALID;
    ls_start_definition(wanted, size_of(wanted), whole, whole_size);
    return LS_OK;
}

void ls_start_definition(void *wanted, uint32_t size, const void *whole, size_t whole_size)
{
    if (!wanted || size < SIZE_FIELD) return;
    memset(wanted, 0, size);
    memcpy(wanted, whole, size < whole_size ? size : whole_size);
    memcpy(wanted, &size, sizeof size);
}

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
    const ls_body_def whole = {.type = LS_BODY_DYNAMIC, .rotation = quat_identity()};
    ls_start_definition(def, size, &whole, sizeof whole);
}

void ls_shape_def_init(ls_shape_def *def, uint32_t size)
{
    const ls_shape_def whole = {
        .scale = {1.0f, 1.0f, 1.0f}, .rotation = quat_identity(), .density = 1000.0f, .friction = 0.6f};
    ls_start_definition(def, size, &whole, sizeof whole);
}
