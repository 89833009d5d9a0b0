# A user's project. package_test.c and .ci/package copy it, with a program and a folder of replays, and build it.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(LOCKSTEP_SOURCE)
  add_subdirectory(${LOCKSTEP_SOURCE} lockstep EXCLUDE_FROM_ALL)
elseif(LOCKSTEP_URL)
  include(FetchContent)
  FetchContent_Declare(lockstep GIT_REPOSITORY ${LOCKSTEP_URL} GIT_TAG ${LOCKSTEP_TAG})
  FetchContent_MakeAvailable(lockstep)
else()
  find_package(lockstep 0.1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE lockstep::lockstep)
if(TARGET lockstep::shared)
  add_executable(shared_game game.c)
  target_link_libraries(shared_game PRIVATE lockstep::shared)
endif()

enable_testing()
lockstep_add_replay_test(NAME matches REPLAYS replays STRICT)
