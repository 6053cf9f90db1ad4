add_library(warpsim_test_harness STATIC harness/harness.cpp)
target_link_libraries(warpsim_test_harness PUBLIC warpsim_sim warpsim_test_main)

warpsim_add_tests(sim . warpsim_test_harness)
warpsim_add_tests(checkers check warpsim_test_harness warpsim.sim.check.race)
