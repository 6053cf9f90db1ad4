# `cpack` makes a Debian package and a tarball of all that is installed.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME warpsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "warpsim runs PTX, CUDA programs and compute shaders on the CPU. It finds races,
deadlocks, uninitialised values and bad addresses, and shows what every lane did.
The package includes lessons on divergence and a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian-layout.cmake)

# The maintainer is whoever builds the package.
if(NOT CPACK_PACKAGE_CONTACT)
  foreach(field name email)
    execute_process(COMMAND git config user.${field} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                    OUTPUT_VARIABLE git_${field} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endforeach()
  set(CPACK_PACKAGE_CONTACT "the warpsim authors")
  if(git_name AND git_email)
    set(CPACK_PACKAGE_CONTACT "${git_name} <${git_email}>")
  endif()
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The debugger loads this one when it first shows a prompt.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libedit2)
# PTX needs none of these. In order: CUDA source, shaders, and linking the library.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, glslang-tools, spirv-tools, libfmt-dev, libtbb-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++, graphviz")
include(CPack)
