# The program, the library and the manual. The CUDA runtime, the examples and the man page have rules in their folders.
include(CMakePackageConfigHelpers)

# The program finds the rest from its own place, so this folder is not a setting.
install(TARGETS warpsim DESTINATION bin)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/library DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/warpsim)
install(TARGETS warpsim_session warpsim_library warpsim_wording warpsim_sim warpsim_isa EXPORT warpsim
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${header_folder})
install(DIRECTORY frontend/library/include/ TYPE INCLUDE)
install(FILES frontend/compiler_options.h frontend/request.h DESTINATION ${header_folder}/frontend)
file(GLOB isa_headers CONFIGURE_DEPENDS isa/*.h isa/*.def)
install(FILES ${isa_headers} DESTINATION ${header_folder}/isa)
install(FILES isa/ptx/parser.h isa/ptx/printer.h DESTINATION ${header_folder}/isa/ptx)
file(GLOB sim_headers CONFIGURE_DEPENDS sim/*.h sim/*.def)
install(FILES ${sim_headers} DESTINATION ${header_folder}/sim)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpsim)
install(EXPORT warpsim NAMESPACE warpsim:: FILE warpsim-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(warpsim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/warpsim-config.cmake ${PROJECT_BINARY_DIR}/warpsim-config-version.cmake
        DESTINATION ${config_folder})
