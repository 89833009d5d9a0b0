/* Continuous collision follows each body by itself, so a link that it stops is left off its joints. The whole tree then
 * goes back to where it was at its first impact, and keeps the velocities that the impacts gave. The next step finds
 * the contact, and solves it through the joints. */
#include "core/world/sweep_flight.h"
#include "modules/articulation/tree.h"

static void rewind_tree(ls_world *world, ls_link_tree *tree, float time)
{
    ls_link *base = tree->links;
    if (is_floating(tree)) {
        base->rotation = quat_part_way(base->starting_rotation, base->rotation, time);
        base->shift = vec3_scale(base->shift, time);
    }
    LS_EACH_LINK (link, tree) {
        link->relative = quat_part_way(link->starting_relative, link->relative, time);
        link->slide = link->starting_slide + (link->slide - link->starting_slide) * time;
        ls_link_place(link);
    }
    LS_EACH_MEMBER (link, tree)
        ls_place_at_center(world, link->body, position_plus(link->starting_center, link->shift), link->rotation);
}

bool ls_rewind_struck_trees(ls_world *world)
{
    const ls_forest_work *forest = world->module_scratch[LS_MODULE_articulation];
    for (uint32_t i = 0; world->sweeper.flights.count && i < forest->trees.count; ++i) {
        ls_link_tree *tree = &forest->trees.items[i];
        float time = FLT_MAX;
        LS_EACH_MEMBER (link, tree) {
            const ls_flight *struck = struck_flight(&world->sweeper, link->body);
            if (struck) time = float_min(time, struck->first_impact);
        }
        if (time <= 1.0f) rewind_tree(world, tree, time);
    }
    return true;
}
