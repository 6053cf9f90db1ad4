# Run by cpack on the staged files. Debian wants man pages compressed, and the licence under the name `copyright`.
if(CPACK_GENERATOR STREQUAL DEB)
  set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
  file(COPY_FILE "${share}/doc/warpsim/LICENSE" "${share}/doc/warpsim/copyright")
  file(GLOB_RECURSE pages "${share}/man/*")
  foreach(page ${pages})
    execute_process(COMMAND gzip -9n "${page}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
