add_subdirectory(scenes)
add_subdirectory(cli)
