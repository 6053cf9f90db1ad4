warpsim_folder(. USES warpsim.frontend.host.driver)
set_property(GLOBAL APPEND PROPERTY warpsim_skins warpsim.frontend.host.tensor_maps)
