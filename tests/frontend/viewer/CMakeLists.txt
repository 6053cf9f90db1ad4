# Looked for when the test runs, so that a browser may be installed after the build.
add_test(NAME viewer COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE_DIR:warpsim>/warpsim)
set_tests_properties(viewer PROPERTIES SKIP_RETURN_CODE 77)
