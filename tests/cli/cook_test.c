#include "scenes/scene.h"
#include "shell.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define CORNERS "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nv 0 0 3.25\nv 2 0 3.25\nv 2 1 3.25\nv 0 1 3.25\n"
#define QUADS "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 1 5 8 4\n"
#define TRIANGLES \
    "f 1 4 3\nf 1 3 2\nf 5 6 7\nf 5 7 8\nf 1 2 6\nf 1 6 5\nf 2 3 7\nf 2 7 6\nf 3 4 8\nf 3 8 7\nf 1 5 8\nf 1 8 4\n"

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void write_box(void)
{
    write_file("box.obj", CORNERS QUADS);
}

static const char *text_of(const cJSON *report, const char *name)
{
    return member(report, name)->valuestring;
}

static double part(const cJSON *object, const char *vector, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(member(object, vector), index));
}

/* Each writes x.obj, from box.obj. */
static const char *const saved_forms[] = {
    "cp box.obj x.obj",
    "(printf '\\357\\273\\277'; sed 's/$/\\r/' box.obj) > x.obj",
    "tr '\\n' '\\r' < box.obj > x.obj",
    "printf %s \"$(sed 's/ /\\t /g; s/^/  /' box.obj)\" > x.obj",
    "awk '/^f/ { for (i = 2; i <= NF; ++i) $i -= 9 } 1' box.obj > x.obj",
    "(grep ^f box.obj; grep ^v box.obj) > x.obj",
    "sed -E '/^f/ s|([0-9])|\\1/1/\\1|g; /^v/ s/$/ 0.5 0.5 0.5\\nvn 0 1 0\\nvt 0 0/' box.obj > x.obj",
    "sed 's/3.25/+325e-2/; s/$/ # a, b\\\\/' box.obj > x.obj",
    "sed -E 's/ ([0-9.]+) ([0-9.]+)$/ \\\\\\r\\n\\1\\\\\\n \\2/' box.obj > x.obj",
    "(printf 'mtllib gone.mtl\\no W\\374rfel\\ng 箱\\ns off\\nusemtl é\\n'; cat box.obj; echo l 1 2) > x.obj",
    "(cat box.obj; echo 'v 5 5 5\nv 2.000001 0 0\nf 1 2 10\nf 4 3 1\nf 1 1 1 1') > x.obj",
};

START_TEST(a_model_as_people_save_it_gives_the_bytes_of_a_clean_one)
{
    write_box();
    write_file("clean.obj", CORNERS TRIANGLES);
    expect_ok(saved_forms[_i]);
    expect_ok("mv x.obj 'Würfel 箱.OBJ' && lockstep cook clean.obj -o a.lsa && lockstep cook W*.OBJ -o é.lsa &&"
              "cmp a.lsa é.lsa");
    ck_assert_str_eq(shell_errors, "");
}
END_TEST

static const struct {
    const char *command, *message;
} refusals[] = {
    {"sed s/3.25/3,25/ box.obj > x.obj", "x.obj: line 5: a number has a comma"},
    {"iconv -t UTF-16 box.obj > x.obj", "UTF-16"},
    {"sed '2s/ 0$//' box.obj > x.obj", "line 2: a vertex needs three numbers: `v 2 0`"},
    {"sed '2s/2/two/' box.obj > x.obj", "line 2: a vertex needs three numbers"},
    {"sed '2s/2/nan/' box.obj > x.obj", "line 2: a vertex is not finite"},
    {"sed '2s/2/20000/' box.obj > x.obj", "set the scale"},
    {"sed '2s/v/V/' box.obj > x.obj", "line 2: this is not an OBJ statement"},
    {"(sed '1s/ 0$/ \\\\\\n0/' box.obj; echo f 1 2 9) > x.obj",
     "line 16: a face names a vertex that the file does not"},
    {"(cat box.obj; echo f 1 2 -9) > x.obj", "line 15: a face names a vertex"},
    {"(cat box.obj; echo f 1 2 4294967299) > x.obj", "line 15: a face names a vertex"},
    {"(cat box.obj; echo f 0 1 2) > x.obj", "counted from 1"},
    {"(cat box.obj; echo f 1 2.5 3) > x.obj", "must be vertex numbers"},
    {"(cat box.obj; printf 'f 1 2') > x.obj", "at least three corners"},
    {"grep ^v box.obj > x.obj", "no faces"},
    {": > x.obj", "empty"},
    {"(cat box.obj; seq -f 'usemtl m%g\nf 1 2 3' 255) > x.obj", "more than 255 materials"},
    {"true", "x.obj: No such file"},
    {"set -- box.obj --scale 0,01", "decimals take a point"},
    {"set -- box.obj --scale 0", "flatten"},
    {"set -- box.obj --up x", "--up needs y or z"},
    {"set -- box.obj --max-vertices 3", "from 4 to 255"},
    {"set -- box.obj --as mesh --max-vertices 8", "does not apply to a mesh"},
    {"set -- box.obj --as cube", "--as needs one of"},
    {"set -- box.obj --as height_field", "not a model"},
    {"set -- box.obj --as box", "is a shape and not an asset"},
    {"set -- s.json", "cooking takes a model"},
    {"set -- old.lsa", "overwrite"},
    {"cp old.lsa a.lsa; set -- a.lsa", "cooked already"},
    {"head -c 20 /dev/zero > x.raw; set -- x.raw", "20 bytes are not a square of u16"},
    {"head -c 20 /dev/zero > x.raw; set -- x.raw --columns 3", "not whole rows"},
    {"cp box.obj x.png; set -- x.png", "not a whole PNG"},
    {"cp box.obj x.glb; set -- x.glb", "lockstep: x.glb: "},
    {"set -- box.obj --object lid", "no faces in an object or group named \"lid\""},
    {"seq -f 'v %g 0 0' 9 | awk '{ $3 = $2 * $2; $4 = $2 * $3 } 1; END { for (i = 1; i < 8; ++i) for (j = i + 1; j < 9;"
     "++j) print \"f\", i, j, 9 }' > x.obj; ulimit -f 1",
     "cannot write"},
};

START_TEST(a_refusal_names_its_cause_and_leaves_the_old_file)
{
    char command[512];
    write_box();
    expect_ok("lockstep cook box.obj -o old.lsa && cp old.lsa kept");
    (void)snprintf(command, sizeof command, "set -- x.obj; %s; lockstep cook \"$@\" -o old.lsa", refusals[_i].command);
    expect_status(2, command);
    EXPECT_TEXT(shell_errors, refusals[_i].message);
    expect_ok("cmp old.lsa kept && test $(ls old* | wc -l) = 1");
}
END_TEST

START_TEST(no_source_is_overwritten)
{
    write_box();
    expect_ok("cp box.obj other.obj; echo buffer > model.bin; ln -s box.obj link.lsa");
    expect_status(2, "lockstep cook box.obj -o other.obj");
    expect_status(2, "lockstep cook box.obj -o link.lsa");
    expect_status(2, "lockstep cook box.obj -o model.bin");
    expect_ok("cmp box.obj other.obj && grep buffer model.bin");
    expect_ok("lockstep cook box.obj -o new.bin && lockstep cook box.obj -o new.bin");
}
END_TEST

/* That geometry on a static body, from a scene file as Windows saves it. */
static ls_world *world_with(const char *geometry, ls_scene **scene)
{
    char text[512];
    (void)snprintf(text, sizeof text,
                   "\xef\xbb\xbf{\"geometry\": {\"é\": %s},\r\n\"bodies\": [{\"key\": 1, \"type\": \"static\","
                   "\"position\": [0, 0.0, 0], \"shapes\": [{\"geometry\": \"é\"}]}]}\r\n",
                   geometry);
    ls_error error = {0};
    ck_assert_msg(ls_scene_parse("./s.json", text, strlen(text), scene, &error) == LS_OK, "%s", error.message);
    const ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    ck_assert(ls_world_create(&def, &world) == LS_OK && ls_scene_populate(*scene, world) == LS_OK);
    return world;
}

enum { MOST_TRIANGLES = 64 };
static ls_shape_triangle triangles[MOST_TRIANGLES];

static uint32_t list_triangles(const char *geometry)
{
    ls_scene *scene = NULL;
    ls_world *world = world_with(geometry, &scene);
    uint32_t count = 0;
    ck_assert_int_eq(ls_shape_triangles(world, (ls_shape){{1}, 1}, 0, triangles, MOST_TRIANGLES, &count), LS_OK);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    return count;
}

/* Seen from above; negative if it faces down. */
static double area_of(const ls_shape_triangle *triangle)
{
    const ls_vec3 *at = triangle->corners;
    return ((at[1].z - at[0].z) * (at[2].x - at[0].x) - (at[1].x - at[0].x) * (at[2].z - at[0].z)) / 2;
}

static const struct {
    int count, corners[12][2];
    double area;
} outlines[] = {
    {4, {{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4},
    {8, {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7},
    {7, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
    {10, {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 12}, /* with a hole */
};

START_TEST(a_concave_polygon_is_covered_once_from_whichever_corner_it_starts)
{
    const int count = outlines[_i].count;
    for (int first = 0; first < count; ++first) {
        FILE *file = fopen("floor.obj", "wb");
        for (int i = 0; i < count; ++i)
            (void)fprintf(file, "v %d %d 0\n", outlines[_i].corners[i][0], outlines[_i].corners[i][1]);
        for (int i = 0; i < count; ++i) (void)fprintf(file, "%s %d", i ? "" : "f", (first + i) % count + 1);
        ck_assert_int_eq(fclose(file), 0);
        double area = 0;
        for (uint32_t i = list_triangles("{\"file\": \"floor.obj\", \"up\": \"z\"}"); i-- > 0;) {
            ck_assert_double_gt(area_of(&triangles[i]), 0);
            area += area_of(&triangles[i]);
        }
        ck_assert_double_eq(area, outlines[_i].area);
    }
}
END_TEST

START_TEST(materials_are_numbered_by_first_use_and_a_mirror_keeps_the_front)
{
    write_file("m.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 0 2\nv 0 0 3\nusemtl unused\nusemtl Glätte \nf 1 2 3\n"
                        "o far\nusemtl rock face\nf 2 4 3\nusemtl Glätte\nf 4 5 3\no none\n");
    const cJSON *names = member(json_of("lockstep cook m.obj --json"), "materials");
    ck_assert_int_eq(cJSON_GetArraySize(names), 2);
    ck_assert_str_eq(cJSON_GetArrayItem(names, 0)->valuestring, "Glätte");
    ck_assert_str_eq(cJSON_GetArrayItem(names, 1)->valuestring, "rock face");
    ck_assert_uint_eq(list_triangles("{\"file\": \"m.obj\", \"scale\": [-2, 1, 1]}"), 3);
    for (int i = 0; i < 3; ++i) {
        ck_assert_double_eq(area_of(&triangles[i]), 1);
        ck_assert_uint_eq(triangles[i].material, triangles[i].corners[0].z == 1);
    }
    ck_assert_uint_eq(list_triangles("{\"file\": \"m.obj\", \"object\": \"far\"}"), 2);
}
END_TEST

/* tinyobjloader's own sum of digits gives the float below for this one. */
START_TEST(decimals_are_rounded_correctly_in_a_locale_with_commas_too)
{
    write_file("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    expect_ok("localedef -c -i ./comma.def ./comma; test -f comma/LC_NUMERIC");
    ck_assert(setenv("LOCPATH", ".", 1) == 0 && setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    write_file("t.obj", "v 0 0 0\nv 0 0 1.000000655651092529296875\nv 1.5 0 0\nf 1 2 3\n");
    ck_assert_uint_eq(list_triangles("{\"file\": \"t.obj\", \"scale\": 0.5}"), 1);
    ck_assert_float_eq(triangles[0].corners[1].z, (float)1.000000655651092529296875 / 2);
    ck_assert_float_eq(triangles[0].corners[2].x, 0.75f);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
END_TEST

START_TEST(the_report_and_info_describe_the_asset)
{
    write_box();
    const cJSON *made = json_of("lockstep cook box.obj --as hull --scale 0.5 --up z -o h.lsa --json");
    const cJSON *read = json_of("lockstep info h.lsa --json");
    ck_assert_str_eq(text_of(read, "kind"), "hull");
    ck_assert_str_eq(text_of(read, "name"), text_of(made, "name"));
    ck_assert(number(read, "vertices") == 8 && number(read, "faces") == 6 && number(made, "shortfall") == 0);
    ck_assert_double_eq_tol(number(read, "volume"), 6.5 / 8, 1e-6);
    ck_assert(part(read, "upper", 1) == 1.625 && part(read, "lower", 2) == -0.5);
    ck_assert_double_eq(number(json_of("lockstep cook box.obj --max-vertices 5 --json"), "vertices"), 5);
    const cJSON *untidy =
        json_of("echo 'v 5 5 5\nv 2 0 0\nf 1 2 10\nf 4 3 1' >> box.obj; lockstep cook box.obj --json");
    static const char *const changes[] = {"welded_vertices", "unused_vertices", "degenerate_triangles",
                                          "duplicate_triangles"};
    for (int i = 0; i < 4; ++i) ck_assert_double_eq(number(untidy, changes[i]), 1);
    expect_status(2, "head -c -1 h.lsa > cut.lsa; lockstep info cut.lsa");
    EXPECT_TEXT(shell_errors, "cut.lsa: ");
}
END_TEST

START_TEST(a_scene_places_a_fitted_shape_as_it_would_the_model)
{
    write_box();
    ls_scene *scene = NULL;
    write_file("f.json", "{\"geometry\": {\"g\": {\"file\": \"box.obj\", \"as\": \"box\"}}, \"bodies\": [{\"shapes\":"
                         "[{\"geometry\": \"g\", \"position\": [10, 0, 0], \"rotation\": [0, 1, 0, 0]}]}]}");
    ck_assert_int_eq(ls_scene_load("f.json", &scene, NULL), LS_OK);
    const ls_shape_def *box = &scene->shapes[0];
    ck_assert(box->type == LS_SHAPE_BOX && box->half_extents.z == 1.625f && box->rotation.y == 1);
    ck_assert(box->position.x == 9 && box->position.y == 0.5f && box->position.z == -1.625f);
    ls_scene_destroy(scene);
}
END_TEST

/* Samples of 0, 0x1234 and 0x8000, then 0xffff, 0 and 1. The PNG is marked with a gamma, which must be ignored. */
static const char *const height_maps[] = {
    ("echo iVBORw0KGgoAAAANSUhEUgAAAAMAAAACEAAAAADoj+WFAAAABGdBTUEAALGPC/xh"
     "BQAAABZJREFUeJxjYGAQMmlgYPj/n4GBgREAElICxkiAdeYAAAAASUVORK5CYII= | base64 -d > h.png; set -- h.png"),
    "printf '\\0\\0\\064\\022\\0\\200\\377\\377\\0\\0\\1\\0' > h.r16; set -- h.r16 --columns 3",
    "printf '\\0\\0\\022\\064\\200\\0\\377\\377\\0\\0\\0\\1' > h.raw; set -- h.raw --columns 3 --samples u16be",
};

START_TEST(a_height_map_keeps_all_sixteen_bits_and_its_rows)
{
    char command[512];
    (void)snprintf(command, sizeof command,
                   "%s; lockstep cook \"$@\" --height 655.35 --base -1 --cell-size 2,3 -o h.lsa", height_maps[_i]);
    expect_ok(command);
    static const double heights[2][3] = {{-1, 45.6, 326.68}, {654.35, -1, -0.99}};
    ck_assert_uint_eq(list_triangles("{\"file\": \"h.lsa\"}"), 4);
    for (int i = 0; i < 12; ++i) {
        const ls_vec3 at = triangles[i / 3].corners[i % 3];
        ck_assert_double_eq_tol(at.y, heights[(int)at.z / 3][(int)at.x / 2], 1e-4);
    }
}
END_TEST

/* One triangle, drawn by two primitives with two materials and by a node that is 5 m up. */
START_TEST(a_gltf_file_is_cooked_with_its_nodes_and_materials)
{
    write_file(
        "t.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}], \"materials\": [{\"name\": \"ice\"}],"
        "\"nodes\": [{\"mesh\": 0}, {\"name\": \"top\", \"mesh\": 1, \"translation\": [0, 5, 0]}], \"meshes\": ["
        "{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]},"
        "{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, \"uri\":"
        "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA\"}]}");
    write_file("t.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\nv 0 5 0\nv 0 5 1\nv 1 5 0\nusemtl ice\nf -3 -2 -1\n");
    expect_ok(
        "lockstep cook t.obj --scale 3 -o a.lsa >&2 && lockstep cook t.gltf --scale 3 -o b.lsa && cmp a.lsa b.lsa");
    EXPECT_TEXT(shell_output, " ice\n");
    ck_assert_uint_eq(list_triangles("{\"file\": \"t.gltf\", \"object\": \"top\"}"), 1);
}
END_TEST

START_TEST(a_scene_finds_its_files_beside_itself_and_its_replay_needs_none)
{
    expect_ok("mkdir -p 'sc ène/art'");
    write_file("sc ène/art/böx.obj", CORNERS QUADS);
    expect_ok(
        "cd sc*/art && lockstep cook böx.obj --as hull -o hull.lsa && lockstep cook böx.obj --as box -o fit.json &&"
        "printf %s '{\"steps\": 60, \"geometry\": {\"floor\": {\"file\": \"art\\\\böx.obj\", \"scale\": [9, 1, 9]},"
        "\"crate\": {\"file\": \"art/hull.lsa\"}}, \"bodies\": [{\"key\": 1, \"type\": \"static\", \"shapes\":"
        "[{\"geometry\": \"floor\"}]}, {\"key\": 2, \"position\": [1, 1.5, 1], \"shapes\": [{\"geometry\": "
        "\"crate\"}]},"
        "{\"key\": 3, \"position\": [9, 1.5, 1], \"shapes\": ['\"$(cat fit.json)\"']}]}' > ../s.json");
    const cJSON *bodies = member(json_of("lockstep run sc*/s.json -o r.lsr --json"), "bodies");
    for (int i = 1; i < 3; ++i) ck_assert_double_eq_tol(part(cJSON_GetArrayItem(bodies, i), "position", 1), 1, 0.01);
    expect_status(2, "rm -r sc*/art; lockstep run sc*/s.json");
    EXPECT_TEXT(shell_errors, "s.json: geometry.floor.file: sc ène/art/böx.obj: No such file");
    expect_ok("lockstep verify r.lsr");
}
END_TEST

#define ADD_LOOP(test, table) tcase_add_loop_test(tests, test, 0, sizeof(table) / sizeof *(table))

START_TEST(a_fracture_follows_its_seed_keeps_the_volume_and_breaks_in_a_scene)
{
    write_box();
    const cJSON *made = json_of("lockstep cook box.obj --as fracture --chunks 12 --seed 7 -o a.lsa --json");
    ck_assert(number(made, "chunks") == 12 && number(made, "bonds") >= 11);
    ck_assert_double_eq_tol(number(made, "volume"), 6.5, 1e-4);
    expect_ok("lockstep cook box.obj --chunks 12 --seed 7 -o b.lsa && cmp a.lsa b.lsa &&"
              "lockstep cook box.obj --chunks 12 --seed 8 -o b.lsa && ! cmp -s a.lsa b.lsa");
    write_file(
        "scene.json",
        "{\"steps\": 2, \"geometry\": {\"box\": {\"file\": \"a.lsa\"}},"
        "\"bodies\": [{\"key\": 1, \"destructible\": {\"shape\": {\"geometry\": \"box\"}}}], \"commands\": ["
        "{\"step\": 1, \"op\": \"damage\", \"body\": 1, \"point\": [0, 0, 0], \"radius\": 99, \"value\": 1e6}]}");
    ck_assert_int_eq(cJSON_GetArraySize(member(json_of("lockstep run scene.json --json"), "bodies")), 12);
}
END_TEST

START_TEST(a_cloth_is_welded_at_its_seams_and_loses_its_back_faces)
{
    write_file("flag.obj",
               "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\nf 3 2 1\nf 6 5 4\n");
    write_file("flag.json",
               "{\"steps\": 5, \"geometry\": {\"g\": {\"file\": \"flag.lsa\"}},"
               "\"deformables\": [{\"key\": 1, \"type\": \"cloth\", \"geometry\": \"g\", \"pins\": [3]}]}");
    const cJSON *report = json_of("lockstep cook flag.obj --as cloth -o flag.lsa --json");
    ck_assert_str_eq(text_of(report, "kind"), "cloth");
    ck_assert(number(report, "vertices") == 4 && number(report, "triangles") == 2);
    expect_ok("lockstep run flag.json -o flag.lsr && lockstep verify flag.lsr");
}
END_TEST

START_TEST(a_soft_mesh_has_five_tetrahedra_a_cell_and_drops_in_a_scene)
{
    write_box();
    write_file("drop.json", "{\"steps\": 5, \"geometry\": {\"g\": {\"file\": \"box.lsa\"}},"
                            "\"deformables\": [{\"key\": 1, \"type\": \"soft_body\", \"geometry\": \"g\"}]}");
    const cJSON *report = json_of("lockstep cook box.obj --as soft_mesh --cells 3 -o box.lsa --json");
    ck_assert_str_eq(text_of(report, "kind"), "soft_mesh");
    ck_assert(number(report, "tetrahedra") == 5 * 2 * 1 * 3 && number(report, "points") == 3 * 2 * 4);
    ck_assert_double_eq_tol(number(report, "volume"), 6.5, 1e-4);
    expect_ok("lockstep run drop.json -o drop.lsr && lockstep verify drop.lsr");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    ADD_LOOP(a_model_as_people_save_it_gives_the_bytes_of_a_clean_one, saved_forms);
    ADD_LOOP(a_refusal_names_its_cause_and_leaves_the_old_file, refusals);
    tcase_add_test(tests, no_source_is_overwritten);
    ADD_LOOP(a_concave_polygon_is_covered_once_from_whichever_corner_it_starts, outlines);
    tcase_add_test(tests, materials_are_numbered_by_first_use_and_a_mirror_keeps_the_front);
    tcase_add_test(tests, decimals_are_rounded_correctly_in_a_locale_with_commas_too);
    tcase_add_test(tests, the_report_and_info_describe_the_asset);
    tcase_add_test(tests, a_scene_places_a_fitted_shape_as_it_would_the_model);
    ADD_LOOP(a_height_map_keeps_all_sixteen_bits_and_its_rows, height_maps);
    tcase_add_test(tests, a_gltf_file_is_cooked_with_its_nodes_and_materials);
    tcase_add_test(tests, a_scene_finds_its_files_beside_itself_and_its_replay_needs_none);
    tcase_add_test(tests, a_soft_mesh_has_five_tetrahedra_a_cell_and_drops_in_a_scene);
    tcase_add_test(tests, a_fracture_follows_its_seed_keeps_the_volume_and_breaks_in_a_scene);
    tcase_add_test(tests, a_cloth_is_welded_at_its_seams_and_loses_its_back_faces);
}
