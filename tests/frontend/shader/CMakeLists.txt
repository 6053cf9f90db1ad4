warpsim_add_tests(shader ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.lang)
