# Never built: `compare` compiles these itself. The target gives editors and clang-tidy a command for each file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_bench_files OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(warpsim_bench_files PRIVATE host)
target_include_directories(warpsim_bench_files SYSTEM PRIVATE ../frontend/lang/cuda/include)
