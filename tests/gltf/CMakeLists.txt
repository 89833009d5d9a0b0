add_library(lockstep_gltf_test_support STATIC documents.c)
lockstep_set_flags(lockstep_gltf_test_support)
target_compile_options(lockstep_gltf_test_support PRIVATE -Wno-double-promotion -Wno-pedantic)
target_link_libraries(lockstep_gltf_test_support PUBLIC lockstep_gltf lockstep_test_support)
foreach(name IN ITEMS bodies files joints shapes)
  target_link_libraries(gltf.${name} PRIVATE lockstep_gltf_test_support)
endforeach()
target_compile_definitions(gltf.files PRIVATE _XOPEN_SOURCE=700)

# A locale that writes 0,5.
add_custom_command(OUTPUT comma/LC_NUMERIC COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma)
add_custom_target(lockstep_gltf_test_locale DEPENDS comma/LC_NUMERIC)
add_dependencies(gltf.bodies lockstep_gltf_test_locale)
target_compile_definitions(gltf.bodies PRIVATE _XOPEN_SOURCE=700 LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
