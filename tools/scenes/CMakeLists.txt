add_library(lockstep_scenes STATIC
  apply.c builder.c built_in.c draft.c fields.c json.c
  read_bodies.c read_commands.c read_files.c read_geometry.c read_scene.c read_shapes.c)
target_sources(lockstep_scenes PRIVATE apply_joints.c built_in_characters.c read_characters.c read_contacts.c read_joints.c)
target_sources(lockstep_scenes PRIVATE built_in_vehicles.c read_vehicles.c)
target_sources(lockstep_scenes PRIVATE apply_destruction.c built_in_destruction.c read_destruction.c)
target_sources(lockstep_scenes PRIVATE built_in_solids.c)
target_sources(lockstep_scenes PRIVATE built_in_immediate.c built_in_linkages.c read_ragdolls.c)
target_sources(lockstep_scenes PRIVATE apply_deformables.c built_in_particles.c read_deformables.c read_particles.c)
target_sources(lockstep_scenes PRIVATE built_in_cloth.c read_cloth.c)
target_sources(lockstep_scenes PRIVATE built_in_soft_bodies.c read_soft_bodies.c)
lockstep_set_flags(lockstep_scenes)
# Users include "scenes/scene.h".
target_include_directories(lockstep_scenes PUBLIC ..)
target_link_libraries(lockstep_scenes PUBLIC lockstep lockstep_cooking lockstep_puppets PRIVATE lockstep_cjson)
