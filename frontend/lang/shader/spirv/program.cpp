#include "frontend/lang/shader/spirv/program.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/lang/shader/spirv/slang_names.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

constexpr std::size_t header_words = 5;

// Lines such as "OpNop = 0,", which CMake takes from the SPIR-V headers.
constexpr std::string_view enumerators =
#include "spirv_enumerators.inc"
    ;

[[noreturn]] void malformed(const std::string& file, std::string_view why) {
  throw isa::InputError(fmt::format("malformed SPIR-V: {}", why), {}, {.file = file});
}

std::vector<std::uint32_t> words_of(std::string_view bytes, const std::string& file) {
  std::vector<std::uint32_t> words(std::max<std::size_t>(bytes.size() / 4, 1));
  bytes.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  if (words[0] != spv::MagicNumber) malformed(file, "the file does not start with the magic number");
  if (bytes.size() % 4 != 0 || words.size() <= header_words) malformed(file, "the file is cut short");
  return words;
}

Inst decode(std::span<const std::uint32_t> words, const std::string& file) {
  Inst inst{.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
  bool has_result = false, has_type = false;
  spv::HasResultAndType(inst.op, &has_result, &has_type);
  if (words.size() < 1U + has_type + has_result) malformed(file, "an instruction lacks its result");
  auto next = words.begin() + 1;
  if (has_type) inst.type = *next++;
  if (has_result) inst.result = *next++;
  inst.operands.assign(next, words.end());
  return inst;
}

}  // namespace

std::string spirv_name(std::string_view enumeration, std::uint32_t value) {
  const std::string ending = fmt::format(" = {},", value);
  for (std::size_t end = enumerators.find(ending); end != std::string_view::npos;
       end = enumerators.find(ending, end + 1)) {
    const std::size_t start = enumerators.rfind(' ', end - 1) + 1;
    const std::string_view name = enumerators.substr(start, end - start);
    if (name.starts_with(enumeration)) return std::string(name.substr(enumeration.size()));
  }
  return std::to_string(value);
}

std::string in_native_byte_order(std::string bytes) {
  std::uint32_t first = 0;
  bytes.copy(reinterpret_cast<char*>(&first), sizeof first);
  if (first != __builtin_bswap32(spv::MagicNumber)) return bytes;
  for (auto word = bytes.begin(); bytes.end() - word >= 4; word += 4) std::reverse(word, word + 4);
  return bytes;
}

std::span<const std::uint32_t> Inst::from(std::size_t index) const {
  return std::span(operands).subspan(std::min(index, operands.size()));
}

std::string Inst::text(std::size_t index) const {
  const std::span<const std::uint32_t> words = from(index);
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::vector<Inst> decode_module(std::string_view bytes, const std::string& file) {
  const std::vector<std::uint32_t> words = words_of(bytes, file);
  std::vector<Inst> code;
  Line line;
  for (std::span rest = std::span(words).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size())
      malformed(file, "the file is cut short, or an instruction has the wrong length");
    Inst inst = decode(rest.first(length), file);
    rest = rest.subspan(length);
    inst.line = line;
    if (inst.op != spv::OpLine) {
      code.push_back(std::move(inst));
    } else if (inst.operands.size() >= 2) {
      line = {inst[0], inst[1]};
    } else {
      malformed(file, "the file is cut short, or an operand is missing");
    }
  }
  return code;
}

Program::Program(std::vector<Inst> code, const std::string& file) {
  try {
    read(std::move(code), file);
    index_definitions();
    check_limits(*this, file);
  } catch (const std::out_of_range&) {
    malformed(file, "the file is cut short, or an operand is missing");
  }
}

void Program::read(std::vector<Inst> code, const std::string& file) {
  Function* function = nullptr;
  for (Inst& inst : code) {
    if (inst.op == spv::OpFunction) {
      function = &(functions[inst.result] = {.header = inst});
    } else if (inst.op == spv::OpFunctionEnd) {
      function = nullptr;
    } else if (!read_annotation(inst)) {
      function != nullptr ? read_code(std::move(inst), *function) : globals.push_back(std::move(inst));
    }
  }
  if (function != nullptr) malformed(file, "the file is cut short");
}

bool Program::read_annotation(const Inst& inst) {
  const auto operand_or_zero = [&](std::size_t index) { return index < inst.operands.size() ? inst[index] : 0; };
  // clang-format off
  switch (inst.op) {
    case spv::OpCapability: capabilities.push_back(inst[0]); break;
    case spv::OpEntryPoint: entry_points.push_back({inst[0], inst[1], inst.text(2)}); break;
    case spv::OpExecutionMode: case spv::OpExecutionModeId: execution_modes.push_back(inst); break;
    case spv::OpString: case spv::OpExtInstImport: strings[inst.result] = inst.text(0); break;
    case spv::OpSource:
      is_from_slang_ |= inst[0] == source_language_slang;
      is_hlsl |= is_from_slang_ || inst[0] == spv::SourceLanguageHLSL; break;
    case spv::OpName: read_name(inst[0], whole, inst.text(1)); break;
    case spv::OpMemberName: read_name(inst[0], inst[1], inst.text(2)); break;
    case spv::OpDecorate: decorations_[{inst[0], whole, inst[1]}] = operand_or_zero(2); break;
    case spv::OpMemberDecorate: decorations_[{inst[0], inst[1], inst[2]}] = operand_or_zero(3); break;
    case spv::OpNop: case spv::OpNoLine: case spv::OpExtension: case spv::OpMemoryModel: case spv::OpSourceContinued:
    case spv::OpSourceExtension: case spv::OpModuleProcessed: case spv::OpDecorateId: case spv::OpDecorateString:
    case spv::OpMemberDecorateString: break;
    case spv::OpExtInst: return strings.at(inst[0]).starts_with("NonSemantic.Shader.DebugInfo");
    default: return false;
  }
  // clang-format on
  return true;
}

void Program::read_name(Id id, std::uint32_t member, std::string text) {
  if (is_from_slang_) text = member == whole ? from_slang_name(text) : from_slang_member_name(name(id), text);
  names_[{id, member}] = text.substr(0, limits::name_bytes);
}

void Program::read_code(Inst inst, Function& function) {
  if (inst.op == spv::OpFunctionParameter) return function.parameters.push_back(std::move(inst));
  if (inst.op == spv::OpLabel) return function.blocks.push_back({.label = inst.result});
  for (const std::uint32_t operand : inst.operands) ++mentions_[operand];
  Block& block = function.blocks.at(function.blocks.size() - 1);
  // clang-format off
  switch (inst.op) {
    case spv::OpPhi: block.phis.push_back(std::move(inst)); break;
    case spv::OpSelectionMerge: case spv::OpLoopMerge: block.merge = std::move(inst); break;
    case spv::OpBranch: case spv::OpBranchConditional: case spv::OpSwitch: case spv::OpReturn: case spv::OpReturnValue:
    case spv::OpUnreachable: case spv::OpKill: case spv::OpTerminateInvocation:
      block.terminator = std::move(inst); break;
    default: block.body.push_back(std::move(inst));
  }
  // clang-format on
}

void Program::index_definitions() {
  const auto index = [&](const std::vector<Inst>& list) {
    for (const Inst& inst : list) definitions_[inst.result] = &inst;
  };
  index(globals);
  for (auto& [id, function] : functions) {
    index(function.parameters);
    for (Block& block : function.blocks) {
      for (std::size_t at = 1; at < block.body.size(); ++at) block.body[at - 1].next = &block.body[at];
      blocks_[block.label] = &block;
      index(block.phis);
      index(block.body);
    }
  }
}

std::optional<std::uint32_t> Program::decoration(Id id, spv::Decoration which, std::uint32_t member) const {
  const auto found = decorations_.find({id, member, which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string Program::name(Id id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? std::string() : found->second;
}

const Inst* Program::definition(Id id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? nullptr : found->second;
}

std::vector<Id> Program::successors(const Block& block) const {
  const Inst& last = block.terminator;
  if (last.op == spv::OpBranch) return {last[0]};
  if (last.op == spv::OpBranchConditional) return {last[1], last[2]};
  if (last.op != spv::OpSwitch) return {};
  std::vector<Id> targets{last[1]};
  for (const auto& [value, target] : cases(last)) targets.push_back(target);
  return targets;
}

std::vector<std::pair<std::uint64_t, Id>> Program::cases(const Inst& inst) const {
  const std::uint32_t bits = (*definitions_.at(definitions_.at(inst[0])->type))[0];
  const std::size_t words = bits > 32 ? 2 : 1;
  std::vector<std::pair<std::uint64_t, Id>> cases;
  for (std::size_t at = 2; at < inst.operands.size(); at += words + 1) {
    const std::uint64_t value =
        words == 2 ? inst[at] | std::uint64_t{inst[at + 1]} << 32 : inst[at] & ((std::uint64_t{1} << bits) - 1);
    cases.emplace_back(value, inst[at + words]);
  }
  return cases;
}

}  // namespace warpsim::shader
