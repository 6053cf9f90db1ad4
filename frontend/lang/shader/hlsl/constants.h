#pragma once

#include <map>

#include "frontend/lang/shader/hlsl/tokens.h"

namespace warpsim::shader {

/// Works out the simple constant expressions of HLSL source: numbers, named constants, brackets and `+ - * /`.
class Constants {
 public:
  struct Number {
    double value = 0;
    bool is_real = false;
  };

  explicit Constants(const Tokens& tokens) : tokens_(tokens) {}

  /// Learns from a token, if it declares a name. A name means its latest declaration.
  void note(std::size_t at);
  /// None if the tokens are anything else.
  std::optional<Number> evaluate(std::size_t first, std::size_t last) const;
  /// A literal such as `0.1L`, or the name of a `const double`.
  bool is_double(std::size_t at) const;

 private:
  struct Named {
    std::optional<Number> number;
    bool is_double = false;
  };

  std::optional<Number> single(std::size_t at) const;
  std::optional<std::size_t> last_operator(std::size_t first, std::size_t last, std::string_view letters) const;

  const Tokens& tokens_;
  std::map<std::string_view, Named> names_;
};

}  // namespace warpsim::shader
