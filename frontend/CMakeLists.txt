# Each shared library adds to the start-up of every run.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# The time goes into simulation, so optimising the front end harder only slows the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

# Linking this also makes "frontend/..." includable.
file(GLOB sources CONFIGURE_DEPENDS report/*.cpp)
add_library(warpsim_report STATIC ${sources})
warpsim_expose_layer(warpsim_report)
target_link_libraries(warpsim_report PUBLIC warpsim_sim fmt::fmt PRIVATE Boost::headers nlohmann_json::nlohmann_json
                      spdlog::spdlog)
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
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
