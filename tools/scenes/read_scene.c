#include "apply.h"
#include "cooking/whole_file.h"
#include "puppets/puppets.h"
#include "reader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_MEBIBYTES = 256, MAX_LISTED = 1000000 };

static const char *const solvers[] = {"tgs", "pgs", NULL};

static const scene_field settings_fields[] = {{FIELD(ls_settings, rate, UNSIGNED), .least = 1, .most = 10000},
                                              {FIELD(ls_settings, substeps, UNSIGNED), .least = 1, .most = 64},
                                              {FIELD(ls_settings, iterations, UNSIGNED), .least = 1, .most = 64},
                                              {FIELD(ls_settings, solver, CHOICE), .choices = solvers},
                                              {FIELD(ls_settings, sleep, SWITCH), .bits = 1},
                                              {FIELD(ls_settings, gravity, VECTOR)},
                                              {FIELD(ls_settings, contact_hertz, AMOUNT)},
                                              {FIELD(ls_settings, contact_damping, AMOUNT)},
                                              {FIELD(ls_settings, joint_hertz, AMOUNT)},
                                              {FIELD(ls_settings, joint_damping, AMOUNT)},
                                              {FIELD(ls_settings, max_push_speed, AMOUNT)},
                                              {FIELD(ls_settings, restitution_threshold, AMOUNT)},
                                              {FIELD(ls_settings, hit_threshold, AMOUNT)},
                                              {FIELD(ls_settings, max_speed, AMOUNT)},
                                              {FIELD(ls_settings, max_angular_speed, AMOUNT)},
                                              {FIELD(ls_settings, sleep_speed, AMOUNT)},
                                              {FIELD(ls_settings, sleep_time, AMOUNT)},
                                              {0}};

void check_rehearsal(scene_reader *reader, json_node node, ls_result result)
{
    if (result != LS_OK) json_fail(node, "%s", scene_refusal(reader->rehearsal));
}

void rehearse(scene_reader *reader, json_node node, const ls_scene_command *command)
{
    if (!draft_failed(&reader->draft))
        check_rehearsal(reader, node, scene_apply_command(&reader->draft.scene, reader->rehearsal, command));
}

void add_follow_up(scene_reader *reader, json_node node, ls_scene_command command)
{
    command.step = reader->step;
    command.listed = reader->listed;
    rehearse(reader, node, &command);
    if (reader->listed)
        draft_add_command(&reader->draft, &command);
    else
        draft_add_opening(&reader->draft, &command);
}

void read_set_settings(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    if (!IS_OBJECT_OF(value, settings_fields)) return;
    command->settings.size = sizeof command->settings;
    check_rehearsal(reader, value, ls_world_get_settings(reader->rehearsal, &command->settings));
    read_fields(value, settings_fields, &command->settings);
    rehearse(reader, value, command);
}

/* The length scale changes the defaults, and not the settings that are given. */
static bool begin_rehearsal(scene_reader *reader, json_node top)
{
    ls_error error;
    ls_world_def def = ls_world_default();
    def.error = &error;
    const json_node scale = json_field(&top, "length_scale");
    if (scale.value && ls_settings_scale_lengths(&def.settings, json_positive(scale)) != LS_OK)
        json_fail(scale, "it is too small");
    if (ls_world_create(&def, &reader->rehearsal) != LS_OK) {
        if (error.code == LS_ERROR_INVALID) json_fail(scale, "%s", error.message);
        draft_fail(&reader->draft, error.code, "%s", error.message);
        return false;
    }
    read_fields(top, settings_fields, &def.settings);
    reader->draft.scene.settings = def.settings;
    check_rehearsal(reader, top, ls_world_set_settings(reader->rehearsal, &def.settings));
    return true;
}

static void read_ignored(scene_reader *reader, json_node list, ls_scene_op op, op_reader *read_pair)
{
    JSON_EACH_ITEM (item, &list) {
        ls_scene_command command = {.op = op, .pair.collide = false};
        read_pair(reader, item, &command);
        add_follow_up(reader, item, command);
    }
}

static void read_regions(scene_reader *reader, json_node list, ls_scene_command *command)
{
    static const char *const corners[] = {"lower", "upper", NULL};
    if (cJSON_GetArraySize(list.value) > LS_MAX_REGIONS) json_fail(list, "expected at most %d regions", LS_MAX_REGIONS);
    ls_region *regions = draft_add_array(&reader->draft, LS_MAX_REGIONS, sizeof *regions);
    command->broad_phase.regions = regions;
    JSON_EACH_ITEM (item, &list) {
        if (!json_is_object_of(item, corners)) break;
        ls_region *region = &regions[command->broad_phase.region_count++];
        region->lower = json_position(json_required(&item, "lower"));
        region->upper = json_position(json_required(&item, "upper"));
    }
}

static void read_broad_phase(scene_reader *reader, json_node node)
{
    static const char *const plain[] = {
        [LS_BROAD_PHASE_TREE] = "tree", [LS_BROAD_PHASE_SWEEP_AND_PRUNE] = "sweep_and_prune", NULL};
    static const char *const with_regions[] = {"multi_box", NULL};
    if (!node.value) return;
    ls_scene_command command = {.op = LS_SCENE_SET_BROAD_PHASE, .broad_phase.kind = LS_BROAD_PHASE_MULTI_BOX};
    const char *name = cJSON_GetStringValue(node.value);
    if (name && strcmp(name, "multi_box") == 0)
        json_fail(node, "multi_box needs its regions: {\"multi_box\": [...]}");
    else if (!cJSON_IsObject(node.value))
        command.broad_phase.kind = json_choice(node, plain, 0);
    else if (json_is_object_of(node, with_regions))
        read_regions(reader, json_required(&node, "multi_box"), &command);
    add_follow_up(reader, node, command);
}

static void read_opening_state(scene_reader *reader, json_node top)
{
    const json_node bodies = json_field(&top, "bodies");
    const json_node joints = json_field(&top, "joints");
    ls_body *created = draft_add_array(&reader->draft, (size_t)cJSON_GetArraySize(bodies.value), sizeof *created);
    JSON_EACH_ITEM (item, &bodies) {
        const ls_scene_body body = read_body(reader, item, &created[item.index]);
        draft_add_body(&reader->draft, &body);
    }
    read_ragdolls(reader, json_field(&top, "ragdolls"));
    JSON_EACH_ITEM (item, &joints) {
        const ls_scene_joint joint = read_joint(reader, item);
        draft_add_joint(&reader->draft, &joint);
    }
    read_ignored(reader, json_field(&top, "ignored_bodies"), LS_SCENE_IGNORE, read_body_pair);
    read_ignored(reader, json_field(&top, "ignored_layers"), LS_SCENE_SET_LAYERS, read_layer_pair);
    read_deformables(reader, json_field(&top, "deformables"));
    /* Last, as all the rest wakes bodies. */
    JSON_EACH_ITEM (item, &bodies) read_asleep(reader, item, created[item.index]);
}

static void read_immediate(scene_reader *reader, json_node node, json_node commands)
{
    reader->draft.scene.immediate = json_bool(node, false);
    if (!reader->draft.scene.immediate || draft_failed(&reader->draft)) return;
    if (cJSON_GetArraySize(commands.value)) json_fail(commands, "a scene in immediate mode has no commands");
    puppeteer *trial = NULL;
    ls_error error;
    if (puppeteer_create(reader->rehearsal, &trial, &error) != LS_OK) json_fail(node, "%s", error.message);
    puppeteer_destroy(trial);
}

/* An item of three bytes may take a kilobyte. */
static bool has_lists_within_limit(json_node top)
{
    for (const cJSON *list = top.value->child; list; list = list->next)
        if (cJSON_GetArraySize(list) > MAX_LISTED)
            draft_fail(top.draft, LS_ERROR_LIMIT, "%s: %s: more than %d items", top.name, list->string, MAX_LISTED);
    return !draft_failed(top.draft);
}

static void read_scene(scene_reader *reader, json_node top)
{
    static const scene_field fields[] = {{.name = "steps"},          {.name = "origin"},
                                         {.name = "geometry"},       {.name = "bodies"},
                                         {.name = "joints"},         {.name = "ragdolls"},
                                         {.name = "commands"},       {.name = "ignored_bodies"},
                                         {.name = "ignored_layers"}, {.name = "length_scale"},
                                         {.name = "broad_phase"},    {.name = "deformables"},
                                         {.name = "immediate"},      {0}};
    if (!IS_OBJECT_OF(top, fields, settings_fields) || !has_lists_within_limit(top) || !begin_rehearsal(reader, top))
        return;
    ls_scene *scene = &reader->draft.scene;
    const json_node commands = json_field(&top, "commands");
    const size_t most_bodies =
        (size_t)cJSON_GetArraySize(json_field(&top, "bodies").value) + (size_t)cJSON_GetArraySize(commands.value);
    const size_t most_ragdolls =
        (size_t)cJSON_GetArraySize(json_field(&top, "ragdolls").value) + (size_t)cJSON_GetArraySize(commands.value);
    reader->ragdoll_slots = 2 * most_ragdolls + 1;
    reader->override_slots = 2 * most_bodies + 1;
    scene->steps = json_integer(json_field(&top, "steps"), 0, JSON_MAX_INTEGER, scene->steps);
    scene->origin = json_position(json_field(&top, "origin"));
    read_broad_phase(reader, json_field(&top, "broad_phase"));
    read_geometry(reader, json_field(&top, "geometry"));
    read_opening_state(reader, top);
    read_immediate(reader, json_field(&top, "immediate"), commands);
    read_commands(reader, commands);
}

ls_result ls_scene_parse(const char *path, const char *text, size_t size, ls_scene **scene, ls_error *error)
{
    scene_reader reader = {.draft = draft_begin(), .path = path};
    cJSON *top = json_parse(&reader.draft, path, text, size);
    if (top) read_scene(&reader, (json_node){&reader.draft, top, NULL, path, 0});
    ls_world_destroy(reader.rehearsal);
    ls_world_destroy(reader.mid_step);
    free(reader.overrides);
    free(reader.ragdolls);
    cJSON_Delete(top);
    return draft_finish(&reader.draft, scene, error);
}

ls_result ls_scene_load(const char *path, ls_scene **scene, ls_error *error)
{
    char *text = NULL;
    size_t size = 0;
    const int problem = read_whole_file(path, (size_t)MAX_FILE_MEBIBYTES << 20, &text, &size);
    ls_result result = LS_OK;
    if (!problem) {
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
