#include "apply.h"
#include "reader.h"

#include <inttypes.h>

/* A `least` of 0 allows, and defaults to, all of the body's shapes. */
static ls_shape read_side(scene_reader *reader, json_node number, uint64_t key, uint64_t least)
{
    const ls_shape shape = {{key}, json_integer(number, least, UINT16_MAX, least)};
    ls_shape_def def = ls_shape_plane();
    if (shape.number && ls_shape_get(reader->rehearsal, shape, &def) != LS_OK)
        json_fail(number, "body %" PRIu64 " has no shape %" PRIu64 " at this point of the scene", key, shape.number);
    return shape;
}

static void read_sides(scene_reader *reader, json_node node, uint64_t least, ls_scene_contact_edit *edit)
{
    const json_node bodies = json_required(&node, "bodies");
    ls_scene_command keys = {.pair.a = 0};
    read_body_pair(reader, bodies, &keys);
    if (keys.pair.a == keys.pair.b) json_fail(bodies, "expected two different bodies");
    const json_node shapes = json_field(&node, "shapes");
    if (shapes.value && !json_is_array_of(shapes, 2, "the numbers of two shapes")) return;
    const json_node first = shapes.value ? json_first_item(&shapes) : shapes;
    edit->a = read_side(reader, first, keys.pair.a, least);
    edit->b = read_side(reader, first.value ? json_next_item(first) : shapes, keys.pair.b, least);
}

/* The rehearsal never steps, so another world judges the values, which it does before it looks for the bodies. */
static void try_values(scene_reader *reader, json_node node, const ls_scene_command *command)
{
    if (draft_failed(&reader->draft)) return;
    if (!reader->mid_step) {
        const ls_world_def def = ls_world_default();
        if (ls_world_create(&def, &reader->mid_step) != LS_OK || ls_world_collide(reader->mid_step) != LS_OK) {
            draft_fail(&reader->draft, LS_ERROR_MEMORY, "out of memory for the scene");
            return;
        }
    }
    if (scene_apply_command(&reader->draft.scene, reader->mid_step, command) != LS_OK)
        json_fail(node, "%s", scene_refusal(reader->mid_step));
}

void read_contact_edit(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_scene_contact_edit edit = {0};
    edit.last_step = json_integer(json_field(&node, "last_step"), command->step, JSON_MAX_INTEGER, command->step);
    read_sides(reader, node, command->op == LS_SCENE_DISABLE_CONTACT ? 0 : 1, &edit);
    edit.part = (uint32_t)json_integer(json_field(&node, "part"), 0, UINT16_MAX, 0);
    if (command->op == LS_SCENE_SET_CONTACT_MATERIAL) {
        edit.friction = json_not_negative(json_required(&node, "friction"), 0);
        edit.restitution = json_not_negative(json_required(&node, "restitution"), 0);
    } else if (command->op == LS_SCENE_SET_CONTACT_SURFACE_VELOCITY) {
        edit.velocity = json_vec3(json_required(&node, "value"), (ls_vec3){0});
    }
    command->contact = edit;
    try_values(reader, node, command);
}
