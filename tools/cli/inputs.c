#include "inputs.h"
#include "cooking/cook.h"
#include "gltf_scene.h"
#include "print.h"

#include <inttypes.h>
#include <string.h>

bool is_built_in_scene(const char *name)
{
    uint32_t index = 0;
    while (ls_scene_name(index) && strcmp(ls_scene_name(index), name) != 0) ++index;
    return ls_scene_name(index) != NULL;
}

static bool may_be_scene_file(const command_line *line, const char *name)
{
    if (has_extension(name, ".lsr"))
        fail("%s is a replay, not a scene; `lockstep verify` simulates a replay again", name);
    else if (has_option(line, OPTION_SCALE | OPTION_SEED))
        fail("--scale and --seed are for built-in scenes, and %s is not one; see `lockstep run --help`", name);
    else
        return true;
    return false;
}

ls_scene *open_scene(const command_line *line, const char *name)
{
    const bool built_in = is_built_in_scene(name);
    if (!built_in && !may_be_scene_file(line, name)) return NULL;
    ls_scene *scene = NULL;
    ls_error error;
    const bool is_gltf = has_extension(name, ".gltf") || has_extension(name, ".glb");
    const ls_result result = built_in ? ls_scene_build(name, line->scale, line->seed, &scene, &error)
                                      : (is_gltf ? load_gltf_scene : ls_scene_load)(name, &scene, &error);
    if (result != LS_OK) {
        const bool meant_built_in = result == LS_ERROR_IO && !strpbrk(name, "./");
        fail("%s%s", error.message, meant_built_in ? "; `lockstep run --help` lists the built-in scenes" : "");
        return NULL;
    }
    if (has_option(line, OPTION_STEPS)) scene->steps = line->steps;
    return scene;
}

ls_world *create_scene_world(const command_line *line, const char *name, const ls_scene *scene)
{
    ls_error error;
    ls_world_def def = ls_world_default();
    def.backend = line->backend;
    def.thread_count = line->threads;
    def.error = &error;
    def.settings = scene->settings;
    ls_world *world = NULL;
    if (ls_world_create(&def, &world) != LS_OK) {
        fail("%s", error.message);
        return NULL;
    }
    if (ls_scene_populate(scene, world) != LS_OK) {
        fail("%s: %s", name, ls_world_error(world));
        ls_world_destroy(world);
        return NULL;
    }
    /* The first hash covers every object, so it belongs to loading and not to the first step. */
    ls_world_hash(world);
    return world;
}

static bool is_readable(const command_line *line, const char *path, const ls_replay_info *info)
{
    if (info->damaged) {
        fail("%s: damaged after state %" PRIu64, path, info->last_step);
        return false;
    }
    if (info->complete) return true;
    if (has_option(line, OPTION_STRICT)) {
        fail("%s: cut short at state %" PRIu64 ", which --strict refuses", path, info->last_step);
        return false;
    }
    warn("%s: cut short; reading it as far as state %" PRIu64, path, info->last_step);
    return true;
}

ls_replay *open_replay(const command_line *line, const char *path, ls_replay_info *info)
{
    ls_replay *replay = NULL;
    ls_error error;
    if (ls_replay_open_file(path, NULL, &replay, &error) != LS_OK) {
        fail("%s", error.message);
        return NULL;
    }
    *info = (ls_replay_info){.size = sizeof *info};
    ls_replay_get_info(replay, info);
    if (is_readable(line, path, info)) return replay;
    ls_replay_close(replay);
    return NULL;
}

ls_player_def chosen_player(const command_line *line)
{
    ls_player_def def = ls_player_default();
    def.backend = line->backend;
    def.thread_count = line->threads;
    return def;
}

origin_text format_origin(ls_position origin)
{
    origin_text result;
    char *end = result.text;
    end += ls_fixed_print(origin.x, end);
    *end++ = ' ';
    end += ls_fixed_print(origin.y, end);
    *end++ = ' ';
    ls_fixed_print(origin.z, end);
    return result;
}

static ls_position parse_origin(const char *text)
{
    ls_fixed parts[3];
    for (int i = 0; i < 3; ++i) {
        const size_t length = strcspn(text, " ");
        if (ls_fixed_parse(text, length, &parts[i]) != LS_OK || text[length] != (i < 2 ? ' ' : '\0'))
            return (ls_position){0};
        text += length + 1;
    }
    return (ls_position){parts[0], parts[1], parts[2]};
}

ls_position replay_origin(const ls_replay_info *info)
{
    for (uint32_t i = 0; i < info->metadata_count; ++i)
        if (strcmp(info->metadata[i].name, ORIGIN_METADATA) == 0) return parse_origin(info->metadata[i].value);
    return (ls_position){0};
}
