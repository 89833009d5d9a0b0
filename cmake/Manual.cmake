# The manual page and the API reference. Each is made and installed if the program that makes it is found.
set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
add_custom_target(lockstep_manual ALL)
install(DIRECTORY docs/ TYPE DOC)

find_program(LOCKSTEP_LOWDOWN lowdown)
if(LOCKSTEP_LOWDOWN AND LOCKSTEP_BUILD_TOOLS)
  add_custom_command(OUTPUT ${manual}/lockstep.1 VERBATIM DEPENDS docs/command-line.md cmake/ManualPage.cmake
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/docs/command-line.md -DPAGE=${manual}/lockstep.1
            -DLOWDOWN=${LOCKSTEP_LOWDOWN} -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/ManualPage.cmake)
  target_sources(lockstep_manual PRIVATE ${manual}/lockstep.1)
  install(FILES ${manual}/lockstep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

find_package(Python3 3.9 QUIET)
if(Python3_FOUND)
  file(GLOB headers CONFIGURE_DEPENDS include/lockstep/*.h)
  add_custom_command(OUTPUT ${manual}/reference.html VERBATIM
    DEPENDS ${headers} tools/reference/reference.py tools/reference/page.html
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/reference/reference.py ${manual}/reference.html ${headers})
  target_sources(lockstep_manual PRIVATE ${manual}/reference.html)
  install(FILES ${manual}/reference.html TYPE DOC)
endif()
