# Defines lockstep_xxhash and lockstep_zstd for the library, and a lockstep_<name> for each that the program needs.
# Each is the system's package, or else is fetched and compiled here. To build without a network, point
# FETCHCONTENT_SOURCE_DIR_LOCKSTEP_<NAME>, such as ..._ZSTD, at an unpacked copy.
include(FetchContent)
option(LOCKSTEP_SYSTEM_PACKAGES "Use the system's copies of the dependencies where they are installed" ON)

# lockstep_dependency(name HEADER h [SUFFIX folder] [LIBRARY l] REPOSITORY url TAG t INCLUDE folder
#                     [SOURCES globs] [DEFINITIONS d])
function(lockstep_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;SUFFIX;LIBRARY;REPOSITORY;TAG;INCLUDE" "SOURCES;DEFINITIONS")
  string(TOUPPER LOCKSTEP_${name} prefix)
  add_library(lockstep_${name} INTERFACE)

  if(LOCKSTEP_SYSTEM_PACKAGES)
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIX})
    if(arg_LIBRARY)
      find_library(${prefix}_LIBRARY ${arg_LIBRARY})
    endif()
    if(${prefix}_INCLUDE_DIR AND (${prefix}_LIBRARY OR NOT arg_LIBRARY))
      target_include_directories(lockstep_${name} SYSTEM INTERFACE ${${prefix}_INCLUDE_DIR})
      target_link_libraries(lockstep_${name} INTERFACE ${${prefix}_LIBRARY})
      return()
    endif()
  endif()

  message(STATUS "Building ${name} from source")
  # SOURCE_SUBDIR names no folder, which keeps the project's own build, with its programs and options, out of ours.
  # The prefix leaves a parent project free to fetch the same package, with its build.
  FetchContent_Declare(lockstep_${name} GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_TAG} GIT_SHALLOW ON
                       SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(lockstep_${name})
  set(root ${lockstep_${name}_SOURCE_DIR})
  target_include_directories(lockstep_${name} SYSTEM INTERFACE ${root}/${arg_INCLUDE})
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${root}/)
    file(GLOB sources ${arg_SOURCES})
    add_library(lockstep_${name}_built STATIC ${sources})
    set_target_properties(lockstep_${name}_built PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(lockstep_${name}_built PRIVATE ${root}/${arg_INCLUDE})
    target_compile_definitions(lockstep_${name}_built PRIVATE ${arg_DEFINITIONS})
    target_link_libraries(lockstep_${name} INTERFACE lockstep_${name}_built)
  endif()
endfunction()

lockstep_dependency(xxhash HEADER xxhash.h REPOSITORY https://github.com/Cyan4973/xxHash TAG v0.8.3 INCLUDE .)
lockstep_dependency(zstd HEADER zstd.h LIBRARY zstd REPOSITORY https://github.com/facebook/zstd TAG v1.5.7
                    INCLUDE lib SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c
                    DEFINITIONS ZSTD_DISABLE_ASM ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE= ZSTDERRORLIB_VISIBILITY=)

if(LOCKSTEP_BUILD_GLTF OR LOCKSTEP_BUILD_TOOLS OR LOCKSTEP_BUILD_TESTS)
  # Include it as <cJSON.h>: the cjson/ folder exists only once it is installed.
  lockstep_dependency(cjson HEADER cJSON.h SUFFIX cjson LIBRARY cjson
                      REPOSITORY https://github.com/DaveGamble/cJSON TAG v1.7.19 INCLUDE . SOURCES cJSON.c
                      DEFINITIONS ENABLE_LOCALES)
endif()
if(LOCKSTEP_BUILD_TOOLS OR LOCKSTEP_BUILD_TESTS)
  lockstep_dependency(popt HEADER popt.h LIBRARY popt
                      REPOSITORY https://github.com/rpm-software-management/popt TAG popt-1.19-release
                      INCLUDE src SOURCES src/popt*.c
                      DEFINITIONS _GNU_SOURCE HAVE_STPCPY HAVE_STRERROR PACKAGE="popt" POPT_SYSCONFDIR="/etc")
  lockstep_dependency(civetweb HEADER civetweb.h LIBRARY civetweb
                      REPOSITORY https://github.com/civetweb/civetweb TAG v1.16
                      INCLUDE include SOURCES src/civetweb.c DEFINITIONS NO_SSL NO_CGI NO_FILES)
  lockstep_dependency(b64 HEADER b64/cencode.h LIBRARY b64 REPOSITORY https://github.com/libb64/libb64 TAG v2.0.0.1
                      INCLUDE include SOURCES src/cencode.c)

  # For cooking.
  lockstep_dependency(tinyobjloader HEADER tiny_obj_loader.h LIBRARY tinyobjloader
                      REPOSITORY https://github.com/tinyobjloader/tinyobjloader TAG v2.0.0rc10
                      INCLUDE . SOURCES tiny_obj_loader.cc)
  lockstep_dependency(png HEADER png.h LIBRARY png REPOSITORY https://github.com/pnggroup/libpng TAG v1.6.50
                      INCLUDE . SOURCES png.c png[egmprsw]*.c pngtrans.c
                      DEFINITIONS PNG_ARM_NEON_OPT=0 PNG_POWERPC_VSX_OPT=0)
  if(TARGET lockstep_png_built)
    lockstep_dependency(zlib HEADER zlib.h LIBRARY z REPOSITORY https://github.com/madler/zlib TAG v1.3.1
                        INCLUDE . SOURCES adler32.c crc32.c deflate.c inf*.c trees.c zutil.c)
    FetchContent_GetProperties(lockstep_png)
    configure_file(${lockstep_png_SOURCE_DIR}/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
    target_include_directories(lockstep_png_built SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/png)
    target_link_libraries(lockstep_png_built PRIVATE lockstep_zlib m)
  endif()
endif()
