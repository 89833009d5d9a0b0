add_subdirectory(inspect)
lockstep_sources(artifacts.c asset_shelf.c compression.c diff.c encoder.c evidence.c explain.c format.c header.c held.c
                 index.c input.c output.c player.c player_commands.c recorder.c recorder_events.c records.c replay.c report.c
                 player_queries.c recorded_query.c step_diff.c survey.c text.c timeline.c trace.c verify.c)
lockstep_sources(align.c answer_diff.c checkpoints.c copy.c destination.c feed.c flight.c notes.c player_seek.c
                 recorder_notes.c request.c rerecord.c result_diff.c trim.c verify_many.c)
