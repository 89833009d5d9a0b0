# Gives a target the language level, the warnings and the float rules that the same bits everywhere depend on.
function(lockstep_set_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>
                           $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -Werror=double-promotion
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${LOCKSTEP_WARNINGS_AS_ERRORS}>:-Werror>)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^i[3-6]86$")
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "s390x" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # In strict C17, gcc would evaluate floats as doubles here.
    target_compile_options(${target} PRIVATE -fexcess-precision=fast)
  endif()
endfunction()
