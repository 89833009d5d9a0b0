/* The arena in 3D: the ground, then shadows, then the solids from far to near. */
#include "paint.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SOLIDS = 192, MAX_TRIANGLES = 1024 };

typedef struct mesh {
    ls_shape_triangle triangles[MAX_TRIANGLES];
    uint32_t count;
} mesh;

typedef struct scene {
    mesh ball, cube, capsule;
    paint_solid solids[MAX_SOLIDS];
    uint32_t count;
} scene;

static const SDL_Color WHITE = {250, 250, 245, 255}, CHALK = {205, 230, 205, 255}, DARK = {28, 32, 48, 255};
static const ls_vec3 FULL_SIZE = {1, 1, 1};

static ls_vec3 in_metres(ls_position position)
{
    return ls_position_difference(position, (ls_position){0});
}

static ls_quat turned(float heading)
{
    return ls_quat_from_axis_angle((ls_vec3){0, -1, 0}, heading);
}

static void load_once(mesh *loaded, const ls_world *world, ls_body body)
{
    if (loaded->count) return;
    ls_shape_triangles(world, (ls_shape){body, 1}, 0, loaded->triangles, MAX_TRIANGLES, &loaded->count);
    loaded->count = SDL_min(loaded->count, MAX_TRIANGLES);
}

static ls_vec3 middle(const ls_vec3 v[3])
{
    return (ls_vec3){(v[0].x + v[1].x + v[2].x) / 3, (v[0].y + v[1].y + v[2].y) / 3, (v[0].z + v[1].z + v[2].z) / 3};
}

static SDL_Color ball_panels(const ls_shape_triangle *triangle, SDL_Color color)
{
    const ls_vec3 normal = middle(triangle->normals);
    return normal.x * normal.y * normal.z > 0 ? color : (SDL_Color){235, 55, 70, 255};
}

static SDL_Color visor(const ls_shape_triangle *triangle, SDL_Color color)
{
    const ls_vec3 normal = middle(triangle->normals);
    return normal.y > 0.05f && normal.y < 0.72f && normal.x > 0.5f * fabsf(normal.z) ? DARK : color;
}

static paint_solid *add(scene *all, const mesh *shape, ls_vec3 position, ls_quat rotation, ls_vec3 scale,
                        SDL_Color color)
{
    paint_solid *solid = &all->solids[all->count < MAX_SOLIDS ? all->count++ : MAX_SOLIDS - 1];
    *solid = (paint_solid){shape->triangles, shape->count, position, scale, rotation, color, NULL};
    return solid;
}

/* In short boards, so that sorting by their centres puts them in the right order with what stands near. */
static void add_wall(scene *all, ls_vec3 from, ls_vec3 to)
{
    const float gap = 0.1f, length = hypotf(to.x - from.x, to.z - from.z) - 2 * gap, boards = roundf(length);
    const ls_quat rotation = turned(atan2f(to.z - from.z, to.x - from.x));
    for (int i = 0; i < (int)boards; ++i) {
        const ls_vec3 offset =
            ls_quat_rotate(rotation, (ls_vec3){gap + ((float)i + 0.5f) * length / boards, 0, -0.15f});
        const ls_vec3 center = {from.x + offset.x, 0.3f, from.z + offset.z};
        const SDL_Color plain = i % 2 ? (SDL_Color){150, 162, 190, 255} : (SDL_Color){168, 180, 206, 255};
        const SDL_Color color = fabsf(center.x) > HALF_LENGTH ? team_color(center.x > 0 ? ORANGE : BLUE, 255) : plain;
        add(all, &all->cube, center, rotation, (ls_vec3){length / boards, 0.6f, 0.3f}, color);
    }
}

static void add_post(scene *all, ls_vec3 corner)
{
    const bool of_goal = fabsf(corner.x) == HALF_LENGTH && fabsf(corner.z) == GOAL_HALF_WIDTH;
    const float height = of_goal ? 2.4f : 0.9f;
    const ls_vec3 center = {corner.x + copysignf(0.15f, corner.x), height / 2, corner.z + copysignf(0.15f, corner.z)};
    add(all, &all->cube, center, turned(0), (ls_vec3){0.4f, height, 0.4f}, WHITE);
}

static void paint_rectangle(SDL_Renderer *renderer, float left, float right, float half_width, SDL_Color color)
{
    const ls_vec3 corners[] = {
        {left, 0, -half_width}, {right, 0, -half_width}, {right, 0, half_width}, {left, 0, half_width}};
    paint_patch(renderer, corners, 4, color);
}

static void paint_ground(SDL_Renderer *renderer)
{
    for (int x = -HALF_LENGTH; x < HALF_LENGTH; x += 2) {
        const float left = (float)x, right = left + 2;
        const float left_width = fminf(HALF_WIDTH, HALF_WIDTH + HALF_LENGTH - 2 - fabsf(left));
        const float right_width = fminf(HALF_WIDTH, HALF_WIDTH + HALF_LENGTH - 2 - fabsf(right));
        const ls_vec3 stripe[] = {
            {left, 0, -left_width}, {right, 0, -right_width}, {right, 0, right_width}, {left, 0, left_width}};
        paint_patch(renderer, stripe, 4, x % 4 ? (SDL_Color){52, 132, 78, 255} : (SDL_Color){60, 146, 86, 255});
    }
    paint_rectangle(renderer, -0.05f, 0.05f, HALF_WIDTH, CHALK);
    paint_ring(renderer, (ls_vec3){0}, 2.4f, 2.5f, CHALK);
    paint_ring(renderer, (ls_vec3){0}, 0, 0.18f, CHALK);
    for (uint32_t team = BLUE; team <= ORANGE; ++team) {
        const float side = team == BLUE ? -1 : 1, line = side * HALF_LENGTH;
        paint_rectangle(renderer, line, line + side * GOAL_DEPTH, GOAL_HALF_WIDTH, team_color(team, 130));
        paint_rectangle(renderer, line - side * 4, line, GOAL_HALF_WIDTH + 1, (SDL_Color){255, 255, 255, 24});
        paint_rectangle(renderer, line - 0.05f, line + 0.05f, GOAL_HALF_WIDTH, CHALK);
    }
}

static void add_player(scene *all, game_view *view, const game_session *session, uint32_t seat, ls_vec3 feet)
{
    ls_character_state state = {.size = sizeof state};
    ls_shape_def shape = {.size = sizeof shape};
    ls_character_get_state(session->world, player_body(seat), &state);
    ls_shape_get(session->world, (ls_shape){player_body(seat), LS_CHARACTER_SHAPE}, &shape);
    load_once(&all->capsule, session->world, player_body(seat));
    if (hypotf(state.velocity.x, state.velocity.z) > 1)
        view->heading[seat] = atan2f(state.velocity.z, state.velocity.x);
    const ls_vec3 center = {feet.x, feet.y + shape.position.y, feet.z};
    add(all, &all->capsule, center, turned(view->heading[seat]), FULL_SIZE, team_color(team_of(seat), 255))->pattern =
        visor;

    const float kick = fade(view, view->kick_ns[seat], 0.3f);
    if (kick > 0)
        paint_ring(view->renderer, feet, 1.5f - kick, 1.7f - kick, (SDL_Color){255, 255, 255, (uint8_t)(220 * kick)});
    if (seat == session->seat) paint_ring(view->renderer, feet, 0.62f, 0.76f, (SDL_Color){255, 235, 90, 255});
}

static void add_bodies(scene *all, game_view *view, const game_session *session)
{
    for (ls_body body = {BALL}; body.key < FIRST_PLAYER + LS_MAX_PLAYERS; ++body.key) {
        ls_render_pose pose;
        if (ls_world_render_poses(session->world, session->status.alpha, &body, 1, &pose) != LS_OK) continue;
        const ls_vec3 position = in_metres(pose.position);
        if (body.key == BALL)
            add(all, &all->ball, position, pose.rotation, FULL_SIZE, WHITE)->pattern = ball_panels;
        else if (body.key < FIRST_PLAYER)
            add(all, &all->cube, position, pose.rotation, FULL_SIZE, (SDL_Color){222, 180, 120, 255});
        else
            add_player(all, view, session, (uint32_t)(body.key - FIRST_PLAYER), position);
    }
}

static int farther_first(const void *a, const void *b)
{
    const float first = paint_distance(((const paint_solid *)a)->position);
    const float second = paint_distance(((const paint_solid *)b)->position);
    return (first < second) - (first > second);
}

void scene_draw(game_view *view, const game_session *session)
{
    static scene all;
    all.count = 0;
    load_once(&all.ball, session->world, (ls_body){BALL});
    load_once(&all.cube, session->world, (ls_body){FIRST_CRATE});

    paint_ground(view->renderer);
    add_bodies(&all, view, session);
    for (uint32_t i = 0; i < all.count; ++i) paint_shadow(view->renderer, &all.solids[i], (SDL_Color){5, 15, 25, 90});
    for (uint32_t i = 0; i < CORNER_COUNT; ++i) {
        add_wall(&all, in_metres(level_corner(i)), in_metres(level_corner(i + 1)));
        add_post(&all, in_metres(level_corner(i)));
    }
    qsort(all.solids, all.count, sizeof *all.solids, farther_first);
    for (uint32_t i = 0; i < all.count; ++i) paint_lit(view->renderer, &all.solids[i]);
}
