find_package(simdjson REQUIRED)
find_package(zstd REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_trace STATIC ${sources})
target_link_libraries(warpsim_trace PUBLIC warpsim_report
                      PRIVATE simdjson::simdjson zstd::libzstd_shared nlohmann_json::nlohmann_json)
# These run once for each of millions of lines.
set_source_files_properties(event_writer.cpp event_parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>
                            SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(warpsim_cli PUBLIC warpsim_trace)
