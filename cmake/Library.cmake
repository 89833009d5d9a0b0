# The library is one set of objects, plus the kernel sources compiled once for each back end.
set(LOCKSTEP_BACKENDS scalar)
if(LOCKSTEP_VECTOR_BACKENDS AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|i[3-6]86)$")
    list(APPEND LOCKSTEP_BACKENDS sse2 avx2 avx512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    list(APPEND LOCKSTEP_BACKENDS neon)
  endif()
endif()
set(LOCKSTEP_FLAGS_avx2 -mavx2)
set(LOCKSTEP_FLAGS_avx512 -mavx512f -mavx512dq -mavx512vl)

# What the library's own sources, and tests of its insides, compile with.
add_library(lockstep_internal INTERFACE)
target_include_directories(lockstep_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lockstep_internal INTERFACE lockstep_xxhash lockstep_zstd Threads::Threads)

function(lockstep_add_objects target)
  add_library(${target} OBJECT)
  lockstep_set_flags(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${target} PRIVATE LS_BUILDING_LIBRARY)
  target_link_libraries(${target} PRIVATE lockstep_internal)
endfunction()

lockstep_add_objects(lockstep_objects)
set(LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_objects>)
foreach(backend IN LISTS LOCKSTEP_BACKENDS)
  string(TOUPPER ${backend} upper)
  lockstep_add_objects(lockstep_kernels_${backend})
  target_compile_definitions(lockstep_kernels_${backend} PRIVATE LS_LANES_${upper})
  target_compile_options(lockstep_kernels_${backend} PRIVATE ${LOCKSTEP_FLAGS_${backend}})
  target_compile_definitions(lockstep_internal INTERFACE LS_HAS_${upper})
  list(APPEND LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_kernels_${backend}>)
endforeach()

function(lockstep_sources)
  target_sources(lockstep_objects PRIVATE ${ARGN})
endfunction()

function(lockstep_kernel_sources)
  foreach(backend IN LISTS LOCKSTEP_BACKENDS)
    target_sources(lockstep_kernels_${backend} PRIVATE ${ARGN})
  endforeach()
endfunction()

function(lockstep_add_library target kind)
  add_library(${target} ${kind} ${LOCKSTEP_OBJECTS})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # An unoptimised build calls sqrtf rather than using the instruction.
  target_link_libraries(${target} PRIVATE lockstep_zstd Threads::Threads $<$<BOOL:${UNIX}>:m>)
endfunction()

lockstep_add_library(lockstep STATIC)
add_library(lockstep::lockstep ALIAS lockstep)

if(LOCKSTEP_BUILD_SHARED)
  lockstep_add_library(lockstep_shared SHARED)
  add_library(lockstep::shared ALIAS lockstep_shared)
  set_target_properties(lockstep_shared PROPERTIES OUTPUT_NAME lockstep ARCHIVE_OUTPUT_NAME lockstep_import
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
