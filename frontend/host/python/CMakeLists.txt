warpsim_folder(. USES warpsim.frontend.host)
set_property(GLOBAL APPEND PROPERTY warpsim_skins warpsim.frontend.host.python)

# `warpsim exec` puts this folder on PYTHONPATH.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/startup ${PROJECT_BINARY_DIR}/${runtime_folder}/python SYMBOLIC)
install(DIRECTORY startup/ DESTINATION ${runtime_folder}/python FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
