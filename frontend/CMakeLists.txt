# The time goes into simulation, so optimising the front end harder only slows the build.
add_compile_options($<${warpsim_is_release}:-O1>)

# Where the runtime libraries and the headers for clang lie, in the build tree and under an install prefix.
set(runtime_folder lib/warpsim)
add_compile_definitions(WARPSIM_RUNTIME_FOLDER="${runtime_folder}" WARPSIM_VERSION="${PROJECT_VERSION}")

warpsim_share_precompiled_headers(warpsim_frontend_headers <fmt/format.h>)

# What `warpsim::warpsim` is made of. It needs no packages but fmt, TBB and Boost's headers.
warpsim_folder(. USES warpsim_sim)
warpsim_folder(support USES warpsim_sim)
warpsim_folder(report USES warpsim.frontend.support)
warpsim_folder(lang/cuda USES warpsim.frontend warpsim.frontend.report)
warpsim_folder(session/core USES warpsim.frontend.report)
warpsim_folder(library USES warpsim.frontend.lang.cuda warpsim.frontend.session.core warpsim_library_headers)

add_library(warpsim_library_headers INTERFACE)
target_include_directories(warpsim_library_headers INTERFACE library/include)
set_property(GLOBAL PROPERTY warpsim_library_headers.root ${CMAKE_CURRENT_SOURCE_DIR}/library/include)

warpsim_archive(warpsim_wording FOLDERS warpsim.frontend.support warpsim.frontend.report)
target_link_libraries(warpsim_wording PUBLIC warpsim_sim PRIVATE fmt::fmt)
warpsim_archive(warpsim_library FOLDERS warpsim.frontend.library warpsim.frontend.lang.cuda warpsim.frontend.session.core
                OFFERS warpsim.frontend warpsim_library_headers)
target_link_libraries(warpsim_library PUBLIC warpsim_sim PRIVATE warpsim_wording fmt::fmt)
set_target_properties(warpsim_library PROPERTIES OUTPUT_NAME warpsim EXPORT_NAME warpsim)
add_library(warpsim::warpsim ALIAS warpsim_library)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Each shared library adds to the start-up of every run, but Debian's archive cannot go into the Python module.
if(NOT SKBUILD)
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost REQUIRED COMPONENTS program_options)
foreach(package nlohmann_json PkgConfig PNG simdjson spdlog zstd)
  find_package(${package} REQUIRED)
endforeach()
foreach(package libdw libedit libelf liblz4)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

warpsim_folder(report/formats USES warpsim.frontend.report PRIVATE nlohmann_json::nlohmann_json)
warpsim_folder(data USES warpsim.frontend.support PRIVATE PNG::PNG)
warpsim_folder(dwarf USES warpsim.frontend.support PRIVATE PkgConfig::libdw PkgConfig::libelf)
add_subdirectory(lang/shader)
warpsim_folder(lang USES warpsim.frontend.dwarf warpsim.frontend.data warpsim.frontend.lang.cuda warpsim.frontend.lang.shader warpsim.frontend.lang.shader.lower)
warpsim_folder(inspect USES warpsim.frontend.lang)

warpsim_folder(trace USES warpsim.frontend.data warpsim.frontend.report.formats
               PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson zstd::libzstd_shared)
# These run once for each of millions of lines.
set_source_files_properties(trace/event_writer.cpp trace/event_parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>
                            SKIP_PRECOMPILE_HEADERS ON)
# Reading is compiled apart, so that the runtime library, which only writes, does not need simdjson.
file(GLOB trace_sources CONFIGURE_DEPENDS trace/*.cpp)
list(FILTER trace_sources EXCLUDE REGEX "/event_[a-z]+.cpp$")
set_source_files_properties(${trace_sources} PROPERTIES UNITY_GROUP writing)
set_source_files_properties(trace/diff.cpp trace/listing.cpp trace/perfetto.cpp trace/reader.cpp trace/touches.cpp
                            PROPERTIES UNITY_GROUP reading)
set_target_properties(warpsim.frontend.trace PROPERTIES UNITY_BUILD_MODE GROUP)
add_subdirectory(viewer)

warpsim_folder(debugger/model USES warpsim.frontend.trace)
warpsim_folder(debugger USES warpsim.frontend.debugger.model PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# libedit is opened by its soname, and only for a prompt at a terminal.
list(GET libedit_LINK_LIBRARIES 0 libedit_file)
file(REAL_PATH ${libedit_file} libedit_file)
string(REGEX MATCH "libedit\\.so\\.[0-9]+" libedit_soname ${libedit_file})
file(CONFIGURE OUTPUT libedit/libedit_soname.h CONTENT "constexpr const char* libedit_soname = \"${libedit_soname}\";\n")
target_include_directories(warpsim.frontend.debugger PRIVATE ${libedit_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR}/libedit)

warpsim_folder(session/channel USES warpsim.frontend warpsim.frontend.session.core PRIVATE nlohmann_json::nlohmann_json)
warpsim_folder(session/attended USES warpsim.frontend.session.channel warpsim.frontend.debugger)
warpsim_folder(session/outputs USES warpsim.frontend.lang warpsim.frontend.viewer)
warpsim_folder(session/program USES warpsim.frontend.session.attended warpsim.frontend.session.channel
                                    warpsim.frontend.session.outputs PRIVATE PkgConfig::libdw)
warpsim_folder(session USES warpsim.frontend.session.program)

# It is a shared library, so that its users need none of the packages above.
add_library(warpsim_session SHARED library/run/run.cpp)
target_link_libraries(warpsim_session PRIVATE warpsim.frontend.session INTERFACE warpsim_library)
target_include_directories(warpsim_session PRIVATE library/include)
set_target_properties(warpsim_session PROPERTIES EXPORT_NAME session SOVERSION ${PROJECT_VERSION})
add_library(warpsim::session ALIAS warpsim_session)

warpsim_folder(dap USES warpsim.frontend.session.channel PRIVATE nlohmann_json::nlohmann_json)
warpsim_folder(course USES warpsim.frontend.session PRIVATE Boost::program_options)
warpsim_folder(cli USES warpsim.frontend.course warpsim.frontend.inspect warpsim.frontend.dap PRIVATE Boost::program_options spdlog::spdlog
               EXCEPT main.cpp)
add_executable(warpsim cli/main.cpp)
target_link_libraries(warpsim PRIVATE warpsim.frontend.cli)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${runtime_folder})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/lang/cuda/include ${PROJECT_BINARY_DIR}/${runtime_folder}/include SYMBOLIC)
install(DIRECTORY lang/cuda/include DESTINATION ${runtime_folder})
add_subdirectory(host)
add_subdirectory(manual)
add_subdirectory(playground)
add_subdirectory(dap/vscode)
if(SKBUILD)
  add_subdirectory(python)
endif()
