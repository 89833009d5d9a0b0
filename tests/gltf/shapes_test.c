/* Imported shapes have the surface that the file describes, measured by rays. */
#include "documents.h"

static const spot ORIGIN = {0, 0, 0};

static imported shape_scaled(const char *shape, const char *scale)
{
    return import(document("'nodes':[{'scale':%s," PHYSICS(COLLIDER(0)) "}]," LISTS("%s", ""), scale, shape));
}

static const struct {
    const char *shape, *scale;
    uint32_t type;
    double x, up, down, z;
} sized[] = {
    {"{'type':'box','box':{'size':[1,2,3]}}", "[1,-2,3]", LS_SHAPE_BOX, 0.5, 2, 2, 4.5},
    {BALL, "[-3,3,3]", LS_SHAPE_SPHERE, 1.5, 1.5, 1.5, 1.5},
    {BALL, "[1,2,4]", LS_SHAPE_HULL, 0.5, 1, 1, 2},
    {"{'type':'capsule','capsule':{}}", "[2,2,2]", LS_SHAPE_CAPSULE, 0.5, 1, 1, 0.5},
    {"{'type':'capsule'}", "[2,4,2]", LS_SHAPE_HULL, 0.5, 2, 2, 0.5},
    {"{'type':'cylinder'}", "[2,8,2]", LS_SHAPE_CYLINDER, 0.5, 2, 2, 0.5},
    {"{'type':'cylinder'}", "[2,8,4]", LS_SHAPE_HULL, 0.5, 2, 2, 1},
    {"{'type':'capsule','capsule':{'height':0.2,'radiusTop':1,'radiusBottom':0.1}}", "[1,-1,1]", LS_SHAPE_HULL, 0.985,
     0.9, 1.1, 0.985},
};

START_TEST(a_shape_takes_the_scale_of_its_node)
{
    const imported file = shape_scaled(sized[_i].shape, sized[_i].scale);
    ck_assert_uint_eq(shape_of(file, 0, 1).type, sized[_i].type);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){1, 0, 0}), sized[_i].x, 0.003);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){0, 1, 0}), sized[_i].up, 0.003);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){0, -1, 0}), sized[_i].down, 0.003);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){0, 0, 1}), sized[_i].z, 0.003);
    ck_assert_int_eq(strstr(notes_of(file), "node 0: a hull stands in") != NULL, sized[_i].type == LS_SHAPE_HULL);
}

START_TEST(a_cone_points_the_way_of_its_tip_and_its_mirror)
{
    const bool tip_below = _i & 1, mirrored = _i & 2;
    const imported file =
        shape_scaled(tip_below ? "{'type':'cylinder','cylinder':{'height':2,'radiusTop':1,'radiusBottom':0}}"
                               : "{'type':'cylinder','cylinder':{'height':2,'radiusTop':0,'radiusBottom':1}}",
                     mirrored ? "[1,-1,1]" : "[1,1,1]");
    ck_assert_uint_eq(shape_of(file, 0, 1).type, LS_SHAPE_CONE);
    EXPECT_NEAR(reach_of(file.world, (spot){0, 0.5, 0}, (spot){1, 0, 0}), tip_below == mirrored ? 0.25 : 0.75, 0.002);
}

/* A tapered capsule is all the spheres between its two, and a tapered cylinder all the discs. */
static double depth_in(bool capsule, double bottom, double top, spot point)
{
    const double across = hypot(point.x, point.z);
    if (!capsule) return fmin(0.5 - fabs(point.y), bottom + (top - bottom) * (point.y + 0.5) - across);
    double depth = -1;
    for (int i = 0; i <= 400; ++i)
        depth = fmax(depth, bottom + (top - bottom) * i / 400 - hypot(across, point.y + 0.5 - i / 400.0));
    return depth;
}

START_TEST(a_hull_that_stands_in_is_within_its_stated_tolerance)
{
    const bool capsule = _i > 0;
    const double bottom = 1, top = _i ? 0.02 + 0.12 * (_i - 1) : 0.5;
    const char *type = capsule ? "capsule" : "cylinder";
    const imported file = import(document("'nodes':[{" PHYSICS(COLLIDER(0)) "}]," LISTS(
                                              "{'type':'%s','%s':{'height':1,'radiusBottom':1,'radiusTop':%g}}", ""),
                                          type, type, top));
    double deepest = 0, highest = 0;
    for (int i = 0; i < 1500; ++i) {
        const double y = (i + 0.5) / 750 - 1, across = sqrt(1 - y * y);
        const spot way = {across * cos(2.39996 * i), y, across * sin(2.39996 * i)};
        const double reach = reach_of(file.world, ORIGIN, way);
        const double depth = depth_in(capsule, bottom, top, (spot){way.x * reach, way.y * reach, way.z * reach});
        deepest = fmax(deepest, depth);
        highest = fmax(highest, -depth);
    }
    ck_assert_double_le(deepest, capsule ? 0.025 : 0.0013);
    ck_assert_double_le(highest, 1e-4);
}

START_TEST(a_box_turned_within_a_stretched_node_is_sheared)
{
    const imported file =
        import(document("'nodes':[{'scale':[4,1,1],'children':[1]},{'rotation':[0,0,0.38268343,0.92387953]," PHYSICS(
            COLLIDER(0)) "}]," LISTS(BOX, "")));
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){1, 0, 0}), 4 * sqrt(0.5), 1e-3);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){0, 1, 0}), sqrt(0.5), 1e-3);
    EXPECT_NEAR(reach_of(file.world, ORIGIN, (spot){4, 1, 0}), sqrt(17 / 8.0), 1e-3);
}

static const struct {
    const char *plane, *scale;
    bool from_above, from_below, far_out;
} planes[] = {
    {"{}", "[1,1,1]", true, false, true},
    {"{}", "[1,-1,1]", false, true, true},
    {"{'doubleSided':true}", "[1,1,1]", true, true, true},
    {"{'sizeX':2,'sizeZ':2}", "[-1,1,1]", true, false, false},
    {"{'sizeX':2,'sizeZ':2}", "[1,-1,1]", false, true, false},
    {"{'sizeX':2,'sizeZ':2,'doubleSided':true}", "[1,1,1]", true, true, false},
    {"{'sizeZ':2}", "[1,1,1]", true, false, true},
};

START_TEST(a_plane_stops_what_comes_at_its_front_and_within_its_size)
{
    for (int trial = 0; trial < 3; ++trial) {
        const imported file =
            import(document("'nodes':[{'scale':%s," PHYSICS(COLLIDER(0)) "}]," LISTS("{'type':'plane','plane':%s}", ""),
                            planes[_i].scale, planes[_i].plane));
        const bool below = trial == 2 ? !planes[_i].from_above : trial == 1;
        const bool stops[] = {planes[_i].from_above, planes[_i].from_below, planes[_i].far_out};
        ls_body_def def = body_at(LS_BODY_DYNAMIC, trial == 2 ? 30 : 0.1, below ? -1 : 1, 0.2);
        def.key = 9;
        def.gravity_scale = below ? -1 : 1;
        const ls_body cube = add_solid(file.world, def, ls_shape_box(0.25f, 0.25f, 0.25f));
        run_steps(file.world, 60);
        ck_assert_int_eq(fabs(position_of(file.world, cube).y - (below ? -0.25 : 0.25)) < 0.01, stops[trial]);
    }
}

START_TEST(a_geometry_node_brings_its_children_but_not_its_own_transform)
{
    const imported file = import(
        document(MESHES ",'scenes':[{'nodes':[0]}],'nodes':[{'scale':[-2,2,2]," PHYSICS(
                     "'collider':{'geometry':{'node':1,'convexHull':%s}}") "},"
                                                                           "{'mesh':0,'translation':[9,9,9],'children':"
                                                                           "[2]},{'mesh':0,'translation':[3,0,0]}]",
                 _i ? "true" : "false"));
    EXPECT_NEAR(reach_of(file.world, (spot){-0.5, 0, 0.5}, (spot){0, 1, 0}), _i ? 1.5 : 1, 1e-3);
    EXPECT_NEAR(reach_of(file.world, (spot){-4, 0, 0.5}, (spot){0, 1, 0}), _i ? 1.5 : -1, 1e-3);
    EXPECT_NEAR(reach_of(file.world, (spot){-6.5, 0, 0.5}, (spot){0, 1, 0}), 1, 1e-3);
}

/* Two tetrahedra, 3 m apart. Each has a volume of a sixth. */
START_TEST(a_mesh_that_moves_or_triggers_keeps_its_gaps_and_has_an_inside)
{
    const imported file = import(document(MESHES ",'scenes':[{'nodes':[0]}],'nodes':[{" PHYSICS(
                                              "%s:{'geometry':{'node':1}}") "},{'mesh':0,'children':[2]},"
                                                                            "{'mesh':0,'translation':[3,0,0]}]",
                                          _i ? "'trigger'" : "'motion':{},'collider'"));
    ck_assert_uint_eq(shape_of(file, 0, 1).type, LS_SHAPE_SOLID_MESH);
    ls_asset_info info = {.size = sizeof info};
    must(ls_asset_get_info(shape_of(file, 0, 1).asset, &info));
    EXPECT_NEAR(info.volume, 1.0 / 3, 1e-4);
    ck_assert_str_eq(notes_of(file), "");
    if (_i) return;
    EXPECT_NEAR(reach_of(file.world, (spot){2, 0, 0.25}, (spot){0, 1, 0}), -1, 1e-3);
    EXPECT_NEAR(reach_of(file.world, (spot){3.25, 0, 0.25}, (spot){0, 1, 0}), 0.5, 1e-3);
}

START_TEST(a_convex_mesh_that_moves_is_a_hull)
{
    const imported file =
        import(document(MESHES ",'nodes':[{" PHYSICS("'motion':{},'collider':{'geometry':{'mesh':0}}") "}]"));
    ck_assert_uint_eq(shape_of(file, 0, 1).type, LS_SHAPE_HULL);
    ck_assert_str_eq(notes_of(file), "");
}

START_TEST(a_file_with_no_physics_is_static_geometry_that_shares_its_meshes)
{
    const imported file =
        import(document(MESHES ",'nodes':[{'name':'rock','mesh':0},{'mesh':0,'translation':[5,0,0],'scale':[-1,2,1]},"
                               "{'mesh':0,'translation':[9,0,0],'scale':[-0.008,1,1]}]"));
    EXPECT_TEXT(notes_of(file), "no physics data");
    ck_assert_uint_eq(state_of(file.world, body_of(0)).type, LS_BODY_STATIC);
    ck_assert_str_eq(ls_body_name(file.world, body_of(0)), "rock");
    ck_assert_ptr_eq(shape_of(file, 0, 1).asset, shape_of(file, 1, 1).asset);
    EXPECT_NEAR(reach_of(file.world, (spot){4.75, 0, 0.25}, (spot){0, 1, 0}), 1, 1e-3);
    EXPECT_NEAR(reach_of(file.world, (spot){8.998, 0, 0.25}, (spot){0, 1, 0}), 0.5, 1e-3);
}

static const struct {
    const char *node, *shape, *note;
    uint32_t shapes;
} remarked[] = {
    {"'scale':[0,0,0]," PHYSICS(COLLIDER(0)), BOX, "its scale is zero", 0},
    {"'scale':[1,0,1]," PHYSICS(COLLIDER(0)), BOX, "too thin", 1},
    {PHYSICS(COLLIDER(0)), "{'type':'torus'}", "unknown type \"torus\"", 0},
    {PHYSICS("'motion':{}," COLLIDER(0)), "{'type':'plane'}", "an endless plane", 0},
    {PHYSICS("'motion':{}," COLLIDER(0)), "{'type':'plane','plane':{'sizeX':1,'sizeZ':1}}", "2 mm thick", 1},
    {PHYSICS("'collider':{'geometry':{'mesh':1,'convexHull':true}}"), BOX, "2 mm thick", 1},
    {PHYSICS("'motion':{},'collider':{'geometry':{'mesh':1}}"), BOX, "its mesh is open", 1},
    {PHYSICS("'collider':{'geometry':{'node':0}}"), BOX, "no triangles", 0},
};

START_TEST(what_cannot_be_represented_is_reported_by_node)
{
    const imported file =
        import(document(MESHES ",'nodes':[{'name':'odd',%s}]," LISTS("%s", ""), remarked[_i].node, remarked[_i].shape));
    EXPECT_TEXT(notes_of(file), "node 0 \"odd\": ");
    EXPECT_TEXT(notes_of(file), remarked[_i].note);
    ck_assert_uint_eq(ls_body_shapes(file.world, body_of(0), NULL, 0), remarked[_i].shapes);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_shape_takes_the_scale_of_its_node, 0, sizeof sized / sizeof *sized);
    tcase_add_loop_test(tests, a_cone_points_the_way_of_its_tip_and_its_mirror, 0, 4);
    tcase_add_loop_test(tests, a_hull_that_stands_in_is_within_its_stated_tolerance, 0, 10);
    tcase_add_test(tests, a_box_turned_within_a_stretched_node_is_sheared);
    tcase_add_loop_test(tests, a_plane_stops_what_comes_at_its_front_and_within_its_size, 0,
                        sizeof planes / sizeof *planes);
    tcase_add_loop_test(tests, a_geometry_node_brings_its_children_but_not_its_own_transform, 0, 2);
    tcase_add_loop_test(tests, a_mesh_that_moves_or_triggers_keeps_its_gaps_and_has_an_inside, 0, 2);
    tcase_add_test(tests, a_convex_mesh_that_moves_is_a_hull);
    tcase_add_test(tests, a_file_with_no_physics_is_static_geometry_that_shares_its_meshes);
    tcase_add_loop_test(tests, what_cannot_be_represented_is_reported_by_node, 0, sizeof remarked / sizeof *remarked);
}
