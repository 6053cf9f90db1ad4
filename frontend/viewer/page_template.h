#pragma once

#include <string_view>

namespace warpsim::viewer {

/// page/index.html with the style sheet and scripts inside it, put together by the build.
std::string_view page_template();

}  // namespace warpsim::viewer
