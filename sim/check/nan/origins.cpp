#include "sim/check/nan/origins.h"

#include <algorithm>
#include <set>

namespace warpsim::sim {
namespace {

bool has_constant(const isa::Instruction& instruction, std::initializer_list<std::uint64_t> constants) {
  return std::ranges::any_of(instruction.operands, [&](const isa::Operand& operand) {
    return operand.kind == isa::Operand::Kind::immediate && std::ranges::count(constants, operand.value) != 0;
  });
}

/// The location of each instruction. One that the compiler gave no line has that of the one before.
std::vector<const isa::Location*> locations_in(const isa::Module& module, const isa::Function& function) {
  std::vector<const isa::Location*> locations;
  for (const isa::Instruction& instruction : function.body) {
    const isa::Location& own = module.locations[instruction.location];
    locations.push_back(own.line != 0 || locations.empty() ? &own : locations.back());
  }
  return locations;
}

}  // namespace

void NanOrigins::clear() {
  all_.clear();
  latest_.clear();
}

std::uint32_t NanOrigins::add(isa::CodePoint code, unsigned thread, NanOrigin::Operands operands) {
  // A loop may make NaNs without end, and drop them. Beyond this many, an earlier one of the same site stands in.
  constexpr std::size_t most_origins = 1 << 16;
  NanOrigin origin{code, block_.user_call, thread, std::move(operands)};
  const auto [latest, is_new] = latest_.try_emplace(origin.key());
  if (is_new || all_.size() < most_origins) {
    latest->second = all_.size();
    all_.push_back(std::move(origin));
  }
  return latest->second;
}

// The PTX does not name such a function. It shows as many instructions for one line, which test for infinity or hold
// the coefficients of a polynomial.
std::optional<LibraryNan> library_nan_at(const isa::Module& module, isa::CodePoint code) {
  constexpr std::size_t shortest_function = 32, fewest_coefficients = 8;
  const isa::Instruction& chosen = module.at(code);
  if (!chosen.is(Op::mov, Op::selp) || !isa::is_float(chosen.type()) ||
      !has_constant(chosen, {0x7fff'ffff, 0xfff8'0000'0000'0000})) {
    return std::nullopt;
  }
  const isa::Function& function = module.functions[code.function];
  const std::vector<const isa::Location*> locations = locations_in(module, function);
  const isa::Location& own = *locations[code.instruction];
  LibraryNan found;
  std::size_t length = 0;
  std::set<std::uint64_t> coefficients;
  bool tests_infinity = false;
  for (std::size_t index = 0; index < locations.size(); ++index) {
    if (locations[index]->file != own.file || locations[index]->line != own.line) continue;
    const isa::Instruction& instruction = function.body[index];
    ++length;
    tests_infinity |=
        instruction.is(Op::setp) && has_constant(instruction, {0x7f80'0000, 0x7ff0'0000, 0x7ff0'0000'0000'0000});
    for (const isa::Operand& operand : instruction.operands) {
      if (operand.written || !isa::is_float(operand.type)) continue;
      if (operand.kind == isa::Operand::Kind::immediate) coefficients.insert(operand.value);
      if (operand.kind == isa::Operand::Kind::reg && instruction.is(Op::abs)) found.arguments.push_back(operand);
    }
  }
  const bool is_function =
      length >= shortest_function && (tests_infinity || coefficients.size() >= fewest_coefficients);
  return is_function ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace warpsim::sim
