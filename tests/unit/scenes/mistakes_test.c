#include "worlds.h"

#define BODY(fields) "{'bodies': [{" fields "}]}"
#define SHAPE(fields) BODY("'shapes': [{" fields "}]")
#define TWO_BODIES "'bodies': [{'key': 1, 'type': 'static'}, {'key': 2, 'shapes': [{'sphere': 1}]}]"
#define JOINT(fields) "{" TWO_BODIES ", 'joints': [{'type': 'ball', " fields "}]}"
#define COMMANDS(list) "{" TWO_BODIES ", 'commands': [" list "]}"
#define EDIT(fields)                                                                                          \
    "{'bodies': [{'key': 1, 'shapes': [{'sphere': 1}]}, {'key': 2, 'shapes': [{'sphere': 1}]}, {'key': 3}], " \
    "'commands': [{'step': 5, " fields "}]}"
#define DISABLE(fields) EDIT("'op': 'disable_contact', " fields)
#define MATERIAL(fields) EDIT("'op': 'set_contact_material', 'bodies': [1, 2], " fields)
#define REGIONS(list) "{'broad_phase': {'multi_box': " list "}}"
#define MESH(triangles) \
    "{'geometry': {'a': {'mesh': {'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 0]], 'triangles': " triangles "}}}}"
#define HEIGHTS(rows) "{'geometry': {'a': {'height_field': {'heights': " rows "}}}}"
#define TETRAHEDRON "{'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}"

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"", "s.json: line 1, column 1: the file is empty"},
    {"{\n  'steps': 1,\n  'rate' 60\n}", "s.json: line 3, column 10: not valid JSON near `\"rate\" 60`"},
    {"{'\xc3\xa9': ?}", "s.json: line 1, column 7: not valid JSON"},
    {"{} {}", "s.json: line 1, column 4: text after the end"},
    {BODY("'name': 'a\\u0000b'"), "s.json: line 1, column 24: a zero character"},
    {BODY("'name': 'caf\xe9'"), "s.json: line 1, column 26: not UTF-8"},
    {BODY("'name': '\xc0\xaf'"), "s.json: line 1, column 23: not UTF-8"},
    {"{'origin': [1e9, 0, 0], " TWO_BODIES ", 'joints': [{'type': 'ball', 'bodies': [1, 2], 'anchor': [1e9, 0, 0]}]}",
     "s.json: joints[0]: "},
    {"[]", "s.json: expected an object, found an array of 0"},
    {"{'Steps': 1}", "s.json: Steps: unknown field; expected steps, "},
    {"{'steps': 1, 'steps': 2}", "s.json: steps: given twice"},
    {"{'steps': -1}", "s.json: steps: expected a whole number from 0"},
    {"{'steps': 1.5}", "s.json: steps: expected a whole number from 0"},
    {"{'rate': 0}", "s.json: rate: expected a whole number from 1 to 10000, found 0"},
    {"{'sleep': 1}", "s.json: sleep: expected true or false, found 1"},
    {"{'gravity': [0, -9.81]}", "s.json: gravity: expected [x, y, z], found an array of 2"},
    {"{'origin': [0, 0, 2e9]}", "s.json: origin[2]: expected a number from -1e9 to 1e9"},
    {"{'origin': [1e9, 0, 0], 'bodies': [{'position': [1e9, 0, 0]}]}", "s.json: bodies[0]: "},
    {"{'bodies': {}}", "s.json: bodies: expected an array, found an object"},
    {"{'bodies': [{}, null]}", "s.json: bodies[1]: expected an object, found null"},
    {BODY("'postion': [0, 0, 0]"), "s.json: bodies[0].postion: unknown field"},
    {BODY("'key': 0"), "s.json: bodies[0].key: expected a whole number from 1"},
    {BODY("'key': '7'"), "s.json: bodies[0].key: expected a whole number from 1 to 9007199254740991, found \"7\""},
    {BODY("'key': 9007199254740993"), "s.json: bodies[0].key: expected a whole number from 1 to 9007199254740991"},
    {BODY("'key': 7}, {'key': 7"), "s.json: bodies[1].key: another body has the key 7"},
    {BODY("'type': 'fixed'"), "s.json: bodies[0].type: expected static, kinematic or dynamic, found \"fixed\""},
    {BODY("'name': 5"), "s.json: bodies[0].name: expected a string"},
    {BODY("'velocity': [1e99, 0, 0]"), "s.json: bodies[0].velocity[0]: expected a number that fits"},
    {BODY("'velocity': [0, 1e999, 0]"), "s.json: bodies[0].velocity[1]: expected a number that fits"},
    {BODY("'rotation': [0, 0, 0, 0]"), "s.json: bodies[0].rotation: all four parts are zero"},
    {BODY("'linear_damping': -1"), "s.json: bodies[0].linear_damping: expected a number, 0 or more"},
    {BODY("'bullet': 1"), "s.json: bodies[0].bullet: expected true or false"},
    {SHAPE(""), "s.json: bodies[0].shapes[0]: a shape needs exactly one of"},
    {SHAPE("'sphere': 1, 'box': [1, 1, 1]"), "s.json: bodies[0].shapes[0]: a shape needs exactly one of"},
    {SHAPE("'sphere': -1"), "s.json: bodies[0].shapes[0].sphere: expected a number above 0, found -1"},
    {SHAPE("'box': [1, 0, 1]"), "s.json: bodies[0].shapes[0].box[1]: expected a number above 0"},
    {SHAPE("'capsule': 1"), "s.json: bodies[0].shapes[0].capsule: expected [radius, "},
    {SHAPE("'plane': false"), "s.json: bodies[0].shapes[0].plane: expected true"},
    {SHAPE("'plane': true"), "s.json: bodies[0].shapes[0]: "},
    {SHAPE("'sphere': 1, 'restitution': 2"), "s.json: bodies[0].shapes[0]: restitution is 2"},
    {SHAPE("'geometry': 'pebble'"), "s.json: bodies[0].shapes[0].geometry: the scene's geometry has nothing named"},
    {"{'geometry': []}", "s.json: geometry: expected an object"},
    {"{'geometry': {'a': {}}}", "s.json: geometry.a: geometry needs exactly one of"},
    {"{'geometry': {'a': {'mesh': {}}}}", "s.json: geometry.a.mesh.vertices: missing"},
    {"{'geometry': {'a': {'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}}}", "s.json: geometry.a.hull: "},
    {"{'geometry': {'a': " TETRAHEDRON ", 'b': " TETRAHEDRON ", 'a': " TETRAHEDRON "}}",
     "s.json: geometry.a: given twice"},
    {JOINT("'bodies': [1, 2]"), "s.json: joints[0].anchor: missing"},
    {JOINT("'bodies': [1, 3], 'anchor': [0, 0, 0]"), "s.json: joints[0].bodies[1]: no body has the key 3"},
    {JOINT("'bodies': [2, 2], 'anchor': [0, 0, 0]"), "s.json: joints[0]: "},
    {COMMANDS("5"), "s.json: commands[0]: expected an object"},
    {COMMANDS("{'op': 'destroy', 'body': 2}"), "s.json: commands[0].step: missing"},
    {COMMANDS("{'step': 0, 'op': 'kick'}"), "s.json: commands[0].op: unknown op \"kick\""},
    {COMMANDS("{'step': 0, 'op': 3}"), "s.json: commands[0].op: expected a string"},
    {COMMANDS("{'step': 0, 'op': 'impulse', 'body': 2}"), "s.json: commands[0].value: missing"},
    {COMMANDS("{'step': 0, 'op': 'destroy', 'body': 2, 'value': 1}"), "s.json: commands[0].value: unknown field"},
    {COMMANDS("{'step': 0, 'op': 'impulse', 'body': 1, 'value': [1, 0, 0]}"), "s.json: commands[0]: "},
    {COMMANDS("{'step': 9, 'op': 'destroy', 'body': 2}, {'step': 8, 'op': 'destroy', 'body': 2}"),
     "s.json: commands[0].body: no body has the key 2"},
    {COMMANDS("{'step': 3, 'op': 'destroy', 'body': 5}, {'step': 3, 'op': 'create', 'body': {'key': 5}}"),
     "s.json: commands[0].body: no body has the key 5"},
    {COMMANDS("{'step': 99999, 'op': 'create', 'body': {'key': 2}}"), "s.json: commands[0].body.key: another body"},
    {COMMANDS("{'step': 0, 'op': 'destroy_shape', 'body': 2, 'shape': 2}"),
     "s.json: commands[0].shape: body 2 has no shape 2"},
    {COMMANDS("{'step': 0, 'op': 'destroy_joint', 'joint': 4}"), "s.json: commands[0]: "},
    {COMMANDS("{'step': 0, 'op': 'set_settings', 'value': {'steps': 4}}"), "s.json: commands[0].value.steps: unknown"},
    {SHAPE("'cylinder': [1, 0]"), "s.json: bodies[0].shapes[0].cylinder[1]: expected a number above 0"},
    {SHAPE("'cone': [1]"), "s.json: bodies[0].shapes[0].cone: expected [radius, half the height]"},
    {SHAPE("'sphere': 1, 'scale': [2, 2, 2]"), "s.json: bodies[0].shapes[0].scale: only geometry has a scale"},
    {SHAPE("'sphere': 1, 'layer': 32"), "s.json: bodies[0].shapes[0].layer: expected a whole number from 0 to 31"},
    {SHAPE("'sphere': 1, 'group': 0.5"), "s.json: bodies[0].shapes[0].group: expected a whole number from -2147483648"},
    {SHAPE("'sphere': 1, 'group': 2147483648"), "s.json: bodies[0].shapes[0].group: expected a whole number"},
    {SHAPE("'sphere': 1, 'friction_combine': 'sum'"), "s.json: bodies[0].shapes[0].friction_combine: expected usual, "},
    {SHAPE("'sphere': 1, 'triangle_materials': [{'material': 1}]"),
     "s.json: bodies[0].shapes[0].triangle_materials[0]: "},
    {SHAPE("'sphere': 1, 'triangle_materials': [{'density': 1}]"),
     "s.json: bodies[0].shapes[0].triangle_materials[0].density: unknown"},
    {BODY("'locked': ['x', 'w']"), "s.json: bodies[0].locked[1]: expected x, y, z, turn_x, "},
    {BODY("'substeps': 0"), "s.json: bodies[0].substeps: expected a whole number from 1 to 64"},
    {BODY("'mass': 0"), "s.json: bodies[0]: mass"},
    {BODY("'inertia_rotation': [0, 0, 0, 1]"), "s.json: bodies[0].inertia_rotation: there is no inertia"},
    {BODY("'type': 'static', 'asleep': true"), "s.json: bodies[0].asleep: "},
    {"{'length_scale': 0}", "s.json: length_scale: expected a number above 0"},
    {"{'length_scale': 1e-60}", "s.json: length_scale: it is too small"},
    {"{'length_scale': 1e30}", "s.json: length_scale: "},
    {"{'ignored_layers': [[0, 32]]}", "s.json: ignored_layers[0][1]: expected a whole number from 0 to 31"},
    {"{" TWO_BODIES ", 'ignored_bodies': [[2, 3]]}", "s.json: ignored_bodies[0][1]: no body has the key 3"},
    {"{" TWO_BODIES ", 'ignored_bodies': [2, 1]}", "s.json: ignored_bodies[0]: expected the keys of two bodies"},
    {MESH("[[0, 1, 3]]"), "s.json: geometry.a.mesh.triangles[0][2]: expected a whole number from 0 to 2"},
    {MESH("[0, 1, 2]"), "s.json: geometry.a.mesh.triangles[0]: expected the numbers of three vertices"},
    {MESH("[[0, 1, 1]]"), "s.json: geometry.a.mesh: "},
    {MESH("[[0, 1, 2]], 'materials': [1, 2]"),
     "s.json: geometry.a.mesh.materials: expected a material number for each"},
    {MESH("[[0, 1, 2]], 'materials': [255]"),
     "s.json: geometry.a.mesh.materials[0]: expected a whole number from 0 to 254"},
    {HEIGHTS("[0, 0, 0, 0]"), "s.json: geometry.a.height_field.heights[0]: expected a row"},
    {HEIGHTS("[[0, 0]]"), "s.json: geometry.a.height_field.heights: expected at least 2 rows"},
    {HEIGHTS("[[0], [0]]"), "s.json: geometry.a.height_field.heights: expected at least 2 rows"},
    {HEIGHTS("[[0, 0], [0, 0, 0]]"), "s.json: geometry.a.height_field.heights[1]: expected a row of 2"},
    {HEIGHTS("[[0, 0], [0, 0]], 'materials': [[0], [0]]"),
     "s.json: geometry.a.height_field.materials: expected 1 by 1 "},
    {COMMANDS("{'step': 0, 'op': 'set_settings', 'value': {'length_scale': 4}}"),
     "s.json: commands[0].value.length_scale: unknown"},
    {COMMANDS("{'step': 0, 'op': 'set_options', 'body': 2, 'value': {'type': 'static'}}"),
     "s.json: commands[0].value.type: unknown"},
    {COMMANDS("{'step': 0, 'op': 'set_target', 'body': 2, 'position': [0, 0, 0]}"), "s.json: commands[0]: "},
    {COMMANDS("{'step': 0, 'op': 'set_pose', 'body': 2}"), "s.json: commands[0]: it needs a position"},
    {COMMANDS("{'step': 0, 'op': 'sleep', 'body': 1}"), "s.json: commands[0]: "},
    {COMMANDS("{'step': 0, 'op': 'push', 'body': 2}"), "s.json: commands[0].mode: missing"},
    {COMMANDS("{'step': 0, 'op': 'set_shape', 'body': 2, 'shape': 1, 'value': {'plane': true}}"),
     "s.json: commands[0].value: "},
    {COMMANDS("{'step': 0, 'op': 'edit_height_field', 'body': 2, 'shape': 1}"), "s.json: commands[0]: an edit needs"},
    {COMMANDS("{'step': 0, 'op': 'edit_height_field', 'body': 2, 'shape': 1, 'heights': [[1]]}"),
     "s.json: commands[0]: "},
    {DISABLE("'bodies': [1, 4]"), "s.json: commands[0].bodies[1]: no body has the key 4"},
    {DISABLE("'bodies': [1, 1]"), "s.json: commands[0].bodies: expected two different bodies"},
    {DISABLE("'bodies': [1, 2], 'shapes': [0, 2]"), "s.json: commands[0].shapes[1]: body 2 has no shape 2"},
    {DISABLE("'bodies': [1, 2], 'shapes': 1"), "s.json: commands[0].shapes: expected the numbers of two shapes"},
    {DISABLE("'bodies': [1, 2], 'last_step': 4"), "s.json: commands[0].last_step: expected a whole number from 5"},
    {DISABLE("'bodies': [1, 2], 'part': 0"), "s.json: commands[0].part: unknown"},
    {MATERIAL("'friction': 0"), "s.json: commands[0].restitution: missing"},
    {MATERIAL("'friction': 0, 'restitution': 2"), "s.json: commands[0]: restitution is 2"},
    {MATERIAL("'friction': 0, 'restitution': 0, 'shapes': [0, 1]"),
     "s.json: commands[0].shapes[0]: expected a whole number from 1"},
    {EDIT("'op': 'set_contact_surface_velocity', 'bodies': [1, 2], 'value': [1e9, 0, 0]"),
     "s.json: commands[0]: velocity"},
    {EDIT("'op': 'set_contact_surface_velocity', 'bodies': [1, 3], 'value': [1, 0, 0]"),
     "s.json: commands[0].shapes: body 3 has no shape 1"},
    {"{'broad_phase': 'grid'}", "s.json: broad_phase: expected tree or sweep_and_prune"},
    {"{'broad_phase': 'multi_box'}", "s.json: broad_phase: multi_box needs its regions"},
    {"{'broad_phase': {}}", "s.json: broad_phase.multi_box: missing"},
    {REGIONS("{}"), "s.json: broad_phase.multi_box: expected an array"},
    {REGIONS("[{'lower': [0, 0, 0]}]"), "s.json: broad_phase.multi_box[0].upper: missing"},
    {REGIONS("[{'lower': [0, 2, 0], 'upper': [1, 1, 1]}]"), "s.json: broad_phase: region 0 has its lower corner above"},
};

START_TEST(a_mistake_is_named_with_its_place)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    const char *expected = mistakes[_i].message;
    ck_assert_int_eq(parse_quoted(mistakes[_i].text, &scene, &error), LS_ERROR_INVALID);
    ck_assert_ptr_null(scene);
    ck_assert_msg(strncmp(error.message, expected, strlen(expected)) == 0, "got %s", error.message);
    ck_assert_int_ne(error.message[strlen(error.message) - 1], ' ');
}
END_TEST

START_TEST(no_beginning_of_a_scene_is_a_scene)
{
    static const char text[] = "{\"bodies\": [{\"name\": \"a\\\\\", \"position\": [1, 2.5, 3e0]}]}";
    for (size_t size = 1; size <= strlen(text); ++size) {
        char *exact = malloc(size);
        memcpy(exact, text, size);
        ls_scene *scene = NULL;
        ck_assert_int_eq(ls_scene_parse("s", exact, size, &scene, NULL),
                         size < strlen(text) ? LS_ERROR_INVALID : LS_OK);
        ls_scene_destroy(scene);
        free(exact);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_place, 0, sizeof mistakes / sizeof *mistakes);
    tcase_add_test(tests, no_beginning_of_a_scene_is_a_scene);
}
