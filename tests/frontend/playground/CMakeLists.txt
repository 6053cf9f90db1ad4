# Looked for when the test runs, since the default build does not make the playground.
add_test(NAME playground COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE_DIR:warpsim>)
set_tests_properties(playground PROPERTIES SKIP_RETURN_CODE 77)
