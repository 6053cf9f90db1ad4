find_package(zstd REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

warpsim_add_tests(cuda ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.host zstd::libzstd_shared PkgConfig::lz4)
add_dependencies(test_cuda warpsim)
target_compile_definitions(test_cuda PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                             PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
# In a sanitized build, programs that are not instrumented load a runtime library that is, and one crashes on purpose.
set_tests_properties(cuda PROPERTIES ENVIRONMENT ASAN_OPTIONS=verify_asan_link_order=0:handle_segv=0)
# These build programs with this machine's compilers. Those cannot load a runtime for another architecture.
if(CMAKE_CROSSCOMPILING)
  set_source_files_properties(endings_test.cpp explore_test.cpp host_api_test.cpp launch_window_test.cpp programs_test.cpp
                              sources_test.cpp stream_oracle_test.cpp streams_test.cpp textures_test.cpp
                              PROPERTIES HEADER_FILE_ONLY ON)
endif()
