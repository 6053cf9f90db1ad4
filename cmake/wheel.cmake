# What `pip install` puts into the package's folder: an installation that needs no library beyond those of C and C++.
set(bundle lib/bundled)
# Unlike RUNPATH, RPATH also serves the bundled libraries' own dependencies.
foreach(target warpsim warpsim_python)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
set_target_properties(warpsim PROPERTIES INSTALL_RPATH $ORIGIN/../${bundle})
set_target_properties(warpsim_python PROPERTIES INSTALL_RPATH $ORIGIN/${bundle})
install(TARGETS warpsim DESTINATION bin)
install(TARGETS warpsim_python DESTINATION .)

# A wheel holds no links, so each library is stored under the name that is asked for.
install(CODE "set(bundle ${bundle})")
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:warpsim> RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+)\\.so")
  file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/${bundle})
  foreach(library ${libraries})
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/${bundle}/${name})
  endforeach()
]])

# The compilers of shaders.
foreach(tool glslangValidator spirv-val)
  find_program(path_of_${tool} ${tool} REQUIRED)
  file(REAL_PATH ${path_of_${tool}} file)
  install(PROGRAMS ${file} DESTINATION libexec RENAME ${tool})
endforeach()
