set(loader ${PROJECT_SOURCE_DIR}/frontend/host/loader)

warpsim_add_tests(loader ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.host.loader.audit warpsim.frontend.host.loader)
target_sources(test_loader PRIVATE ${loader}/audit/jumps.cpp ${loader}/audit/nvcc.cpp ${loader}/audit/restart.cpp
                                   ${loader}/replacements/workers.cpp)
add_dependencies(test_loader warpsim)
target_compile_definitions(test_loader PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                               PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
# In a sanitized build, programs that are not instrumented load a runtime library that is.
set_tests_properties(loader PROPERTIES ENVIRONMENT ASAN_OPTIONS=verify_asan_link_order=0)
# These build programs with this machine's compilers. Those cannot load a runtime for another architecture.
if(CMAKE_CROSSCOMPILING)
  set_source_files_properties(binding_test.cpp building_test.cpp toolkit_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
