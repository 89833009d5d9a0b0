/* A seeded world with every type of shape, and seeded queries of every kind. */
#pragma once
#include "support/worlds.h"
#include "unit/geometry/cast/figures.h"

enum { MOST_HITS = 2048, QUERY_PARTS = 3, STOCK = 4 * SHAPE_TYPES };

/* Shapes to build from, of each type in turn. */
typedef struct stock {
    ls_shape_def shapes[STOCK];
} stock;

static inline stock new_stock(void)
{
    stock made;
    for (uint32_t i = 0; i < STOCK; ++i) made.shapes[i] = random_figure(i % SHAPE_TYPES).def;
    return made;
}

static inline void free_stock(const stock *from)
{
    for (uint32_t i = 0; i < STOCK; ++i) ls_asset_release(from->shapes[i].asset);
}

static inline ls_shape_def pick(const stock *from, uint32_t type)
{
    return from->shapes[type + SHAPE_TYPES * (random_bits() % (STOCK / SHAPE_TYPES))];
}

static inline ls_position shifted(ls_position a, ls_position by)
{
    return (ls_position){a.x + by.x, a.y + by.y, a.z + by.z};
}

static inline ls_position random_place(ls_position center, float spread)
{
    return shifted(center, position_at(point_of(random_vector(-spread, spread))));
}

/* Every fifth body lies exactly on the one before, so that distances tie. Keys are in no order. */
static inline void scatter(ls_world *world, const stock *from, ls_position center, uint32_t bodies)
{
    ls_body_def def = ls_body_default();
    ls_shape_def shapes[2];
    for (uint32_t i = 0; i < bodies; ++i) {
        def.key = 1 + (i * UINT64_C(7919)) % 10007;
        if (i % 5 != 4) {
            def.type = random_bits() % 3;
            def.position = random_place(center, 6.0f);
            def.rotation = random_rotation();
            def.velocity = vec3_scale(random_direction(), (float)def.type);
            for (int k = 0; k < 2; ++k) {
                const uint32_t type = random_bits() % (def.type == LS_BODY_DYNAMIC ? CONVEX_TYPES : SHAPE_TYPES);
                shapes[k] = pick(from, type == LS_SHAPE_PLANE ? LS_SHAPE_BOX : type);
                shapes[k].layer = random_bits() % 32;
                shapes[k].category = 1 + random_bits() % 7;
                if (random_bits() % 4 == 0) shapes[k].flags = 1U << random_bits() % 3;
                if (type >= LS_SHAPE_PLANE) shapes[k].flags &= ~LS_SHAPE_SENSOR;
            }
        }
        EXPECT(ls_body_create(world, &def, NULL) == LS_OK);
        for (int k = 0; k < 2; ++k) EXPECT(ls_shape_create(world, (ls_body){def.key}, &shapes[k], NULL) == LS_OK);
    }
    def = body_at(LS_BODY_STATIC, 0, -7, 0);
    def.key = 20000;
    def.position = shifted(def.position, center);
    add_solid(world, def, ls_shape_plane());
}

/* It points into itself. */
typedef struct random_query {
    ls_query query;
    ls_shape_def shapes[QUERY_PARTS];
    ls_body ignored[2];
} random_query;

static inline void make_query(random_query *made, const stock *from, ls_position center)
{
    ls_query *query = &made->query;
    const uint32_t kind = random_bits() % (LS_QUERY_CONTACTS + 1);
    *query = ls_query_default(kind, random_place(center, 7.0f));
    query->mode = u32_min(random_bits() % 4, LS_QUERY_ALL);
    query->flags = random_bits() % (2 * LS_QUERY_EACH_TRIANGLE);
    query->rotation = random_rotation();
    query->travel = random_vector(-8.0f, 8.0f);
    if (random_bits() % 4 == 0) query->travel = vec3_of(0, query->travel.y, 0);
    query->max_distance = random_between(0.0f, kind == LS_QUERY_CONTACTS ? 0.1f : 2.0f);
    query->shapes = made->shapes;
    query->shape_count =
        u32_max(random_bits() % (QUERY_PARTS + 1), kind == LS_QUERY_SWEEP || kind == LS_QUERY_CONTACTS);
    for (uint32_t i = 0; i < QUERY_PARTS; ++i) made->shapes[i] = pick(from, random_bits() % CONVEX_TYPES);
    if (random_bits() % 4) return;
    query->filter.body_types = 1 + random_bits() % 7;
    query->filter.layers = ~random_bits();
    query->filter.categories = 1 + random_bits() % 7;
    for (int i = 0; i < 2; ++i) made->ignored[i].key = 1 + (random_bits() % 50 * UINT64_C(7919)) % 10007;
    query->filter.ignored = made->ignored;
    query->filter.ignored_count = 2;
}

static inline uint32_t ask(const ls_world *world, const ls_query *query, ls_hit *hits, uint32_t capacity)
{
    uint32_t count = 0;
    ls_error error;
    if (ls_world_query(world, query, hits, capacity, &count, &error) != LS_OK) ck_abort_msg("%s", error.message);
    return count;
}

static inline uint32_t hits_written(const ls_query *query, uint32_t count, uint32_t capacity)
{
    return query->mode == LS_QUERY_ANY ? 0 : u32_min(count, capacity);
}

static inline bool same_hits(const ls_hit *a, const ls_hit *b, uint32_t count)
{
    return memcmp((const unsigned char *)a, (const unsigned char *)b, count * sizeof *a) == 0;
}
