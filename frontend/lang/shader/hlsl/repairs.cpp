#include "frontend/lang/shader/hlsl/repairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "frontend/lang/shader/hlsl/markers.h"
#include "frontend/lang/shader/hlsl/matrix_types.h"

namespace warpsim::shader {
namespace {

using Edits = std::vector<Repair::Edit>;

// glslang emits nothing for InterlockedCompareStore, and multiplies by the exponent of `lit`.
constexpr std::string_view fixed_prelude = R"(
static bool {0} = true, {1} = true, {2} = true;
static uint warpsim_discarded;
#define InterlockedCompareStore(to, old, new) InterlockedCompareExchange(to, old, new, warpsim_discarded)
float4 warpsim_lit(float l_, float h_, float m_) {{ return float4(1, max(l_, 0), min(l_, h_) < 0 ? 0 : pow(h_, m_), 1); }}
float4 warpsim_dst(float4 a_, float4 b_) {{ return dst(a_, b_); }}
)";

// glslang's `sign` returns the type that it is given. The other functions evaluate their arguments more than once.
constexpr std::string_view prelude_for_width = R"(
static int{0} warpsim_place{0};
int{0} warpsim_sign(float{0} x_) {{ return (int{0})sign(x_); }}
int{0} warpsim_sign(double{0} x_) {{ return (int{0})(x_ > 0) - (int{0})(x_ < 0); }}
int{0} warpsim_sign(int{0} x_) {{ return sign(x_); }}
int{0} warpsim_sign(uint{0} x_) {{ return (int{0})(x_ != 0); }}
void warpsim_sincos(float{0} x_, out float{0} s_, out float{0} c_) {{ sincos(x_, s_, c_); }}
uint{0} warpsim_f32tof16(float{0} x_) {{ return f32tof16(x_); }}
void warpsim_Store{0}(RWByteAddressBuffer b_, uint a_, uint{0} x_) {{ b_.Store{0}(a_, x_); }}
float{0} warpsim_f16tof32(uint{0} x_) {{ return f16tof32(x_); }}
)";

// Zero if it is not an integer without a suffix.
std::uint64_t plain_integer(std::string_view token) {
  const std::string text(token);
  char* end = nullptr;
  const std::uint64_t value = std::strtoull(text.c_str(), &end, 0);
  return *end == '\0' ? value : 0;
}

std::string times(std::string_view marker) { return fmt::format(" * (bool){} ", marker); }

Edits wrapped(std::size_t first, std::size_t last, std::string before, std::string after) {
  return {{.token = first, .before = std::move(before)}, {.token = last, .after = std::move(after)}};
}

Edits marked(std::size_t first, std::size_t last, std::string_view marker) {
  return wrapped(first, last, " ((", fmt::format("){})", times(marker)));
}

// For a value of any type, where lowering need not find the mark.
Edits unfolded(std::size_t first, std::size_t last) {
  return wrapped(first, last, fmt::format(" ({}, ", markers::opaque), ")");
}

class Finder {
 public:
  Finder(const Tokens& tokens, const Declarations& declarations) : tokens_(tokens), declarations_(declarations) {
    for (std::size_t at = 0; at < tokens.size(); ++at) matrix_types_.note(tokens, at);
  }

  std::vector<Repair> search() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_.is_number(at)) {
        literal(at);
      } else if (tokens_.is_name(at)) {
        name(at);
      } else {
        operation(at);
      }
    }
    return std::move(repairs_);
  }

 private:
  void add(Edits edits, Edits test = {}) { repairs_.push_back({std::move(edits), std::move(test)}); }

  template <class Test>
  bool has_token(std::size_t first, std::size_t last, const Test& test) const {
    while (first <= last && !test(tokens_[first])) ++first;
    return first <= last;
  }

  // glslang makes 0xffffffff an `int`, so -1.
  void literal(std::size_t at) {
    const std::uint64_t value = plain_integer(tokens_[at]);
    if (value > INT32_MAX && value <= UINT32_MAX && tokens_[at - 1] != "-") add({{.token = at, .after = "u"}});
  }

  void operation(std::size_t at) {
    const std::string_view token = tokens_[at];
    if (token == "%") {
      // glslang folds the remainder of floats to nonsense. Only integers take `~`.
      Edits test = wrapped(tokens_.start_of_term(at - 1, ".*/%"), at, "~~(", " ~~");
      test.back().before = ")";
      add({{.token = at, .before = times(markers::opaque)}}, std::move(test));
    } else if (is_among(token, {"+=", "-=", "*=", "/=", "%="})) {
      // glslang converts the right side to the left side's type first.
      const std::optional<std::size_t> last = tokens_.end_of_operand(at + 1);
      const bool is_plain = last == at + 1 && plain_integer(tokens_[at + 1]) != 0;
      if (last && !is_plain) add(marked(at + 1, *last, markers::operand));
    }
  }

  void name(std::size_t at) {
    const std::string_view word = tokens_[at];
    const std::optional<std::size_t> closing = tokens_[at + 1] == "(" ? tokens_.partner(at + 1) : std::nullopt;
    if (word == "const" && is_harmful_const(at)) add({{.token = at, .erases = true}});
    if (tokens_[at + 1] == ".") method(at);
    if (tokens_[at - 1] == ".") return column_swizzle(at);
    if (const std::optional<std::size_t> end = matrix_types_.end_of_cast(tokens_, at)) return matrix_cast(at, *end);
    if (tokens_.is_declared(at)) return;
    if (word == "mul" && closing) return product(at, *closing);
    if (const std::optional<std::size_t> last = matrix_types_.end_of(tokens_, at)) return constructor(at, *last + 1);
    if (!declarations_.functions.contains(word) && tokens_[at + 1] == "(") intrinsic(at);
  }

  // glslang folds a scalar of another type, such as the 0 of `(float4x4)0`, to garbage.
  void matrix_cast(std::size_t type, std::size_t closing) {
    const std::size_t first = closing + 1;
    const std::optional<std::size_t> last = tokens_.end_of_unary(first);
    if (!last) return;
    add(unfolded(first, *last));
    // This one compiles where a constant is required too.
    const std::string_view element = element_of_matrix(tokens_[type]);
    if (tokens_.is_number(*last) && !element.empty()) add({{.token = first, .before = fmt::format("({})", element)}});
  }

  void constructor(std::size_t type, std::size_t opening) {
    const std::optional<std::size_t> closing = tokens_.partner(opening);
    if (tokens_[opening] != "(" || !closing) return;
    add(marked(type, *closing, markers::opaque));
    if (tokens_.end_of_operand(opening + 1) == *closing - 1) add(unfolded(opening + 1, *closing - 1));
  }

  // glslang folds a global that is `const` but not `static`, which is a uniform. It folds `*`, `min` and others wrongly
  // for matrices.
  bool is_harmful_const(std::size_t at) const {
    const auto is_own = [](std::string_view word) { return word == "static" || word == "typedef"; };
    std::size_t first = at, last = at;
    while (tokens_.is_name(first - 1)) --first;
    while (tokens_.is_name(last + 1)) ++last;
    const bool has_attribute = tokens_[first - 1] == "]";  // Such as `[[vk::constant_id(0)]]`.
    if (!tokens_.is_nested(at) && !has_attribute && !has_token(first, last, is_own)) return true;
    return matrix_types_.end_of(tokens_, at + 1 + (tokens_[at + 1] == "static")).has_value();
  }

  // glslang can read several components of a matrix only from one row. Unity's `_m03_m13_m23` is a column.
  void column_swizzle(std::size_t at) {
    const std::string_view word = tokens_[at];
    const bool counts_from_zero = word.starts_with("_m"),
               is_assigned = tokens_[at + 1] == "=" && tokens_[at + 2] != "=";
    const std::size_t step = counts_from_zero ? 4 : 3;
    if (word.size() % step != 0 || word.size() == step || is_assigned) return;
    const auto number = [&](std::size_t place) -> unsigned { return word[place] - (counts_from_zero ? '0' : '1'); };
    std::string rows;
    for (std::size_t end = step; end <= word.size(); end += step) {
      if (word[end - step] != '_' || number(end - 2) > 3 || number(end - 1) != number(step - 1)) return;
      rows += "xyzw"[number(end - 2)];
    }
    add({{.token = tokens_.start_of_term(at - 2, "."), .before = " transpose("},
         {.token = at - 1, .before = fmt::format(")[{}]", number(step - 1))},
         {.token = at, .before = rows, .erases = true}});
  }

  // glslang gives `a * b` of matrices the same instruction as `mul(a, b)`.
  void product(std::size_t at, std::size_t closing) {
    add(marked(at, closing, markers::product));
    repairs_.back().marks_product = true;
  }

  void intrinsic(std::size_t at) {
    const std::string_view word = tokens_[at];
    if (is_among(word, {"lit", "dst", "sign", "sincos", "f32tof16", "f16tof32"})) {
      return add({{.token = at, .before = std::string(markers::prefix)}});
    }
    // glslang folds `any` and `all` of floats and `dot` of integers to 0, and `fmod` with the divisor's sign.
    if (!is_among(word, {"any", "all", "dot", "fmod"})) return;
    const std::optional<std::size_t> last = tokens_.end_of_operand(at + 2);
    const auto compares = [](std::string_view token) { return is_among(token, {"<", ">", "=", "!"}); };
    if (!last || (is_among(word, {"any", "all"}) && has_token(at + 2, *last, compares))) return;
    add(marked(at + 2, *last, markers::opaque), word == "fmod" ? Edits{{.token = at, .before = "~"}} : Edits{});
  }

  // glslang evaluates some arguments of `object.Method(...)` more than once, so they pass through a variable or a
  // function.
  void method(std::size_t at) {
    static const std::map<std::string_view, unsigned> coordinates{
        {"Texture1D", 2}, {"Texture1DArray", 3}, {"Texture2D", 3}, {"Texture2DArray", 4}, {"Texture3D", 4}};
    const auto& types = declarations_.resource_types;
    const std::string_view object = tokens_[at], name = tokens_[at + 2];
    if (!types.contains(object) || tokens_[at - 1] == "." || tokens_[at + 3] != "(") return;
    const std::optional<std::size_t> closing = tokens_.partner(at + 3), first_end = tokens_.end_of_operand(at + 4);
    const auto has_effect = [&](std::string_view token) {
      return token == "++" || token == "--" || declarations_.functions.contains(token);
    };
    if (!closing || !first_end || !has_token(at + 4, *closing, has_effect)) return;
    Edits edits{{.token = at, .erases = true}, {.token = at + 1, .erases = true}, {.token = at + 2, .erases = true}};
    if (name == "Load" && coordinates.contains(types.at(object))) {
      const std::string place = fmt::format("warpsim_place{}", coordinates.at(types.at(object)));
      edits.push_back({.token = at + 3, .before = "(", .after = place + " = "});
      edits.push_back({.token = *first_end, .after = fmt::format(", {}.Load({}", object, place)});
      edits.push_back({.token = *closing, .after = fmt::format("){})", times(markers::opaque))});
    } else if (is_among(name, {"Store2", "Store3", "Store4"})) {
      edits.push_back(
          {.token = at + 3, .before = fmt::format("warpsim_{}", name), .after = fmt::format("{}, ", object)});
    } else {
      return;
    }
    add(std::move(edits));
  }

  const Tokens& tokens_;
  const Declarations& declarations_;
  MatrixTypes matrix_types_;
  std::vector<Repair> repairs_;
};

}  // namespace

std::string hlsl_prelude() {
  std::string text = fmt::format(fixed_prelude, markers::opaque, markers::operand, markers::product);
  for (const std::string_view width : {"", "2", "3", "4"}) text += fmt::format(prelude_for_width, width);
  return text;
}

std::vector<Repair> find_repairs(const Tokens& tokens, const Declarations& declarations) {
  return Finder(tokens, declarations).search();
}

std::string repaired(const Tokens& tokens, const std::vector<Repair>& repairs) {
  std::map<std::size_t, Repair::Edit> merged;
  for (const Repair& repair : repairs) {
    for (const Repair::Edit& edit : repair.edits) {
      Repair::Edit& all = merged[edit.token];
      all.before += edit.before;
      all.after.insert(0, edit.after);
      all.erases |= edit.erases;
    }
  }
  std::string text;
  std::size_t done = 0;
  for (const auto& [token, edit] : merged) {
    const std::size_t start = tokens.offset(token);
    text += fmt::format("{}{}{}{}", tokens.text().substr(done, start - done), edit.before,
                        edit.erases ? "" : tokens[token], edit.after);
    done = start + tokens[token].size();
  }
  return text.append(tokens.text().substr(done));
}

}  // namespace warpsim::shader
