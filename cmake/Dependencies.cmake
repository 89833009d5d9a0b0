# Defines lockstep_xxhash and lockstep_zstd from the system's packages.
find_package(Threads REQUIRED)

find_path(LOCKSTEP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(lockstep_xxhash INTERFACE)
target_include_directories(lockstep_xxhash SYSTEM INTERFACE ${LOCKSTEP_XXHASH_INCLUDE_DIR})

find_library(LOCKSTEP_ZSTD_LIBRARY zstd REQUIRED)
add_library(lockstep_zstd INTERFACE)
target_link_libraries(lockstep_zstd INTERFACE ${LOCKSTEP_ZSTD_LIBRARY})
