/* Every pair of types against the exhaustive reference, on every back end. */
#include "support/suite.h"
#include "unit/geometry/reference.h"

enum { TYPES = LS_SHAPE_PLANE + 1, MOVES = 4 };

typedef struct trial {
    placed_pair pair;
    ls_asset *assets[2];
    float size;
    uint32_t number;
} trial;

static ls_asset *random_hull(float size)
{
    const ls_vec3 radii = random_vector(0.2f * size, size);
    switch (random_bits() % 4) {
    case 0: return cook_box(radii, pose_of(random_vector(-size, size), quat_identity()));
    case 1: return cook_prism(3 + random_bits() % 7, radii.x, radii.y);
    default: return cook_rock(5 + random_bits() % 14, radii);
    }
}

/* Half the sizes are round numbers, so that faces and edges coincide. */
static ls_geometry random_geometry(uint32_t type, float size, ls_asset **asset)
{
    const ls_vec3 half = random_bits() % 2 ? random_vector(0.1f * size, size) : vec3_all(0.5f * size);
    switch (type) {
    case LS_SHAPE_SPHERE: return sphere_of(half.x);
    case LS_SHAPE_CAPSULE: return capsule_of(0.5f * half.x, half.y);
    case LS_SHAPE_BOX: return box_of(half.x, half.y, half.z);
    case LS_SHAPE_HULL: *asset = random_hull(size); return hull_of(*asset);
    default: return plane_of();
    }
}

/* Random, or whole eighths of a turn about the axes: exactly, or off by any amount from rounding up. */
static ls_quat awkward_rotation(uint32_t style)
{
    if (style == 0) return random_rotation();
    const ls_quat yaw = turn_about(vec3_of(0.0f, 1.0f, 0.0f), PI / 4 * (random_bits() % 8));
    const ls_quat exact = quat_mul(yaw, turn_about(vec3_of(1.0f, 0.0f, 0.0f), PI / 2 * (random_bits() % 4)));
    return quat_normalize(style == 1 ? exact : quat_mul(exact, random_turn(powf(10.0f, random_between(-7.0f, -0.5f)))));
}

/* Uses the library only to move B to about the wanted separation. */
static void arrange(trial *run)
{
    placed_pair *pair = &run->pair;
    const uint32_t style = random_bits() % 3;
    ls_vec3 offset = random_vector(-3.0f, 3.0f);
    if (style && random_bits() % 2) offset = vec3_of(roundf(offset.x), roundf(offset.y), roundf(offset.z));
    pair->pose_a = pose_of(vec3_all(0.0f), awkward_rotation(style));
    pair->pose_b = pose_of(vec3_scale(offset, 0.5f * run->size), awkward_rotation(style));
    const uint32_t depth = random_bits() % 8;
    if (depth == 0) return;
    uint32_t feature = 0;
    const ls_manifold near = collide_with(pair, 20.0f * run->size, &feature);
    EXPECT(near.point_count > 0);
    const float wanted = depth == 1 ? 0.0f : random_between(depth == 2 ? -0.3f : -0.02f, 0.03f) * run->size;
    pair->pose_b.position = vec3_add_scaled(pair->pose_b.position, near.normal, wanted - deepest_of(&near));
}

static void require(bool holds, const trial *run, const char *what, double found, double expected)
{
    if (!holds)
        ck_abort_msg("types %u and %u, trial %u: %s is %g sizes, against %g", run->pair.a.type, run->pair.b.type,
                     run->number, what, found / run->size, expected / run->size);
}

/* A tilted capsule's raised end is a ball, whose leading point lies a little inside the capsule. */
static double distance_to_leading_side(const solid *of, point p, point direction)
{
    const double distance = distance_to_surface(of, p);
    if (of->vertex_count != 2) return distance;
    const point axis = minus(of->vertices[1], of->vertices[0]);
    const double tilt = asin(fmin(fabs(dot(axis, direction)) / length(axis), 1)) + 0.05;
    return distance > 0 ? distance : fmin(distance + of->radius * (1 - cos(tilt)), 0);
}

static void check_points(const trial *run, const ls_manifold *manifold, const solid *a, const solid *b, double allowed)
{
    const point normal = point_of(manifold->normal);
    for (uint32_t i = 0; i < manifold->point_count; ++i) {
        const point middle = point_of(manifold->points[i]);
        const double half = 0.5 * manifold->separations[i];
        const double off_a = distance_to_leading_side(a, plus(middle, -half, normal), normal);
        const double off_b = distance_to_surface(b, plus(middle, half, normal));
        require(fabs(off_a) <= allowed, run, "a point's distance from A", off_a, allowed);
        require(fabs(off_b) <= allowed, run, "a point's distance from B", off_b, allowed);
        EXPECT(manifold->separations[i] <= MARGIN * run->size);
        for (uint32_t k = 0; k < i; ++k) {
            const double spacing = length(cross(minus(middle, point_of(manifold->points[k])), normal));
            require(spacing > 1e-4 * run->size, run, "the space between two points", spacing, 0);
        }
    }
}

static void check(const trial *run, uint32_t *feature)
{
    static solid a, b;
    const float margin = MARGIN * run->size;
    const ls_manifold manifold = collide_with(&run->pair, margin, feature);
    solid_place(&a, &run->pair.a, run->pair.pose_a);
    solid_place(&b, &run->pair.b, run->pair.pose_b);
    /* Preferring a face, or the last feature, costs up to 0.05% of the smaller radius at each of a few steps. */
    const double truth = separation_of(&a, &b), allowed = 2e-3 * run->size;
    if (manifold.point_count == 0) {
        require(truth > margin - 2e-5 * run->size, run, "the separation of a missed pair", truth, margin);
        require(manifold.gap <= truth, run, "the gap", manifold.gap, truth);
        return;
    }
    require(fabs(deepest_of(&manifold) - truth) <= allowed, run, "the deepest separation", deepest_of(&manifold),
            truth);
    const double along = b.is_plane ? truth - length(plus(point_of(manifold.normal), 1, b.normals[0])) * run->size
                                    : core_separation_along(&a, &b, point_of(manifold.normal)) - a.radius - b.radius;
    require(along >= truth - allowed, run, "the separation along the normal", along, truth);
    check_points(run, &manifold, &a, &b, allowed);
}

/* A fresh pair, then small moves with the feature remembered, then a feature from nowhere. */
static void run_trial(trial *run, uint32_t moves)
{
    arrange(run);
    uint32_t feature = 0;
    check(run, &feature);
    for (uint32_t move = 0; move < moves; ++move) {
        ls_pose *pose = &run->pair.pose_b;
        const float step = powf(10.0f, random_between(-5.0f, -1.3f));
        pose->position = vec3_add_scaled(pose->position, random_direction(), step * run->size);
        pose->rotation = quat_normalize(quat_mul(random_turn(step), pose->rotation));
        check(run, &feature);
    }
    feature = random_bits();
    if (random_bits() % 2) feature &= 0xf803c00fU; /* small numbers, which name real faces and edges */
    check(run, &feature);
    ls_asset_release(run->assets[0]);
    ls_asset_release(run->assets[1]);
}

static uint32_t trial_count(uint32_t usual)
{
    const char *factor = getenv("LOCKSTEP_TRIAL_FACTOR");
    return factor ? usual * (uint32_t)strtoul(factor, NULL, 10) : usual;
}

static void run_pairs(uint32_t pair_number, uint32_t count, float least_size, float size_ratio)
{
    const uint32_t type_a = pair_number / TYPES, type_b = pair_number % TYPES;
    for (uint32_t number = 0; type_a <= type_b && number < count; ++number) {
        random_state = (uint64_t)pair_number << 32 | number;
        trial run = {.size = least_size * powf(size_ratio, random_between(0.0f, 1.0f)), .number = number};
        run.pair.a = random_geometry(type_a, run.size, &run.assets[0]);
        run.pair.b = random_geometry(type_b, run.size, &run.assets[1]);
        run_trial(&run, MOVES);
    }
}

START_TEST(contacts_match_the_reference)
{
    run_pairs((uint32_t)_i, trial_count(500), 1.0f, 1.0f);
}
END_TEST

START_TEST(contacts_match_the_reference_from_a_millimetre_to_a_kilometre)
{
    run_pairs((uint32_t)_i, trial_count(100), 1e-3f, 1e6f);
}
END_TEST

START_TEST(hulls_of_many_vertices_match_the_reference)
{
    for (uint32_t number = 0; number < trial_count(6); ++number) {
        random_state = (uint64_t)(100 + _i) << 32 | number;
        trial run = {.size = 1.0f, .number = number};
        run.assets[1] = number % 2 ? cook_prism(100, 0.6f, 0.4f) : cook_rock(255, vec3_of(0.8f, 0.5f, 0.6f));
        run.pair.a = random_geometry((uint32_t)_i, run.size, &run.assets[0]);
        run.pair.b = hull_of(run.assets[1]);
        run_trial(&run, 1);
    }
}
END_TEST

START_TEST(small_solids_on_a_large_box_match_the_reference)
{
    for (uint32_t number = 0; number < trial_count(150); ++number) {
        random_state = (uint64_t)(200 + _i) << 32 | number;
        trial run = {.size = 1.0f, .number = number};
        const ls_geometry small = random_geometry((uint32_t)_i, 0.1f, &run.assets[0]), large = box_of(3.0f, 1.0f, 1.2f);
        run.pair.a = small.type == LS_SHAPE_HULL ? large : small;
        run.pair.b = small.type == LS_SHAPE_HULL ? small : large;
        run_trial(&run, MOVES);
    }
}
END_TEST

/* Every length is anything from 0.1 mm to 10 km, and a hull's are within a factor of 10,000 of each other. */
static ls_geometry extreme_geometry(uint32_t type, ls_asset **asset)
{
    const ls_vec3 powers = random_vector(-4.0f, 4.0f);
    const ls_vec3 half = vec3_of(powf(10.0f, powers.x), powf(10.0f, powers.y), powf(10.0f, powers.z));
    switch (type) {
    case LS_SHAPE_SPHERE: return sphere_of(half.x);
    case LS_SHAPE_CAPSULE: return capsule_of(half.x, half.y);
    case LS_SHAPE_BOX: return box_of(half.x, half.y, half.z);
    case LS_SHAPE_HULL:
        *asset = cook_rock(10, vec3_min(vec3_max(half, vec3_all(1e-4f * half.x)), vec3_all(0.99f * half.x + 1e-4f)));
        return hull_of(*asset);
    default: return plane_of();
    }
}

START_TEST(needles_and_sheets_of_any_size_are_right_to_the_precision_of_the_larger)
{
    static solid a, b;
    for (uint32_t number = 0; number < trial_count(3000); ++number) {
        random_state = (uint64_t)300 << 32 | number;
        trial run = {.number = number};
        const uint32_t type_a = random_bits() % LS_SHAPE_PLANE, type_b = type_a + random_bits() % (TYPES - type_a);
        run.pair.a = extreme_geometry(type_a, &run.assets[0]);
        run.pair.b = extreme_geometry(type_b, &run.assets[1]);
        run.size = ls_geometry_reach(&run.pair.a) + (type_b == LS_SHAPE_PLANE ? 0.0f : ls_geometry_reach(&run.pair.b));
        arrange(&run);
        uint32_t feature = 0;
        const ls_manifold manifold = collide_with(&run.pair, MARGIN, &feature);
        solid_place(&a, &run.pair.a, run.pair.pose_a);
        solid_place(&b, &run.pair.b, run.pair.pose_b);
        const double truth = separation_of(&a, &b), allowed = 2e-3 * fmin(run.size, 2) + 1e-4 * run.size;
        if (manifold.point_count == 0)
            require(truth > MARGIN - allowed && manifold.gap <= fmax(truth, 0), &run, "the gap", manifold.gap, truth);
        else
            require(fabs(deepest_of(&manifold) - truth) <= allowed, &run, "the depth", deepest_of(&manifold), truth);
        ls_asset_release(run.assets[0]);
        ls_asset_release(run.assets[1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, contacts_match_the_reference, 0, LS_SHAPE_PLANE * TYPES);
    tcase_add_loop_test(tests, contacts_match_the_reference_from_a_millimetre_to_a_kilometre, 0,
                        LS_SHAPE_PLANE * TYPES);
    tcase_add_test(tests, needles_and_sheets_of_any_size_are_right_to_the_precision_of_the_larger);
    tcase_add_loop_test(tests, hulls_of_many_vertices_match_the_reference, 0, LS_SHAPE_PLANE);
    tcase_add_loop_test(tests, small_solids_on_a_large_box_match_the_reference, 0, LS_SHAPE_PLANE);
}
