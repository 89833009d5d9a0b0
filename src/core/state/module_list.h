/* The names of what src/modules/ adds to the core's lists. The core numbers them, and knows no more of them than
 * world/module.h says. */
#pragma once

/* X(name). The module defines ls_<name>_module. Those that may move bodies again after the sweeps come first. */
#define LS_EACH_MODULE(X) X(articulation) X(ragdoll) X(character) X(vehicle) X(destruction)

/* X(NAME, name). The module defines ls_<name>_layout. A section's number is part of the hash, so add at the end. */
#define LS_EACH_MODULE_SECTION(X) \
    X(CHARACTERS, characters)     \
    X(VEHICLES, vehicles) X(WHEELS, wheels) X(PIECES, pieces) X(BONDS, bonds) X(LINKS, links) X(RAGDOLLS, ragdolls)

/* X(name). The module defines ls_<name>_command. */
#define LS_EACH_MODULE_COMMAND(X) \
    X(articulation_attach)        \
    X(articulation_detach)        \
    X(articulation_set_pose)      \
    X(link_set_position)          \
    X(link_set_speed)             \
    X(link_apply_force)           \
    X(ragdoll_create)             \
    X(ragdoll_destroy)            \
    X(character_create)           \
    X(character_destroy)          \
    X(character_set)              \
    X(character_set_height)       \
    X(character_set_velocity)     \
    X(character_move)             \
    X(character_jump)             \
    X(vehicle_create)             \
    X(vehicle_destroy)            \
    X(vehicle_set)                \
    X(vehicle_set_wheel)          \
    X(vehicle_remove_wheel)       \
    X(vehicle_set_input)          \
    X(vehicle_set_gear)           \
    X(destructible_create)        \
    X(destructible_anchor)        \
    X(destructible_damage)        \
    X(destructible_detach)
