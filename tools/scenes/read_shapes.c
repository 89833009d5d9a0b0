#include "reader.h"

#include <inttypes.h>
#include <math.h>

/* In the order of the shape types, with `geometry` at the hull's. */
static const scene_field form_fields[] = {
    {.name = "sphere"},   {.name = "capsule"}, {.name = "box"},   {.name = "geometry"},
    {.name = "cylinder"}, {.name = "cone"},    {.name = "plane"}, {0}};

static const char *const combine_modes[] = {"usual", "average",   "min",           "multiply",
                                            "max",   "min_first", "average_first", NULL};

static const scene_field material_fields[] = {
    {FIELD(ls_shape_def, friction, AMOUNT)},
    {FIELD(ls_shape_def, restitution, AMOUNT)},
    {FIELD(ls_shape_def, static_friction, AMOUNT)},
    {FIELD(ls_shape_def, rolling_resistance, AMOUNT)},
    {FIELD(ls_shape_def, surface_velocity, VECTOR)},
    {FIELD(ls_shape_def, friction_combine, CHOICE), .choices = combine_modes},
    {FIELD(ls_shape_def, restitution_combine, CHOICE), .choices = combine_modes},
    {0}};

static const scene_field shape_fields[] = {
    {FIELD(ls_shape_def, position, VECTOR)},
    {FIELD(ls_shape_def, rotation, ROTATION)},
    {FIELD(ls_shape_def, scale, VECTOR)},
    {FIELD(ls_shape_def, density, AMOUNT)},
    {FIELD_AS("sensor", ls_shape_def, flags, SWITCH), .bits = LS_SHAPE_SENSOR},
    {FIELD_AS("simulation", ls_shape_def, flags, SWITCH_OFF), .bits = LS_SHAPE_NO_SIMULATION},
    {FIELD_AS("query", ls_shape_def, flags, SWITCH_OFF), .bits = LS_SHAPE_NO_QUERY},
    {FIELD_AS("contact_events", ls_shape_def, flags, SWITCH), .bits = LS_SHAPE_CONTACT_EVENTS},
    {FIELD_AS("hit_events", ls_shape_def, flags, SWITCH), .bits = LS_SHAPE_HIT_EVENTS},
    {FIELD_AS("characters_only", ls_shape_def, flags, SWITCH), .bits = LS_SHAPE_CHARACTERS_ONLY},
    {FIELD(ls_shape_def, layer, UNSIGNED), .most = LS_LAYERS - 1},
    {FIELD(ls_shape_def, category, UNSIGNED), .most = UINT32_MAX},
    {FIELD(ls_shape_def, mask, UNSIGNED), .most = UINT32_MAX},
    {FIELD(ls_shape_def, group, SIGNED)},
    {FIELD(ls_shape_def, user_data, USER_DATA)},
    {0}};

static void read_radius_and_half_height(json_node node, ls_shape_def *def)
{
    const bool capsule = def->type == LS_SHAPE_CAPSULE;
    if (!json_is_array_of(node, 2,
                          capsule ? "[radius, half the distance between the centres]" : "[radius, half the height]"))
        return;
    const json_node radius = json_first_item(&node);
    def->radius = json_positive(radius);
    def->half_height = capsule ? json_not_negative(json_next_item(radius), 0) : json_positive(json_next_item(radius));
}

static void read_form(const scene_reader *reader, json_node node, uint32_t type, ls_shape_def *def)
{
    float sizes[3] = {0};
    def->type = type;
    def->asset = NULL;
    def->radius = def->half_height = 0;
    if (type == LS_SHAPE_SPHERE) {
        def->radius = json_positive(node);
    } else if (type == LS_SHAPE_BOX) {
        if (json_is_array_of(node, 3, "three half extents")) {
            JSON_EACH_ITEM (item, &node) sizes[item.index] = json_positive(item);
        }
    } else if (type == LS_SHAPE_HULL) {
        const named_geometry geometry = find_geometry(reader, node);
        if (geometry.shape_type == LS_NO_SHAPE_TYPE)
            json_fail(node, "that is for a deformable, and no shape can take it");
        def->type = geometry.shape_type;
        def->asset = geometry.asset;
    } else if (type != LS_SHAPE_PLANE) {
        read_radius_and_half_height(node, def);
    } else if (!cJSON_IsTrue(node.value)) {
        json_fail(node, "expected true; the shape's position and rotation place a plane");
    }
    def->half_extents = (ls_vec3){sizes[0], sizes[1], sizes[2]};
    if (!def->asset) def->scale = (ls_vec3){1, 1, 1};
}

/* The object's position and rotation place the model that the shape was fitted to. */
static void take_fitted_form(json_node object, const ls_shape_def *fitted, ls_shape_def *def)
{
    const ls_vec3 position = json_vec3(json_field(&object, "position"), (ls_vec3){0});
    const ls_quat q = json_rotation(json_field(&object, "rotation"));
    const float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const ls_quat rotation = {q.x / length, q.y / length, q.z / length, q.w / length};
    const ls_vec3 offset = ls_quat_rotate(rotation, fitted->position);
    def->position = (ls_vec3){position.x + offset.x, position.y + offset.y, position.z + offset.z};
    def->rotation = ls_quat_mul(rotation, fitted->rotation);
    def->radius = fitted->radius;
    def->half_height = fitted->half_height;
    def->half_extents = fitted->half_extents;
}

/* Puts the object's fields over the definition. */
static void change_shape(const scene_reader *reader, json_node object, bool needs_form, ls_shape_def *def)
{
    uint32_t forms = 0;
    for (uint32_t type = 0; form_fields[type].name; ++type) {
        const json_node form = json_field(&object, form_fields[type].name);
        if (!form.value) continue;
        read_form(reader, form, type, def);
        ++forms;
    }
    if (forms > 1 || (needs_form && !forms))
        json_fail(object, "a shape needs exactly one of sphere, capsule, box, cylinder, cone, plane and geometry");
    const json_node scale = json_field(&object, "scale");
    const ls_shape_def *fitted = find_geometry(reader, json_field(&object, "geometry")).fitted;
    if (scale.value && fitted) json_fail(scale, "a fitted shape has no scale; give its geometry one");
    if (scale.value && !def->asset) json_fail(scale, "only geometry has a scale; give this shape its own size");
    read_fields(object, shape_fields, def);
    read_fields(object, material_fields, def);
    if (fitted) take_fitted_form(object, fitted, def);
}

/* The shape's material of that number, with the object's fields over it. */
static void change_triangle_material(scene_reader *reader, json_node object, json_node number, ls_shape shape,
                                     ls_scene_command *command)
{
    command->target = shape.body;
    command->material = (uint32_t)json_integer(number, 1, LS_HOLE - 1, 0);
    command->shape = ls_shape_plane();
    ls_shape_get_triangle_material(reader->rehearsal, shape, command->material, &command->shape);
    read_fields(object, material_fields, &command->shape);
}

static void start_shape(const scene_reader *reader, json_node node, ls_shape_def *def)
{
    const float metre = reader->draft.scene.settings.length_scale;
    def->density /= metre * metre * metre;
    change_shape(reader, node, true, def);
}

ls_shape_def read_shape_def(scene_reader *reader, json_node node)
{
    ls_shape_def def = ls_shape_plane();
    if (IS_OBJECT_OF(node, form_fields, shape_fields, material_fields)) start_shape(reader, node, &def);
    return def;
}

ls_shape_def read_shape(scene_reader *reader, json_node node, ls_body body)
{
    static const scene_field own_fields[] = {
        {FIELD(ls_shape_def, number, UNSIGNED), .least = 1, .most = UINT16_MAX}, {.name = "triangle_materials"}, {0}};
    static const scene_field number_field[] = {{.name = "material"}, {0}};
    ls_shape_def def = ls_shape_plane();
    if (!IS_OBJECT_OF(node, form_fields, shape_fields, material_fields, own_fields)) return def;
    start_shape(reader, node, &def);
    read_fields(node, own_fields, &def);
    ls_shape created = {0};
    check_rehearsal(reader, node, ls_shape_create(reader->rehearsal, body, &def, &created));
    const json_node materials = json_field(&node, "triangle_materials");
    JSON_EACH_ITEM (item, &materials) {
        if (!IS_OBJECT_OF(item, number_field, material_fields)) break;
        ls_scene_command command = {.op = LS_SCENE_SET_TRIANGLE_MATERIAL};
        change_triangle_material(reader, item, json_required(&item, "material"), created, &command);
        add_follow_up(reader, item, command);
    }
    return def;
}

/* Gives the command the definition that the shape has at this point. */
static ls_shape find_shape(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node number = json_required(&node, "shape");
    const ls_shape shape = {command->target, json_integer(number, 1, UINT16_MAX, 0)};
    command->shape = ls_shape_plane();
    if (ls_shape_get(reader->rehearsal, shape, &command->shape) != LS_OK)
        json_fail(number, "body %" PRIu64 " has no shape %" PRIu64 " at this point of the scene", shape.body.key,
                  shape.number);
    return shape;
}

void read_shape_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    find_shape(reader, node, command);
    read_fields(node, material_fields, &command->shape);
    rehearse(reader, node, command);
}

void read_set_shape(scene_reader *reader, json_node node, ls_scene_command *command)
{
    find_shape(reader, node, command);
    const json_node value = json_required(&node, "value");
    if (!IS_OBJECT_OF(value, form_fields, shape_fields, material_fields)) return;
    change_shape(reader, value, false, &command->shape);
    rehearse(reader, value, command);
}

void read_set_triangle_material(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const ls_shape shape = find_shape(reader, node, command);
    const json_node value = json_required(&node, "value");
    if (!IS_OBJECT_OF(value, material_fields)) return;
    change_triangle_material(reader, value, json_required(&node, "material"), shape, command);
    rehearse(reader, node, command);
}

void read_edit_height_field(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node heights = json_field(&node, "heights");
    const json_node materials = json_field(&node, "materials");
    find_shape(reader, node, command);
    if (!heights.value && !materials.value) json_fail(node, "an edit needs heights, materials or both");
    command->area = grid_size(heights.value ? heights : materials);
    command->area.column = (uint32_t)json_integer(json_field(&node, "column"), 0, LS_MAX_HEIGHT_FIELD_SAMPLES - 1, 0);
    command->area.row = (uint32_t)json_integer(json_field(&node, "row"), 0, LS_MAX_HEIGHT_FIELD_SAMPLES - 1, 0);
    command->heights = read_heights(heights, command->area);
    command->materials = read_cell_materials(materials, command->area);
    rehearse(reader, node, command);
}
