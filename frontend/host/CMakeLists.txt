warpsim_folder(base USES warpsim.frontend warpsim.frontend.support PRIVATE ${CMAKE_DL_LIBS})
warpsim_folder(memory USES warpsim.frontend.host.base warpsim.frontend.lang.cuda)
warpsim_folder(code USES warpsim.frontend.host.base warpsim.frontend.report PRIVATE PkgConfig::liblz4 zstd::libzstd_shared)
warpsim_folder(order USES warpsim.frontend.host.base)
warpsim_folder(connection USES warpsim.frontend.host.memory warpsim.frontend.host.code warpsim.frontend.host.order
                               warpsim.frontend.session.attended warpsim.frontend.session.channel)
warpsim_folder(. USES warpsim.frontend.host.connection)

# A skin is a folder that gives the layer above the functions of one of NVIDIA's libraries. It adds its target to the
# property `warpsim_skins`, and the loader links them all.
include_directories(SYSTEM ../lang/cuda/include)
warpsim_folder(cudart USES warpsim.frontend.host EXCEPT versioned.cpp)
warpsim_folder(driver USES warpsim.frontend.host.cudart PRIVATE ${CMAKE_DL_LIBS})
set_property(GLOBAL APPEND PROPERTY warpsim_skins warpsim.frontend.host.cudart warpsim.frontend.host.driver)
file(GLOB skins CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM skins REPLACE /CMakeLists.txt "")
list(REMOVE_ITEM skins loader)
foreach(folder ${skins} loader)
  add_subdirectory(${folder})
endforeach()
