find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET GLOBAL libedit)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_debugger STATIC ${sources})
target_link_libraries(warpsim_debugger PUBLIC warpsim_trace PRIVATE PkgConfig::libedit)
target_link_libraries(warpsim_cli PUBLIC warpsim_debugger)
