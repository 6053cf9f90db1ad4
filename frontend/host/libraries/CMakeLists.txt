# Stand-ins for cuBLAS, cuBLASLt and cuRAND. Eigen is all headers, so it brings no shared library into a user's process.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

warpsim_folder(algebra USES warpsim_sim PRIVATE Eigen3::Eigen)
warpsim_folder(. USES warpsim.frontend.host warpsim.frontend.host.libraries.algebra)
warpsim_folder(blas USES warpsim.frontend.host.libraries)
warpsim_folder(lt USES warpsim.frontend.host.libraries.blas)
warpsim_folder(random USES warpsim.frontend.host.libraries)
foreach(skin blas lt random)
  set_property(GLOBAL APPEND PROPERTY warpsim_skins warpsim.frontend.host.libraries.${skin})
endforeach()

# The time goes into the loops over elements.
foreach(target warpsim.frontend.host.libraries warpsim.frontend.host.libraries.algebra)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
# Left to ask this processor, Eigen would let the sizes of its caches decide the order of sums.
target_compile_definitions(warpsim.frontend.host.libraries.algebra PRIVATE EIGEN_NO_CPUID EIGEN_MPL2_ONLY)
