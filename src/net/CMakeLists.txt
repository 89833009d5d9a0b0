lockstep_sources(assets.c controls.c desync.c events.c evidence.c feed.c fetch.c fingerprint.c frames.c game_state.c handshake.c join.c leader.c match.c offer.c
                 pacing.c play.c recording.c report.c roster.c simulate.c status.c step.c update.c wire.c)
