# The program of .ci/network, which tests/matrix builds for another processor too. Debian's ENet is a shared library.
string(REPLACE "-static" "" CMAKE_EXE_LINKER_FLAGS "${CMAKE_EXE_LINKER_FLAGS}")
add_executable(udp-peer peer.c ../game.c)
lockstep_set_flags(udp-peer)
target_compile_definitions(udp-peer PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(udp-peer PRIVATE ../..)
target_link_libraries(udp-peer PRIVATE lockstep::enet lockstep lockstep_internal)
