#include "reader.h"

static const scene_field option_fields[] = {
    {FIELD(ls_soft_body_def, density, AMOUNT)},
    {FIELD(ls_soft_body_def, max_substeps, UNSIGNED), .least = 1, .most = LS_MAX_SOFT_BODY_SUBSTEPS},
    {FIELD(ls_soft_body_def, self_collision, SWITCH), .bits = 1},
    {0}};

static const scene_field content_fields[] = {
    {.name = "geometry"}, {.name = "material"}, {.name = "regions"}, {.name = "holds"}, {0}};

static const scene_field material_fields[] = {{FIELD(ls_soft_material, youngs_modulus, AMOUNT)},
                                              {FIELD(ls_soft_material, poissons_ratio, AMOUNT)},
                                              {FIELD(ls_soft_material, damping, AMOUNT)},
                                              {0}};

static const scene_field box_fields[] = {{.name = "lower"}, {.name = "upper"}, {0}};

/* In the mesh's frame. */
typedef struct region {
    ls_vec3 lower, upper;
} region;

static region read_region(json_node node)
{
    return (region){json_vec3(json_field(&node, "lower"), (ls_vec3){-1e9f, -1e9f, -1e9f}),
                    json_vec3(json_field(&node, "upper"), (ls_vec3){1e9f, 1e9f, 1e9f})};
}

/* A point that was meant to lie on the box may be a rounding beyond it. */
static bool is_between(float value, float lower, float upper)
{
    const float slack = 1e-6f * (1 + (value < 0 ? -value : value));
    return value >= lower - slack && value <= upper + slack;
}

static bool holds(region box, ls_vec3 at)
{
    return is_between(at.x, box.lower.x, box.upper.x) && is_between(at.y, box.lower.y, box.upper.y) &&
           is_between(at.z, box.lower.z, box.upper.z);
}

static bool holds_middle(region box, const ls_vec3 *points, const uint32_t corners[4])
{
    ls_vec3 middle = {0, 0, 0};
    for (int i = 0; i < 4; ++i) {
        const ls_vec3 at = points[corners[i]];
        middle = (ls_vec3){middle.x + at.x / 4, middle.y + at.y / 4, middle.z + at.z / 4};
    }
    return holds(box, middle);
}

/* A command for each run of tetrahedra. */
static void read_regions(scene_reader *reader, json_node list, const ls_scene_deformable *body, ls_soft_material own)
{
    const ls_vec3 *points = ls_soft_mesh_points(body->soft_body.mesh, NULL);
    const uint32_t count = list.value ? ls_soft_mesh_tetrahedra(body->soft_body.mesh, NULL, 0) : 0;
    uint32_t *corners = draft_add_array(&reader->draft, count, 4 * sizeof *corners);
    ls_soft_mesh_tetrahedra(body->soft_body.mesh, corners, count);
    JSON_EACH_ITEM (item, &list) {
        if (!IS_OBJECT_OF(item, box_fields, material_fields)) break;
        const region box = read_region(item);
        ls_scene_command command = {.op = LS_SCENE_SET_SOFT_MATERIAL, .deformable = {body->def, .tissue.def = own}};
        read_fields(item, material_fields, &command.deformable.tissue.def);
        for (uint32_t first = 0, end = 0; first < count && !draft_failed(list.draft); first = ++end) {
            while (end < count && holds_middle(box, points, corners + 4 * (size_t)end)) ++end;
            if (end == first) continue;
            command.deformable.tissue.first = first;
            command.deformable.tissue.count = end - first;
            add_follow_up(reader, item, command);
        }
        if (!command.deformable.tissue.count) json_fail(item, "the middle of no tetrahedron is in this box");
    }
}

static void read_holds(scene_reader *reader, json_node list, const ls_scene_deformable *body)
{
    static const scene_field fields[] = {{.name = "body"}, {.name = "compliance"}, {0}};
    uint32_t count;
    const ls_vec3 *points = ls_soft_mesh_points(body->soft_body.mesh, &count);
    JSON_EACH_ITEM (item, &list) {
        if (!IS_OBJECT_OF(item, box_fields, fields)) break;
        const region box = read_region(item);
        const json_node holder = json_field(&item, "body");
        ls_scene_command command = {.op = LS_SCENE_ATTACH_POINT, .deformable = {body->def, .attachment.point = count}};
        if (holder.value) command.deformable.attachment.body = read_body_key(reader, holder);
        command.deformable.attachment.compliance = json_not_negative(json_field(&item, "compliance"), 0);
        for (uint32_t i = 0; i < count && !draft_failed(list.draft); ++i) {
            if (!holds(box, points[i])) continue;
            command.deformable.attachment.point = i;
            add_follow_up(reader, item, command);
        }
        if (command.deformable.attachment.point == count) json_fail(item, "no point is in this box");
    }
}

void read_soft_body(scene_reader *reader, json_node node, ls_scene_command *command)
{
    if (!IS_OBJECT_OF(node, deformable_fields, deformable_option_fields, option_fields, content_fields)) return;
    const json_node given = json_field(&node, "material");
    ls_soft_material material = ls_soft_material_default();
    if (IS_OBJECT_OF(given, material_fields)) read_fields(given, material_fields, &material);
    ls_soft_body_def *soft = &command->deformable.soft_body;
    *soft = ls_soft_body_default(find_geometry(reader, json_required(&node, "geometry")).asset);
    soft->youngs_modulus = material.youngs_modulus;
    soft->poissons_ratio = material.poissons_ratio;
    soft->damping = material.damping;
    read_fields(node, option_fields, soft);
    const ls_scene_deformable body = command->deformable;
    add_deformable(reader, node, command);
    read_regions(reader, json_field(&node, "regions"), &body, material);
    read_holds(reader, json_field(&node, "holds"), &body);
}

void read_soft_body_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_scene_deformable *wish = &command->deformable;
    const json_node value = json_required(&node, "value");
    read_deformable_key(reader, node, command);
    const ls_deformable body = {wish->def.key};
    ls_soft_body_def soft = ls_soft_body_default(NULL);
    ls_soft_body_get(reader->rehearsal, body, &soft);
    if (command->op == LS_SCENE_SET_SOFT_BODY) {
        wish->soft_body = soft;
        if (IS_OBJECT_OF(value, option_fields)) read_fields(value, option_fields, &wish->soft_body);
    } else {
        const uint32_t all = ls_soft_mesh_tetrahedra(soft.mesh, NULL, 0), most = LS_MAX_SOFT_MESH_TETRAHEDRA;
        const uint32_t first = wish->tissue.first = (uint32_t)json_integer(json_field(&node, "first"), 0, most, 0);
        wish->tissue.count = (uint32_t)json_integer(json_field(&node, "count"), 1, most, first < all ? all - first : 1);
        wish->tissue.def = ls_soft_material_default();
        ls_soft_body_get_material(reader->rehearsal, body, first, &wish->tissue.def);
        if (IS_OBJECT_OF(value, material_fields)) read_fields(value, material_fields, &wish->tissue.def);
    }
    rehearse(reader, node, command);
}
