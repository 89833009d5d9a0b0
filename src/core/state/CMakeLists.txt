lockstep_sources(joint_parts.c)
lockstep_sources(asset_set.c fields.c graph.c pages.c portable.c rewind.c schema.c sections.c state.c state_hash.c
                 table.c)
