warpsim_add_tests(library ${CMAKE_CURRENT_SOURCE_DIR} warpsim::session warpsim.frontend.support)
add_dependencies(test_library warpsim)
target_compile_definitions(test_library PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                                PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/library examples)
