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

# These many small files spend their time in the same headers, so each folder is compiled as one unit.
foreach(folder . hlsl lower ptx spirv)
  file(GLOB group CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} name)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${name})
  list(APPEND shader_sources ${group})
endforeach()
add_library(warpsim_shader STATIC ${shader_sources})
set_target_properties(warpsim_shader PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP EXPORT_COMPILE_COMMANDS OFF)
# Never built: it gives editors and clang-tidy a command for each file.
add_library(warpsim_shader_files OBJECT EXCLUDE_FROM_ALL ${shader_sources})

foreach(target warpsim_shader warpsim_shader_files)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${target} SYSTEM PUBLIC ${SPIRV_HEADERS})
  # Lowering catches std::out_of_range, which the containers of newer Boost releases throw only if asked to.
  target_compile_definitions(${target} PUBLIC SPV_ENABLE_UTILITY_CODE PRIVATE BOOST_CONTAINER_USE_STD_EXCEPTIONS)
  target_link_libraries(${target} PUBLIC warpsim_report PRIVATE warpsim_cuda PNG::PNG)
endforeach()
target_link_libraries(warpsim_cli PUBLIC warpsim_shader)
