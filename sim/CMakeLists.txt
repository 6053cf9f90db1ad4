# Registers and memory are bytes that instructions view as any type, and every rounding is the kernel's to ask for.
add_compile_options(-fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
# g++ 12 does not see that a small_vector that is moved fits its own inline storage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
# Telling a fuzzer each comparison of the lane loops would take a third of its time, and teach it nothing.
add_compile_options($<$<CONFIG:Fuzz>:-fno-sanitize-coverage=trace-cmp>)

warpsim_share_precompiled_headers(warpsim_sim_headers <cmath>)
warpsim_folder(. USES warpsim_isa)
warpsim_folder(base USES warpsim.sim)
warpsim_folder(memory USES warpsim.sim.base)
warpsim_folder(ir USES warpsim.sim.memory)
warpsim_folder(warp USES warpsim.sim.ir)
warpsim_folder(block USES warpsim.sim.warp)

warpsim_folder(exec USES warpsim.sim.block)
warpsim_folder(exec/compute USES warpsim.sim.exec SEPARATE)
warpsim_folder(exec/memory USES warpsim.sim.exec.compute)
warpsim_folder(exec/matrix USES warpsim.sim.exec.memory)
warpsim_folder(exec/bulk USES warpsim.sim.exec.memory)
warpsim_folder(exec/sync USES warpsim.sim.exec.memory)
warpsim_folder(exec/libc USES warpsim.sim.exec.memory)
warpsim_folder(exec/texture USES warpsim.sim.exec.memory)

warpsim_folder(decode/passes USES warpsim.sim.ir)
warpsim_folder(decode USES warpsim.sim.decode.passes warpsim.sim.exec.matrix warpsim.sim.exec.sync warpsim.sim.exec.libc
                           warpsim.sim.exec.texture warpsim.sim.exec.bulk)

# Checkers see the block, but no handler and no other checker.
file(GLOB checkers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/check check/*)
foreach(checker ${checkers})
  warpsim_folder(check/${checker} USES warpsim.sim.block)
endforeach()
list(TRANSFORM checkers PREPEND warpsim.sim.check.)

warpsim_folder(run USES warpsim.sim.decode ${checkers} PRIVATE TBB::tbb)
# An object of its own, which a library that may not need TBB can replace.
set_source_files_properties(run/workers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

get_directory_property(folders BUILDSYSTEM_TARGETS)
list(FILTER folders EXCLUDE REGEX "(\\.sim|\\.files|_headers)$")
warpsim_archive(warpsim_sim FOLDERS ${folders} OFFERS warpsim.sim)
target_link_libraries(warpsim_sim PUBLIC warpsim_isa PRIVATE TBB::tbb fmt::fmt)
