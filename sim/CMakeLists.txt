file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_sim STATIC ${sources})
warpsim_expose_layer(warpsim_sim)
target_link_libraries(warpsim_sim PUBLIC warpsim_isa PRIVATE TBB::tbb fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
# Registers and memory are bytes that instructions view as any type, and every rounding is the kernel's to ask for.
target_compile_options(warpsim_sim PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
# g++ 12 does not see that a small_vector that is moved fits its own inline storage.
target_compile_options(warpsim_sim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
