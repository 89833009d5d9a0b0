#include "paint.h"

#include <math.h>

enum { RING_SIDES = 40 };

static const ls_vec3 EYE = {0, 30, 25}, FORWARD = {0, -0.766f, -0.6428f}, UP = {0, 0.6428f, -0.766f};
static const ls_vec3 TO_SUN = {-0.45f, 0.8f, 0.4f};
static const float FOCAL_PIXELS = 1570;

static float dot(ls_vec3 a, ls_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ls_vec3 from_eye(ls_vec3 point)
{
    return (ls_vec3){point.x - EYE.x, point.y - EYE.y, point.z - EYE.z};
}

SDL_FPoint paint_project(ls_vec3 point)
{
    const ls_vec3 ray = from_eye(point);
    const float scale = FOCAL_PIXELS / fmaxf(dot(ray, FORWARD), 1);
    return (SDL_FPoint){0.5f * VIEW_WIDTH + ray.x * scale, 0.5f * VIEW_HEIGHT - dot(ray, UP) * scale};
}

float paint_distance(ls_vec3 point)
{
    return sqrtf(dot(from_eye(point), from_eye(point)));
}

void paint_patch(SDL_Renderer *renderer, const ls_vec3 *corners, uint32_t count, SDL_Color color)
{
    for (uint32_t i = 2; i < count; ++i) {
        const SDL_Vertex triangle[3] = {{.position = paint_project(corners[0]), .color = color},
                                        {.position = paint_project(corners[i - 1]), .color = color},
                                        {.position = paint_project(corners[i]), .color = color}};
        SDL_RenderGeometry(renderer, NULL, triangle, 3, NULL, 0);
    }
}

static ls_vec3 on_circle(ls_vec3 center, float radius, int side)
{
    const float angle = 6.2832f * (float)(side % RING_SIDES) / RING_SIDES;
    return (ls_vec3){center.x + radius * cosf(angle), 0, center.z + radius * sinf(angle)};
}

void paint_ring(SDL_Renderer *renderer, ls_vec3 center, float inner, float outer, SDL_Color color)
{
    for (int i = 0; i < RING_SIDES; ++i) {
        const ls_vec3 corners[] = {on_circle(center, inner, i), on_circle(center, outer, i),
                                   on_circle(center, outer, i + 1), on_circle(center, inner, i + 1)};
        paint_patch(renderer, corners, 4, color);
    }
}

static ls_vec3 place(const paint_solid *solid, ls_vec3 local)
{
    const ls_vec3 scale = solid->scale, origin = solid->position;
    const ls_vec3 v =
        ls_quat_rotate(solid->rotation, (ls_vec3){local.x * scale.x, local.y * scale.y, local.z * scale.z});
    return (ls_vec3){origin.x + v.x, origin.y + v.y, origin.z + v.z};
}

/* The front faces of a convex solid never overlap, so they need no order. */
static void paint_if_front(SDL_Renderer *renderer, const SDL_Vertex triangle[3])
{
    const SDL_FPoint a = triangle[0].position, b = triangle[1].position, c = triangle[2].position;
    if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) SDL_RenderGeometry(renderer, NULL, triangle, 3, NULL, 0);
}

static SDL_Color shade(SDL_Color color, ls_vec3 normal)
{
    const float light = 0.52f + 0.06f * normal.y + 0.42f * fmaxf(dot(normal, TO_SUN), 0);
    return (SDL_Color){(uint8_t)((float)color.r * light), (uint8_t)((float)color.g * light),
                       (uint8_t)((float)color.b * light), color.a};
}

void paint_lit(SDL_Renderer *renderer, const paint_solid *solid)
{
    for (uint32_t i = 0; i < solid->count; ++i) {
        const ls_shape_triangle *triangle = &solid->triangles[i];
        const SDL_Color color = solid->pattern ? solid->pattern(triangle, solid->color) : solid->color;
        SDL_Vertex vertices[3];
        for (int k = 0; k < 3; ++k)
            vertices[k] = (SDL_Vertex){.position = paint_project(place(solid, triangle->corners[k])),
                                       .color = shade(color, ls_quat_rotate(solid->rotation, triangle->normals[k]))};
        paint_if_front(renderer, vertices);
    }
}

void paint_shadow(SDL_Renderer *renderer, const paint_solid *solid, SDL_Color color)
{
    for (uint32_t i = 0; i < solid->count; ++i) {
        SDL_Vertex vertices[3];
        for (int k = 0; k < 3; ++k) {
            const ls_vec3 corner = place(solid, solid->triangles[i].corners[k]);
            const float fall = corner.y / TO_SUN.y;
            const ls_vec3 ground = {corner.x - fall * TO_SUN.x, 0, corner.z - fall * TO_SUN.z};
            vertices[k] = (SDL_Vertex){.position = paint_project(ground), .color = color};
        }
        paint_if_front(renderer, vertices);
    }
}
