/* The names of what src/modules/ adds to the core's lists. The core numbers them, and knows no more of them than
 * world/module.h says. */
#pragma once

/* X(name). The module defines ls_<name>_module. Those that may move bodies again after the sweeps come first. */
#define LS_EACH_MODULE(X) X(articulation) X(ragdoll) X(character) X(vehicle) X(destruction) X(deformable)

/* X(NAME, name). The module defines ls_<name>_layout. A section's number is part of the hash, so add at the end. */
#define LS_EACH_MODULE_SECTION(X) \
    X(CHARACTERS, characters)     \
    X(VEHICLES, vehicles)         \
    X(WHEELS, wheels)             \
    X(PIECES, pieces) X(BONDS, bonds) X(LINKS, links) X(RAGDOLLS, ragdolls) LS_EACH_DEFORMABLE_SECTION(X)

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
    X(character_turn)             \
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
    X(destructible_detach)        \
    LS_EACH_DEFORMABLE_COMMAND(X)

/* clang-format off */
#define LS_EACH_DEFORMABLE_SECTION(X) \
    X(DEFORMABLES, deformables) X(POINTS, points) X(ATTACHMENTS, attachments) X(LOADS, loads) \
    X(PARTICLE_SYSTEMS, particle_systems) X(PARTICLE_MATERIALS, particle_materials) X(STRAINS, strains) \
    X(CLOTHS, cloths) \
    X(SOFT_BODIES, soft_bodies) X(SOFT_MATERIALS, soft_materials) X(SOFT_SUPPORTS, soft_supports) \
    /* end */

#define LS_EACH_DEFORMABLE_COMMAND(X) \
    X(deformable_destroy) X(deformable_set_options) X(deformable_set_points) X(deformable_push) \
    X(deformable_attach) X(deformable_detach) \
    X(particles_create) X(particles_set) X(particles_set_material) X(particles_add) X(particles_fill) \
    X(particles_remove_within) X(particles_remove) \
    X(cloth_create) X(cloth_set) \
    X(soft_body_create) X(soft_body_set) X(soft_body_set_material) \
    /* end */
/* clang-format on */
