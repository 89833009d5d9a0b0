file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lockstep_cooking STATIC ${sources} $<TARGET_OBJECTS:lockstep_obj_parser>)
lockstep_set_flags(lockstep_cooking)
target_compile_definitions(lockstep_cooking PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
# Users include "cooking/cook.h".
target_include_directories(lockstep_cooking PUBLIC ..)
target_link_libraries(lockstep_cooking PUBLIC lockstep PRIVATE lockstep_png lockstep_tinyobjloader)

add_library(lockstep_obj_parser OBJECT obj_parser.cpp)
target_compile_features(lockstep_obj_parser PRIVATE cxx_std_17)
target_link_libraries(lockstep_obj_parser PRIVATE lockstep_tinyobjloader)
