/* Every pair of types against the exhaustive reference, on every back end. */
#include "core/geometry/distance.h"
#include "support/suite.h"
#include "unit/geometry/random_solids.h"
#include "unit/geometry/reference.h"

enum { TYPES = LS_SHAPE_PLANE + 1, MOVES = 4 };

typedef struct trial {
    placed_pair pair;
    ls_asset *assets[2];
    float size;
    uint32_t number;
} trial;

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

/* Where the reference starts one of its searches. */
static point hint_for(const trial *run)
{
    const placed_pair *pair = &run->pair;
    if (pair->b.type == LS_SHAPE_PLANE) return (point){0, 1, 0};
    return point_of(ls_geometry_distance(&pair->a, &pair->pose_a, &pair->b, &pair->pose_b).normal);
}

static void check(const trial *run, uint32_t *feature)
{
    static solid a, b;
    const float margin = MARGIN * run->size;
    const ls_manifold manifold = collide_with(&run->pair, margin, feature);
    solid_place(&a, &run->pair.a, run->pair.pose_a);
    solid_place(&b, &run->pair.b, run->pair.pose_b);
    /* Preferring a face, or the last feature, costs up to 0.05% of the smaller radius at each of a few steps. */
    const double truth = separation_near(&a, &b, hint_for(run)), allowed = 2e-3 * run->size;
    if (manifold.point_count == 0) {
        require(truth > margin - 2e-5 * run->size, run, "the separation of a missed pair", truth, margin);
        const double shortfall = b.is_curved ? 2e-5 * run->size : 0; /* of the reference's search */
        require(manifold.gap <= truth + shortfall, run, "the gap", manifold.gap, truth);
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

static void run_pairs(uint32_t pair_number, uint32_t count, float least_size, float size_ratio)
{
    const uint32_t type_a = pair_number / TYPES, type_b = pair_number % TYPES;
    if (type_is_curved(type_b)) count /= 4; /* the reference is slower */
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

static void put_in_order(placed_pair *pair)
{
    if (pair->a.type > pair->b.type) *pair = (placed_pair){pair->b, pair->a, pair->pose_b, pair->pose_a};
}

START_TEST(hulls_of_many_vertices_match_the_reference)
{
    for (uint32_t number = 0; number < trial_count(6); ++number) {
        random_state = (uint64_t)(100 + _i) << 32 | number;
        trial run = {.size = 1.0f, .number = number};
        run.assets[1] = number % 2 ? cook_prism(100, 0.6f, 0.4f) : cook_rock(255, vec3_of(0.8f, 0.5f, 0.6f));
        run.pair.a = random_geometry((uint32_t)_i, run.size, &run.assets[0]);
        run.pair.b = hull_of(run.assets[1]);
        put_in_order(&run.pair);
        run_trial(&run, 1);
    }
}
END_TEST

START_TEST(small_solids_on_a_large_box_match_the_reference)
{
    for (uint32_t number = 0; number < trial_count(150); ++number) {
        random_state = (uint64_t)(200 + _i) << 32 | number;
        trial run = {.size = 1.0f, .number = number};
        run.pair.a = random_geometry((uint32_t)_i, 0.1f, &run.assets[0]);
        run.pair.b = box_of(3.0f, 1.0f, 1.2f);
        put_in_order(&run.pair);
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
    case LS_SHAPE_CYLINDER:
    case LS_SHAPE_CONE: return curved_of(type, half.x, half.y);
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
        const double truth = separation_near(&a, &b, hint_for(&run)),
                     allowed = 2e-3 * fmin(run.size, 2) + 1e-4 * run.size;
        const double shortfall = a.is_curved || b.is_curved ? allowed : 0; /* of the reference's search */
        if (manifold.point_count == 0)
            require(truth > MARGIN - allowed && manifold.gap <= fmax(truth, 0) + shortfall, &run, "the gap",
                    manifold.gap, truth);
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
