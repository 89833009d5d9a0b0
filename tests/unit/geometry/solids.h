/* Seeded solids and poses, and the back ends to run them on. */
#pragma once
#include "core/geometry/collide.h"
#include "core/geometry/hull.h"
#include "support/expect.h"

#include <stdlib.h>

#define MARGIN 0.02f
#define PI 3.14159265358979323846

static uint64_t random_state = 1;

/* SplitMix64. */
static inline uint32_t random_bits(void)
{
    uint64_t mixed = random_state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(mixed >> 32);
}

static inline float random_between(float low, float high)
{
    return low + (high - low) * (float)(random_bits() >> 8) * 0x1p-24f;
}

static inline ls_vec3 random_vector(float low, float high)
{
    const float x = random_between(low, high), y = random_between(low, high);
    return vec3_of(x, y, random_between(low, high));
}

static inline ls_vec3 random_direction(void)
{
    for (;;) {
        const ls_vec3 v = random_vector(-1.0f, 1.0f);
        const float length = vec3_length(v);
        if (length > 0.1f && length <= 1.0f) return vec3_scale(v, 1.0f / length);
    }
}

static inline ls_quat turn_about(ls_vec3 axis, double angle)
{
    return quat_of(vec3_scale(axis, (float)sin(angle / 2)), (float)cos(angle / 2));
}

static inline ls_quat random_turn(float largest_angle)
{
    const ls_vec3 axis = random_direction();
    return quat_normalize(turn_about(axis, random_between(0.0f, largest_angle)));
}

static inline ls_quat random_rotation(void)
{
    return random_turn(6.283f);
}

static inline ls_pose pose_at(float x, float y, float z)
{
    return pose_of(vec3_of(x, y, z), quat_identity());
}

static inline ls_geometry sphere_of(float radius)
{
    return (ls_geometry){.type = LS_SHAPE_SPHERE, .radius = radius};
}

static inline ls_geometry capsule_of(float radius, float half_height)
{
    return (ls_geometry){.type = LS_SHAPE_CAPSULE, .radius = radius, .half_extents = {0.0f, half_height, 0.0f}};
}

static inline ls_geometry box_of(float x, float y, float z)
{
    return (ls_geometry){.type = LS_SHAPE_BOX, .half_extents = {x, y, z}};
}

static inline ls_geometry hull_of(const ls_asset *asset)
{
    return (ls_geometry){.type = LS_SHAPE_HULL, .hull = ls_asset_hull(asset)};
}

/* A cylinder or a cone. */
static inline ls_geometry curved_of(uint32_t type, float radius, float half_height)
{
    return (ls_geometry){.type = type, .radius = radius, .half_extents = {0.0f, half_height, 0.0f}};
}

static inline ls_geometry scaled_by(ls_geometry geometry, ls_vec3 scale)
{
    geometry.scaled = 1;
    geometry.scale = scale;
    return geometry;
}

/* Each part is of either sign. */
static inline ls_vec3 random_scale(void)
{
    const ls_vec3 sizes = random_vector(0.4f, 1.6f);
    const uint32_t signs = random_bits();
    return vec3_mul(sizes, vec3_of(signs & 1 ? -1.0f : 1.0f, signs & 2 ? -1.0f : 1.0f, signs & 4 ? -1.0f : 1.0f));
}

static inline ls_geometry plane_of(void)
{
    return (ls_geometry){.type = LS_SHAPE_PLANE};
}

static inline ls_asset *cook(const ls_vec3 *points, uint32_t count)
{
    ls_asset *asset = NULL;
    ls_error error;
    if (ls_hull_create(points, count, NULL, &asset, &error) != LS_OK) ck_abort_msg("%s", error.message);
    return asset;
}

/* NULL if the changed bytes are refused, which must be as damage. */
static inline ls_asset *load_with_flipped_bits(unsigned char *bytes, size_t size, uint32_t flips)
{
    for (uint32_t i = 0; i < flips; ++i) {
        const size_t at = random_bits() % size;
        bytes[at] ^= (unsigned char)(1U << random_bits() % 8);
    }
    ls_asset *asset = NULL;
    const ls_result result = ls_asset_load(bytes, size, NULL, &asset, NULL);
    EXPECT(result == (asset ? LS_OK : LS_ERROR_DAMAGED));
    return asset;
}

static inline ls_vec3 box_corner(ls_vec3 half, uint32_t i)
{
    return vec3_of(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
}

static inline ls_asset *cook_box(ls_vec3 half, ls_pose pose)
{
    ls_vec3 corners[8];
    for (uint32_t i = 0; i < 8; ++i) corners[i] = pose_apply(pose, box_corner(half, i));
    return cook(corners, 8);
}

/* Up to 255 points on an ellipsoid. */
static inline ls_asset *cook_rock(uint32_t count, ls_vec3 radii)
{
    ls_vec3 points[LS_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < count; ++i) points[i] = vec3_mul(random_direction(), radii);
    return cook(points, count);
}

/* Writes two points for each side. Its axis is y. */
static inline void prism_points(uint32_t sides, float radius, float half_height, ls_vec3 *points)
{
    for (uint32_t i = 0; i < sides; ++i) {
        const double angle = 2 * PI * i / sides;
        points[i] = vec3_of(radius * (float)cos(angle), half_height, radius * (float)sin(angle));
        points[sides + i] = vec3_of(points[i].x, -half_height, points[i].z);
    }
}

static inline ls_asset *cook_prism(uint32_t sides, float radius, float half_height)
{
    ls_vec3 points[LS_MAX_HULL_VERTICES];
    prism_points(sides, radius, half_height, points);
    return cook(points, 2 * sides);
}

typedef struct placed_pair {
    ls_geometry a, b;
    ls_pose pose_a, pose_b;
} placed_pair;

static inline bool same_vector(ls_vec3 a, ls_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool same_manifold(const ls_manifold *a, const ls_manifold *b)
{
    bool same = same_vector(a->normal, b->normal) && a->point_count == b->point_count && a->gap == b->gap;
    for (uint32_t i = 0; same && i < a->point_count; ++i)
        same = same_vector(a->points[i], b->points[i]) && a->separations[i] == b->separations[i];
    return same;
}

/* Runs every back end that this processor has, and requires one finite answer. */
static inline ls_manifold collide_with(const placed_pair *pair, float margin, uint32_t *feature)
{
#define ENTRY(suffix, id) {ls_collide_##suffix, id},
    static const struct {
        ls_collide_fn *collide;
        ls_backend id;
    } backends[] = {LS_EACH_BACKEND(ENTRY)};
#undef ENTRY
    const uint32_t before = *feature;
    ls_manifold first;
    ls_collide_scalar(&pair->a, &pair->pose_a, &pair->b, &pair->pose_b, margin, feature, &first);
    EXPECT(first.point_count <= LS_MAX_POINTS && fabsf(vec3_length(first.normal) - 1.0f) < 1e-5f &&
           isfinite(first.gap));
    for (uint32_t i = 0; i < first.point_count; ++i)
        EXPECT(isfinite(vec3_length(first.points[i])) && isfinite(first.separations[i]));
    for (size_t i = 1; i < LS_COUNT_OF(backends); ++i) {
        if (!ls_backend_available(backends[i].id)) continue;
        uint32_t after = before;
        ls_manifold other;
        backends[i].collide(&pair->a, &pair->pose_a, &pair->b, &pair->pose_b, margin, &after, &other);
        EXPECT(after == *feature && same_manifold(&first, &other));
    }
    return first;
}

static inline ls_manifold collide(ls_geometry a, ls_pose pose_a, ls_geometry b, ls_pose pose_b)
{
    uint32_t feature = 0;
    return collide_with(&(placed_pair){a, b, pose_a, pose_b}, MARGIN, &feature);
}

static inline float deepest_of(const ls_manifold *manifold)
{
    float deepest = FLT_MAX;
    for (uint32_t i = 0; i < manifold->point_count; ++i) deepest = fminf(deepest, manifold->separations[i]);
    return deepest;
}
