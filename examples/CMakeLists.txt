# `warpsim learn` looks for the lessons here, under the build tree or the install prefix.
set(data_folder share/warpsim)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data_folder})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/${data_folder}/examples SYMBOLIC)

file(GLOB kernels CONFIGURE_DEPENDS *.cu *.ptx *.cfg)
install(FILES ${kernels} DESTINATION ${data_folder}/examples)
install(DIRECTORY lessons DESTINATION ${data_folder}/examples)
