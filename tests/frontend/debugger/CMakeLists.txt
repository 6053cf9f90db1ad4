find_package(nlohmann_json REQUIRED)
warpsim_add_tests(debugger ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.session nlohmann_json::nlohmann_json)
add_dependencies(test_debugger warpsim)
target_compile_definitions(test_debugger PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                           PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
