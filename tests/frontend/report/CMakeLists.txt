find_package(nlohmann_json REQUIRED)
warpsim_add_tests(report ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.report.formats warpsim_test_harness nlohmann_json::nlohmann_json)
