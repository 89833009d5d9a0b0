# What `cmake --install` puts in a prefix. Nothing in it names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)

function(lockstep_install target name)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT lockstep INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

lockstep_install(lockstep lockstep)
lockstep_install(lockstep_shared shared)
lockstep_install(lockstep_verifier verifier)
if(TARGET lockstep_verifier AND LOCKSTEP_PROCESSOR STREQUAL "wasm32")
  install(FILES tools/verifier/run-wasi.mjs TYPE BIN)
endif()
lockstep_install(lockstep_zstd_built zstd)
lockstep_install(lockstep_enet enet)
lockstep_install(lockstep_libenet_built libenet)
if(LOCKSTEP_BUILD_TOOLS)
  lockstep_install(lockstep_cli program)
  # There if scripts/build-viewer has made them. The program looks beside its own folder.
  install(FILES build/share/lockstep/viewer.html build/share/lockstep/engine.wasm
          DESTINATION ${CMAKE_INSTALL_BINDIR}/../share/lockstep OPTIONAL)
endif()
install(DIRECTORY include/lockstep TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET lockstep_zstd_built)
  set(private_flags -llockstep_zstd_built)
  FetchContent_GetProperties(lockstep_zstd)
  install(FILES ${lockstep_zstd_SOURCE_DIR}/LICENSE TYPE DOC RENAME LICENSE.zstd OPTIONAL)
else()
  set(private_flags -lzstd)
endif()

set(LOCKSTEP_NEEDS_THREADS OFF)
foreach(library IN LISTS LOCKSTEP_PLATFORM_LIBRARIES)
  if(library STREQUAL "Threads::Threads")
    set(LOCKSTEP_NEEDS_THREADS ON)
    string(APPEND private_flags " -pthread")
  else()
    string(APPEND private_flags " -l${library}")
  endif()
endforeach()

install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstep-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/package/lockstep-config.cmake.in package/lockstep-config.cmake @ONLY)
write_basic_package_version_file(package/lockstep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/lockstep-config.cmake
              ${PROJECT_BINARY_DIR}/package/lockstep-config-version.cmake cmake/package/ReplayTests.cmake
        DESTINATION ${package_folder})

# Where -llockstep finds the static library, a plain `pkg-config --libs` must give what that needs.
set(public_flags "")
if(WIN32 OR NOT LOCKSTEP_BUILD_SHARED)
  set(public_flags " ${private_flags}")
endif()
file(RELATIVE_PATH relative_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/package/lockstep.pc.in package/lockstep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/lockstep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
