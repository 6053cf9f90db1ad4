# The time goes into simulation, so optimising the front end harder only slows the build.
add_compile_options($<${warpsim_is_release}:-O1>)

# The part of report/ that the library needs. Linking it also makes "frontend/..." includable.
set(program_sources ${CMAKE_CURRENT_SOURCE_DIR}/report/json.cpp ${CMAKE_CURRENT_SOURCE_DIR}/report/log.cpp)
file(GLOB sources CONFIGURE_DEPENDS report/*.cpp)
list(REMOVE_ITEM sources ${program_sources})
add_library(warpsim_wording STATIC ${sources})
warpsim_expose_layer(warpsim_wording)
target_link_libraries(warpsim_wording PUBLIC warpsim_sim PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)

add_subdirectory(library)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Each shared library adds to the start-up of every run.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

add_library(warpsim_report STATIC ${program_sources})
target_link_libraries(warpsim_report PUBLIC warpsim_wording fmt::fmt PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
set_source_files_properties(report/json.cpp cli/main.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPSIM_VERSION="${PROJECT_VERSION}")

# All of the program but main(), so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(warpsim_cli STATIC ${sources})
target_link_libraries(warpsim_cli PUBLIC warpsim_report PRIVATE Boost::program_options)

add_executable(warpsim cli/main.cpp)
target_link_libraries(warpsim PRIVATE warpsim_cli)

# A folder joins the program with target_link_libraries(warpsim_cli PUBLIC ITS_LIBRARY).
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER parts EXCLUDE REGEX "/library/CMakeLists.txt$")
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
