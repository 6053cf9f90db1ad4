find_package(doctest REQUIRED)

# Tests spend their time in the libraries, so optimising them only slows the build.
add_compile_options(-O0)
add_library(warpsim_test_main STATIC main.cpp)
target_link_libraries(warpsim_test_main PUBLIC doctest::doctest fmt::fmt)
target_compile_definitions(warpsim_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(warpsim_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# One test program from the sources of `folder`, linked to the libraries that follow.
function(warpsim_add_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE warpsim_test_main ${ARGN})
  list(LENGTH sources count)
  if(count GREATER 4)
    warpsim_precompile_headers(test_${name})
  endif()
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM suites ${CMAKE_CURRENT_LIST_FILE})
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Tests start `warpsim` from a shell. In a cross build that name goes to a script, which starts the emulator.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set_target_properties(warpsim PROPERTIES OUTPUT_NAME warpsim-${CMAKE_SYSTEM_PROCESSOR})
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/warpsim
       CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:warpsim>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
