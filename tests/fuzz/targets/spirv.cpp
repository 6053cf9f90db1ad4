// Reads a SPIR-V module and, if it is valid, lowers it and checks that the result is PTX.

#include <spirv-tools/libspirv.hpp>

#include <cstring>

#include "frontend/lang/shader/lower/lower.h"
#include "frontend/lang/shader/spirv/limits.h"
#include "fuzz/mutate.h"
#include "isa/ptx/parser.h"

namespace warpsim::fuzz {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;

Words words_of(std::string_view bytes) {
  Words words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

/// What the product asks of `spirv-val`, without the cost of starting it.
bool is_valid(const std::string& bytes) {
  static const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  spvtools::ValidatorOptions options;
  options.SetBeforeHlslLegalization(true);
  options.SetSkipBlockLayout(true);
  options.SetFriendlyNames(false);
  const Words words = words_of(bytes);
  return bytes.size() % 4 == 0 && tools.Validate(words.data(), words.size(), options);
}

std::vector<Words> instructions_of(const Words& words) {
  std::vector<Words> instructions;
  for (std::size_t at = header_words, count = 0; at < words.size(); at += count) {
    count = std::clamp<std::size_t>(words[at] >> 16, 1, words.size() - at);
    instructions.emplace_back(&words[at], words.data() + at + count);
  }
  return instructions;
}

void mutate_instruction(Words& chosen, const std::vector<Words>& all, Random& random) {
  const std::size_t place = random.below(chosen.size());
  const Words* alike = &random.pick(all);
  for (unsigned attempt = 0; attempt < 50 && alike->front() != chosen.front(); ++attempt) alike = &random.pick(all);
  switch (random.below(6)) {
    case 0:
      chosen[place] = std::stoull(edge_number(random));
      break;
    case 1:  // Related opcodes and enumerators are neighbours.
      chosen[random.one_in(2) ? 0 : place] += random.below(17) - 8;
      break;
    case 2:
      chosen.resize(std::max<std::size_t>(1, chosen.size() + random.below(3) - 1), random.pick(*alike));
      break;
    default:
      chosen[place] = place < alike->size() ? (*alike)[place] : random.pick(*alike);
  }
  chosen[0] = chosen.size() << 16 | (chosen[0] & 0xffff);
}

std::string mutate_module(std::string bytes, Random& random) {
  std::vector<Words> instructions = instructions_of(words_of(bytes));
  if (instructions.empty()) return bytes;
  const auto chosen = instructions.begin() + random.below(instructions.size());
  if (random.one_in(10)) {
    instructions.erase(chosen);
  } else if (random.one_in(10)) {
    instructions.insert(chosen, Words(random.pick(instructions)));
  } else {
    mutate_instruction(*chosen, instructions, random);
  }
  bytes.resize(4 * header_words);
  for (const Words& words : instructions) bytes.append(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  return bytes;
}

void lower(const std::string& bytes) {
  shader::Compiled compiled{"input.spv", std::make_shared<shader::Program>(bytes, "input.spv")};
  if (shader::deepest_nesting(*compiled.program) > shader::limits::validated_nesting || !is_valid(bytes)) return;
  compiled.files = compiled.program->strings;
  for (const shader::EntryPoint& entry : compiled.program->entry_points) {
    if (entry.stage != spv::ExecutionModelGLCompute) continue;
    compiled.entry_point = entry;
    constexpr std::array subgroup_sizes{32U, 64U, 4U};
    const shader::Lowered lowered = shader::lower(compiled, {subgroup_sizes[bytes.size() / 4 % subgroup_sizes.size()]});
    shader::describe(lowered);
    try {
      isa::parse_ptx(lowered.ptx, "lowered.ptx");
    } catch (const isa::InputError& error) {
      // The validator leaves the types of some operands unchecked, and the product then refuses the module.
      const std::string what = error.what();
      require(what.find("at most") != std::string::npos || what.find("` needs ") != std::string::npos,
              "lowering gives PTX, but " + what + ": " + error.position().line_text);
    }
  }
}

}  // namespace
}  // namespace warpsim::fuzz

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::accepts([&] { fuzz::lower(shader::in_native_byte_order(std::string(fuzz::text_of(data, size)))); });
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  fuzz::Random random(seed);
  const auto mutate = [&](std::string bytes) { return fuzz::mutate_module(std::move(bytes), random); };
  if (random.one_in(5)) return fuzz::mutate_until(data, size, capacity, mutate);
  return fuzz::mutate_until(data, size, capacity, mutate, fuzz::is_valid);
}
