add_subdirectory(cast)
lockstep_sources(asset.c distance.c fracture.c geometry.c hull_cook.c hull_integrals.c hull_read.c mass.c quickhull.c)
lockstep_sources(surface/height_field.c surface/height_tile.c surface/mesh_adjacency.c surface/mesh_cook.c
                 surface/mesh_read.c surface/mesh_tree.c surface/visit.c)
lockstep_sources(asset_info.c colouring.c cooking/ball.c cooking/fit.c cooking/mesh_clean.c)
lockstep_sources(solid/closing.c solid/collide_solid.c solid/cook.c solid/integrals.c solid/parts.c solid/read.c
                 solid/sampling.c solid/weld.c)
lockstep_sources(cloth_chords.c cloth_panels.c cloth_read.c skin.c)
lockstep_sources(soft/cells.c soft/cook.c soft/derive.c soft/embed.c soft/grains.c soft/read.c soft/surface.c)
lockstep_kernel_sources(collide.c surface/collide_surface.c)

# gcc packs the three-float vectors here into registers and unpacks them again, which costs more than it saves.
set_source_files_properties(collide.c solid/collide_solid.c surface/collide_surface.c DIRECTORY ${PROJECT_SOURCE_DIR}
                            PROPERTIES COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-tree-vectorize>)
