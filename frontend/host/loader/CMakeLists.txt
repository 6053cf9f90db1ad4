# libwarpsim_runtime.so holds the simulator. The libraries with NVIDIA's names are thin, and depend on it.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${runtime_folder})
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

warpsim_folder(. USES warpsim.frontend.host.cudart EXCEPT driver.cpp missing.cpp)
get_property(skins GLOBAL PROPERTY warpsim_skins)
list(APPEND skins warpsim.frontend.host.loader)
list(TRANSFORM skins REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(warpsim_runtime SHARED ${objects})
target_link_libraries(warpsim_runtime PRIVATE ${skins})
target_link_options(warpsim_runtime PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                            LINKER:--wrap=__cxa_atexit)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS missing_functions.txt)
file(READ missing_functions.txt missing)
string(REGEX REPLACE "([A-Za-z0-9_]+)" "WARPSIM_MISSING(\\1)" missing "${missing}")
file(CONFIGURE OUTPUT missing_functions.inc CONTENT "${missing}")

function(warpsim_add_stub target file_name source)
  add_library(${target} SHARED ${source})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} PREFIX "" SUFFIX "")
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:warpsim.frontend.host.loader,INTERFACE_INCLUDE_DIRECTORIES>
                                               ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE warpsim_runtime)
  install(TARGETS ${target} LIBRARY DESTINATION ${runtime_folder})
  add_dependencies(warpsim ${target})
endfunction()

warpsim_add_stub(warpsim_driver libcuda.so.1 driver.cpp)
foreach(version 12 13)
  warpsim_add_stub(warpsim_cudart${version} libcudart.so.${version} "../cudart/versioned.cpp;missing.cpp")
  target_compile_definitions(warpsim_cudart${version} PRIVATE CUDART_VERSION=${version}000)
  # Programs ask for symbols whose version is named after the library.
  file(CONFIGURE OUTPUT ${version}.map CONTENT "libcudart.so.${version} { global: *; };\n")
  target_link_options(warpsim_cudart${version} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${version}.map)
endforeach()

install(TARGETS warpsim_runtime LIBRARY DESTINATION ${runtime_folder})
