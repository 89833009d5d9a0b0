/* Files as exporters write them give the same triangles, and damaged ones a message that names the cause. */
#include "documents.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A unit square in y = 0 that faces up, in several encodings. Little-endian, as glTF is. */
static const unsigned char DATA[] = {
#define ZERO 0, 0, 0, 0
#define ONE 0, 0, 0x80, 0x3f
#define JUNK 0xff, 0xff, 0xff, 0xff
    /* 0: floats in the order of a strip, with a stride of 16 */
    ZERO, ZERO, ZERO, JUNK, ZERO, ZERO, ONE, JUNK, ONE, ZERO, ZERO, JUNK, ONE, ZERO, ONE, JUNK,
    /* 64: the same as normalised shorts, negated */
    ZERO, ZERO, ZERO, 0, 0x80, 0, 0, 1, 0x80, 0, 0, ZERO, 0, 0x80, 0, 0, 1, 0x80, 0, 0,
    /* 96: 16-bit triangles; 108: a 32-bit fan; 124: 8-bit sparse indices */
    0, 0, 1, 0, 2, 0, 2, 0, 1, 0, 3, 0, ZERO, 1, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1, 2, 3, 0,
    /* 128: the last three vertices; 164: four joints or weights of (255, 0, 0, 0) */
    ZERO, ZERO, ONE, ONE, ZERO, ZERO, ONE, ZERO, ONE, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0};

#define VIEWS                                                                                                          \
    "'bufferViews':[{'buffer':0,'byteLength':64,'byteStride':16},{'buffer':0,'byteOffset':64,'byteLength':32,'"        \
    "byteStride':8},"                                                                                                  \
    "{'buffer':0,'byteOffset':96,'byteLength':84}],'accessors':["                                                      \
    "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"                                                   \
    "{'bufferView':1,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'},"                                 \
    "{'bufferView':2,'componentType':5123,'count':6,'type':'SCALAR'},"                                                 \
    "{'bufferView':2,'byteOffset':12,'componentType':5125,'count':4,'type':'SCALAR'},"                                 \
    "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':3,'indices':{'bufferView':2,'byteOffset':28,"     \
    "'componentType':5121},'values':{'bufferView':2,'byteOffset':32}}},{'componentType':5121,'count':4,'type':'VEC4'}" \
    ","                                                                                                                \
    "{'bufferView':2,'byteOffset':68,'componentType':5121,'normalized':true,'count':4,'type':'VEC4'},"                 \
    "{'bufferView':2,'byteOffset':32,'componentType':5126,'count':1,'type':'VEC3'}]"
#define STRIP "'attributes':{'POSITION':0},'mode':5"
#define SQUARE VIEWS ",'meshes':[{'primitives':[{" STRIP "}]}],'nodes':[{'mesh':0}]"
#define IN_GLB "'buffers':[{'byteLength':180}],"

static char folder[] = "/tmp/lockstep-gltf-XXXXXX";

static void enter_folder(void)
{
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void remove_folder(void)
{
    static const char *const names[] = {"a.glb", "a.gltf", "a+b \xc3\xa9.bin", "empty.png"};
    for (size_t i = 0; i < sizeof names / sizeof *names; ++i) (void)remove(names[i]);
    ck_assert(chdir("/") == 0 && rmdir(folder) == 0);
}

static void write_file(const char *path, const char *start, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(start, file) >= 0 && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static unsigned char glb[8192];

static size_t pack(const char *json)
{
    const size_t length = strlen(json), padded = (length + 3) / 4 * 4, size = 28 + padded + sizeof DATA;
    const size_t words[] = {0x46546c67, 2, size, padded, 0x4e4f534a, sizeof DATA, 0x004e4942};
    for (size_t i = 0; i < 28; ++i) glb[i < 20 ? i : i + padded] = (unsigned char)(words[i / 4] >> 8 * (i % 4));
    for (size_t i = 0; i < padded; ++i) glb[20 + i] = i < length ? json[i] : ' ';
    memcpy(glb + 28 + padded, DATA, sizeof DATA);
    return size;
}

/* By the sum of its triangles' upward areas, and their centre. */
static void expect_square(const char *path, const char *node, double x, double z)
{
    ls_gltf_triangles *read = NULL;
    ls_error error;
    ck_assert_msg(ls_gltf_read_triangles(path, node, &read, &error) == LS_OK, "%s", error.message);
    ck_assert_uint_eq(read->triangle_count, 2);
    spot centre = {0, 0, 0};
    for (size_t i = 0; i < 6; i += 3) {
        const ls_vec3 a = read->vertices[read->indices[i]], b = read->vertices[read->indices[i + 1]],
                      c = read->vertices[read->indices[i + 2]];
        EXPECT_NEAR((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z), 1, 1e-6);
        centre = (spot){centre.x + (a.x + b.x + c.x) / 6, centre.y + a.y + b.y + c.y, centre.z + (a.z + b.z + c.z) / 6};
    }
    EXPECT_AT(centre, x, 0, z, 1e-6);
    ls_gltf_triangles_destroy(read);
}

static const struct {
    const char *primitive, *node;
    double x, z;
} encodings[] = {
    {STRIP, "", 0.5, 0.5},
    {"'attributes':{'POSITION':0},'indices':2", "", 0.5, 0.5},
    {"'attributes':{'POSITION':0},'indices':3,'mode':6", "", 0.5, 0.5},
    {"'attributes':{'POSITION':1},'indices':2", "", -0.5, -0.5},
    {"'attributes':{'POSITION':4},'indices':2", "", 0.5, 0.5},
    {STRIP, ",'scale':[-1,1,1]", -0.5, 0.5},
    {STRIP ",'targets':[{'POSITION':1}]", ",'weights':[2]", -0.5, -0.5},
    {"'attributes':{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':6},'mode':5", ",'skin':0,'translation':[0,9,0]", 3.5, 0.5},
    {STRIP, ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':7}}}", 0.5, 1.5},
};

START_TEST(every_encoding_gives_the_same_square)
{
    write_file(
        "a.glb", "", glb,
        pack(document(
            IN_GLB VIEWS
            ",'meshes':[{'primitives':[{%s}]}],'nodes':[{'mesh':0%s},{'translation':[3,0,0]}],'skins':[{'joints':[1]}]",
            encodings[_i].primitive, encodings[_i].node)));
    expect_square("a.glb", NULL, encodings[_i].x, encodings[_i].z);
}

START_TEST(a_named_node_is_read_in_its_own_frame)
{
    write_file(
        "a.glb", "", glb,
        pack(document(IN_GLB VIEWS ",'meshes':[{'primitives':[{" STRIP
                                   "}]}],'nodes':[{'mesh':0},{'name':'t\\u00fcr','mesh':0,'translation':[3,0,0]}]")));
    expect_square("a.glb", "t\xc3\xbcr", 0.5, 0.5);
    ls_gltf_triangles *read = NULL;
    ck_assert_int_eq(ls_gltf_read_triangles("a.glb", "door", &read, NULL), LS_ERROR_NOT_FOUND);
}

START_TEST(marks_paths_and_textures_do_not_matter)
{
    static const char *const uris[] = {"a+b \xc3\xa9.bin", "a%2Bb%20%C3%A9.bin", "./a+b%20\\u00e9.bin"};
    const char *json = document(
        "\r\n'buffers':[{'byteLength':176,'uri':'%s'}],\r\n" SQUARE ",'extensionsRequired':['KHR_texture_basisu'],"
        "'images':[{'uri':'missing.png'},{'uri':'empty.png'},{'uri':'data:image/png;base64,'},{}]",
        uris[_i]);
    write_file("a.gltf", "\xef\xbb\xbf", json, strlen(json));
    write_file("a+b \xc3\xa9.bin", "", DATA, sizeof DATA);
    write_file("empty.png", "", "", 0);
    char path[64];
    (void)sprintf(path, "%s/a.gltf", folder);
    ck_assert_int_eq(chdir("/"), 0);
    expect_square(path, NULL, 0.5, 0.5);
    ck_assert_int_eq(chdir(folder), 0);
}

#define USING(primitive) IN_GLB VIEWS ",'meshes':[{'primitives':[{" primitive "}]}],'nodes':[{'mesh':0}]"
#define VIEWED(view, accessor)                                                                                      \
    IN_GLB "'bufferViews':[{" view "}],'accessors':[{'type':'VEC3'," accessor "}],'meshes':[{'primitives':[{" STRIP \
           "}]}],'nodes':[{'mesh':0}]"
#define FLOATS(count) "'bufferView':0,'componentType':5126,'count':" #count
#define NODE(members) "'nodes':[{'name':'x'," PHYSICS(members) "},{" PHYSICS("'motion':{}") "}]"
#define JOINT(limit) \
    NODE("'joint':{'connectedNode':1,'joint':0}") "," LISTS("", "'physicsJoints':[{'limits':[{" limit "}]}]")

static const struct {
    const char *members, *message;
    ls_result code;
} refused[] = {
    {"'extensionsRequired':['KHR_draco_mesh_compression']", "requires KHR_draco_mesh_compression",
     LS_ERROR_UNSUPPORTED},
    {"'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{},{}]", "requires EXT_meshopt_compression",
     LS_ERROR_UNSUPPORTED},
    {"'buffers':[{'byteLength':4,'uri':'gone.bin'}]", "buffers[0]: gone.bin: No such file", LS_ERROR_IO},
    {"'buffers':[{'byteLength':4,'uri':'file:a.glb'}]", "is not a path", LS_ERROR_UNSUPPORTED},
    {"'buffers':[{'byteLength':9999,'uri':'a.glb'}]", "byteLength is 9999", LS_ERROR_DAMAGED},
    {"'buffers':[{'byteLength':2000000000,'uri':'a.glb'}]", "under 1024 MiB", LS_ERROR_LIMIT},
    {"'buffers':[{'byteLength':184}]", "byteLength", LS_ERROR_DAMAGED},
    {"'nodes':[{'children':[1]},{'children':[0]}]", "node 0: it or a node above it is its own ancestor",
     LS_ERROR_DAMAGED},
    {"'nodes':[{'children':[2]},{'children':[2]},{}]", "already has a parent", LS_ERROR_DAMAGED},
    {"'nodes':[{'mesh':4294967296}]", "mesh is 4294967296", LS_ERROR_DAMAGED},
    {"'nodes':[{'translation':[1,2]}]", "translation must have 3 numbers", LS_ERROR_DAMAGED},
    {"'nodes':[{'rotation':[0,0,0,0]}]", "rotation has no length", LS_ERROR_DAMAGED},
    {"'nodes':[{'translation':[2e9,0,0]," PHYSICS("'motion':{}") "}]", "node 0: position", LS_ERROR_LIMIT},
    {"'scenes':[{'nodes':[0]}]", "scenes[0]: a node is 0", LS_ERROR_DAMAGED},
    {USING("'attributes':{'POSITION':8}"), "POSITION names no accessor", LS_ERROR_DAMAGED},
    {USING("'attributes':{'POSITION':2}"), "must have 3 components", LS_ERROR_DAMAGED},
    {USING("'attributes':{'POSITION':0}"), "whole triangles", LS_ERROR_DAMAGED},
    {USING("'attributes':{'POSITION':7},'indices':2"), "meshes[0]: an index is 1", LS_ERROR_DAMAGED},
    {USING("'attributes':{'POSITION':0},'indices':'2'"), "indices must be a whole number", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':1,'byteLength':48", FLOATS(4)), "there is no buffer 1", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':0,'byteLength':184", FLOATS(4)), "past the end of its buffer", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':0,'byteLength':48,'byteOffset':0,'byteOffset':18446744073709551600", FLOATS(4)),
     "past the end of its buffer", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':0,'byteLength':47", FLOATS(4)), "accessors[0]: it runs past the end", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':0,'byteLength':48", FLOATS(4)), "not finite", LS_ERROR_DAMAGED},
    {VIEWED("'buffer':0,'byteLength':48", "'componentType':5126,'count':2000000000"), "more than 24000000",
     LS_ERROR_LIMIT},
    {NODE("'motion':{'mass':-1}"), "node 0 \"x\": mass is -1", LS_ERROR_DAMAGED},
    {NODE("'motion':{'mass':'1'}"), "mass must be a number", LS_ERROR_DAMAGED},
    {NODE(COLLIDER(0)), "shape is 0; it must be below 0", LS_ERROR_DAMAGED},
    {NODE("'collider':{'shape':0}"), "geometry is missing", LS_ERROR_DAMAGED},
    {NODE("'trigger':{'nodes':[1]}"), "not a trigger below it", LS_ERROR_DAMAGED},
    {JOINT("'linearAxes':[3]"), "physicsJoints[0]: an axis is 3", LS_ERROR_DAMAGED},
    {JOINT("'linearAxes':[0],'min':1,'max':0"), "min is above its max", LS_ERROR_DAMAGED},
};

START_TEST(a_refusal_names_its_cause)
{
    write_file("a.glb", "", glb, pack(document("%s", refused[_i].members)));
    ls_gltf *gltf = NULL;
    ls_error error = {0};
    ck_assert_int_eq(ls_gltf_load_file("a.glb", NULL, &gltf, &error), refused[_i].code);
    ck_assert(!gltf && strncmp(error.message, "a.glb: ", 7) == 0);
    EXPECT_TEXT(error.message, refused[_i].message);
}

/* From a block of just that size, for the sanitizers to guard. */
static ls_result load_copy(const void *bytes, size_t size)
{
    void *copy = memcpy(malloc(size ? size : 1), bytes, size);
    ls_gltf *gltf = NULL;
    ls_error error = {0};
    const ls_result result = ls_gltf_load(copy, size, NULL, NULL, &gltf, &error);
    if ((result == LS_OK) != (gltf != NULL) || (result != LS_OK && strlen(error.message) < 12))
        ck_abort_msg("%s", error.message);
    ls_gltf_destroy(gltf);
    free(copy);
    return result;
}

START_TEST(any_cut_is_refused_and_any_changed_byte_is_survived)
{
    const size_t size = pack(document(USING("'attributes':{'POSITION':4},'indices':2")));
    must(load_copy(glb, size));
    for (size_t i = 0; i < size; ++i) {
        if (load_copy(glb, i) == LS_OK) ck_abort_msg("%zu bytes were taken", i);
        const unsigned char byte = glb[i];
        glb[i] = byte >= '0' && byte < '9' ? '9' : byte ^ 0x48;
        load_copy(glb, size);
        glb[i] = byte;
    }
}

START_TEST(deep_nesting_is_refused_and_a_long_chain_of_nodes_is_read)
{
    enum { DEPTH = 20000 };
    char *json = malloc((size_t)DEPTH * 32),
         *end = json + sprintf(json, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":["), *start = end;
    for (int i = 1; i < DEPTH; ++i) end += sprintf(end, "{\"children\":[%d]},", i);
    end += sprintf(end, "{}]}");
    must(load_copy(json, (size_t)(end - json)));
    end = start + sprintf(start, "],\"extras\":");
    for (int i = 0; i < 10 * DEPTH; ++i) *end++ = i < 5 * DEPTH ? '[' : ']';
    *end++ = '}';
    ck_assert_int_eq(load_copy(json, (size_t)(end - json)), LS_ERROR_DAMAGED);
    free(json);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, remove_folder);
    tcase_add_loop_test(tests, every_encoding_gives_the_same_square, 0, sizeof encodings / sizeof *encodings);
    tcase_add_test(tests, a_named_node_is_read_in_its_own_frame);
    tcase_add_loop_test(tests, marks_paths_and_textures_do_not_matter, 0, 3);
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, sizeof refused / sizeof *refused);
    tcase_add_test(tests, any_cut_is_refused_and_any_changed_byte_is_survived);
    tcase_add_test(tests, deep_nesting_is_refused_and_a_long_chain_of_nodes_is_read);
}
