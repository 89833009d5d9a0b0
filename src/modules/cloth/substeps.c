/* How many substeps a cloth needs. */
#include "modules/cloth/step.h"
#include "modules/deformable/scratch.h"
#include "modules/deformable/skin.h"

/* Of the pressure of a wind that met it square on, about this much loads a cloth that flaps in it. */
#define GUST_SHARE 0.2f

float ls_cloth_thickness(const ls_cloth *cloth, const ls_fabric *fabric, float radius)
{
    if (!fabric->self_collision) return 0.0f;
    return fabric->thickness > 0.0f ? fabric->thickness : ls_skin_thickness(&cloth->skin, radius);
}

/* A cloth stretches in proportion to how far its load would move a free point in a substep, over the length of an edge,
 * and to the number of edges across it. It can cross itself or a small shape once a point goes much more than its
 * thickness or radius. */
uint32_t ls_cloth_substeps(const ls_state *state, const ls_deformable_record *record)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_fabric *fabric = &find_cloth(state, record->key)->cloth;
    const ls_cloth *cloth = ls_asset_cloth(ls_deformable_asset(state, record));
    const float gust =
        0.5f * fabric->air_density * fabric->drag * vec3_dot(fabric->wind, fabric->wind) / fabric->density;
    const float load = vec3_length(tuning->gravity) * float_abs(record->options.gravity_scale) + GUST_SHARE * gust;
    const float span = float_max(4.8f * float_sqrt((float)cloth->skin.vertex_count), 350.0f);
    float in_a_second = float_sqrt(load * span * cloth->fineness);
    const float thickness = ls_cloth_thickness(cloth, fabric, record->options.radius);
    const float farthest = 1.5f * float_min(thickness > 0.0f ? thickness : FLT_MAX, record->options.radius);
    in_a_second = float_max(in_a_second, record->top_speed / farthest);
    const float needed = 1.0f + in_a_second / (float)tuning->rate;
    return u32_max((uint32_t)float_min(needed, (float)fabric->max_substeps), record->options.substeps);
}

/* A body that is small beside the triangles meets only one or two, and can pierce them if it goes over a radius. */
uint32_t ls_cloth_substeps_for_bodies(ls_world *world, const ls_deformable_record *record)
{
    const ls_state *state = &world->state;
    const float edge = ls_asset_cloth(ls_deformable_asset(state, record))->skin.longest_edge;
    ls_sort_list *shapes = &deformable_scratch(world)->shapes;
    float travel = 0.0f;
    shapes->count = 0;
    ls_list_shapes_near(world, record, LS_MOVING_TREE, 0.0f);
    for (uint32_t i = 0; i < shapes->count; ++i) {
        const uint32_t body = shape_link(state, (uint32_t)shapes->items[i].value)->body;
        if (read_body(state, body)->reach < edge) travel = float_max(travel, ls_body_travel(state, body));
    }
    return (uint32_t)float_min(1.0f + travel / record->options.radius,
                               (float)find_cloth(state, record->key)->cloth.max_substeps);
}
