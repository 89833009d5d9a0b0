# The system's ENet, or else a fetched one. See cmake/Dependencies.cmake.
set(enet_definitions "")
if(NOT WIN32)
  set(enet_definitions _DEFAULT_SOURCE HAS_FCNTL HAS_POLL HAS_SOCKLEN_T HAS_MSGHDR_FLAGS HAS_INET_PTON HAS_INET_NTOP)
endif()
lockstep_dependency(libenet HEADER enet/enet.h LIBRARY enet REPOSITORY https://github.com/lsalzman/enet TAG v1.3.18
                    INCLUDE include SOURCES *.c DEFINITIONS ${enet_definitions})

set(installed_enet -lenet)
if(TARGET lockstep_libenet_built)
  set(installed_enet lockstep::libenet)
endif()

add_library(lockstep_enet STATIC directory.c transport.c)
add_library(lockstep::enet ALIAS lockstep_enet)
lockstep_set_flags(lockstep_enet)
set_target_properties(lockstep_enet PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(lockstep_enet PRIVATE _DEFAULT_SOURCE)
target_include_directories(lockstep_enet PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# It uses only the public functions, so the game chooses between the static and the shared library, and links that after.
target_link_libraries(lockstep_enet PRIVATE $<BUILD_INTERFACE:lockstep_libenet>
                      $<INSTALL_INTERFACE:${installed_enet}>
                      $<$<BOOL:${WIN32}>:ws2_32> $<$<BOOL:${WIN32}>:winmm>)
