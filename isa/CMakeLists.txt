add_compile_options($<${warpsim_is_release}:-O2>)

warpsim_share_precompiled_headers(warpsim_isa_headers)
warpsim_folder(.)
warpsim_folder(ptx USES warpsim.isa)
warpsim_folder(analysis USES warpsim.isa)
warpsim_folder(symbols USES warpsim.isa.ptx)

set(folders warpsim.isa warpsim.isa.ptx warpsim.isa.analysis warpsim.isa.symbols)
warpsim_archive(warpsim_isa FOLDERS ${folders} OFFERS ${folders})
target_link_libraries(warpsim_isa PRIVATE fmt::fmt)
