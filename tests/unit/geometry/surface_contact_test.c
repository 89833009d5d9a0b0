/* Convex solids against meshes and height fields, on every back end. */
#include "core/geometry/distance.h"
#include "support/suite.h"
#include "unit/geometry/random_solids.h"
#include "unit/geometry/reference.h"
#include "unit/geometry/surfaces.h"

enum { CONVEX_TYPES = LS_SHAPE_PLANE };

static const ls_vec3 along_x = {1, 0, 0}, up = {0, 1, 0}, along_z = {0, 0, 1};
static soup triangles;

static void require(bool holds, uint32_t trial, const char *what, double found, double expected)
{
    if (!holds) ck_abort_msg("trial %u: %s is %g, against %g", trial, what, found, expected);
}

/* How far the turned solid extends from its origin. */
static float extent_of(const ls_geometry *geometry, ls_quat rotation, ls_vec3 direction)
{
    static solid placed;
    solid_place(&placed, geometry, pose_of(vec3_all(0.0f), rotation));
    return (float)(core_extent(&placed, point_of(direction)) + placed.radius);
}

typedef enum floor_kind {
    GRID,
    FINE,
    TWO_TRIANGLES,
    SLIVERS,
    T_JUNCTIONS,
    DOUBLED,
    FAN,
    FINNED,
    FAR,
    FIELD,
    FLOORS
} floor_kind;

static void add_fan(void)
{
    ls_vec3 rim[200];
    prism_points(100, 9.0f, 0.0f, rim);
    for (uint32_t i = 0; i < 100; ++i) soup_add(&triangles, vec3_all(0.0f), rim[(i + 1) % 100], rim[i]);
}

/* Level for at least 4 m round `middle`. */
static ls_asset *flat_floor(floor_kind kind, ls_vec3 *middle)
{
    static const float heights[17 * 17];
    static const uint32_t cuts[FLOORS][2] = {[FINE] = {80, 80}, [TWO_TRIANGLES] = {1, 1}, [SLIVERS] = {400, 1}};
    *middle = kind == FAR ? vec3_of(5000, 300, -7000) : kind == FIELD ? vec3_of(4, 0, 4) : vec3_all(0.0f);
    if (kind == FIELD) return cook_field((ls_height_field_def){0, 17, 17, 0.5f, 0.5f, heights, NULL});
    const ls_vec3 start = vec3_sub(*middle, vec3_of(4, 0, 4));
    triangles.count = 0;
    if (kind == FAN) {
        add_fan();
    } else if (kind == T_JUNCTIONS) {
        for (uint32_t i = 0; i < 16; ++i)
            soup_add_floor(&triangles, vec3_add_scaled(start, along_x, 0.5f * (float)i), 0.5f, 1, 8, 7 + i);
    } else {
        soup_add_floor(&triangles, start, 8, cuts[kind][0] ? cuts[kind][0] : 16, 8, cuts[kind][1] ? cuts[kind][1] : 16);
    }
    if (kind == DOUBLED) soup_add_floor(&triangles, start, 8, 16, 8, 16);
    for (uint32_t i = 0; kind == FINNED && i < 16; ++i)
        soup_add_sheet(&triangles, vec3_add_scaled(start, along_x, 0.5f * (float)i), vec3_of(0, 0, 8), 16, vec3_neg(up),
                       1);
    return cook_soup(&triangles);
}

START_TEST(a_flat_floor_gives_only_its_own_normal_however_it_is_cut)
{
    ls_vec3 middle;
    ls_asset *floor = flat_floor((floor_kind)_i, &middle);
    for (uint32_t trial = 0; trial < trial_count(1200); ++trial) {
        random_state = (uint64_t)_i << 32 | trial;
        ls_asset *hull = NULL;
        const ls_geometry shape = random_geometry(trial % CONVEX_TYPES, 0.5f, &hull);
        const ls_quat rotation = awkward_rotation(random_bits() % 3);
        const float height = random_bits() % 4 ? random_between(-0.011f, 0.018f) : 0.0f;
        ls_vec3 place = random_vector(-1.0f, 1.0f);
        if (random_bits() % 2) place = vec3_of(0.25f * roundf(4 * place.x), 0, random_bits() % 2 ? 0.0f : place.z);
        place.y = extent_of(&shape, rotation, vec3_neg(up)) + height;
        const contacts found = touch(shape, pose_of(vec3_add(middle, place), rotation), surface_of(floor));
        require(found.count == 1, trial, "the number of patches", found.count, 1);
        const ls_vec3 normal = found.patches[0].manifold.normal;
        require(vec3_length(vec3_add(normal, up)) < 1e-6f, trial, "the normal's lean", hypotf(normal.x, normal.z), 0);
        require(fabsf(deepest_contact(&found) - height) < (_i == FAR ? 2e-3f : 5e-4f), trial, "the separation",
                deepest_contact(&found), height);
        ls_asset_release(hull);
    }
    ls_asset_release(floor);
}
END_TEST

START_TEST(a_box_and_a_cylinder_stand_on_four_wide_points_on_any_floor)
{
    ls_vec3 middle;
    ls_asset *floor = flat_floor((floor_kind)_i, &middle);
    for (uint32_t trial = 0; trial < 100; ++trial) {
        const ls_geometry shape = trial % 2 ? box_of(0.5f, 0.3f, 0.5f) : curved_of(LS_SHAPE_CYLINDER, 0.5f, 0.3f);
        ls_vec3 place = vec3_add(middle, random_vector(-1.0f, 1.0f));
        place.y = middle.y + 0.299f;
        const contacts found = touch(shape, pose_of(place, turn_about(up, trial)), surface_of(floor));
        const ls_manifold *manifold = &found.patches[0].manifold;
        EXPECT(found.count == 1 && manifold->point_count == 4);
        for (uint32_t side = 0; side < 16; ++side) {
            const ls_vec3 out = quat_rotate(turn_about(up, PI * side / 8), along_x);
            float reach = 0.0f;
            for (uint32_t i = 0; i < 4; ++i) reach = fmaxf(reach, vec3_dot(vec3_sub(manifold->points[i], place), out));
            require(reach > 0.2f, trial, "the support's reach", reach, 0.2);
        }
    }
    ls_asset_release(floor);
}
END_TEST

/* A floor at y = 0 meets a step up at x = 0. */
static ls_asset *kerb(float height, uint32_t cuts)
{
    triangles.count = 0;
    soup_add_floor(&triangles, vec3_of(-4, 0, -4), 4, cuts, 8, 2 * cuts);
    soup_add_sheet(&triangles, vec3_of(0, 0, -4), vec3_of(0, 0, 8), 2 * cuts, vec3_of(0, height, 0), 1);
    soup_add_floor(&triangles, vec3_of(0, height, -4), 4, cuts, 8, 2 * cuts);
    return cook_soup(&triangles);
}

START_TEST(a_kerb_pushes_an_upright_solid_back_and_does_not_lift_it)
{
    static const float heights[] = {0.015f, 0.05f, 0.2f};
    ls_asset *step = kerb(heights[_i % 3], _i / 3 ? 30 : 3), *prism = cook_prism(7, 0.4f, 0.3f);
    const ls_geometry shapes[] = {box_of(0.3f, 0.3f, 0.3f), curved_of(LS_SHAPE_CYLINDER, 0.3f, 0.3f), hull_of(prism)};
    for (uint32_t trial = 0; trial < trial_count(300); ++trial) {
        random_state = trial;
        const ls_geometry *shape = &shapes[trial % 3];
        const ls_quat rotation = turn_about(up, random_bits() % 2 ? 0.0f : random_between(0.0f, 6.3f));
        const float gap = random_between(-0.005f, 0.015f);
        const ls_vec3 place = {-extent_of(shape, rotation, along_x) - gap, 0.2995f, random_between(-1.0f, 1.0f)};
        const contacts found = touch(*shape, pose_of(place, rotation), surface_of(step));
        require(found.count == 2, trial, "the number of patches", found.count, 2);
        for (uint32_t i = 0; i < 2; ++i) {
            const ls_manifold *manifold = &found.patches[i].manifold;
            const bool is_wall = manifold->normal.x > 0.5f;
            const float lean = vec3_length(vec3_sub(manifold->normal, is_wall ? along_x : vec3_neg(up)));
            require(lean < 1e-3f, trial, "a normal's lean", lean, 0);
            require(fabsf(deepest_of(manifold) - (is_wall ? gap : -5e-4f)) < 5e-4f, trial, "a separation",
                    deepest_of(manifold), is_wall ? gap : -5e-4f);
        }
    }
    ls_asset_release(step);
    ls_asset_release(prism);
}
END_TEST

START_TEST(a_ball_on_a_rim_is_pushed_straight_away_from_it)
{
    ls_asset *step = kerb(1.0f, 3);
    for (uint32_t degrees = 0; degrees <= 90; ++degrees) {
        const ls_vec3 out = quat_rotate(turn_about(along_z, PI * degrees / 180), up);
        const contacts found =
            touch(sphere_of(0.3f), pose_of(vec3_add_scaled(up, out, 0.299f), quat_identity()), surface_of(step));
        EXPECT(found.count == 1 && found.patches[0].manifold.point_count == 1);
        EXPECT(vec3_length(vec3_add(found.patches[0].manifold.normal, out)) < 1e-5f);
        EXPECT(fabsf(deepest_contact(&found) + 0.001f) < 1e-6f);
    }
    ls_asset_release(step);
}
END_TEST

START_TEST(a_plank_rests_on_a_platform_and_a_spike_at_once)
{
    ls_vec3 foot[8];
    prism_points(4, 0.3f, 0.5f, foot);
    triangles.count = 0;
    soup_add_floor(&triangles, vec3_of(-3, 1, -1), 2.2f, 1, 2, 1);
    for (uint32_t i = 0; i < 4; ++i)
        soup_add(&triangles, vec3_of(0.9f, 1, 0), vec3_add(foot[(i + 1) % 4], along_x), vec3_add(foot[i], along_x));
    ls_asset *mesh = cook_soup(&triangles);
    const contacts found = touch(box_of(1.0f, 0.1f, 0.2f), pose_at(0, 1.099f, 0), surface_of(mesh));
    ck_assert_uint_eq(found.count, 1);
    const ls_manifold *manifold = &found.patches[0].manifold;
    float least = FLT_MAX, most = -FLT_MAX;
    for (uint32_t i = 0; i < manifold->point_count; ++i) {
        least = fminf(least, manifold->points[i].x);
        most = fmaxf(most, manifold->points[i].x);
    }
    ck_assert(fabsf(least + 1.0f) < 1e-4f && fabsf(most - 0.9f) < 1e-4f && manifold->normal.y < -0.99999f);
    ls_asset_release(mesh);
}
END_TEST

START_TEST(a_surface_is_felt_from_its_front_only_even_when_mirrored)
{
    ls_vec3 middle;
    ls_asset *floor = flat_floor(_i % 2 ? FIELD : GRID, &middle), *hull = NULL;
    for (uint32_t trial = 0; trial < 60; ++trial) {
        const ls_geometry shape = random_geometry(trial % CONVEX_TYPES, 0.3f, &hull);
        const ls_vec3 scale = random_scale(), front = vec3_of(0, scale.y > 0 ? 1.0f : -1.0f, 0);
        for (uint32_t behind = 0; behind < 2; ++behind) {
            const ls_vec3 out = behind ? vec3_neg(front) : front;
            const float height = extent_of(&shape, quat_identity(), vec3_neg(out)) - 0.005f;
            const ls_pose pose = pose_of(vec3_add_scaled(vec3_mul(middle, scale), out, height), quat_identity());
            const contacts found = touch(shape, pose, scaled_by(surface_of(floor), scale));
            EXPECT(found.count == !behind && (behind || vec3_dot(found.patches[0].manifold.normal, front) < -0.99999f));
        }
        ls_asset_release(hull);
        hull = NULL;
    }
    ls_asset_release(floor);
}
END_TEST

START_TEST(each_material_has_its_patch_and_the_deepest_are_kept)
{
    triangles.count = 0;
    for (uint32_t i = 0; i < 20; ++i) {
        const uint32_t level = i * 7 % 20;
        soup_add_floor(&triangles, vec3_of(0.1f * (float)i - 1.0f, 5e-4f * (float)level, -0.2f), 0.05f, 1, 0.4f, 1);
        triangles.materials[triangles.count - 2] = triangles.materials[triangles.count - 1] = (uint8_t)(235 + level);
    }
    ls_asset *mesh = cook_soup(&triangles);
    const contacts found = touch(box_of(1.1f, 0.2f, 0.5f), pose_at(0, 0.2f, 0), surface_of(mesh));
    uint32_t levels = 0;
    for (uint32_t i = 0; i < found.count; ++i) {
        const ls_patch *patch = &found.patches[i];
        levels |= 1U << (patch->material - 235);
        EXPECT(triangles.materials[patch->triangle] == patch->material && patch->manifold.point_count == 4);
    }
    ck_assert_uint_eq(levels, 0xff000);
    ls_asset_release(mesh);
}
END_TEST

enum { HILL_SAMPLES = 13 };

/* The same triangles as a mesh or a height field, and in `triangles`. */
static ls_asset *cook_hills(bool as_field, float cell, float roughness)
{
    float heights[HILL_SAMPLES][HILL_SAMPLES];
    for (uint32_t row = 0; row < HILL_SAMPLES; ++row)
        for (uint32_t column = 0; column < HILL_SAMPLES; ++column)
            heights[row][column] = 1.5f * sinf(cell * (float)column / 5) * cosf(cell * (float)row / 4) +
                                   random_between(-roughness, roughness) * cell;
    triangles.count = 0;
    for (uint32_t cell_number = 0; cell_number < (HILL_SAMPLES - 1) * (HILL_SAMPLES - 1); ++cell_number) {
        ls_vec3 at[4];
        for (uint32_t n = 0; n < 4; ++n) {
            const uint32_t column = cell_number % (HILL_SAMPLES - 1) + (n >> 1),
                           row = cell_number / (HILL_SAMPLES - 1) + (n & 1);
            at[n] = vec3_of(cell * (float)column, heights[row][column], cell * (float)row);
        }
        soup_add(&triangles, at[0], at[1], at[2]);
        soup_add(&triangles, at[3], at[2], at[1]);
    }
    return as_field ? cook_field((ls_height_field_def){0, HILL_SAMPLES, HILL_SAMPLES, cell, cell, heights[0], NULL})
                    : cook_soup(&triangles);
}

static void place_triangle(solid *made, uint32_t number)
{
    const ls_vec3 *at = triangles.corners[number];
    solid_of_triangle(made, (point[]){point_of(at[0]), point_of(at[1]), point_of(at[2])});
}

typedef struct survey {
    ls_proximity nearest;
    float steepest; /* the least y of the normals of the triangles within the margin */
} survey;

/* Asks every triangle. distance_test.c checks ls_triangle_distance against the reference. */
static survey survey_all(const ls_geometry *shape, ls_pose pose)
{
    survey found = {.nearest.separation = FLT_MAX, .steepest = 1.0f};
    for (uint32_t i = 0; i < triangles.count; ++i) {
        ls_triangle triangle = {0};
        memcpy(triangle.corners, triangles.corners[i], sizeof triangle.corners);
        const ls_vec3 *at = triangle.corners, area = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
        const ls_vec3 offset = vec3_sub(at[0], pose.position);
        if (hypotf(offset.x, offset.z) > ls_geometry_reach(shape) + 1.5f * vec3_length(vec3_sub(at[1], at[2])))
            continue;
        const ls_proximity between = ls_triangle_distance(shape, &pose, &triangle);
        if (between.separation <= 1.1f * MARGIN) found.steepest = fminf(found.steepest, area.y / vec3_length(area));
        if (between.separation < found.nearest.separation) found.nearest = between;
    }
    return found;
}

/* Lowers the solid until it is about that far from the ground. */
static ls_pose lowered(const ls_geometry *shape, ls_pose pose, float separation)
{
    for (uint32_t i = 0; i < 8; ++i) pose.position.y -= survey_all(shape, pose).nearest.separation - 0.002f;
    const ls_proximity between = survey_all(shape, pose).nearest;
    pose.position = vec3_add_scaled(pose.position, between.normal, between.separation - separation);
    return pose;
}

static void check_points_on_hills(uint32_t trial, const ls_patch *patch, const solid *placed)
{
    static solid ground;
    const point normal = point_of(patch->manifold.normal);
    for (uint32_t i = 0; i < patch->manifold.point_count; ++i) {
        const point middle = point_of(patch->manifold.points[i]);
        const double half = 0.5 * patch->manifold.separations[i];
        double off_ground = INFINITY;
        for (uint32_t k = 0; k < triangles.count && off_ground > 1e-3; ++k) {
            if (length(minus(point_of(triangles.corners[k][0]), middle)) > 2.5) continue;
            place_triangle(&ground, k);
            off_ground = fmin(off_ground, fabs(distance_to_surface(&ground, plus(middle, half, normal))));
        }
        const double off_solid = distance_to_leading_side(placed, plus(middle, -half, normal), normal);
        require(off_ground < 2e-3, trial, "a point's distance from the ground", off_ground, 0);
        require(fabs(off_solid) < 2e-3, trial, "a point's distance from the solid", off_solid, 0);
    }
}

START_TEST(hills_give_the_true_separation_and_no_normal_steeper_than_themselves)
{
    static solid placed;
    const float cell = _i & 1 ? 0.3f : 1.0f;
    ls_asset *ground = cook_hills(_i & 2, cell, _i & 4 ? 0.3f : 0.0f);
    for (uint32_t trial = 0; trial < trial_count(240); ++trial) {
        random_state = (uint64_t)_i << 32 | trial;
        ls_asset *hull = NULL;
        const ls_geometry shape = random_geometry(trial % CONVEX_TYPES, 0.5f, &hull);
        ls_vec3 place = random_vector(5.0f * cell, 7.0f * cell);
        place.y = 3.5f;
        const ls_quat rotation = awkward_rotation(random_bits() % 3);
        const ls_pose pose = lowered(&shape, pose_of(place, rotation), random_between(-0.01f, 0.015f));
        const survey truth = survey_all(&shape, pose);
        const contacts found = touch(shape, pose, surface_of(ground));
        /* One triangle's way out may lead sideways into the next, so the surface's can be longer. */
        const float deepest = deepest_contact(&found), nearest = truth.nearest.separation;
        require(deepest <= nearest + 1e-3f && deepest >= fminf(nearest, 2.0f * nearest) - 1e-3f, trial,
                "the deepest separation", deepest, nearest);
        solid_place(&placed, &shape, pose);
        for (uint32_t i = 0; i < found.count; ++i) {
            const float lean = acosf(fminf(-found.patches[i].manifold.normal.y, 1.0f));
            require(lean <= acosf(truth.steepest) + 0.012f, trial, "a normal's lean", lean, acosf(truth.steepest));
            check_points_on_hills(trial, &found.patches[i], &placed);
        }
        ls_asset_release(hull);
    }
    ls_asset_release(ground);
}
END_TEST

START_TEST(turning_both_turns_the_contacts)
{
    ls_asset *ground = cook_hills(_i, 1.0f, 0.0f);
    for (uint32_t trial = 0; trial < 30; ++trial) {
        const ls_geometry ball = sphere_of(0.5f);
        const ls_pose pose = lowered(&ball, pose_at(random_between(3, 9), 4, 6.3f), -0.005f);
        const ls_pose frame = pose_of(random_direction(), turn_about(along_z, trial));
        const contacts still = touch(ball, pose, surface_of(ground));
        const contacts moved =
            collide_surface_with(&(placed_pair){ball, surface_of(ground), pose_mul(frame, pose), frame}, MARGIN);
        const ls_manifold *before = &still.patches[0].manifold, *after = &moved.patches[0].manifold;
        EXPECT(still.count > 0 && moved.count == still.count);
        EXPECT(vec3_length(vec3_sub(quat_rotate(frame.rotation, before->normal), after->normal)) < 1e-4f);
        EXPECT(vec3_length(vec3_sub(pose_apply(frame, before->points[0]), after->points[0])) < 1e-4f);
    }
    ls_asset_release(ground);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_flat_floor_gives_only_its_own_normal_however_it_is_cut, 0, FLOORS);
    tcase_add_loop_test(tests, a_box_and_a_cylinder_stand_on_four_wide_points_on_any_floor, 0, FLOORS);
    tcase_add_loop_test(tests, a_kerb_pushes_an_upright_solid_back_and_does_not_lift_it, 0, 6);
    tcase_add_test(tests, a_ball_on_a_rim_is_pushed_straight_away_from_it);
    tcase_add_test(tests, a_plank_rests_on_a_platform_and_a_spike_at_once);
    tcase_add_loop_test(tests, a_surface_is_felt_from_its_front_only_even_when_mirrored, 0, 2);
    tcase_add_test(tests, each_material_has_its_patch_and_the_deepest_are_kept);
    tcase_add_loop_test(tests, hills_give_the_true_separation_and_no_normal_steeper_than_themselves, 0, 8);
    tcase_add_loop_test(tests, turning_both_turns_the_contacts, 0, 2);
}
