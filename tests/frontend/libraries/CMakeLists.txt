# These build programs with this machine's compilers. Those cannot load a runtime for another architecture.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
warpsim_add_tests(libraries ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.support)
add_dependencies(test_libraries warpsim)
target_compile_definitions(test_libraries PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                                  PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
# In a sanitized build, programs that are not instrumented load a runtime library that is.
set_tests_properties(libraries PROPERTIES ENVIRONMENT ASAN_OPTIONS=verify_asan_link_order=0)
