add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-pragmas> $<$<BOOL:${WARPSIM_WERROR}>:-Werror>)

# Makes the current folder includable as "FOLDER/...". The project's root is never on the include path,
# so a layer sees only the layers that it links to, and a backward include fails to build.
function(warpsim_expose_layer target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  set(root ${PROJECT_BINARY_DIR}/include/${layer}-layer)
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${layer} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

# Most of a small file's compile time goes into the standard headers. Covers the targets in and below `folder`.
function(warpsim_precompile_headers folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(sources ${target} SOURCES)
    list(LENGTH sources count)
    if(count GREATER 6)
      target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <deque> <filesystem> <functional> <map>
                                <memory> <mutex> <optional> <set> <span> <string> <unordered_map> <vector>)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    warpsim_precompile_headers(${child})
  endforeach()
endfunction()
