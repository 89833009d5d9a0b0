# WebAssembly with clang and wasi-libc, run under Node. LOCKSTEP_VECTOR_BACKENDS=OFF leaves out SIMD.
set(triple wasm32-wasi)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
find_program(CMAKE_C_COMPILER NAMES clang-19 clang REQUIRED) # clang 14 miscompiles SIMD
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/../../tools/verifier/run-wasi.mjs)

# Given -O, clang runs any wasm-opt that it finds, and an old one rejects SIMD. With the stack first, an overflow traps.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O0 -Wl,-z,stack-size=1048576,--stack-first")
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)
