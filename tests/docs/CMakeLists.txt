# The manual's commands build programs with this machine's compilers.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
warpsim_add_tests(docs ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.cli)
add_dependencies(test_docs warpsim)
target_compile_definitions(test_docs PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                             PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
# In a sanitized build, the manual's programs are not instrumented and load a runtime library that is.
set_tests_properties(docs PROPERTIES ENVIRONMENT ASAN_OPTIONS=verify_asan_link_order=0)
