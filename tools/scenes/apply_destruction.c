/* A scene cannot know what will have broken, so these name the body that was made destructible, and not a piece. */
#include "apply.h"

ls_result scene_damage(ls_world *world, ls_position point, const ls_scene_command *command)
{
    ls_body pieces[LS_MAX_CHUNKS];
    const uint32_t count = ls_destructible_pieces(world, command->target, pieces, LS_MAX_CHUNKS);
    ls_result result = LS_OK;
    for (uint32_t i = 0; i < count && result == LS_OK; ++i)
        result = ls_destructible_damage(world, pieces[i], point, command->damage.radius, command->damage.amount);
    return result;
}

ls_result scene_detach(ls_world *world, const ls_scene_command *command)
{
    ls_chunk_place places[LS_MAX_CHUNKS];
    const uint32_t number = command->shape.number;
    const ls_result result = ls_destructible_places(world, command->target, places, number);
    if (result != LS_OK) return result;
    /* If the chunk is gone, the call says so. */
    return ls_destructible_detach(
        world, (ls_shape){places[number - 1].body.key ? places[number - 1].body : command->target, number});
}
