#include "apply.h"
#include "reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_MEBIBYTES = 256 };

void check_rehearsal(scene_reader *reader, json_node node, ls_result result)
{
    if (result == LS_OK) return;
    /* The place in the file says more than the library's name for the command, as in "shape_create 7: ". */
    const char *message = ls_world_error(reader->rehearsal);
    const char *colon = strstr(message, ": ");
    if (colon && memchr(message, '_', strcspn(message, " "))) message = colon + 2;
    /* Nor has the file the library's groups of fields. */
    static const char *const groups[] = {"material.", "options.", "filter."};
    for (size_t i = 0; i < COUNT_OF(groups); ++i)
        if (strncmp(message, groups[i], strlen(groups[i])) == 0) message += strlen(groups[i]);
    json_fail(node, "%s", message);
}

ls_settings read_settings(scene_reader *reader, json_node object)
{
    ls_settings settings = {.size = sizeof settings};
    check_rehearsal(reader, object, ls_world_get_settings(reader->rehearsal, &settings));
    settings.rate = (uint32_t)json_integer(json_field(&object, "rate"), 1, 10000, settings.rate);
    settings.substeps = (uint32_t)json_integer(json_field(&object, "substeps"), 1, 64, settings.substeps);
    settings.sleep = json_bool(json_field(&object, "sleep"), settings.sleep);
    settings.gravity = json_vec3(json_field(&object, "gravity"), settings.gravity);
#define READ(field) settings.field = json_not_negative(json_field(&object, #field), settings.field)
    READ(contact_hertz);
    READ(contact_damping);
    READ(joint_hertz);
    READ(joint_damping);
    READ(max_push_speed);
    READ(restitution_threshold);
    READ(max_speed);
    READ(max_angular_speed);
    READ(sleep_speed);
    READ(sleep_time);
#undef READ
    return settings;
}

static uint64_t read_key(json_node node)
{
    return json_integer(node, 1, JSON_MAX_INTEGER, 0);
}

ls_body read_body_key(scene_reader *reader, json_node node)
{
    const ls_body body = {read_key(node)};
    if (!ls_body_exists(reader->rehearsal, body))
        json_fail(node, "no body has the key %" PRIu64 " at this point of the scene", body.key);
    return body;
}

void read_damping(json_node object, ls_body_def *def)
{
    def->linear_damping = json_not_negative(json_field(&object, "linear_damping"), def->linear_damping);
    def->angular_damping = json_not_negative(json_field(&object, "angular_damping"), def->angular_damping);
}

static ls_body_def read_body_def(scene_reader *reader, json_node node)
{
    static const char *const types[] = {"static", "kinematic", "dynamic", NULL};
    ls_body_def def = ls_body_default();
    def.key = read_key(json_field(&node, "key"));
    if (ls_body_exists(reader->rehearsal, (ls_body){def.key}))
        json_fail(json_field(&node, "key"), "another body has the key %" PRIu64, def.key);
    const char *name = json_text(json_field(&node, "name"));
    if (name) def.name = draft_add_name(&reader->draft, name);
    def.type = json_choice(json_field(&node, "type"), types, def.type);
    def.position = json_position(json_field(&node, "position"));
    def.rotation = json_rotation(json_field(&node, "rotation"));
    def.velocity = json_vec3(json_field(&node, "velocity"), def.velocity);
    def.angular_velocity = json_vec3(json_field(&node, "angular_velocity"), def.angular_velocity);
    read_damping(node, &def);
    if (json_bool(json_field(&node, "bullet"), false)) def.flags |= LS_BODY_BULLET;
    return def;
}

ls_scene_body read_body(scene_reader *reader, json_node node)
{
    static const char *const fields[] = {"key",
                                         "name",
                                         "type",
                                         "position",
                                         "rotation",
                                         "velocity",
                                         "angular_velocity",
                                         "linear_damping",
                                         "angular_damping",
                                         "bullet",
                                         "shapes",
                                         NULL};
    ls_scene_body body = {.first_shape = reader->draft.scene.shape_count};
    if (!json_is_object_of(node, fields)) return body;
    body.def = read_body_def(reader, node);
    ls_body created = {0};
    check_rehearsal(reader, node, scene_create_body(&reader->draft.scene, reader->rehearsal, body.def, &created));
    const json_node shapes = json_field(&node, "shapes");
    JSON_EACH_ITEM (item, &shapes) {
        const ls_shape_def shape = read_shape(reader, item, created);
        draft_add_shape(&reader->draft, &shape);
        ++body.shape_count;
    }
    return body;
}

static void read_scene(scene_reader *reader, json_node top)
{
    static const char *const fields[] = {"steps",  "origin",   "geometry",      "bodies",
                                         "joints", "commands", SETTINGS_FIELDS, NULL};
    if (!json_is_object_of(top, fields)) return;
    ls_scene *scene = &reader->draft.scene;
    scene->steps = json_integer(json_field(&top, "steps"), 0, JSON_MAX_INTEGER, scene->steps);
    scene->origin = json_position(json_field(&top, "origin"));
    scene->settings = read_settings(reader, top);
    check_rehearsal(reader, top, ls_world_set_settings(reader->rehearsal, &scene->settings));
    read_geometry(reader, json_field(&top, "geometry"));
    const json_node bodies = json_field(&top, "bodies");
    JSON_EACH_ITEM (item, &bodies) {
        const ls_scene_body body = read_body(reader, item);
        draft_add_body(&reader->draft, &body);
    }
    const json_node joints = json_field(&top, "joints");
    JSON_EACH_ITEM (item, &joints) {
        const ls_scene_joint joint = read_joint(reader, item);
        draft_add_joint(&reader->draft, &joint);
    }
    read_commands(reader, json_field(&top, "commands"));
}

ls_result ls_scene_parse(const char *path, const char *text, size_t size, ls_scene **scene, ls_error *error)
{
    scene_reader reader = {.draft = draft_begin()};
    cJSON *top = json_parse(&reader.draft, path, text, size);
    ls_world_def def = ls_world_default();
    def.error = &reader.draft.error;
    if (top && ls_world_create(&def, &reader.rehearsal) == LS_OK)
        read_scene(&reader, (json_node){&reader.draft, top, NULL, path, 0});
    ls_world_destroy(reader.rehearsal);
    cJSON_Delete(top);
    return draft_finish(&reader.draft, scene, error);
}

/* Reads to the end rather than asking the size, so that pipes work. Returns an errno value. */
static int read_whole(FILE *file, char **text, size_t *size)
{
    const size_t limit = (size_t)MAX_FILE_MEBIBYTES << 20;
    for (size_t capacity = 1 << 16; capacity <= limit; capacity *= 2) {
        char *grown = realloc(*text, capacity);
        if (!grown) return ENOMEM;
        *text = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (*size < capacity) return ferror(file) ? errno : 0;
    }
    return EFBIG;
}

ls_result ls_scene_load(const char *path, ls_scene **scene, ls_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "rb");
    const int problem = file ? read_whole(file, &text, &size) : errno;
    if (file) fclose(file);
    ls_result result = LS_OK;
    if (file && !problem) {
        result = ls_scene_parse(path, text, size, scene, error);
    } else {
        scene_draft draft = draft_begin();
        if (problem == EFBIG)
            draft_fail(&draft, LS_ERROR_LIMIT, "%s: a scene file must be under %d MiB", path, MAX_FILE_MEBIBYTES);
        else
            draft_fail(&draft, LS_ERROR_IO, "%s: %s", path, strerror(problem));
        result = draft_finish(&draft, scene, error);
    }
    free(text);
    return result;
}
