# A project of its own that uses warpsim: the installed one, or with -DWARPSIM_URL=..., one built from that repository.
cmake_minimum_required(VERSION 3.25)
project(warpsim_examples LANGUAGES CXX)

if(WARPSIM_URL)
  include(FetchContent)
  FetchContent_Declare(warpsim GIT_REPOSITORY ${WARPSIM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(warpsim)
elseif(NOT TARGET warpsim::warpsim)
  find_package(warpsim REQUIRED)
endif()
find_package(doctest REQUIRED)

add_executable(kernel_test kernel_test.cpp)
target_link_libraries(kernel_test PRIVATE warpsim::warpsim doctest::doctest)

add_executable(divergence_observer divergence_observer.cpp)
target_link_libraries(divergence_observer PRIVATE warpsim::warpsim)

enable_testing()
add_test(NAME kernel_test COMMAND kernel_test WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME divergence_observer COMMAND divergence_observer WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(divergence_observer PROPERTIES PASS_REGULAR_EXPRESSION "^line 26 split its warp 5 times\n$")
