include(GNUInstallDirs)

# The generator reads the program's own table of commands, so a cross build needs an emulator to run it.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Without CMAKE_CROSSCOMPILING_EMULATOR, the man page and shell completion are left out")
  return()
endif()

warpsim_folder(. USES warpsim.frontend.cli EXCEPT main.cpp)
add_executable(warpsim_manual main.cpp)
target_link_libraries(warpsim_manual PRIVATE warpsim.frontend.manual)

set(folder ${PROJECT_BINARY_DIR}/manual)
set(files ${folder}/warpsim.1 ${folder}/warpsim.bash ${folder}/_warpsim ${folder}/warpsim.fish)
file(MAKE_DIRECTORY ${folder})
file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/lessons/*/lesson.md)
add_custom_command(OUTPUT ${files} COMMAND warpsim_manual ${folder} DEPENDS warpsim_manual ${lessons} VERBATIM)
add_custom_target(warpsim_manual_files ALL DEPENDS ${files})

install(FILES ${folder}/warpsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${folder}/warpsim.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME warpsim)
install(FILES ${folder}/_warpsim DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${folder}/warpsim.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
