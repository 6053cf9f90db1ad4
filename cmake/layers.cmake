# Makes the current folder includable as "FOLDER/...". The project's root is never on the include path,
# so a layer sees only the layers that it links to, and a backward include fails to build.
function(warpsim_expose_layer target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  set(root ${PROJECT_BINARY_DIR}/include/${layer}-layer)
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${layer} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES SYSTEM ON)
  endif()
endfunction()
