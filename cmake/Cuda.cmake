# Adds the CUDA driver to the library. nvcc runs as a plain command, and CUDA is never enabled as a language, so that a
# project which uses the library stays a C project.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "LOCKSTEP_CUDA needs 64-bit Linux")
endif()
find_package(CUDAToolkit 12 REQUIRED)
set(LOCKSTEP_CUDA_ARCHITECTURES "75;80;90" CACHE STRING
    "Oldest first. Code for 80 also runs on 86 and 89, and later GPUs compile the PTX")
set(LOCKSTEP_NVCC_FLAGS "" CACHE STRING "More flags for nvcc, such as -ccbin g++-13 or -lineinfo")

# One PTX serves every architecture: it is compiled once, and what .ci/cuda reads is all that a GPU can be given.
list(GET LOCKSTEP_CUDA_ARCHITECTURES 0 oldest)
list(TRANSFORM LOCKSTEP_CUDA_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE targets)
list(JOIN targets , targets)
separate_arguments(more_flags UNIX_COMMAND "${LOCKSTEP_NVCC_FLAGS}")

set(folder ${PROJECT_BINARY_DIR}/cuda)
file(MAKE_DIRECTORY ${folder})
set(objects "")
foreach(name IN ITEMS kernels point_kernels sort_and_scan)
  set(source ${PROJECT_SOURCE_DIR}/src/gpu/cuda/${name}.cu)
  add_custom_command(OUTPUT ${folder}/${name}.o BYPRODUCTS ${folder}/${name}.ptx DEPENDS ${source} DEPFILE ${folder}/${name}.d
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c ${source} -o ${folder}/${name}.o -MD -MF ${folder}/${name}.d
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -std=c++20 -O2 --threads 0
            --fmad=false --ftz=false --prec-div=true --prec-sqrt=true
            --gpu-architecture=compute_${oldest} --gpu-code=${targets},compute_${oldest} --keep --keep-dir ${folder}
            # CUB gets a namespace of its own, apart from any copy in the caller's program.
            -DTHRUST_CUB_WRAPPED_NAMESPACE=ls_cub -DCCCL_DISABLE_NVTX -DNVTX_DISABLE
            # The kernels are C, where constants of two enumerations may be added.
            -Xcompiler=-Wno-deprecated-enum-enum-conversion
            -Xcompiler=-fPIC,-fvisibility=hidden $<$<BOOL:${LOCKSTEP_WARNINGS_AS_ERRORS}>:--Werror=all-warnings> ${more_flags}
    COMMENT "Compiling ${name}.cu for ${targets}" COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects ${folder}/${name}.o)
endforeach()
add_custom_target(lockstep_cuda_objects DEPENDS ${objects})

lockstep_add_objects(lockstep_cuda_driver)
target_sources(lockstep_cuda_driver PRIVATE src/gpu/cuda/driver.c src/gpu/cuda/graphs.c)
target_include_directories(lockstep_cuda_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(lockstep_cuda_driver PRIVATE LS_OLDEST_CUDA_ARCHITECTURE=${oldest})

# The runtime is installed beside the library, and C++'s is named by its file, so that linking needs neither toolchain.
get_target_property(LOCKSTEP_CUDA_RUNTIME CUDA::cudart_static IMPORTED_LOCATION)
set(LOCKSTEP_CUDA_LIBRARIES -l:libstdc++.so.6 -ldl -lrt)
foreach(library IN ITEMS lockstep lockstep_shared)
  if(TARGET ${library})
    target_sources(${library} PRIVATE ${objects} $<TARGET_OBJECTS:lockstep_cuda_driver>)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:${LOCKSTEP_CUDA_RUNTIME}> $<INSTALL_INTERFACE:lockstep::cudart>
                          ${LOCKSTEP_CUDA_LIBRARIES})
    add_dependencies(${library} lockstep_cuda_objects)
  endif()
endforeach()
