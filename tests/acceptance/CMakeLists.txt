# Most cases are built with this machine's compilers.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_program(NVCC nvcc)
if(NOT NVCC)
  set(without_nvcc --no-nvcc)
endif()

foreach(suite kernels counts bugs isa libraries programs shaders verdicts shader-verdicts host-api streams checks hopper)
  add_test(NAME acceptance_${suite} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check --warpsim $<TARGET_FILE:warpsim>
                                            --timeout 120 ${without_nvcc} ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(acceptance_${suite} PROPERTIES LABELS acceptance RUN_SERIAL ON)
endforeach()
