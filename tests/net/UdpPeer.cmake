# The program of .ci/network, which tests/matrix builds for another processor too.
add_executable(udp-peer ${CMAKE_CURRENT_LIST_DIR}/udp_peer.c ${CMAKE_CURRENT_LIST_DIR}/game.c)
lockstep_set_flags(udp-peer)
target_compile_definitions(udp-peer PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(udp-peer PRIVATE ${CMAKE_CURRENT_LIST_DIR}/..)
target_link_libraries(udp-peer PRIVATE lockstep::enet lockstep lockstep_internal)
