find_package(zstd REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

# Where the runtime libraries and the headers for clang lie, in the build tree and under an install prefix.
set(runtime_folder lib/warpsim)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${runtime_folder})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/${runtime_folder}/include SYMBOLIC)
install(DIRECTORY include DESTINATION ${runtime_folder})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_cuda STATIC ${sources})
target_link_libraries(warpsim_cuda PUBLIC warpsim_report PRIVATE zstd::libzstd_shared PkgConfig::lz4)
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS WARPSIM_RUNTIME_FOLDER="${runtime_folder}")
target_link_libraries(warpsim_cli PUBLIC warpsim_cuda)

add_subdirectory(runtime)
