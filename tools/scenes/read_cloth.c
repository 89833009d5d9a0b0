#include "reader.h"

static const scene_field content_fields[] = {{.name = "geometry"}, {.name = "pins"}, {0}};

static const scene_field setting_fields[] = {{FIELD(ls_cloth_def, density, AMOUNT)},
                                             {FIELD(ls_cloth_def, stretch_compliance, AMOUNT)},
                                             {FIELD(ls_cloth_def, shear_compliance, AMOUNT)},
                                             {FIELD(ls_cloth_def, bend_stiffness, AMOUNT)},
                                             {FIELD(ls_cloth_def, stretch_limit, AMOUNT)},
                                             {FIELD(ls_cloth_def, wind, VECTOR)},
                                             {FIELD(ls_cloth_def, air_density, AMOUNT)},
                                             {FIELD(ls_cloth_def, drag, AMOUNT)},
                                             {FIELD(ls_cloth_def, skin_drag, AMOUNT)},
                                             {FIELD(ls_cloth_def, self_collision, SWITCH), .bits = 1},
                                             {FIELD(ls_cloth_def, thickness, AMOUNT)},
                                             {FIELD(ls_cloth_def, self_friction, AMOUNT)},
                                             {FIELD(ls_cloth_def, max_substeps, UNSIGNED), .least = 1, .most = 256},
                                             {0}};

ls_result cook_cloth_grid(scene_reader *reader, json_node node, ls_asset **cloth, ls_error *error)
{
    static const char *const fields[] = {"columns", "rows", "across", "down", NULL};
    enum { MOST = LS_MAX_CLOTH_TRIANGLES / 2 + 1 };
    if (!json_is_object_of(node, fields)) return LS_OK;
    const uint32_t columns = (uint32_t)json_integer(json_required(&node, "columns"), 2, MOST, 2);
    const uint32_t rows = (uint32_t)json_integer(json_required(&node, "rows"), 2, (MOST - 1) / (columns - 1) + 1, 2);
    const ls_vec3 across = json_vec3(json_required(&node, "across"), (ls_vec3){0});
    const ls_vec3 down = json_vec3(json_required(&node, "down"), (ls_vec3){0});
    const ls_mesh_def mesh = draft_grid(&reader->draft, columns, rows, across, down);
    return draft_failed(node.draft) ? LS_OK : ls_cloth_mesh_create(&mesh, NULL, NULL, cloth, error);
}

void read_cloth(scene_reader *reader, json_node node, ls_scene_command *command)
{
    if (!IS_OBJECT_OF(node, deformable_fields, deformable_option_fields, setting_fields, content_fields)) return;
    command->deformable.cloth = ls_cloth_default(NULL);
    command->deformable.cloth.mesh = find_geometry(reader, json_required(&node, "geometry")).asset;
    read_fields(node, setting_fields, &command->deformable.cloth);
    add_deformable(reader, node, command);
    const json_node pins = json_field(&node, "pins");
    JSON_EACH_ITEM (item, &pins) {
        ls_scene_command pin = {.op = LS_SCENE_ATTACH_POINT};
        pin.deformable.def = command->deformable.def;
        pin.deformable.attachment.point = (uint32_t)json_integer(item, 0, UINT32_MAX, 0);
        add_follow_up(reader, item, pin);
    }
}

void read_set_cloth(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_scene_deformable *wish = &command->deformable;
    read_deformable_key(reader, node, command);
    const json_node value = json_required(&node, "value");
    wish->cloth = ls_cloth_default(NULL);
    ls_cloth_get(reader->rehearsal, (ls_deformable){wish->def.key}, &wish->cloth);
    if (IS_OBJECT_OF(value, setting_fields)) read_fields(value, setting_fields, &wish->cloth);
    rehearse(reader, node, command);
}
