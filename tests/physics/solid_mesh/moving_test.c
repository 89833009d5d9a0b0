/* Solid meshes that collide, fly fast and overlap, and what queries, sensors, materials and characters make of them. */
#include "support/models.h"
#include "support/worlds.h"

#include "core/base/vector.h"

#include <math.h>

static ls_world *new_space(void)
{
    return new_world_with(vec3_all(0), false);
}

static ls_body launch(ls_world *world, ls_shape_def shape, spot at, ls_vec3 velocity, uint32_t flags)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, at.x, at.y, at.z);
    def.velocity = velocity;
    def.flags = flags;
    def.linear_damping = def.angular_damping = 0;
    def.rotation = ls_quat_from_axis_angle(vec3_of(0.6f, 0, 0.8f), 0.1f * velocity.x);
    return add_solid(world, def, shape);
}

typedef struct momentum {
    ls_vec3 linear, angular; /* about the origin */
    float energy;
} momentum;

static momentum momentum_of(const ls_world *world, const ls_body bodies[2])
{
    momentum sum = {0};
    for (int i = 0; i < 2; ++i) {
        ls_mass mass;
        must(ls_body_get_mass(world, bodies[i], &mass));
        const ls_body_state state = state_of(world, bodies[i]);
        const ls_quat axes = quat_mul(state.rotation, mass.inertia_rotation);
        const ls_vec3 spin = quat_rotate(axes, vec3_mul(mass.inertia, quat_unrotate(axes, state.angular_velocity)));
        const ls_vec3 linear = vec3_scale(state.velocity, mass.mass);
        const ls_vec3 center =
            vec3_add(position_difference(state.position, (ls_position){0}), quat_rotate(state.rotation, mass.center));
        sum.linear = vec3_add(sum.linear, linear);
        sum.angular = vec3_add(sum.angular, vec3_add(spin, vec3_cross(center, linear)));
        sum.energy += 0.5f * (vec3_dot(linear, state.velocity) + vec3_dot(spin, state.angular_velocity));
    }
    return sum;
}

START_TEST(a_collision_keeps_momentum_and_adds_no_energy)
{
    ls_world *world = new_space();
    ls_asset *ring = new_solid_ring(0.3f, 0.1f, 16, 8), *cup = new_solid_cup(12);
    const ls_shape_def others[] = {ls_shape_solid_mesh(cup), ls_shape_sphere(0.2f), ls_shape_box(0.1f, 0.6f, 0.1f)};
    const ls_body bodies[2] = {launch(world, ls_shape_solid_mesh(ring), (spot){-1, 0.2, 0.1}, vec3_of(1.5f, 0, 0), 0),
                               launch(world, others[_i], (spot){0, 0, 0}, vec3_of(-0.5f, 0.2f, 0), 0)};
    const momentum before = momentum_of(world, bodies);
    run_steps(world, 45);
    const momentum after = momentum_of(world, bodies);
    ck_assert_double_lt(state_of(world, bodies[0]).velocity.x, 1.35);
    ck_assert_double_lt(length_of(vec3_sub(after.linear, before.linear)), 1e-4 * length_of(before.linear));
    ck_assert_double_lt(length_of(vec3_sub(after.angular, before.angular)), 0.03 * length_of(before.angular));
    ck_assert_double_lt(after.energy, before.energy);
    ls_asset_release(ring);
    ls_asset_release(cup);
    ls_world_destroy(world);
}
END_TEST

/* The walls are a plane, a box, a mesh and a solid mesh, the last three 2 cm thick. */
START_TEST(a_fast_ring_is_stopped_by_a_thin_wall)
{
    static model m;
    m.count = 0;
    model_add_box(&m, vec3_all(0), vec3_of(0.01f, 50, 50), 1);
    const ls_mesh_def all = model_definition(&m);
    ls_asset *ring = new_solid_ring(0.1f, 0.02f, 12, 6), *solid = cook_solid(&m), *mesh = NULL;
    must(ls_mesh_create(&all, NULL, &mesh, NULL));
    ls_shape_def walls[] = {ls_shape_plane(), ls_shape_box(0.01f, 50, 50), ls_shape_mesh(mesh),
                            ls_shape_solid_mesh(solid)};
    walls[0].rotation = ls_quat_from_axis_angle(vec3_of(0, 0, 1), 1.5707963f);
    for (int speed = 5; speed < 400; speed += speed / 3) {
        ls_world *world = new_space();
        add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), walls[_i]);
        const ls_body body =
            launch(world, ls_shape_solid_mesh(ring), (spot){-1, 0.3, 0}, vec3_of((float)speed, 0, 0), 0);
        run_steps(world, 30);
        ck_assert_msg(position_of(world, body).x < 0, "it went through at %d m/s", speed);
        ls_world_destroy(world);
    }
    ls_asset_release(ring);
    ls_asset_release(solid);
    ls_asset_release(mesh);
}
END_TEST

/* A tripod whose legs lie along its axes, feet down: the middle of its bounds is lower than its feet. */
START_TEST(a_fast_tripod_is_stopped_by_the_ground)
{
    static model m;
    m.count = 0;
    model_add_box(&m, vec3_of(0.15f, 0, 0), vec3_of(0.15f, 0.02f, 0.02f), 1);
    model_add_box(&m, vec3_of(0, 0.15f, 0), vec3_of(0.02f, 0.15f, 0.02f), 1);
    model_add_box(&m, vec3_of(0, 0, 0.15f), vec3_of(0.02f, 0.02f, 0.15f), 1);
    ls_asset *tripod = cook_solid(&m), *field = NULL;
    static const float heights[4];
    must(ls_height_field_create(&(ls_height_field_def){sizeof(ls_height_field_def), 2, 2, 20, 20, heights, NULL}, NULL,
                                &field, NULL));
    for (int centimetres = 22; centimetres < 55; centimetres += 2) {
        ls_world *world = new_space();
        add_solid(world, body_at(LS_BODY_STATIC, -7, 0, -9), ls_shape_height_field(field));
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.01 * centimetres, 0);
        def.rotation = ls_quat_from_axis_angle(vec3_of(0.7071068f, 0, -0.7071068f), acosf(-1 / sqrtf(3)));
        def.velocity.y = _i ? -60.0f : -19.0f;
        const ls_body body = add_solid(world, def, ls_shape_solid_mesh(tripod));
        run_steps(world, 5);
        ck_assert_msg(position_of(world, body).y > 0.15, "it went through from %d cm", centimetres);
        ls_world_destroy(world);
    }
    ls_asset_release(tripod);
    ls_asset_release(field);
}
END_TEST

/* The first is a pellet, and the second a small solid mesh. One shot is at the tube, and one at the hole. */
START_TEST(a_bullet_strikes_a_loose_ring_or_passes_through_its_hole)
{
    const bool at_tube = _i % 2;
    ls_world *world = new_space();
    ls_asset *ring = new_solid_ring(0.3f, 0.06f, 16, 8), *die = new_solid_box(vec3_all(0.02f), 1);
    const ls_body target = launch(world, ls_shape_solid_mesh(ring), (spot){0, 0, 0}, vec3_all(0), 0);
    const ls_body shot = launch(world, _i < 2 ? ls_shape_sphere(0.02f) : ls_shape_solid_mesh(die),
                                (spot){at_tube ? 0.3 : 0.1, 7, 0.01}, vec3_of(0, -200, 0), LS_BODY_BULLET);
    run_steps(world, 5);
    ck_assert(at_tube == (state_of(world, target).velocity.y < -0.05f));
    ck_assert(at_tube == (state_of(world, shot).velocity.y > -150));
    ls_asset_release(ring);
    ls_asset_release(die);
    ls_world_destroy(world);
}
END_TEST

static uint32_t ask(const ls_world *world, ls_query query, ls_hit *hit)
{
    uint32_t count = 0;
    must(ls_world_query(world, &query, hit, 1, &count, NULL));
    return count;
}

START_TEST(what_starts_buried_in_a_solid_mesh_comes_out)
{
    ls_world *world = new_space();
    ls_asset *block = new_solid_box(vec3_of(1, 0.5f, 1), 3), *ring = new_solid_ring(0.1f, 0.03f, 12, 6);
    const ls_shape_def shapes[] = {ls_shape_sphere(0.05f), ls_shape_box(0.1f, 0.05f, 0.1f), ls_shape_solid_mesh(ring),
                                   ls_shape_solid_mesh(block)};
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_solid_mesh(block));
    const ls_body body = launch(world, shapes[_i], (spot){0.1, 0.15, 0.2}, vec3_all(0), 0);
    run_steps(world, 120);
    ck_assert_double_gt(position_of(world, body).y, _i == 3 ? 0.99 : 0.52);
    ls_asset_release(block);
    ls_asset_release(ring);
    ls_world_destroy(world);
}
END_TEST

START_TEST(queries_see_the_hole_the_surface_and_the_inside)
{
    ls_world *world = new_space();
    ls_asset *ring = new_solid_ring(1, 0.25f, 32, 16);
    ls_shape_def shape = ls_shape_solid_mesh(ring);
    shape.scale = vec3_of(-2, 2, 2);
    add_dynamic(world, shape, 0, 0, 0);
    const ls_shape_def ball = ls_shape_sphere(0.1f);
    const ls_position above = ls_position_from_doubles(2, 3, 0), within = ls_position_from_doubles(2, 0.3, 0);
    const ls_vec3 down = {0, -6, 0};
    ls_hit hit;
    ck_assert(!ask(world, ls_query_ray(ls_position_from_doubles(0, 3, 0), down), &hit));
    ck_assert(!ask(world, ls_query_overlap(&ball, ls_position_from_doubles(1.3, 0, 0)), &hit));
    ck_assert(ask(world, ls_query_ray(above, down), &hit) && fabs(hit.distance - 2.5) < 1e-4 && !hit.started_inside);
    ck_assert(ask(world, ls_query_sweep(&ball, above, down), &hit) && fabs(hit.distance - 2.4) < 1e-3);
    ck_assert(ask(world, ls_query_ray(within, down), &hit) && hit.started_inside && hit.distance == 0);
    ck_assert(ask(world, ls_query_sweep(&ball, within, down), &hit) && hit.started_inside);
    ck_assert(ask(world, ls_query_overlap(NULL, within), &hit) && fabs(hit.depth - 0.2) < 0.01 && hit.normal.y > 0.95f);
    ck_assert(ask(world, ls_query_overlap(&ball, within), &hit) && fabs(hit.depth - 0.3) < 0.01);
    ck_assert(ask(world, ls_query_closest_point(above, 9), &hit) && fabs(hit.distance - 2.5) < 1e-4);
    ls_query contacts = ls_query_overlap(&ball, within);
    contacts.kind = LS_QUERY_CONTACTS;
    ck_assert(ask(world, contacts, &hit) && fabs(hit.depth - 0.3) < 0.01 && hit.normal.y > 0.95f);
    ls_asset_release(ring);
    ls_world_destroy(world);
}
END_TEST

/* Either one is the sensor, and the small one is a ball or a solid mesh. It crosses the tube twice. */
START_TEST(a_sensor_reports_each_passage_once)
{
    ls_world *world = new_space();
    ls_asset *ring = new_solid_ring(1, 0.3f, 16, 8), *die = new_solid_box(vec3_all(0.05f), 1);
    ls_shape_def shapes[] = {ls_shape_solid_mesh(ring), _i & 1 ? ls_shape_solid_mesh(die) : ls_shape_sphere(0.05f)};
    shapes[_i / 2].flags = LS_SHAPE_SENSOR;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), shapes[0]);
    ls_body_def def = body_at(_i / 2 ? LS_BODY_KINEMATIC : LS_BODY_DYNAMIC, -2, 0.02, 0.03);
    def.velocity.x = 1;
    def.linear_damping = 0;
    add_solid(world, def, shapes[1]);
    uint32_t totals[2] = {0, 0};
    for (int step = 0; step < 240; ++step) {
        run_steps(world, 1);
        for (int leaves = 0; leaves < 2; ++leaves) {
            uint32_t count;
            ls_world_events(world, leaves ? LS_EVENT_SENSOR_EXIT : LS_EVENT_SENSOR_ENTER, &count);
            totals[leaves] += count;
        }
    }
    ck_assert_msg(totals[0] == 2 && totals[1] == 2, "%u in and %u out", totals[0], totals[1]);
    ls_asset_release(ring);
    ls_asset_release(die);
    ls_world_destroy(world);
}
END_TEST

/* The ice is the underside of a solid mesh on a box, or a mesh under a solid mesh. */
START_TEST(a_triangles_material_acts_on_the_shape_that_has_it)
{
    static const uint8_t icy[12] = {7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7};
    static model m;
    m.count = 0;
    model_add_box(&m, vec3_all(0), vec3_all(0.5f), 1);
    ls_mesh_def def = model_definition(&m);
    def.materials = _i ? NULL : icy;
    ls_asset *cube = NULL, *mesh = NULL;
    must(ls_solid_mesh_create(&def, NULL, NULL, &cube, NULL));
    must(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), def.vertex_count, def.vertices, def.indices, icy, 12}, NULL,
                        &mesh, NULL));
    ls_world *world = new_world();
    ls_shape_def rink = _i ? ls_shape_mesh(mesh) : ls_shape_box(20, 0.5f, 20), ice = rink;
    if (_i) rink.scale = vec3_of(40, 1, 40);
    ice.friction = 0;
    const ls_body bodies[] = {add_dynamic(world, ls_shape_solid_mesh(cube), 0, 0.5, 0),
                              add_solid(world, body_at(LS_BODY_STATIC, 0, -0.5, 0), rink)};
    must(ls_shape_set_triangle_material(world, (ls_shape){bodies[_i], 1}, 7, &ice));
    run_steps(world, 3);
    must(ls_body_set_velocity(world, bodies[0], vec3_of(2, 0, 0)));
    run_steps(world, 60);
    ck_assert_double_eq_tol(state_of(world, bodies[0]).velocity.x, 2, 0.01);
    ls_asset_release(cube);
    ls_asset_release(mesh);
    ls_world_destroy(world);
}
END_TEST

/* One is short enough to stand under the table, and the other lands on it. */
START_TEST(characters_stand_on_and_under_a_loose_table)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_asset *table = new_solid_table();
    ls_shape_def shape = ls_shape_solid_mesh(table);
    shape.scale = vec3_all(2.5f);
    add_dynamic(world, shape, 0, 0, 0);
    ls_body people[2];
    for (int i = 0; i < 2; ++i) {
        const ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0.1 + 3 * i, 0);
        const ls_character_def character = ls_character_default();
        must(ls_body_create(world, &def, &people[i]));
        must(ls_character_create(world, people[i], &character));
    }
    run_steps(world, 90);
    for (int i = 0; i < 2; ++i) ck_assert_double_eq_tol(position_of(world, people[i]).y, 2.5 * i, 0.03);
    ls_asset_release(table);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_collision_keeps_momentum_and_adds_no_energy, 0, 3);
    tcase_add_loop_test(tests, a_fast_ring_is_stopped_by_a_thin_wall, 0, 4);
    tcase_add_loop_test(tests, a_fast_tripod_is_stopped_by_the_ground, 0, 2);
    tcase_add_loop_test(tests, a_bullet_strikes_a_loose_ring_or_passes_through_its_hole, 0, 4);
    tcase_add_loop_test(tests, what_starts_buried_in_a_solid_mesh_comes_out, 0, 4);
    tcase_add_test(tests, queries_see_the_hole_the_surface_and_the_inside);
    tcase_add_loop_test(tests, a_sensor_reports_each_passage_once, 0, 4);
    tcase_add_loop_test(tests, a_triangles_material_acts_on_the_shape_that_has_it, 0, 2);
    tcase_add_test(tests, characters_stand_on_and_under_a_loose_table);
}
