# Only `pip install` builds this folder.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(warpsim_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(warpsim_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(warpsim_python PRIVATE warpsim.frontend.cli)
