warpsim_add_tests(uniformity ${CMAKE_CURRENT_SOURCE_DIR} warpsim_sim)
