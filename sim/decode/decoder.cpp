#include "sim/decode/decoder.h"

#include <fmt/core.h>

#include <boost/container_hash/hash.hpp>
#include <set>
#include <unordered_map>

#include "isa/analysis/call_graph.h"
#include "isa/source_line.h"
#include "sim/bits.h"
#include "sim/decode/call_chains.h"
#include "sim/decode/lowering.h"
#include "sim/decode/passes/idioms.h"
#include "sim/decode/passes/liveness.h"
#include "sim/decode/passes/optimiser.h"
#include "sim/decode/passes/patterns.h"
#include "sim/decode/passes/slots.h"
#include "sim/decode/shared_layout.h"
#include "sim/limits.h"

namespace warpsim::sim {
namespace {

using isa::Space;

[[noreturn]] void refuse(const Program& program, std::uint32_t line, const std::string& message) {
  throw isa::InputError(message, {}, program.module->position(line));
}

void place_parameters(Program& program) {
  for (const isa::Operand& parameter : program.module->functions[program.kernel].parameters) {
    const isa::Variable& variable = program.module->variables[parameter.index];
    const std::uint64_t offset =
        round_up(program.parameter_bytes, std::max(variable.alignment, isa::bytes_of(variable.type)));
    if (offset + variable.size > limits::parameter_bytes) {
      refuse(program, variable.line,
             fmt::format("a kernel's parameters may take {} bytes at most", limits::parameter_bytes));
    }
    program.parameter_offsets.push_back(offset);
    program.parameter_bytes = offset + variable.size;
    program.variable_addresses[parameter.index] = address::generic_base(Space::param) + address::parameters + offset;
  }
}

/// The `.param` variables whose address is used for more than an ld.param, an st.param or a call.
std::set<std::uint32_t> parameters_with_address(const isa::Module& module, const isa::CallGraph& graph) {
  std::set<std::uint32_t> found;
  for (const std::uint32_t function : graph.functions) {
    for (const isa::Instruction& instruction : module.functions[function].body) {
      const bool is_direct = instruction.space() == Space::param && instruction.category() != isa::Category::compute;
      if (is_direct || instruction.category() == isa::Category::call) continue;
      for (const isa::Operand& operand : instruction.operands) {
        isa::for_each_leaf(operand, [&](const isa::Operand& leaf) {
          if (leaf.kind == isa::Operand::Kind::variable && module.variables[leaf.index].space == Space::param)
            found.insert(leaf.index);
        });
      }
    }
  }
  return found;
}

void place_variables(Program& program, const isa::CallGraph& graph) {
  const std::set<std::uint32_t> in_memory = parameters_with_address(*program.module, graph);
  std::optional<std::size_t> dynamic_shared;
  std::vector<std::pair<std::uint32_t, std::size_t>> shared_windows;  // Of each shared variable.
  std::vector<std::uint32_t> alignments;
  for (const std::uint32_t index : graph.variables) {
    const isa::Variable& variable = program.module->variables[index];
    const bool is_shared = variable.space == Space::shared;
    const bool is_parameter = in_memory.contains(index) && !program.variable_addresses.contains(index);
    if (!is_shared && variable.space != Space::local && !is_parameter) continue;
    if (is_shared && variable.size == 0 && dynamic_shared) {
      shared_windows.emplace_back(index, *dynamic_shared);
      alignments[*dynamic_shared] = std::max(alignments[*dynamic_shared], variable.alignment);
      continue;
    }
    const unsigned most = is_shared ? hardware::shared_bytes_per_block : hardware::local_bytes_per_thread;
    if (variable.size > most) {
      refuse(program, variable.line,
             fmt::format("`{}` has {} bytes, and the GPU allows {}", variable.name, variable.size, most));
    }
    std::vector<Window>& windows = is_shared ? program.shared : program.local;
    if (is_shared && windows.size() == address::most_windows)
      refuse(program, variable.line, "too many shared variables");
    if (is_shared) {
      shared_windows.emplace_back(index, windows.size());
      alignments.push_back(variable.alignment);
      if (variable.size == 0) dynamic_shared = windows.size();
    } else {
      program.variable_addresses[index] = address::generic_base(Space::local) + address::of_window(windows.size());
    }
    windows.push_back({variable.name, static_cast<std::uint32_t>(round_up(variable.size, is_parameter ? 8 : 1)),
                       element_bytes_of(variable)});
  }
  lay_out_shared(program, graph.functions, alignments);
  for (const auto& [variable, window] : shared_windows)
    program.variable_addresses[variable] = address::generic_base(Space::shared) + program.shared[window].start;
}

/// An atomic whose result is read, or any other strong load, may be waiting for another thread.
void mark_polls(Program& program) {
  std::vector<bool> is_read(program.values.size());
  program.for_each_step([&](const Step& step) { for_each_read(step, [&](Value value) { is_read[value] = true; }); });
  for (Segment& segment : program.segments) {
    for (const Step& step : segment.steps) {
      segment.polls |=
          step.access.strength != AccessForm::Strength::plain && !step.results.empty() && is_read[step.results[0]];
    }
  }
}

/// An optimiser copies a struct in pieces of unequal widths. Without one, the pieces are one expression's stores.
void mark_struct_pieces(Program& program) {
  const bool is_optimised = program.module->target.find("debug") == std::string::npos;
  for (Segment& segment : program.segments) {
    std::map<std::pair<Value, std::uint32_t>, std::vector<AccessForm*>> copies;
    for (Step& step : segment.steps) {
      if (step.access.action != Action::writes) continue;
      copies[{is_optimised ? step.sources[0] : no_value, step.instruction->location}].push_back(&step.access);
    }
    for (const auto& [object, pieces] : copies) {
      const unsigned first_width = pieces[0]->bytes();
      const auto is_as_wide = [&](const AccessForm* piece) { return piece->bytes() == first_width; };
      if (is_optimised ? std::ranges::all_of(pieces, is_as_wide) : pieces.size() == 1) continue;
      for (AccessForm* piece : pieces) piece->struct_piece = true;
    }
  }
}

/// A function has one set of values, so around a call that may enter it again it keeps the live ones in local memory.
void save_across_recursion(StepBuilder& builder, const std::vector<std::vector<Value>>& live, Pc call) {
  Program& program = builder.program();
  const Pc landing = program.segments[call].taken;
  std::vector<Value> saved = live[landing];
  std::erase_if(saved, [&](Value value) { return program.values[value].spans_calls; });
  const Address window = address::of_window(program.local.size());
  program.local.push_back({"saved registers", static_cast<std::uint32_t>(saved.size() * 8), 8});

  const auto steps_of = [&](auto&& transfer) {
    program.segments.emplace_back();
    builder.begin(program.segments[call].last.code);
    builder.drop_guard();
    const Value frame = builder.in_activation(builder.constant(window, Width::double_word));
    for (std::size_t index = 0; index < saved.size(); ++index) {
      const isa::Type type = builder.width(saved[index]) == Width::double_word ? isa::Type::b64 : isa::Type::b32;
      transfer(saved[index], Pointer{frame, static_cast<std::int64_t>(index * 8)}, type);
    }
    std::vector<Step> steps = std::move(program.segments.back().steps);
    program.segments.pop_back();
    return steps;
  };
  const std::vector<Step> saves = steps_of([&](Value value, Pointer at, isa::Type type) {
    builder.store(Space::local, at, type, {builder.converted(value, width_of(type))});
  });
  const std::vector<Step> restores = steps_of([&](Value value, Pointer at, isa::Type type) {
    const Value loaded = builder.width(value) == Width::bit ? builder.temporary(Width::word) : value;
    builder.load(Space::local, at, type, {loaded});
    if (loaded != value) builder.assign(value, loaded);
  });
  program.segments[call].steps.insert(program.segments[call].steps.end(), saves.begin(), saves.end());
  program.segments[landing].steps.insert(program.segments[landing].steps.begin(), restores.begin(), restores.end());
}

void settle_lifetimes(StepBuilder& builder, const isa::CallGraph& graph, Decoding decoding) {
  Program& program = builder.program();
  const std::vector<std::vector<Value>> live = live_at_entries(program);
  std::set<Value> unset(live[program.entry].begin(), live[program.entry].end());
  for (const auto& [address, pc] : program.function_entries) unset.insert(live[pc].begin(), live[pc].end());
  if (decoding == Decoding::literal) {
    for (const std::vector<Value>& registers : program.registers) unset.insert(registers.begin(), registers.end());
  }
  program.unset_values.assign(unset.begin(), unset.end());

  for (Pc pc = 0; pc < program.segments.size(); ++pc) {
    const Segment& segment = program.segments[pc];
    if (segment.exit != Segment::Exit::call || !graph.is_recursive[segment.start.function]) continue;
    if (segment.callee == no_pc || graph.is_recursive[program.segments[segment.callee].start.function]) {
      save_across_recursion(builder, live, pc);
    }
  }
}

/// A GPU's driver makes room for whatever the compiler can add up, so only recursion can overflow the stack. A frame
/// must hold the function's local variables and where to return to; the registers that it saves are not known here.
void measure_stack_frames(Program& program, const isa::CallGraph& graph) {
  constexpr std::uint32_t return_address_bytes = 8;
  program.stack_bytes.resize(program.module->functions.size());
  for (const std::uint32_t function : graph.functions) {
    if (graph.is_recursive[function]) program.stack_bytes[function] = return_address_bytes;
  }
  for (const std::uint32_t index : graph.variables) {
    const isa::Variable& variable = program.module->variables[index];
    if (variable.space == Space::local && variable.owner && graph.is_recursive[*variable.owner])
      program.stack_bytes[*variable.owner] += variable.size;
  }
}

/// Gives one number to instructions whose chains of inlined calls have the same lines.
class InlinedChains {
 public:
  explicit InlinedChains(const Program& program) : program_(program) {}

  std::uint32_t number_of(isa::CodePoint code, const isa::SourceLine& line) {
    const auto [known, is_new] = by_location_.try_emplace({program_.module->at(code).location, line.line, line.file});
    if (is_new) {
      Site site;
      site.frames = isa::inlined_frames(*program_.module, code, program_.kernel);
      known->second = numbers_.try_emplace(chain_of(site), numbers_.size()).first->second;
    }
    return known->second;
  }

 private:
  const Program& program_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string>, std::uint32_t> by_location_;
  std::unordered_map<Chain, std::uint32_t, boost::hash<Chain>> numbers_;
};

void number_sites(Program& program) {
  InlinedChains chains(program);
  using Group = std::tuple<std::uint32_t, Action, AccessForm::Strength, AccessForm::Role, isa::Scope>;
  std::unordered_map<Group, std::uint32_t, boost::hash<Group>> groups;
  const auto number = [&](Step& step) {
    const isa::SourceLine line = isa::source_line(*program.module, step.code, program.kernel);
    const AccessForm& form = step.access;
    const auto group = groups.try_emplace({chains.number_of(step.code, line), form.action, form.strength, form.role,
                                           std::min(form.scope, isa::Scope::device)},
                                          groups.size());
    step.site = program.sites.size();
    program.sites.push_back({&step, line.in_user_code, group.first->second});
  };
  for (Segment& segment : program.segments) {
    for (Step& step : segment.steps) {
      const Space space = step.access.space;
      const bool is_access = step.kind == Step::Kind::memory || step.access.role != AccessForm::Role::data;
      if (is_access && space != Space::local && space != Space::constant) number(step);
    }
    if (segment.exit == Segment::Exit::barrier) number(segment.last);
  }
}

}  // namespace

std::unique_ptr<Program> decode(const LoadedModule& module, std::uint32_t kernel, unsigned chunks, Decoding decoding) {
  auto owner = std::make_unique<Program>();
  Program& program = *owner;
  program.module = &module.module();
  program.kernel = kernel;
  program.chunks = chunks;
  program.registers.resize(program.module->functions.size());
  program.activations.assign(program.module->functions.size(), no_value);

  const isa::CallGraph graph(*program.module, kernel);
  place_parameters(program);
  place_variables(program, graph);
  StepBuilder builder(program, module);
  for (const std::uint32_t function : graph.functions) {
    if (!graph.is_recursive[function]) continue;
    program.activations[function] = builder.temporary(Width::double_word);
    program.values.back().spans_calls = true;
  }
  lower_functions(builder, graph.functions);
  mark_polls(program);
  mark_struct_pieces(program);
  if (decoding == Decoding::optimised) optimise(program);
  settle_lifetimes(builder, graph, decoding);
  for (std::size_t index = 0; index < staged_operands * 3; ++index) {
    program.staging.push_back(builder.temporary(static_cast<Width>(index % 3)));
  }
  if (decoding == Decoding::optimised) assign_address_patterns(program);
  assign_slots(program);
  number_sites(program);
  number_call_chains(program);
  measure_stack_frames(program, graph);
  mark_idioms(program);
  return owner;
}

}  // namespace warpsim::sim
