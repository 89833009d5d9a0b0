add_subdirectory(cooking)
add_subdirectory(scenes)
add_subdirectory(cli)
