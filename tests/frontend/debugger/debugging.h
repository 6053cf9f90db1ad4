#pragma once

#include <algorithm>

#include "frontend/trace/kernel_folder.h"

namespace warpsim {

struct Debugging : KernelFolder {
  Debugging() { std::filesystem::copy(PROJECT_FOLDER "/tests/frontend/debugger/programs", path("")); }

  /// What each command of a script answered. Commands are separated by `;`, and answer 0 is the start.
  std::vector<std::string> answers(const std::string& launch, std::string script, int status = 0) const {
    std::ranges::replace(script, ';', '\n');
    write("script", script);
    std::string text = output("warpsim debug -x script --batch " + launch, status);
    std::vector<std::string> parts;
    for (std::size_t at = 0; (at = text.find("(warpsim) ")) != std::string::npos;
         text.erase(0, text.find('\n', at) + 1)) {
      parts.push_back(text.substr(0, at));
    }
    parts.push_back(text);
    return parts;
  }
};

#define CHECK_SAYS(answer, part) CHECK_MESSAGE(contains(answer, part), (answer))

}  // namespace warpsim
