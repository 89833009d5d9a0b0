#include "support/chaos_options.h"

#include "support/worlds.h"

enum { FLOOR_PLANE = 1, FLOOR_FIELD, FLOOR_MESH, FAR_FIELD_KEY = FLOOR_KEY + 1 };

/* An open funnel, so that a shape in it touches several faces. */
ls_asset *chaos_cook_mesh(void)
{
    static const ls_vec3 vertices[] = {
        {0, 0, 0}, {-1.5f, 0.5f, -1.5f}, {-1.5f, 0.5f, 1.5f}, {1.5f, 0.5f, 1.5f}, {1.5f, 0.5f, -1.5f}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    static const uint8_t materials[] = {0, 1, 2, 1};
    const ls_mesh_def def = {.size = sizeof def,
                             .vertex_count = 5,
                             .vertices = vertices,
                             .indices = indices,
                             .materials = materials,
                             .triangle_count = 4};
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&def, NULL, &mesh, NULL));
    return mesh;
}

/* A trough of two open faces, which cooking thickens. */
ls_asset *chaos_cook_solid(void)
{
    static const ls_vec3 vertices[] = {{0, -0.25f, -0.5f}, {0, -0.25f, 0.5f}, {-0.5f, 0.25f, 0}, {0.5f, 0.25f, 0}};
    static const uint32_t indices[] = {0, 2, 1, 0, 1, 3};
    static const uint8_t materials[] = {0, 1};
    const ls_mesh_def triangles = {sizeof(ls_mesh_def), 4, vertices, indices, materials, 2};
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = 8;
    def.sheet_thickness = 0.25f;
    ls_asset *solid = NULL;
    must(ls_solid_mesh_create(&triangles, &def, NULL, &solid, NULL));
    return solid;
}

ls_asset *chaos_cook_field(void)
{
    float heights[FIELD_SAMPLES * FIELD_SAMPLES];
    for (int i = 0; i < FIELD_SAMPLES * FIELD_SAMPLES; ++i) heights[i] = (float)(i * i % 5) / 32;
    const ls_height_field_def def = {.size = sizeof def,
                                     .columns = FIELD_SAMPLES,
                                     .rows = FIELD_SAMPLES,
                                     .cell_size_x = 0.25f,
                                     .cell_size_z = 0.5f,
                                     .heights = heights};
    ls_asset *field = NULL;
    must(ls_height_field_create(&def, NULL, &field, NULL));
    return field;
}

void chaos_lay_floor(const chaos *source, ls_world *world)
{
    ls_body_def def = ls_body_default();
    def.type = LS_BODY_STATIC;
    def.key = FLOOR_KEY;
    def.position = source->origin;
    ls_shape_def shapes[] = {ls_shape_plane(), ls_shape_height_field(source->assets[CHAOS_FIELD]),
                             ls_shape_mesh(source->assets[CHAOS_MESH])};
    const float aside = source->terrain_aside ? 2 : 0;
    shapes[1].position = (ls_vec3){aside, 0, -3};
    shapes[2].position = (ls_vec3){-1.5f - aside, 0.0625f, 0};
    ls_body_create(world, &def, NULL);
    for (int i = 0; i < 3; ++i) ls_shape_create(world, (ls_body){FLOOR_KEY}, &shapes[i], NULL);
    def.key = FAR_FIELD_KEY;
    shapes[1].position.x += 3;
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){FAR_FIELD_KEY}, &shapes[1], NULL);
}

/* Usually that shape of the floor. */
static ls_shape any_surface(dice *d, ls_body body, uint32_t number)
{
    if (d->source->guest || !below(d, 5)) return (ls_shape){body, 1};
    return below(d, 3) ? (ls_shape){{FLOOR_KEY}, number} : (ls_shape){{FAR_FIELD_KEY}, 1};
}

/* Each of the lowest `count` bits, one time in `rarity`. */
static uint32_t some_bits(dice *d, uint32_t count, uint32_t rarity)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; ++i) bits |= (uint32_t)!below(d, rarity) << i;
    return bits;
}

static void choose_material(dice *d, ls_shape_def *def)
{
    def->friction = up_to(d, 1);
    def->restitution = below(d, 4) ? 0 : up_to(d, 1);
    def->static_friction = below(d, 6) ? 0 : up_to(d, 2);
    def->rolling_resistance = below(d, 3) ? 0 : up_to(d, 0.125f);
    def->surface_velocity = below(d, 20) ? (ls_vec3){0, 0, 0} : vector(d, 1);
    def->friction_combine = below(d, 2) ? 0 : below(d, LS_COMBINE_MAX + 1);
    def->restitution_combine = below(d, LS_COMBINE_AVERAGE_FIRST + 1);
}

static void choose_filter(dice *d, ls_shape_def *def)
{
    def->flags = some_bits(d, 3, 12);
    def->flags |= some_bits(d, 2, 2) * LS_SHAPE_CONTACT_EVENTS;
    def->flags |= some_bits(d, 1, 24) * LS_SHAPE_CHARACTERS_ONLY;
    def->layer = below(d, 3);
    def->category = 1U << below(d, 3);
    def->mask = below(d, 6) ? UINT32_MAX : 1;
    def->group = below(d, 6) ? 0 : ls_random_int(&d->random, -1, 1);
    def->user_data = below(d, 3);
}

ls_shape_def chaos_shape(dice *d)
{
    ls_shape_def def = ls_shape_default(below(d, 16) ? below(d, LS_SHAPE_PLANE) : LS_SHAPE_MESH + below(d, 2));
    if (d->source->violent && !below(d, 32)) def.type = LS_SHAPE_PLANE; /* it would reach any bystander */
    def.radius = 0.125f + up_to(d, 0.5f);
    def.half_height = 0.125f + up_to(d, 0.25f);
    def.half_extents = (ls_vec3){def.radius, def.half_height, 0.125f + def.half_height};
    def.asset =
        d->source->assets[def.type < LS_SHAPE_MESH ? below(d, CHAOS_MESH) : CHAOS_MESH + def.type - LS_SHAPE_MESH];
    if ((def.type == LS_SHAPE_HULL || def.type >= LS_SHAPE_MESH) && below(d, 2))
        def.scale = (ls_vec3){below(d, 2) ? 0.75f : -0.5f, 1.25f, 0.5f};
    if (def.type == LS_SHAPE_HULL && def.asset == d->source->assets[0]) {
        def.type = LS_SHAPE_SOLID_MESH;
        def.asset = d->source->assets[CHAOS_SOLID];
    }
    def.number = below(d, 4);
    def.density = below(d, 16) ? up_to(d, 1024) : 0;
    choose_material(d, &def);
    choose_filter(d, &def);
    if (!below(d, 3)) {
        def.position = vector(d, 0.5f);
        def.rotation = rotation(d);
    }
    return def;
}

void chaos_choose_options(dice *d, ls_body_def *def)
{
    def->flags = some_bits(d, 15, 16);
    def->flags |= some_bits(d, 3, 2) * LS_BODY_SLEEP_EVENTS;
    def->gravity_scale = below(d, 4) ? 1 : up_to(d, 2);
    def->max_speed = below(d, 8) ? 1000 : up_to(d, 4);
    def->max_angular_speed = below(d, 8) ? 1000 : up_to(d, 4);
    def->sleep_speed = below(d, 4) ? LS_WORLDS_SLEEP_SPEED : up_to(d, 1);
    def->substeps = below(d, 10) ? 1 : below(d, 8);
    def->iterations = below(d, 10) ? 1 : below(d, 3);
    def->user_data = below(d, 100);
}

static ls_result change_shape(dice *d, ls_body body)
{
    const ls_shape shape = {body, 1 + below(d, 2)};
    ls_shape_def def = chaos_shape(d);
    const uint32_t choice = below(d, 4);
    if (choice > 0) ls_shape_get(d->world, shape, &def);
    if (choice == 1) choose_filter(d, &def);
    if (choice == 2) choose_material(d, &def);
    if (choice == 3) def.position = vector(d, 0.25f);
    return ls_shape_set(d->world, shape, &def);
}

static ls_result edit_field(dice *d, ls_body body)
{
    ls_height_area area = {.columns = 3, .rows = 2};
    float heights[6];
    uint8_t materials[6];
    area.column = below(d, FIELD_SAMPLES - 1);
    area.row = below(d, FIELD_SAMPLES - 1);
    for (int i = 0; i < 6; ++i) {
        heights[i] = up_to(d, 0.25f);
        materials[i] = (uint8_t)(below(d, 8) ? below(d, 3) : LS_HOLE);
    }
    const ls_shape shape = any_surface(d, body, FLOOR_FIELD);
    return ls_height_field_edit(d->world, shape, &area, heights, materials);
}

static ls_result nudge_target(dice *d, ls_body body)
{
    ls_body_state state = {.rotation = {0, 0, 0, 1}};
    /* Few bodies are kinematic, so this looks for one. */
    for (int tries = 0; tries < 8 && state.type != LS_BODY_KINEMATIC; ++tries) {
        body.key = any_key(d);
        ls_body_get_state(d->world, body, &state);
    }
    const ls_position near = ls_position_offset(state.position, vector(d, 0.0625f));
    return ls_body_set_target(d->world, body, near, ls_quat_mul((ls_quat){0, 0.015625f, 0, 1}, state.rotation));
}

ls_result chaos_change_something(dice *d, ls_body body)
{
    ls_world *world = d->world;
    ls_body_def def = ls_body_default();
    ls_shape_def material = ls_shape_default(LS_SHAPE_MESH);
    const ls_body other = {any_key(d)};
    const ls_vec3 linear = vector(d, 1), angular = vector(d, 1);
    const uint32_t first = below(d, 3), second = below(d, 3), few = below(d, 8);
    ls_mass mass = {.center = vector(d, 0.125f), .inertia = {16 + (float)first, 24 + (float)second, 32 - (float)few}};
    mass.mass = up_to(d, 512);
    mass.inertia_rotation = rotation(d);
    const ls_shape surface = any_surface(d, body, FLOOR_PLANE + first);
    switch (below(d, 14)) {
    case 0: chaos_choose_options(d, &def); return ls_body_set_options(world, body, &def);
    case 1: return ls_body_set_enabled(world, body, few > 1);
    case 2: return ls_body_set_type(world, body, few < 2 ? few : LS_BODY_DYNAMIC);
    case 3: return nudge_target(d, body);
    case 4: return ls_body_override_mass(world, body, few, &mass);
    case 5: return ls_body_wake(world, body, 0.25f * (float)first);
    case 6: return ls_body_sleep(world, body);
    case 7: return ls_body_push(world, body, few, linear, angular, first > 0);
    case 8: return ls_body_set_ignored(world, body, other, few > 1);
    case 9:
        return d->source->guest ? LS_OK : ls_world_set_layers_collide(world, 1 + first / 2, 1 + second / 2, few > 2);
    case 10: return edit_field(d, body);
    case 11: choose_material(d, &material); return ls_shape_set_triangle_material(world, surface, second, &material);
    default: return change_shape(d, body);
    }
}
