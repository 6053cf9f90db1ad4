warpsim_add_tests(isa ${CMAKE_CURRENT_SOURCE_DIR} warpsim_isa)
