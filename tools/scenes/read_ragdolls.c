#include "apply.h"
#include "reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A humanoid takes three bytes of a file, and tens of kilobytes of memory. */
enum { MAX_RAGDOLLS = 10000 };

static const char *const kinds[] = {[LS_RAGDOLL_JOINTED] = "jointed", [LS_RAGDOLL_ARTICULATED] = "articulated", NULL};
static const char *const joints[] = {
    [LS_JOINT_BALL] = "ball", [LS_JOINT_FIXED] = "fixed", [LS_JOINT_HINGE] = "hinge", NULL};

static const scene_field ragdoll_fields[] = {
    {.name = "key"},
    {.name = "bones"},
    {.name = "kind"},
    {FIELD(ls_ragdoll_def, velocity, VECTOR)},
    {FIELD(ls_ragdoll_def, linear_damping, AMOUNT)},
    {FIELD(ls_ragdoll_def, angular_damping, AMOUNT)},
    {FIELD(ls_ragdoll_def, substeps, UNSIGNED), .least = 1, .most = 64},
    {FIELD_AS("bullet", ls_ragdoll_def, flags, SWITCH), .bits = LS_BODY_BULLET},
    {FIELD_AS("sweep", ls_ragdoll_def, flags, SWITCH_OFF), .bits = LS_BODY_NO_SWEEP},
    {FIELD_AS("stabilize", ls_ragdoll_def, flags, SWITCH), .bits = LS_BODY_STABILIZE},
    {FIELD_AS("sleep_events", ls_ragdoll_def, flags, SWITCH), .bits = LS_BODY_SLEEP_EVENTS},
    {0}};

static const scene_field frame_fields[] = {
    {FIELD(ls_ragdoll_def, position, POSITION)}, {FIELD(ls_ragdoll_def, rotation, ROTATION)}, {0}};

static const scene_field humanoid_fields[] = {
    {FIELD(ls_humanoid, height, AMOUNT)}, {FIELD(ls_humanoid, mass, AMOUNT)}, {0}};

static const scene_field pose_fields[] = {
    {FIELD(ls_bone_pose, position, VECTOR)}, {FIELD(ls_bone_pose, rotation, ROTATION)}, {0}};

static const scene_field bone_fields[] = {{.name = "name"},
                                          {.name = "parent"},
                                          {.name = "shape"},
                                          {.name = "twist"},
                                          {.name = "swing_y"},
                                          {.name = "swing_z"},
                                          {FIELD_AS("joint", ls_bone_def, joint_type, CHOICE), .choices = joints},
                                          {FIELD(ls_bone_def, mass, AMOUNT)},
                                          {FIELD(ls_bone_def, axes, ROTATION)},
                                          {FIELD(ls_bone_def, tilt, ROTATION)},
                                          {FIELD(ls_bone_def, cone, AMOUNT)},
                                          {FIELD(ls_bone_def, friction, AMOUNT)},
                                          {0}};

typedef struct known_ragdoll {
    uint64_t key;
    const ls_bone_def *bones;
    const ls_bone_pose *rest;
    uint32_t bone_count;
} known_ragdoll;

/* Its entry, or an empty one for it. */
static known_ragdoll *entry_for(const scene_reader *reader, uint64_t key)
{
    size_t slot = (size_t)((key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % reader->ragdoll_slots);
    while (reader->ragdolls[slot].key && reader->ragdolls[slot].key != key) slot = (slot + 1) % reader->ragdoll_slots;
    return &reader->ragdolls[slot];
}

static void remember(scene_reader *reader, json_node node, const ls_ragdoll_def *def)
{
    if (!reader->ragdolls) reader->ragdolls = calloc(reader->ragdoll_slots, sizeof *reader->ragdolls);
    if (!reader->ragdolls) json_fail(node, "out of memory");
    ls_bone_pose *rest = draft_add_array(&reader->draft, def->bone_count, sizeof *rest);
    if (!rest || !reader->ragdolls) return;
    for (uint32_t i = 0; i < def->bone_count; ++i) rest[i] = def->bones[i].rest;
    *entry_for(reader, def->key) = (known_ragdoll){def->key, def->bones, rest, def->bone_count};
}

/* It has no bones after a failure. */
static known_ragdoll find_ragdoll(const scene_reader *reader, json_node node)
{
    const ls_ragdoll ragdoll = {json_integer(node, 1, JSON_MAX_INTEGER, 0)};
    if (reader->ragdolls && ls_ragdoll_bone_count(reader->rehearsal, ragdoll)) return *entry_for(reader, ragdoll.key);
    json_fail(node, "no ragdoll has the key %" PRIu64 " at this point of the scene", ragdoll.key);
    return (known_ragdoll){0};
}

/* By name or by number. LS_NO_BONE after a failure. */
static uint32_t find_bone(json_node node, const ls_bone_def *bones, uint32_t count)
{
    const char *name = cJSON_GetStringValue(node.value);
    for (uint32_t i = 0; name && i < count; ++i)
        if (bones[i].name && strcmp(bones[i].name, name) == 0) return i;
    if (!name && count) return (uint32_t)json_integer(node, 0, count - 1, LS_NO_BONE);
    if (name)
        json_fail(node, "no bone is named \"%.64s\" at this point of the scene", name);
    else
        json_fail(node, "there is no bone yet");
    return LS_NO_BONE;
}

uint64_t read_key_or_bone(scene_reader *reader, json_node node)
{
    static const char *const fields[] = {"ragdoll", "bone", NULL};
    if (!cJSON_IsObject(node.value)) return json_integer(node, 1, JSON_MAX_INTEGER, 0);
    if (!json_is_object_of(node, fields)) return 0;
    const known_ragdoll owner = find_ragdoll(reader, json_required(&node, "ragdoll"));
    const uint32_t bone = find_bone(json_required(&node, "bone"), owner.bones, owner.bone_count);
    return ls_ragdoll_body((ls_ragdoll){owner.key}, bone).key;
}

static void read_range(json_node node, ls_angle_range *range)
{
    if (!node.value || !json_is_array_of(node, 2, "a lower and an upper angle")) return;
    JSON_EACH_ITEM (item, &node) *(item.index ? &range->upper : &range->lower) = json_float(item, 0);
}

static void read_bone(scene_reader *reader, json_node node, ls_bone_def *bones)
{
    ls_bone_def *bone = &bones[node.index];
    *bone = ls_bone_default();
    if (!IS_OBJECT_OF(node, bone_fields, pose_fields)) return;
    const char *name = json_text(json_field(&node, "name"));
    const json_node parent = json_field(&node, "parent");
    if (name) bone->name = draft_add_name(&reader->draft, name);
    if (parent.value) bone->parent = find_bone(parent, bones, node.index);
    read_fields(node, bone_fields, bone);
    read_fields(node, pose_fields, &bone->rest);
    read_range(json_field(&node, "twist"), &bone->twist);
    read_range(json_field(&node, "swing_y"), &bone->swing_y);
    read_range(json_field(&node, "swing_z"), &bone->swing_z);
    bone->shape = read_shape_def(reader, json_required(&node, "shape"));
}

static void read_skeleton(scene_reader *reader, json_node node, ls_ragdoll_def *def)
{
    const json_node list = json_field(&node, "bones");
    def->bone_count = list.value ? (uint32_t)cJSON_GetArraySize(list.value) : LS_HUMANOID_BONES;
    if (def->bone_count < 1 || def->bone_count > LS_MAX_BONES) json_fail(list, "expected 1 to %d bones", LS_MAX_BONES);
    ls_bone_def *bones = draft_add_array(&reader->draft, def->bone_count, sizeof *bones);
    def->bones = bones;
    if (!bones) return;
    if (list.value) {
        for (const scene_field *field = humanoid_fields; field->name; ++field)
            if (json_field(&node, field->name).value)
                json_fail(json_field(&node, field->name),
                          "only the humanoid has one, and this ragdoll has its own bones");
        JSON_EACH_ITEM (item, &list) read_bone(reader, item, bones);
        return;
    }
    ls_humanoid person = ls_humanoid_default();
    ls_error error;
    person.units_per_metre = reader->draft.scene.settings.length_scale;
    read_fields(node, humanoid_fields, &person);
    if (json_field(&node, "height").value) person.height /= person.units_per_metre;
    bones->size = sizeof *bones;
    if (ls_humanoid_get_bones(&person, bones, def->bone_count, &error) != LS_OK) json_fail(node, "%s", error.message);
}

static ls_ragdoll_def read_ragdoll(scene_reader *reader, json_node node)
{
    ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, NULL, 0);
    if (++reader->ragdoll_count > MAX_RAGDOLLS) json_fail(node, "a scene file makes at most %d ragdolls", MAX_RAGDOLLS);
    if (!IS_OBJECT_OF(node, ragdoll_fields, frame_fields, humanoid_fields)) return def;
    def = ls_ragdoll_default(json_choice(json_field(&node, "kind"), kinds, LS_RAGDOLL_JOINTED), NULL, 0);
    def.key = json_integer(json_field(&node, "key"), 1, JSON_MAX_INTEGER, 0);
    read_fields(node, ragdoll_fields, &def);
    read_fields(node, frame_fields, &def);
    read_skeleton(reader, node, &def);
    if (draft_failed(&reader->draft)) return def;
    check_rehearsal(reader, node, scene_create_ragdoll(&reader->draft.scene, reader->rehearsal, def));
    if (def.key) remember(reader, node, &def);
    return def;
}

void read_ragdolls(scene_reader *reader, json_node list)
{
    const int count = cJSON_GetArraySize(list.value);
    if (count > MAX_RAGDOLLS) json_fail(list, "a scene file makes at most %d ragdolls", MAX_RAGDOLLS);
    ls_ragdoll_def *defs = draft_add_array(&reader->draft, (size_t)count, sizeof *defs);
    reader->draft.scene.ragdolls = defs;
    JSON_EACH_ITEM (item, &list) defs[reader->draft.scene.ragdoll_count++] = read_ragdoll(reader, item);
}

void read_create_ragdoll(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->ragdoll.def = read_ragdoll(reader, json_required(&node, "ragdoll"));
}

/* What is left out is at rest. */
static const ls_bone_pose *read_poses(scene_reader *reader, json_node list, const known_ragdoll *owner)
{
    if (!list.value || !json_is_array_of(list, (int)owner->bone_count, "a pose for each bone")) return owner->rest;
    ls_bone_pose *poses = draft_add_array(&reader->draft, owner->bone_count, sizeof *poses);
    JSON_EACH_ITEM (item, &list) {
        poses[item.index] = owner->rest[item.index];
        if (IS_OBJECT_OF(item, pose_fields)) read_fields(item, pose_fields, &poses[item.index]);
    }
    return poses;
}

void read_ragdoll_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const known_ragdoll owner = find_ragdoll(reader, json_required(&node, "ragdoll"));
    const json_node bone = json_field(&node, "bone");
    if (!owner.bones) return;
    ls_scene_ragdoll *wish = &command->ragdoll;
    *wish = (ls_scene_ragdoll){.def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, NULL, owner.bone_count)};
    wish->def.key = owner.key;
    read_fields(node, frame_fields, &wish->def);
    wish->poses = read_poses(reader, json_field(&node, "poses"), &owner);
    if (command->op == LS_SCENE_DRIVE_RAGDOLL) wish->hertz = json_not_negative(json_required(&node, "hertz"), 0);
    wish->damping = json_not_negative(json_field(&node, "damping"), 1);
    wish->max_torque = json_not_negative(json_field(&node, "max_torque"), LS_UNLIMITED);
    wish->bone = bone.value ? find_bone(bone, owner.bones, owner.bone_count) : LS_ALL_BONES;
    wish->kinematic = json_bool(json_field(&node, "value"), true);
    rehearse(reader, node, command);
}
