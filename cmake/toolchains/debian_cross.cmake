# What the toolchains for Debian's cross-compilers share. Each sets `triple` and the processor first.
if(NOT CMAKE_SYSTEM_NAME)
  set(CMAKE_SYSTEM_NAME Linux)
endif()
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER ${triple}-gcc)
endif()
# A static program needs none of the target's libraries to run.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -static")
set(LOCKSTEP_BUILD_SHARED OFF CACHE BOOL "Build the shared library beside the static one")

list(APPEND CMAKE_FIND_ROOT_PATH /usr/${triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
