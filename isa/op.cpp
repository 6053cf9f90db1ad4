#include "isa/op.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace warpsim::isa {
namespace {

constexpr auto op_names = std::to_array<std::string_view>({
#define WARPSIM_OP(op, name, ...) name,
#include "isa/instructions.def"
});

constexpr auto modifier_names = std::to_array<std::string_view>({
#define WARPSIM_MODIFIER(modifier, name) name,
#include "isa/instructions.def"
});

}  // namespace

Op op_named(std::string_view name) { return static_cast<Op>(std::ranges::find(op_names, name) - op_names.begin()); }

Modifiers modifiers_among(const std::vector<std::string>& words) {
  Modifiers bits;
  for (const std::string& word : words) {
    const auto* const name = std::ranges::find(modifier_names, word);
    if (name != modifier_names.end()) bits.set(name - modifier_names.begin());
  }
  return bits;
}

Scope scope_among(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (word == "cta") return Scope::block;
    if (word == "cluster") return Scope::cluster;
    if (word == "sys") return Scope::system;
  }
  return Scope::device;
}

MatrixForm matrix_form_among(const std::vector<std::string>& words) {
  MatrixForm form;
  bool has_layout = false;
  for (const std::string& word : words) {
    if (word.starts_with('m')) std::sscanf(word.c_str(), "m%un%uk%u", &form.m, &form.n, &form.k);
    if (word != "row" && word != "col") continue;
    (has_layout ? form.second_by_row : form.first_by_row) = word == "row";
    has_layout = true;
  }
  return form;
}

Geometry geometry_among(const std::vector<std::string>& words) {
  for (const std::string_view word : words) {
    const bool is_layered = word.starts_with('a');
    const std::string_view shape = word.substr(is_layered ? 1 : 0);
    if (shape == "cube") return {3, is_layered, true};
    if (shape.size() == 2 && shape[1] == 'd' && shape[0] >= '1' && shape[0] <= '5')
      return {static_cast<std::uint8_t>(shape[0] - '0'), is_layered};
  }
  return {};
}

}  // namespace warpsim::isa
