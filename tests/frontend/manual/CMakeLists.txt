if(NOT TARGET warpsim_manual_files)
  return()
endif()
warpsim_add_tests(manual ${CMAKE_CURRENT_SOURCE_DIR} warpsim.frontend.cli)
add_dependencies(test_manual warpsim warpsim_manual_files)
target_compile_definitions(test_manual PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:warpsim>"
                                               PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
