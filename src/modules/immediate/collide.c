/* The narrow phase on the caller's pairs. Sides are as in a world: A and B by type, and base and rider by size. */
#define LS_COLLIDE ls_collide_scalar
#define LS_COLLIDE_SURFACE ls_collide_surface_scalar
#include "core/collision/contact_kernel.h"
#include "core/collision/contacts.h"
#include "core/collision/materials.h"
#include "modules/immediate/context.h"

_Static_assert(sizeof(ls_contact_cache) == sizeof(((ls_immediate_contact *)0)->cache), "the cache fills its room");
_Static_assert(LS_IMMEDIATE_POINTS == LS_MAX_POINTS, "a manifold is as the kernels have it");

/* The entries of one pair. */
typedef struct pair_run {
    ls_immediate_contact *entries;
    uint32_t count;
    const ls_placed_shape *a, *b, *base, *rider;
    ls_contact_cache caches[LS_MAX_PATCHES];
    ls_pose ride; /* the rider's body in the frame of the base's */
} pair_run;

static ls_result place_shape(const ls_immediate *immediate, const ls_immediate_shape *given, ls_placed_shape *placed,
                             ls_error *error)
{
    LS_CHECK_RESERVED(given->reserved, "ls_immediate_shape", error);
    if (given->body >= immediate->bodies.count)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no body %u", (unsigned)given->body);
    ls_shape_record shape;
    LS_TRY(ls_admit_shape(given->def, immediate->bodies.items[given->body].type, &shape, &placed->geometry, error));
    shape.body = given->body;
    const float offset = vec3_length(shape.position);
    placed->record = shape;
    placed->signature = XXH3_64bits(&shape, offsetof(ls_shape_record, flags));
    placed->body = given->body;
    placed->reach = shape.type == LS_SHAPE_PLANE ? FLT_MAX : offset + ls_geometry_reach(&placed->geometry);
    placed->swing = shape.type == LS_SHAPE_SPHERE && !(offset > 0.0f) ? 0.0f : placed->reach;
    placed->centered = !(offset + vec3_length(quat_vector(shape.rotation)) > 0.0f);
    return LS_OK;
}

static ls_result check_manifold(const ls_immediate_contact *contact, ls_error *error)
{
    if (contact->point_count > LS_MAX_POINTS)
        return LS_FAIL(error, LS_ERROR_INVALID, "point_count is above %d", LS_MAX_POINTS);
    if (contact->point_count && !(float_abs(vec3_length(contact->normal) - 1.0f) < 1e-3f))
        return LS_FAIL(error, LS_ERROR_INVALID, "normal is not of unit length");
    for (uint32_t i = 0; i < contact->point_count; ++i)
        if (!(vec3_length(contact->points[i]) + float_abs(contact->separations[i]) <= LS_MAX_SHAPE_SIZE))
            return LS_FAIL(error, LS_ERROR_INVALID, "point %u or its separation is not finite, or is beyond 10 km",
                           (unsigned)i);
    return LS_OK;
}

static ls_result check_contact(const ls_immediate *immediate, const ls_immediate_contact *contact, ls_error *error)
{
    const uint32_t highest = u32_max(contact->shape_a, contact->shape_b);
    if (highest >= immediate->shapes.count)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no shape %u", (unsigned)highest);
    if (immediate->shapes.items[contact->shape_a].body == immediate->shapes.items[contact->shape_b].body)
        return LS_FAIL(error, LS_ERROR_INVALID, "its shapes are of one body");
    LS_CHECK_RESERVED(contact->reserved, "ls_immediate_contact", error);
    if (contact->flags & ~(uint32_t)LS_IMMEDIATE_OWN_MANIFOLD)
        return LS_FAIL(error, LS_ERROR_INVALID, "it has a flag that this release does not know");
    return contact->flags ? check_manifold(contact, error) : LS_OK;
}

static const ls_body_record *body_of(const ls_immediate *immediate, const ls_placed_shape *shape)
{
    return &immediate->bodies.items[shape->body];
}

static void open_run(const ls_immediate *immediate, uint32_t first, pair_run *run)
{
    ls_immediate_contact *entries = run->entries = &immediate->scene.contacts[first];
    const ls_placed_shape *a = &immediate->shapes.items[entries->shape_a],
                          *b = &immediate->shapes.items[entries->shape_b];
    const bool in_order =
        a->geometry.type != b->geometry.type ? a->geometry.type < b->geometry.type : a->body < b->body;
    run->a = in_order ? a : b;
    run->b = in_order ? b : a;
    const bool base_is_b = base_is_shape_b(run->a->geometry.type, run->b->geometry.type, run->a->reach, run->b->reach);
    run->base = base_is_b ? run->b : run->a;
    run->rider = base_is_b ? run->a : run->b;
    const uint32_t most = entries->flags || !geometry_is_surface(&run->b->geometry) ? 1 : LS_MAX_PATCHES;
    for (run->count = 1; run->count < u32_min(most, immediate->scene.contact_count - first); ++run->count)
        if (memcmp(entries + run->count, entries, offsetof(ls_immediate_contact, point_count)) != 0) break;
    for (uint32_t i = 0; i < run->count; ++i) {
        ls_contact_cache *cache = &run->caches[i];
        if (read_cache(entries[i].cache, sizeof *cache, cache) && cache->signatures[0] == run->a->signature &&
            cache->signatures[1] == run->b->signature && cache->record.point_count <= LS_MAX_POINTS)
            continue;
        *cache = (ls_contact_cache){
            .signatures = {run->a->signature, run->b->signature},
            .record = {.body_a = run->a->body, .body_b = run->b->body, .base_is_b = base_is_b, .colour = LS_NO_COLOUR}};
        run->caches[0].record.slack = 0.0f;
    }
}

/* Also finds the ride, if it is. */
static bool is_stale(const ls_immediate *immediate, pair_run *run)
{
    const void *contacts[LS_LANES], *bases[LS_LANES], *riders[LS_LANES];
    void *rides[LS_LANES];
    float swings[LS_LANES], row[8];
    if (run->entries->flags) run->caches[0].record.slack = 0.0f;
    LS_EACH_LANE (i) {
        contacts[i] = &run->caches[0].record;
        bases[i] = body_of(immediate, run->base);
        riders[i] = body_of(immediate, run->rider);
        rides[i] = row;
        swings[i] = run->rider->swing;
    }
    if (!find_stale_contacts(contacts, bases, riders, swings, rides)) return false;
    memcpy(&run->ride, row, sizeof run->ride);
    return true;
}

/* In the base's axes, about the rider's origin. */
static ls_pose pose_in_pair(const pair_run *run, const ls_placed_shape *shape)
{
    const ls_pose body = shape == run->base ? pose_of(vec3_neg(run->ride.position), quat_identity())
                                            : pose_of(vec3_all(0.0f), run->ride.rotation);
    return shape->centered ? body : pose_mul(body, shape_pose(&shape->record));
}

/* From the origin of the body of the caller's B to the rider's. */
static ls_vec3 way_to_rider(const ls_immediate *immediate, const pair_run *run)
{
    return position_difference(body_of(immediate, run->rider)->position,
                               body_of(immediate, &immediate->shapes.items[run->entries->shape_b])->position);
}

static ls_manifold callers_manifold(const ls_immediate *immediate, const pair_run *run)
{
    const ls_immediate_contact *given = run->entries;
    const ls_quat axes = body_of(immediate, run->base)->rotation;
    ls_manifold manifold = {.point_count = given->point_count};
    if (!given->point_count) return manifold;
    const float sign = run->a == &immediate->shapes.items[given->shape_a] ? 1.0f : -1.0f;
    manifold.normal = quat_unrotate(axes, vec3_scale(given->normal, sign / vec3_length(given->normal)));
    for (uint32_t i = 0; i < given->point_count; ++i) {
        manifold.points[i] = quat_unrotate(axes, vec3_sub(given->points[i], way_to_rider(immediate, run)));
        manifold.separations[i] = given->separations[i];
    }
    return manifold;
}

static void refresh_patches(const ls_immediate *immediate, pair_run *run, const ls_pose poses[2])
{
    const float margin = contact_margin(&immediate->tuning);
    ls_patch patches[LS_MAX_PATCHES];
    float gap;
    uint32_t found =
        immediate->collide_surface(&run->a->geometry, &poses[0], &run->b->geometry, &poses[1], margin, patches, &gap);
    for (; found > run->count; --found) {
        uint32_t shallowest = 0;
        for (uint32_t i = 1; i < found; ++i)
            if (deepest_of(&patches[i].manifold) > deepest_of(&patches[shallowest].manifold)) shallowest = i;
        patches[shallowest] = patches[found - 1];
    }
    ls_contact_record olds[LS_MAX_PATCHES + 1];
    for (uint32_t i = 0; i < run->count; ++i) olds[i] = run->caches[i].record;
    olds[run->count].point_count = 0;
    for (uint32_t i = 0, taken = 0; i < run->count; ++i) {
        ls_contact_record *record = &run->caches[i].record;
        if (i >= found) patches[i] = (ls_patch){.manifold.gap = found ? 0.0f : gap};
        record->feature = patches[i].triangle;
        record->material = (uint8_t)patches[i].material;
        adopt_manifold(record, take_likest(olds, run->count, &taken, &patches[i]), &patches[i].manifold, run->ride,
                       run->rider->reach, margin);
    }
    if (found && run->b->geometry.type == LS_SHAPE_SOLID_MESH) run->caches[0].record.slack *= LS_SOLID_RECYCLE_SHARE;
}

static void refresh(const ls_immediate *immediate, pair_run *run)
{
    const float margin = contact_margin(&immediate->tuning);
    const ls_pose poses[2] = {pose_in_pair(run, run->a), pose_in_pair(run, run->b)};
    ls_contact_record *record = &run->caches[0].record;
    ls_manifold manifold;
    if (run->entries->flags) {
        manifold = callers_manifold(immediate, run);
    } else if (geometry_is_surface(&run->b->geometry)) {
        refresh_patches(immediate, run, poses);
        return;
    } else {
        immediate->collide(&run->a->geometry, &poses[0], &run->b->geometry, &poses[1], margin, &record->feature,
                           &manifold);
    }
    const ls_contact_record old = *record;
    adopt_manifold(record, &old, &manifold, run->ride, run->rider->reach, margin);
    if (run->entries->flags) record->slack = 0.0f;
}

static void show_manifold(const ls_immediate *immediate, const pair_run *run, const ls_contact_record *record,
                          ls_immediate_contact *shown)
{
    const ls_quat base = body_of(immediate, run->base)->rotation;
    const float sign = run->base == &immediate->shapes.items[shown->shape_a] ? 1.0f : -1.0f;
    const bool on_triangle = record->point_count && geometry_is_surface(&run->b->geometry);
    shown->point_count = record->point_count;
    shown->normal = vec3_stored(quat_rotate(base, vec3_scale(record->normal, sign)));
    shown->triangle = on_triangle ? record->feature : 0;
    shown->material = on_triangle ? record->material : 0;
    memset(shown->points, 0, sizeof shown->points);
    memcpy(shown->separations, record->separation, sizeof shown->separations);
    for (uint32_t i = 0; i < record->point_count; ++i) {
        const ls_vec3 arm =
            mat3_apply(mat3_around(record->normal), vec3_of(0.0f, record->point_u[i], record->point_v[i]));
        shown->points[i] =
            vec3_stored(vec3_add(quat_rotate(base, vec3_add(record->center, arm)), way_to_rider(immediate, run)));
    }
}

static void update_run(const ls_immediate *immediate, pair_run *run)
{
    const bool can_move =
        body_of(immediate, run->a)->type == LS_BODY_DYNAMIC || body_of(immediate, run->b)->type == LS_BODY_DYNAMIC;
    for (uint32_t i = 0; i < run->count; ++i) {
        ls_contact_record *record = &run->caches[i].record;
        record->flags = ls_mix_into_contact(record, &run->base->record.material, &run->rider->record.material)
                            ? LS_CONTACT_SPECIAL
                            : 0;
        if (!record->flags) record->rolling_impulse[0] = record->rolling_impulse[1] = 0.0f;
        if (can_move) continue;
        clear_manifold(record);
        record->point_count = 0;
        record->slack = 0.0f;
    }
    if (can_move && is_stale(immediate, run)) refresh(immediate, run);
    const ls_vec3 belts[2] = {run->base->record.material.surface_velocity,
                              run->rider->record.material.surface_velocity};
    for (uint32_t i = 0; i < run->count; ++i) {
        ls_contact_cache *cache = &run->caches[i];
        ls_immediate_contact *entry = &run->entries[i];
        if (!cache->record.point_count) cache->record.colour = LS_NO_COLOUR;
        if (cache->record.flags && cache->record.point_count)
            cache->drift = drift_between(&cache->record, &run->base->record, &run->rider->record, belts);
        cache->drift = (ls_drift){float_stored(cache->drift.u), float_stored(cache->drift.v)};
        if (!entry->flags || !can_move) show_manifold(immediate, run, &cache->record, entry);
        entry->friction = cache->record.friction;
        entry->restitution = cache->record.restitution;
        write_cache(entry->cache, sizeof *cache, cache);
    }
}

static LS_NOINLINE ls_result collide_all(ls_immediate *immediate, ls_error *error)
{
    const ls_immediate_scene *scene = &immediate->scene;
    if (!LS_RESIZE(&immediate->allocator, immediate->shapes, scene->shape_count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < scene->shape_count; ++i)
        LS_TRY(ls_blame_item(place_shape(immediate, &scene->shapes[i], &immediate->shapes.items[i], error), "shapes", i,
                             error));
    for (uint32_t i = 0; i < scene->contact_count; ++i)
        LS_TRY(ls_blame_item(check_contact(immediate, &scene->contacts[i], error), "contacts", i, error));
    pair_run run;
    for (uint32_t first = 0; first < scene->contact_count; first += run.count) {
        open_run(immediate, first, &run);
        update_run(immediate, &run);
    }
    return LS_OK;
}

ls_result ls_immediate_collide(ls_immediate *immediate, const ls_immediate_scene *scene, ls_error *error)
{
    return ls_immediate_run(immediate, scene, collide_all, error);
}
