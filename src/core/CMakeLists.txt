foreach(folder base geometry state collision dynamics world)
  add_subdirectory(${folder})
endforeach()
