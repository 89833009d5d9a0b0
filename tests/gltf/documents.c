#include "documents.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_TEXT = 16384 };

const char *document(const char *format, ...)
{
    static char json[2 * MOST_TEXT];
    char members[MOST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    ck_assert_int_lt(vsnprintf(members, sizeof members, format, arguments), sizeof members);
    va_end(arguments);
    char *end = json + sprintf(json, "{\"asset\":{\"version\":\"2.0\"},");
    for (const char *at = members; *at; ++at) {
        if (strncmp(at, "P'", 2) == 0 && at[-1] == '\'')
            end += sprintf(end, "KHR_physics_rigid_bodies");
        else
            *end++ = (char)(*at == '\'' ? '"' : *at);
    }
    memcpy(end, "}", 2);
    return json;
}

void place(ls_world *world, const ls_gltf *gltf, const ls_gltf_placement *placement)
{
    ls_bundle *bundle = NULL;
    ls_error error;
    ck_assert_msg(ls_gltf_create_bundle(gltf, placement, &bundle, &error) == LS_OK, "%s", error.message);
    must(ls_world_add_bundle(world, bundle));
    ls_bundle_destroy(bundle);
}

imported import(const char *json)
{
    static imported file;
    ls_gltf_destroy(file.gltf);
    ls_world_destroy(file.world);
    ls_error error;
    ck_assert_msg(ls_gltf_load(json, strlen(json), NULL, NULL, &file.gltf, &error) == LS_OK, "%s", error.message);
    file.world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    place(file.world, file.gltf, NULL);
    return file;
}

ls_shape_def shape_of(imported file, uint32_t node, uint32_t number)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    must(ls_shape_get(file.world, (ls_shape){body_of(node), number}, &def));
    return def;
}

double reach_of(const ls_world *world, spot origin, spot direction)
{
    const double far = 50 / distance_between(direction, (spot){0, 0, 0});
    const spot out = {direction.x * far, direction.y * far, direction.z * far};
    ls_hit hit;
    uint32_t count = 0;
    ls_query query = ls_query_ray(ls_position_from_doubles(origin.x + out.x, origin.y + out.y, origin.z + out.z),
                                  (ls_vec3){(float)(-2 * out.x), (float)(-2 * out.y), (float)(-2 * out.z)});
    must(ls_world_query(world, &query, &hit, 1, &count, NULL));
    return count ? 50 - hit.distance : -1;
}

const char *notes_of(imported file)
{
    static char text[MOST_TEXT];
    char *end = text;
    *end = '\0';
    for (uint32_t i = 0; ls_gltf_note(file.gltf, i, NULL); ++i)
        end += sprintf(end, "%s\n", ls_gltf_note(file.gltf, i, NULL));
    return text;
}
