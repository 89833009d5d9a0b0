lockstep_sources(joint_axis_commands.c joint_definitions.c joint_getters.c joint_review.c joint_rules.c)
lockstep_sources(backends.c body_commands.c command_table.c definitions.c getters.c
                 joint_commands.c loader.c motion_commands.c repair.c serialize.c shape_commands.c snapshot.c
                 soundness.c step.c world.c world_commands.c)
lockstep_sources(events.c filter_commands.c height_fields.c mass_commands.c option_commands.c shape_rules.c targets.c)
lockstep_sources(stepping.c)
lockstep_sources(module.c)
lockstep_sources(query.c query_check.c)
lockstep_sources(broad_phase_choice.c bundle.c scenery.c)
lockstep_sources(sweep.c sweep_flight.c sweep_response.c sweep_search.c)
lockstep_sources(accumulator.c background.c body_view.c contact_edits.c contact_list.c drawing.c drawing_shapes.c
                 render_poses.c triangles.c)
