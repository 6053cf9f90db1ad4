# The tools are looked for when a test runs, so that a browser may be installed after the build.
foreach(name viewer viewer_truth viewer_use)
  add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE_DIR:warpsim>/warpsim
                                ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.mjs)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
