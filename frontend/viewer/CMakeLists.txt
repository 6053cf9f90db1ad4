# The scripts share one scope, and main.js, which starts them, comes last.
file(GLOB scripts CONFIGURE_DEPENDS page/*.js)
list(FILTER scripts EXCLUDE REGEX "/main\\.js$")
list(APPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/page/main.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} page/style.css page/index.html)

set(SCRIPT "")
foreach(script ${scripts})
  file(READ ${script} text)
  string(APPEND SCRIPT "${text}")
endforeach()
file(READ page/style.css STYLE)
file(READ page/index.html PAGE)
string(CONFIGURE "${PAGE}" PAGE @ONLY)
configure_file(page_template.cpp.in page_template.cpp @ONLY)

warpsim_folder(. USES warpsim.frontend.trace SOURCES ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
