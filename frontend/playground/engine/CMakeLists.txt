# warpsim as WebAssembly: the folders that run one kernel, with platform.cpp in place of what a web page lacks.
cmake_minimum_required(VERSION 3.25)
project(warpsim_engine LANGUAGES C CXX)

set(LIBRARY_SOURCES "" CACHE PATH "Holds the sources of boost, simdjson and libzstd")
file(REAL_PATH ../../.. root)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The native build checks the warnings. Here a size has 32 bits, and the page's limits keep every size within them.
add_compile_options(-O2 -msimd128 -fwasm-exceptions -w -Wno-c++11-narrowing
                    -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_definitions(NDEBUG _GNU_SOURCE FMT_HEADER_ONLY SPV_ENABLE_UTILITY_CODE WARPSIM_VERSION="playground"
                        BOOST_CONTAINER_USE_STD_EXCEPTIONS BOOST_NO_CXX98_FUNCTION_BASE)

# The system's other headers are for another C library, so only these are offered.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(name boost fmt nlohmann simdjson.h spdlog spirv zstd.h)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
include_directories(${root} ${PROJECT_BINARY_DIR}/include ${NATIVE_BUILD}/frontend/lang/shader)

file(GLOB zstd ${LIBRARY_SOURCES}/libzstd/lib/common/*.c ${LIBRARY_SOURCES}/libzstd/lib/*compress/*.c)
add_library(zstd STATIC ${zstd})
target_compile_definitions(zstd PRIVATE ZSTD_NO_INLINE)
target_compile_options(zstd PRIVATE -Os)
file(GLOB program_options ${LIBRARY_SOURCES}/boost/libs/program_options/src/*.cpp)
add_library(program_options STATIC ${program_options})
set_target_properties(program_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(simdjson STATIC ${LIBRARY_SOURCES}/simdjson/singleheader/simdjson.cpp)

file(GLOB own CONFIGURE_DEPENDS *.cpp)
add_executable(engine ${own} ${NATIVE_BUILD}/frontend/viewer/page_template.cpp)
target_link_libraries(engine PRIVATE zstd program_options simdjson)
target_precompile_headers(engine PRIVATE platform.h <algorithm> <array> <atomic> <cmath> <deque> <filesystem>
                          <functional> <map> <memory> <mutex> <optional> <set> <span> <string> <unordered_map> <vector>
                          <fmt/format.h>)
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}/isa/*.cpp ${root}/sim/*.cpp
     ${root}/frontend/course/*.cpp ${root}/frontend/data/*.cpp ${root}/frontend/lang/*.cpp ${root}/frontend/report/*.cpp
     ${root}/frontend/session/*.cpp ${root}/frontend/support/*.cpp ${root}/frontend/trace/*.cpp ${root}/frontend/viewer/*.cpp)
# What platform.cpp replaces, and what only whole programs need.
foreach(left_out "sim/memory/pages" "sim/run/(workers|thread_limit)" "data/picture" "lang/cuda" "attended/editor"
                 "session/(channel|program)/" "support/(capture|child_watch|descendants|process|redirection|repeatable)"
                 "trace/(diff|listing|perfetto)")
  list(FILTER sources EXCLUDE REGEX ${left_out})
endforeach()
foreach(name command_line config config_file options run_command)
  list(APPEND sources frontend/cli/${name}.cpp)
endforeach()

# As in the native build, a folder is compiled as one unit, unless its files are each large.
foreach(source ${sources})
  target_sources(engine PRIVATE ${root}/${source})
  cmake_path(GET source PARENT_PATH folder)
  if(NOT source MATCHES "exec/compute/|trace/(event_|reader|touches)")
    string(REPLACE / _ group ${folder})
    set_source_files_properties(${root}/${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()

# conda-forge's binaryen is too old to link at more than -O1.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions --no-entry -Wl,--strip-all
  -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=worker,node -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB -Wl,--stack-first
  -sEXPORTED_FUNCTIONS=_warpsim_answer,_free -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString,stringToNewUTF8
  --js-library=${PROJECT_SOURCE_DIR}/imports.js)
set_target_properties(engine PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/imports.js)
