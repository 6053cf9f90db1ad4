// Reads the DWARF in PTX, and names bytes of every variable that it declares.

#include "frontend/dwarf/dwarf.h"

#include "fuzz/mutate.h"
#include "isa/ptx/parser.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::accepts([&] {
    const isa::Module module = isa::parse_ptx(std::string(fuzz::text_of(data, size)), "input.ptx");
    std::string problem;
    const isa::debug::Info info = dwarf::read(module, problem);
    fuzz::require(problem.empty() || info.is_empty(), "damage leaves no names");
    for (const isa::debug::Scope& scope : info.scopes) {
      for (const isa::debug::Variable& variable : scope.variables)
        fuzz::require(info.name_part("v", variable.type, size % 64, 4).starts_with('v'), "a part has its whole's name");
    }
  });
  return 0;
}

// Most mutants change one byte of the DWARF and keep its length, so that its offsets still hold.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  fuzz::Random random(seed);
  return fuzz::mutate_until(data, size, capacity, [&](std::string text) {
    const std::size_t at = text.find(".b8 ", random.below(text.size() + 1));
    if (at == std::string::npos || random.one_in(4)) return fuzz::mutate_text(std::move(text), random);
    const std::size_t digits = text.find_first_not_of("0123456789", at + 4) - (at + 4);
    return text.replace(at + 4, digits, std::to_string(random.below(256)));
  });
}
