# warpsim_folder(FOLDER [USES LIBRARY...] [PRIVATE LIBRARY...] [SOURCES FILE...] [EXCEPT FILE...] [SEPARATE])
#
# Makes the files of one folder a library, named after its path: sim/check/race is `warpsim.sim.check.race`. The
# project's root is never on the include path. Instead each library offers links to its own headers, so a folder can
# include only those that it USES, and a cycle fails to build.
#
# Most of a small file's compile time goes into the standard headers, so a folder is compiled as one unit. SEPARATE is for
# one whose files are each large.
function(warpsim_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg SEPARATE "" "USES;PRIVATE;SOURCES;EXCEPT")
  file(REAL_PATH ${folder} path)
  file(REAL_PATH ${PROJECT_SOURCE_DIR} project)
  file(RELATIVE_PATH name ${project} ${path})
  string(REPLACE / . target warpsim/${name})
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)

  set(root ${PROJECT_BINARY_DIR}/include/${target})
  file(REMOVE_RECURSE ${root})
  file(MAKE_DIRECTORY ${root}/${name})
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.h ${folder}/*.def)
  foreach(header ${headers})
    file(CREATE_LINK ${folder}/${header} ${root}/${name}/${header} SYMBOLIC)
  endforeach()
  set_property(GLOBAL PROPERTY ${target}.root ${root})

  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(file ${arg_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "/${file}$")
  endforeach()
  if(NOT sources AND NOT arg_SOURCES)
    add_library(${target} INTERFACE)
    target_include_directories(${target} INTERFACE ${root})
    target_link_libraries(${target} INTERFACE ${arg_USES})
    return()
  endif()
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources} ${arg_SOURCES})
  target_include_directories(${target} PUBLIC ${root})
  target_link_libraries(${target} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_PRIVATE} Boost::headers)
  target_precompile_headers(${target} REUSE_FROM ${warpsim_precompiled})
  if(arg_SEPARATE)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(PROJECT_IS_TOP_LEVEL)
    # Never built: it gives editors and clang-tidy a command for each file.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_library(${target}.files OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${target}.files PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target}.files PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  endif()
endfunction()

# warpsim_archive(TARGET FOLDERS LIBRARY... [OFFERS LIBRARY...])
#
# One of the libraries that are installed: the code of some folders, and the headers of those that it OFFERS.
function(warpsim_archive target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;OFFERS")
  list(TRANSFORM arg_FOLDERS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} STATIC ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_compile_features(${target} PUBLIC cxx_std_20)
  foreach(folder ${arg_OFFERS})
    get_property(root GLOBAL PROPERTY ${folder}.root)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  endforeach()
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES SYSTEM ON)
  endif()
endfunction()

# The folders that are declared from here on share one precompiled header, so they must all have the same flags.
macro(warpsim_share_precompiled_headers target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  warpsim_precompile_headers(${target})
  target_precompile_headers(${target} PRIVATE <fmt/core.h> ${ARGN})
  set(warpsim_precompiled ${target})
endmacro()

function(warpsim_precompile_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <deque> <filesystem> <functional> <map>
                            <memory> <mutex> <optional> <set> <span> <string> <unordered_map> <vector>)
endfunction()
