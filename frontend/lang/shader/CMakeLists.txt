find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

# The headers have no function that names an opcode, so messages look names up in the enumerators' own lines.
set(enumerators "")
foreach(header spirv.hpp GLSL.std.450.h)
  file(STRINGS ${SPIRV_HEADERS}/spirv/unified1/${header} lines
       REGEX "^ +(Op|Capability|BuiltIn|ExecutionModel|StorageClass|Dim|ImageFormat|GLSLstd450)[A-Za-z0-9_]+ = [0-9]+,")
  string(APPEND enumerators "${lines}")
endforeach()
file(CONFIGURE OUTPUT spirv_enumerators.inc CONTENT "R\"(@enumerators@)\"\n" @ONLY)

add_library(warpsim_spirv_headers INTERFACE)
target_include_directories(warpsim_spirv_headers SYSTEM INTERFACE ${SPIRV_HEADERS} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(warpsim_spirv_headers INTERFACE SPV_ENABLE_UTILITY_CODE)
# Lowering catches std::out_of_range, which the containers of newer Boost releases throw only if asked to.
add_compile_definitions(BOOST_CONTAINER_USE_STD_EXCEPTIONS)

set(shader warpsim.frontend.lang.shader)
warpsim_folder(spirv USES warpsim.frontend.support warpsim_spirv_headers)
warpsim_folder(source USES ${shader}.spirv)
warpsim_folder(hlsl USES ${shader}.source)
warpsim_folder(. USES ${shader}.hlsl)
warpsim_folder(ptx USES ${shader}.spirv)
warpsim_folder(lower USES ${shader}.hlsl ${shader}.ptx warpsim.frontend.report)
