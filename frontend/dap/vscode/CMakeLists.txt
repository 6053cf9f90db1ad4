# VS Code installs a zip file with the extension in a folder of that name.
set(package ${PROJECT_BINARY_DIR}/warpsim.vsix)
configure_file(package.json extension/package.json @ONLY)
configure_file(extension.js extension/extension.js COPYONLY)
add_custom_command(OUTPUT ${package} COMMAND ${CMAKE_COMMAND} -E tar cf ${package} --format=zip extension
                   DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/extension/package.json extension.js)
add_custom_target(warpsim_vscode DEPENDS ${package})
add_dependencies(warpsim warpsim_vscode)
install(FILES ${package} DESTINATION ${CMAKE_INSTALL_DATADIR}/warpsim)
