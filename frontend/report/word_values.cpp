// Findings about what a kernel computes: `nan` and `overflow`.
#include <algorithm>
#include <array>

#include "frontend/report/tokens.h"
#include "frontend/report/wording.h"

namespace warpsim::report {
namespace {

using isa::Op;
using sim::Cause;

/// `__nv_fast_logf` is `logf` to the user.
std::string function_called(const Wording& w) {
  std::string_view name = w.context.module.functions[w.instruction(0).operands[1].index].name;
  for (const std::string_view prefix : {"__nv_", "fast_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::string(name);
}

/// `0 / 0`, `sqrt(-4)`
std::string nan_expression(const Wording& w) {
  const isa::Instruction& instruction = w.instruction(0);
  const std::vector<std::string>& operands = w.finding.operands;
  if (instruction.is(Op::add, Op::sub, Op::mad, Op::fma) && operands.size() == 3)
    return fmt::format("{} * {} + {}", operands[0], operands[1], operands[2]);
  if (instruction.is(Op::add, Op::atom, Op::red)) return support::join(operands, " + ");
  if (instruction.is(Op::sub)) return support::join(operands, " - ");
  if (instruction.is(Op::mul)) return support::join(operands, " * ");
  if (instruction.is(Op::div)) return support::join(operands, " / ");
  return fmt::format("{}({})", instruction.is(Op::call) ? function_called(w) : instruction.mnemonic->name,
                     support::join(operands, ", "));
}

/// The function with a limited domain that the line calls, if the instruction may be from inside it. nvcc's answer a
/// bad argument with a product of infinity, or pass it to an approximation.
std::optional<std::string_view> inlined_function(const Wording& w) {
  constexpr std::array<std::string_view, 20> limited{
      "log",    "log2", "log10", "log1p", "pow",    "acos",  "asin",  "acosh", "atanh",     "erfinv",
      "tgamma", "sin",  "cos",   "tan",   "sincos", "sinpi", "cospi", "fmod",  "remainder", "normcdfinv"};
  if (!w.finding.operands.empty() && !w.instruction(0).is(Op::mul, Op::fma, Op::rsqrt, Op::lg2)) return std::nullopt;
  std::optional<std::string_view> found;
  for (const std::string_view word : tokens_of(w.diagnostic.labels[0].source_text)) {
    if (std::ranges::count(limited, word.ends_with('f') ? word.substr(0, word.size() - 1) : word) == 0) continue;
    found = word;
  }
  // clang's are called by name.
  const auto is_called = [](const isa::Function& function) {
    return !function.is_defined && function.name.starts_with("__nv_");
  };
  return std::ranges::any_of(w.context.module.functions, is_called) ? std::nullopt : found;
}

void explain_making(Wording& w) {
  const isa::Instruction& instruction = w.instruction(0);
  const std::vector<std::string>& operands = w.finding.operands;
  const auto is_infinite = [](const std::string& operand) { return operand.ends_with("inf"); };
  if (instruction.category() == isa::Category::matrix) {
    w.label(0, "made by a product of matrices, in {}", w.who(0));
    w.note("no operand that it comes from is a NaN, but the matrices hold {}", support::join(operands, " and "));
  } else if (operands.empty()) {
    w.label(0, "made by a math function, in {}", w.who(0));
  } else {
    w.label(0, "made by {}, in {}", nan_expression(w), w.who(0));
    if (!instruction.is(Op::call)) w.note("the instruction is `{}`", w.diagnostic.labels[0].ptx_text);
  }
  const std::optional<std::string_view> function = inlined_function(w);
  if (function)
    w.note("this may be inside `{}`, which nvcc has inlined; `--compiler clang` shows its arguments", *function);
  if (!function && std::ranges::any_of(operands, is_infinite)) {
    w.help("treat the infinity as a case of its own, or keep what comes before from overflowing");
  } else if (instruction.is(Op::div)) {
    w.help("test the divisor, and choose the result where it is zero");
  } else {
    w.help("keep the argument inside the function's domain: clamp it, or test it first");
  }
}

std::string overflowing_expression(const sim::Finding& finding) {
  const std::vector<std::string>& operands = finding.operands;
  if (finding.cause == Cause::negation_overflows) return fmt::format("-({})", operands.at(0));
  return support::join(operands, finding.cause == Cause::sum_overflows          ? " + "
                                 : finding.cause == Cause::difference_overflows ? " - "
                                 : finding.cause == Cause::product_overflows    ? " * "
                                                                                : " / ");
}

}  // namespace

void word_nan(Wording& w) {
  w.note_launch(w.times());
  if (w.finding.cause == Cause::nan_printed) {
    w.headline("a NaN is made, and printed");
    w.label(1, "printed by {}", w.who(1));
  } else {
    w.headline("a NaN is made, and stored to {}", w.element());
    w.label(1, "stored by {}", w.who(1));
  }
  explain_making(w);
}

void word_overflow(Wording& w) {
  w.headline("{} does not fit in `{}`", overflowing_expression(w.finding), w.finding.text);
  w.label(0, "computed by {}", w.who(0));
  w.note_launch(w.times());
  w.note("signed overflow is undefined, so a compiler may assume that it never happens");
  w.help("convert an operand to a wider type first; where wrapping round is meant, use an unsigned type");
}

}  // namespace warpsim::report
