warpsim_add_tests(warp . warpsim.sim.warp)
