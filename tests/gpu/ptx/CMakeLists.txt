# gpu.ptx.NAME is gpu.NAME with nvcc's own output for kernels. It shows what the stand-in's C cannot: how nvcc laid out
# the structs, widened the loads and rewrote the arithmetic. The translation knows only the instructions that it has
# met, so these are built on request, as the target lockstep_ptx_tests.
foreach(name IN ITEMS kernels point_kernels)
  set(ptx ${PROJECT_BINARY_DIR}/cuda/${name}.ptx)
  add_custom_command(OUTPUT ${name}.c DEPENDS lockstep_cuda_objects ${ptx} translate.py instructions.py
                     COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/translate.py ${ptx} ${name}.c VERBATIM)
endforeach()
add_library(lockstep_ptx_kernels OBJECT EXCLUDE_FROM_ALL kernels.c point_kernels.c machine.c)
lockstep_set_flags(lockstep_ptx_kernels)
target_include_directories(lockstep_ptx_kernels PRIVATE ..)
target_link_libraries(lockstep_ptx_kernels PRIVATE lockstep_internal)
set_source_files_properties(machine.c PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(kernels.c point_kernels.c PROPERTIES COMPILE_OPTIONS "-O0;-w;-fwrapv;-fno-strict-aliasing")

add_custom_target(lockstep_ptx_tests)
foreach(name IN ITEMS deformables golden reduce torture)
  add_executable(gpu.ptx.${name} EXCLUDE_FROM_ALL)
  target_link_libraries(gpu.ptx.${name} PRIVATE lockstep_gpu_${name} lockstep_ptx_kernels lockstep_stand_in_driver)
  add_dependencies(lockstep_ptx_tests gpu.ptx.${name})
endforeach()
