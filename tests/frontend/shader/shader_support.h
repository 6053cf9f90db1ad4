#pragma once

#include <doctest/doctest.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cstring>
#include <string>
#include <vector>

#include "frontend/lang/language.h"
#include "frontend/support/temporary_folder.h"

namespace warpsim::test {

using Ints = std::vector<std::int32_t>;
using Floats = std::vector<float>;

struct Outcome {
  lang::PreparedLaunch prepared;
  sim::LaunchResult result;
  std::string printed;

  template <class Vector = Ints>
  Vector buffer(const std::string& name = "results") const {
    const auto bytes = prepared.buffer(name).contents(*prepared.device);
    Vector values(bytes.size() / 4);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  /// Such as `race:3,4 deadlock:7`, with the lines that each cites.
  std::string findings() const;
};

/// Shader files in a folder of their own.
struct Project {
  CompilerOptions options;
  support::TemporaryFolder folder{};

  std::string write(const std::string& name, const std::string& text) const;
  lang::LaunchFactory load(const std::string& name, const std::string& text, const Words& arguments,
                           const std::string& kernel = "") const;
};

Outcome run(const lang::LaunchFactory& factory, sim::Model model = sim::Model::stack, unsigned warp_size = 32);
Outcome run(const std::string& name, const std::string& text, const Words& arguments);
Outcome run(const CompilerOptions& options, const std::string& name, const std::string& text, const Words& arguments);
/// The message of the refusal, after its file's name and line, and then its help.
std::string refusal(const std::string& name, const std::string& text, const Words& arguments = {},
                    const CompilerOptions& options = {});

/// GLSL with `int results[]`, every subgroup and number extension, and `me`. `code` starts at line 1.
std::string glsl(unsigned workgroup_size, const std::string& code);

using boost::contains;

}  // namespace warpsim::test

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    std::string text;
    for (const T& value : values) text += std::to_string(value) + ' ';
    return text.c_str();
  }
};
