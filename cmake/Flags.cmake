# Gives a target the language level, the warnings and the float rules that the same bits everywhere depend on.
function(lockstep_set_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                        CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  # Link-time optimisation could inline the library into a game, and compile it under the game's float rules.
  set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 /fp:precise $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>
                           "$<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off;/clang:-fno-math-errno>")
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto -Werror=double-promotion
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<IF:$<BOOL:${LOCKSTEP_WARNINGS_AS_ERRORS}>,-Werror,-Wno-error>)
  if(LOCKSTEP_PROCESSOR STREQUAL "i686")
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  elseif(LOCKSTEP_PROCESSOR STREQUAL "s390x" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # In strict C17, gcc would evaluate floats as doubles here.
    target_compile_options(${target} PRIVATE -fexcess-precision=fast)
  elseif(simd128 IN_LIST LOCKSTEP_BACKENDS)
    # A module loads with SIMD or not at all, so all of it may as well use it.
    target_compile_options(${target} PRIVATE -msimd128)
  endif()
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND avx2 IN_LIST LOCKSTEP_BACKENDS)
    # gcc spills wide vectors with aligned moves, to a stack that it cannot align on Windows. Needs binutils 2.38.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()
