#include "shell.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void record_bridge(void)
{
    expect_ok("lockstep run '" BRIDGE_SCENE "' -o b.lsr");
}

START_TEST(the_fall_through_the_bridge_is_found_logged_and_extracted)
{
    record_bridge();
    expect_status(1, "lockstep check b.lsr");
    EXPECT_TEXT(shell_output, "crossed_surface: body 4 \"player\" passes into body 3 \"bridge\"");
    EXPECT_TEXT(shell_output, "after  step 150: shape_set body=4 number=1 mask=1\nb.lsr: 1 incident\n");
    expect_ok("lockstep check b.lsr --body guard && lockstep check b.lsr --to 200");
    ck_assert_int_eq(cJSON_GetArraySize(member(json_of("lockstep check b.lsr --to 200 --json"), "incidents")), 0);
    const cJSON *incidents = member(json_of("! lockstep check b.lsr --json --bounds -20,-5,-9,20,9,9"), "incidents");
    ck_assert_int_eq(cJSON_GetArraySize(incidents), 2);
    ck_assert_double_eq(number(member(incidents->child, "cause"), "step"), 150);
    ck_assert_str_eq(member(incidents->child->next, "kind")->valuestring, "escape");

    expect_ok("lockstep extract b.lsr --body player --from 140 -o s.lsr && lockstep verify s.lsr");
    EXPECT_TEXT(shell_output, "bodies    2 of 10");
    expect_ok("lockstep export b.lsr --body 4 --from 140 --fields all > whole.csv &&"
              "lockstep export s.lsr --body player --fields all -o small.csv && cmp whole.csv small.csv");
    expect_ok("lockstep log s.lsr --body player --every 0");
    EXPECT_TEXT(shell_output, "leaves body 1 \"near bank\"");
}

START_TEST(positions_and_bounds_are_about_the_scenes_origin)
{
    record_bridge();
    expect_ok("sed 's/\"steps\"/\"origin\": [5e6, 100, 0], \"steps\"/' '" BRIDGE_SCENE "' > far.json &&"
              "lockstep run far.json -o far.lsr && for f in b far; do"
              "  lockstep check $f.lsr --json --bounds -20,-5,-9,20,9,9 > $f.txt;"
              "  lockstep log $f.lsr --body player >> $f.txt; lockstep export $f.lsr --every 99 >> $f.txt;"
              "  lockstep export $f.lsr -o $f.glb; "
              "done && cmp b.txt far.txt && cmp b.glb far.glb");
}

typedef struct glb {
    cJSON *json;
    unsigned char *bytes, *binary;
} glb;

static uint32_t word_at(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static glb read_glb(const char *path)
{
    enum { ROOM = 1 << 20 };
    glb file = {.bytes = calloc(ROOM, 1)};
    FILE *stream = fopen(path, "rb");
    ck_assert(stream && file.bytes);
    const size_t size = fread(file.bytes, 1, ROOM, stream);
    (void)fclose(stream);
    ck_assert(memcmp(file.bytes, "glTF", 4) == 0 && word_at(file.bytes + 8) == size);
    file.json = cJSON_ParseWithLength((const char *)file.bytes + 20, word_at(file.bytes + 12));
    file.binary = file.bytes + 28 + word_at(file.bytes + 12);
    ck_assert_ptr_nonnull(file.json);
    return file;
}

static const cJSON *item(const cJSON *owner, const char *list, double index)
{
    return cJSON_GetArrayItem(member(owner, list), (int)index);
}

/* Counted in floats from the accessor's start, or if negative from its end. */
static float float_of(const glb *file, double index, int width, int at)
{
    const cJSON *accessor = item(file->json, "accessors", index);
    const cJSON *view = item(file->json, "bufferViews", number(accessor, "bufferView"));
    if (at < 0) at += width * (int)number(accessor, "count");
    const uint32_t bits =
        word_at(file->binary + (size_t)(number(view, "byteOffset") + number(accessor, "byteOffset") + 4.0 * at));
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const cJSON *sampler_of(const glb *file, double node, const char *path)
{
    const cJSON *animation = item(file->json, "animations", 0), *channel = member(animation, "channels")->child;
    while (channel && (number(member(channel, "target"), "node") != node ||
                       strcmp(member(member(channel, "target"), "path")->valuestring, path) != 0))
        channel = channel->next;
    ck_assert_ptr_nonnull(channel);
    return item(animation, "samplers", number(channel, "sampler"));
}

/* The rock is created in step 120 of 300. */
START_TEST(an_animation_ends_where_the_bodies_do_and_shows_each_while_it_exists)
{
    const cJSON *rock = item(json_of("sed 's/\"name\": \"rock\"/\"name\": \"r\\\\\"\\\\\\\\\"/' s.json > t.json &&"
                                     "lockstep run t.json -o s.lsr --json"),
                             "bodies", 7);
    expect_ok("lockstep export s.lsr -o s.glb");
    glb file = read_glb("s.glb");
    int node = 0;
    while (strcmp(member(item(file.json, "nodes", node), "name")->valuestring, "r\"\\") != 0) ++node;
    const cJSON *way = sampler_of(&file, node, "translation");
    ck_assert_float_eq(float_of(&file, number(way, "input"), 1, -1), 5);
    for (int axis = 0; axis < 3; ++axis)
        ck_assert_float_eq_tol(float_of(&file, number(way, "output"), 3, axis - 3),
                               (float)item(rock, "position", axis)->valuedouble, 1e-6f);
    const double shape = item(item(file.json, "nodes", node), "children", 0)->valuedouble;
    const cJSON *size = sampler_of(&file, shape, "scale");
    ck_assert_float_eq_tol(float_of(&file, number(size, "input"), 1, 1), 121.0f / 60, 1e-6f);
    ck_assert(float_of(&file, number(size, "output"), 3, 0) == 0 &&
              float_of(&file, number(size, "output"), 3, -1) == 1);
    const cJSON *mesh =
        item(item(file.json, "meshes", number(item(file.json, "nodes", shape), "mesh")), "primitives", 0);
    const cJSON *corners = item(file.json, "accessors", number(member(mesh, "attributes"), "POSITION"));
    ck_assert_double_eq(number(corners, "count"), 3 * 6);
    ck_assert_double_eq_tol(item(corners, "max", 1)->valuedouble, 0.4, 1e-6);
    cJSON_Delete(file.json);
    free(file.bytes);
}

static const struct {
    const char *command, *message;
} mistakes[] = {
    {"extract b.lsr -o kept", "needs --body"},
    {"extract b.lsr --body player", "needs -o"},
    {"extract b.lsr --body crate -o kept", "several bodies are named \"crate\""},
    {"extract b.lsr --body player -o ./b.lsr", "would overwrite the input"},
    {"extract b.lsr --body player --from 421 -o kept", "ends at 420"},
    {"extract b.lsr --body player -o none/new", "none/new: cannot write: No such file"},
    {"extract b.lsr --body player -o /dev/full", "No space left"},
    {"export b.lsr > /dev/full", "cannot write to standard output"},
    {"export b.lsr --body Guard -o new", "one is named \"guard\""},
    {"export b.lsr --joint 2 -o new", "joint 2 does not exist"},
    {"export b.lsr --joint 1 --joint 2 -o kept", "joint 2 does not exist"},
    {"export b.lsr --body player --joint 1 -o new", "bodies has no rows for a joint"},
    {"extract b.lsr --body player -o /dev/stdout >>kept", "is standard output"},
    {"check b.lsr --body player --body guard", "only one --body"},
    {"check b.lsr --from 420", "no step to check"},
    {"export b.lsr --fields speed -o kept", "no field \"speed\""},
    {"export b.lsr --every 0", "--every needs a whole number"},
    {"export b.lsr -o new.gltf", ".glb"},
    {"export b.lsr --fields mass -o new.glb", "are for CSV"},
    {"log b.lsr", "either --body or --joint"},
    {"log b.lsr --joint 1 --shape 1", "--shape needs --body"},
    {"log b.lsr --body 4 --from 9 --to 8", "--from"},
    {"check b.lsr --bounds 1,1,1,0,2,2", "--bounds needs"},
    {"check b.lsr --depth nan", "--depth needs a number"},
    {"check s.json", "s.json"},
};

START_TEST(each_mistake_is_named_and_leaves_the_files_alone)
{
    record_bridge();
    expect_ok("echo old > kept");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; ++i) {
        char command[128];
        (void)snprintf(command, sizeof command, "lockstep %s", mistakes[i].command);
        expect_status(2, command);
        EXPECT_TEXT(shell_errors, mistakes[i].message);
    }
    expect_status(2, "ulimit -f 8; lockstep export b.lsr -o kept || lockstep export b.lsr -o new");
    expect_status(2, "ulimit -f 2; lockstep trim b.lsr -o new || lockstep rerecord b.lsr -o new");
    expect_ok(
        "lockstep export b.lsr --to 0 --section joint_drives --joint 1 --body 4 --body guard -o /dev/null >/dev/null");
    expect_ok("lockstep verify b.lsr && grep -qx old kept && ! ls new* && ! ls kept.*");
}

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, the_fall_through_the_bridge_is_found_logged_and_extracted);
    tcase_add_test(tests, positions_and_bounds_are_about_the_scenes_origin);
    tcase_add_test(tests, an_animation_ends_where_the_bodies_do_and_shows_each_while_it_exists);
    tcase_add_test(tests, each_mistake_is_named_and_leaves_the_files_alone);
}
