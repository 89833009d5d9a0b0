/* Points come from a hit-and-run walk (Smith), which never leaves the hull however thin that is. Each site is the one
 * of a few such points that is farthest from the earlier sites (Mitchell), so that no chunk is a sliver. */
#include "modules/destruction/sites.h"

#include <lockstep/fixed.h>

enum { CANDIDATES = 4, STRIDES = 6 };

/* A shape is a plate if it is no thicker than this many times the width that its chunks would have. */
#define PLATE_THICKNESS 1.5f

typedef struct walker {
    const ls_hull *hull;
    ls_random random;
    ls_vec3 across; /* the normal of a plate, along which it does not walk; or zero */
    ls_vec3 point;
} walker;

static ls_vec3 plate_normal(const ls_hull *hull, uint32_t count)
{
    float least = FLT_MAX;
    uint32_t thinnest = 0;
    for (uint32_t face = 0; face < hull->face_count; ++face) {
        float lowest = FLT_MAX;
        for (uint32_t i = 0; i < hull->vertex_count; ++i)
            lowest = float_min(lowest, vec3_dot(columns_at(hull->normals, face), columns_at(hull->vertices, i)));
        const float thickness = hull->offsets[face] - lowest;
        if (thickness < least) thinnest = face;
        least = float_min(least, thickness);
    }
    const float width = float_sqrt(hull->volume / (least * (float)count));
    return least <= PLATE_THICKNESS * width ? columns_at(hull->normals, thinnest) : vec3_all(0.0f);
}

static ls_vec3 any_vertex(walker *w)
{
    return columns_at(w->hull->vertices, (uint32_t)ls_random_below(&w->random, w->hull->vertex_count));
}

/* It goes along the line between two vertices, so that it takes long strides the long way of a thin shape. */
static void stride(walker *w)
{
    const ls_vec3 from = any_vertex(w);
    ls_vec3 way = vec3_sub(any_vertex(w), from);
    way = vec3_add_scaled(way, w->across, -vec3_dot(way, w->across));
    if (!(vec3_length(way) > 1e-3f * w->hull->thickness)) return;
    float back = -FLT_MAX, ahead = FLT_MAX;
    for (uint32_t face = 0; face < w->hull->face_count; ++face) {
        const ls_vec3 normal = columns_at(w->hull->normals, face);
        const float room = float_max(w->hull->offsets[face] - vec3_dot(normal, w->point), 0.0f);
        const float pace = vec3_dot(normal, way);
        if (pace > LS_TINY) ahead = float_min(ahead, room / pace);
        if (pace < -LS_TINY) back = float_max(back, room / pace);
    }
    const float share = (float)(uint32_t)(ls_random_bits(&w->random) >> 40) * 0x1p-24f;
    if (back > -FLT_MAX && ahead < FLT_MAX) w->point = vec3_add_scaled(w->point, way, back + share * (ahead - back));
}

static float squared_distance_to_nearest(ls_vec3 point, const ls_vec3 *sites, uint32_t count)
{
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 apart = vec3_sub(sites[i], point);
        least = float_min(least, vec3_dot(apart, apart));
    }
    return least;
}

void ls_scatter_sites(const ls_hull *hull, const ls_fracture_def *def, ls_vec3 *sites)
{
    walker w = {hull, ls_random_from_seed(def->seed), vec3_all(0.0f), hull->center};
    if (!(def->flags & LS_FRACTURE_INTERLOCKED)) w.across = plate_normal(hull, def->count);
    for (uint32_t i = 0; i < def->count; ++i) {
        float most = -1.0f;
        for (uint32_t candidate = 0; candidate < CANDIDATES; ++candidate) {
            for (uint32_t k = 0; k < STRIDES; ++k) stride(&w);
            const float room = squared_distance_to_nearest(w.point, sites, i);
            if (room > most) sites[i] = w.point;
            most = float_max(most, room);
        }
    }
}
