# What is loaded into users' programs. See docs/exec.md.
#
# - libwarpsim_runtime.so holds the simulator, and every function of NVIDIA's that we implement.
# - The stand-ins have the names of NVIDIA's libraries, and hold placeholders for their functions.
# - libwarpsim_audit.so leads each call to the runtime, or to a refusal.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${runtime_folder})
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# None may need a shared library other than glibc's: the program may have another version of it. Each also stays
# loaded, since our threads and patched code outlast a dlclose.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--as-needed,--exclude-libs=ALL,-z,nodelete)

function(warpsim_ship target)
  install(TARGETS ${target} LIBRARY DESTINATION ${runtime_folder})
  add_dependencies(warpsim ${target})
endfunction()

warpsim_folder(. USES warpsim.frontend.host)
warpsim_folder(replacements USES warpsim_sim SEPARATE)
get_property(skins GLOBAL PROPERTY warpsim_skins)
list(APPEND skins warpsim.frontend.host.loader warpsim.frontend.host.loader.replacements)
list(TRANSFORM skins REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(warpsim_runtime SHARED ${objects})
# The folders name the shared forms of these two. Taking each part's code from the archives first leaves those unused.
find_library(lz4_archive liblz4.a HINTS ${liblz4_LIBRARY_DIRS} REQUIRED)
target_link_libraries(warpsim_runtime PRIVATE zstd::libzstd_static ${lz4_archive} ${skins})
target_link_options(warpsim_runtime PRIVATE LINKER:-uZSTD_createCCtx,-uZSTD_createDCtx,-uZSTD_isError,-uLZ4_decompress_safe)
target_link_options(warpsim_runtime PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                            LINKER:--wrap=__cxa_atexit,-Bsymbolic-functions,--no-undefined)
warpsim_ship(warpsim_runtime)

# warpsim_stand_in(LIBRARY VERSION...)
#
# names/LIBRARY.txt lists all functions of NVIDIA's library, as `nm -D` does for its versions, and the stand-in defines
# a placeholder for each. Whether the runtime has a function is found out when it is called, so implementing one needs
# no change here.
function(warpsim_stand_in library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS names/${library}.txt)
  file(READ names/${library}.txt names)
  string(REGEX REPLACE "([^ \n]+)" "WARPSIM_PLACEHOLDER(\\1)" placeholders "${names}")
  file(CONFIGURE OUTPUT ${library}/placeholders.inc CONTENT "${placeholders}")
  add_library(warpsim_${library}_names OBJECT stand_in/placeholders.cpp)
  target_include_directories(warpsim_${library}_names PRIVATE ${headers} ${CMAKE_CURRENT_BINARY_DIR}/${library})

  foreach(version ${ARGN})
    set(target warpsim_${library}${version})
    set(soname lib${library}.so.${version})
    add_library(${target} SHARED)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${soname} PREFIX "" SUFFIX "")
    target_link_libraries(${target} PRIVATE warpsim_${library}_names warpsim_runtime)
    # Except from the driver, programs ask for symbols whose version is named after the library.
    if(NOT library STREQUAL cuda)
      file(CONFIGURE OUTPUT ${soname}.map CONTENT "${soname} { global: cu*; __cuda*; local: *; };\n")
      target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${soname}.map)
    endif()
    warpsim_ship(${target})
    string(APPEND sonames "\"${soname}\", ")
  endforeach()

  # For `-l` and dlopen. Only the runtime's versions differ, so there the toolkit must say which is meant.
  if(NOT library STREQUAL cudart)
    file(CREATE_LINK ${soname} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${library}.so SYMBOLIC)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${library}.so DESTINATION ${runtime_folder})
    string(APPEND sonames "\"lib${library}.so\", ")
  endif()
  string(REPLACE "\n" " " names "${names}")
  set(name_lists "${name_lists}inline constexpr std::string_view ${library}_names = \"${names}\";\n" PARENT_SCOPE)
  set(sonames "${sonames}" PARENT_SCOPE)
endfunction()

get_property(headers GLOBAL PROPERTY warpsim.frontend.host.loader.root)
warpsim_stand_in(cuda 1)
warpsim_stand_in(cudart 12 13)
warpsim_stand_in(cublas 12 13)
warpsim_stand_in(cublasLt 12 13)
warpsim_stand_in(curand 10)
foreach(version 12 13)
  target_sources(warpsim_cudart${version} PRIVATE ../cudart/versioned.cpp)
  target_compile_definitions(warpsim_cudart${version} PRIVATE CUDART_VERSION=${version}000)
  target_include_directories(warpsim_cudart${version}
                             PRIVATE $<TARGET_PROPERTY:warpsim.frontend.host.cudart,INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()

warpsim_folder(audit EXCEPT ".*")
configure_file(audit/stand_in_names.h.in stand_in_names.h)
file(GLOB sources CONFIGURE_DEPENDS audit/*.cpp)
add_library(warpsim_audit MODULE ${sources} elf_file.cpp)
target_include_directories(warpsim_audit PRIVATE ${headers} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warpsim_audit PRIVATE warpsim.frontend.host.loader.audit ${CMAKE_DL_LIBS})
# It is in every process, so it should load fast. A sanitizer cannot run in an auditor's namespace.
target_compile_options(warpsim_audit PRIVATE -fno-sanitize=all)
target_link_options(warpsim_audit PRIVATE -fno-sanitize=all LINKER:--gc-sections,--no-undefined
                                          LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/audit/exports.map)
warpsim_ship(warpsim_audit)
