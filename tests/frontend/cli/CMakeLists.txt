warpsim_add_tests(cli ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.cli)
add_dependencies(test_cli warpsim)
target_compile_definitions(test_cli PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                            PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
