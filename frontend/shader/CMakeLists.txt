find_package(PNG REQUIRED)
find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

# The headers have no function that names an opcode, so messages look names up in the enumerators' own lines.
set(enumerators "")
foreach(header spirv.hpp GLSL.std.450.h)
  file(STRINGS ${SPIRV_HEADERS}/spirv/unified1/${header} lines
       REGEX "^ +(Op|Capability|BuiltIn|ExecutionModel|StorageClass|Dim|ImageFormat|GLSLstd450)[A-Za-z0-9_]+ = [0-9]+,")
  string(APPEND enumerators "${lines}")
endforeach()
file(CONFIGURE OUTPUT spirv_enumerators.inc CONTENT "R\"(@enumerators@)\"\n" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpsim_shader STATIC ${sources})
target_include_directories(warpsim_shader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(warpsim_shader SYSTEM PUBLIC ${SPIRV_HEADERS})
target_compile_definitions(warpsim_shader PUBLIC SPV_ENABLE_UTILITY_CODE)
target_link_libraries(warpsim_shader PUBLIC warpsim_report PRIVATE warpsim_cuda PNG::PNG)
target_link_libraries(warpsim_cli PUBLIC warpsim_shader)
