# The playground is a project of its own, in engine/, which `./bootstrap playground` builds with Emscripten.
# This target is never built: it gives editors and clang-tidy a command for each of its files.
file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp)
add_library(warpsim.frontend.playground.files OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(warpsim.frontend.playground.files PRIVATE ${PROJECT_SOURCE_DIR})
