find_package(nlohmann_json REQUIRED)
warpsim_add_tests(report ${CMAKE_CURRENT_SOURCE_DIR} warpsim_report nlohmann_json::nlohmann_json)
