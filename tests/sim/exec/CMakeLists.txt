warpsim_add_tests(exec ${CMAKE_CURRENT_SOURCE_DIR} warpsim_test_harness warpsim.sim.decode)
target_compile_definitions(test_exec PRIVATE WARPSIM_INSTRUCTIONS_PAGE="${PROJECT_SOURCE_DIR}/docs/instructions.md")
