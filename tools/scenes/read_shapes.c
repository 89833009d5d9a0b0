#include "reader.h"

static ls_shape_def read_form(const scene_reader *reader, json_node node, uint32_t type)
{
    float sizes[3] = {0};
    switch (type) {
    case LS_SHAPE_SPHERE: return ls_shape_sphere(json_positive(node));
    case LS_SHAPE_CAPSULE:
        if (json_is_array_of(node, 2, "[radius, half the distance between the centres]")) {
            JSON_EACH_ITEM (item, &node)
                sizes[item.index] = item.index ? json_not_negative(item, 0) : json_positive(item);
        }
        return ls_shape_capsule(sizes[0], sizes[1]);
    case LS_SHAPE_BOX:
        if (json_is_array_of(node, 3, "three half extents")) {
            JSON_EACH_ITEM (item, &node) sizes[item.index] = json_positive(item);
        }
        return ls_shape_box(sizes[0], sizes[1], sizes[2]);
    case LS_SHAPE_HULL: {
        const named_geometry geometry = find_geometry(reader, node);
        ls_shape_def def = ls_shape_default(geometry.shape_type);
        def.asset = geometry.asset;
        return def;
    }
    default:
        if (!cJSON_IsTrue(node.value))
            json_fail(node, "expected true; the shape's position and rotation place a plane");
        return ls_shape_plane();
    }
}

uint32_t read_shape_number(json_node node)
{
    return (uint32_t)json_integer(node, 1, UINT16_MAX, 0);
}

void read_material(json_node object, ls_shape_def *def)
{
    def->friction = json_not_negative(json_field(&object, "friction"), def->friction);
    def->restitution = json_not_negative(json_field(&object, "restitution"), def->restitution);
}

ls_shape_def read_shape(scene_reader *reader, json_node node, ls_body body)
{
    /* The first fields are the forms, in the order of the shape types. */
    static const char *const fields[] = {"sphere",   "capsule",  "box",     "geometry", "plane",       "number",
                                         "position", "rotation", "density", "friction", "restitution", NULL};
    ls_shape_def def = ls_shape_plane();
    if (!json_is_object_of(node, fields)) return def;
    uint32_t forms = 0;
    for (uint32_t type = LS_SHAPE_SPHERE; type <= LS_SHAPE_HULL + 1; ++type) {
        const json_node form = json_field(&node, fields[type]);
        if (!form.value) continue;
        def = read_form(reader, form, type);
        ++forms;
    }
    if (forms != 1) json_fail(node, "a shape needs exactly one of sphere, capsule, box, geometry and plane");
    def.number = read_shape_number(json_field(&node, "number"));
    def.position = json_vec3(json_field(&node, "position"), def.position);
    def.rotation = json_rotation(json_field(&node, "rotation"));
    def.density = json_not_negative(json_field(&node, "density"), def.density);
    read_material(node, &def);
    check_rehearsal(reader, node, ls_shape_create(reader->rehearsal, body, &def, NULL));
    return def;
}
