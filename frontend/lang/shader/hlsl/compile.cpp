#include "frontend/lang/shader/hlsl/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <span>

#include "frontend/lang/shader/hlsl/preprocess.h"
#include "frontend/lang/shader/hlsl/refusals.h"
#include "frontend/lang/shader/hlsl/repairs.h"
#include "frontend/lang/shader/hlsl/short_circuit.h"
#include "frontend/lang/shader/source/tools.h"
#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/support/text.h"

namespace warpsim::shader {
namespace {

/// Makes every repair that glslang accepts. Nearly always that is all of them, at the first try.
class HlslCompiler {
 public:
  HlslCompiler(const StagedSources& sources, const CompileOptions& options)
      : sources_(sources),
        entry_point_(options.entry_point),
        main_file_(sources.main_file()),
        text_(preprocess_hlsl(sources, options.defines)),
        tokens_(text_, main_file_),
        has_16_bit_types_(options.sixteen_bit_types || needs_16_bit_types(text_)) {}

  HlslModule compile() {
    const Declarations declarations(tokens_);
    const std::vector<Repair> repairs = find_repairs(tokens_, declarations);
    if (!add(repairs)) {
      compile_as_written();
      add_most(repairs);
      require_needless();
    }
    refuse_dropped_uniforms();
    refuse_untraceable(tokens_);
    return {with_short_circuits(decode_module(spirv_, sources_.path())),
            Direct3d{std::ranges::none_of(left_out_, &Repair::marks_product), declarations.byte_address_buffers,
                     declarations.coherent_resources, declarations.placed_members},
            wave_sizes_of(tokens_, entry_point_)};
  }

 private:
  GlslangResult run(const std::vector<Repair>& repairs) {
    if (++runs_ > limits::compiler_runs) {
      throw isa::InputError(fmt::format("more than {} runs of glslang would be needed to keep this shader's constants "
                                        "right",
                                        limits::compiler_runs),
                            "write array sizes and other constant expressions without `%`", {.file = sources_.path()});
    }
    // The prelude takes a name that none of the user's files has.
    const std::size_t prelude = sources_.texts().size();
    sources_.write(prelude, hlsl_prelude());
    sources_.write(0, fmt::format("#include \"{}\"\n#line 1\n{}", StagedSources::staged_name(prelude),
                                  repaired(tokens_, repairs)));
    // Without -Od, glslang's optimiser would delete racy loads.
    std::vector<std::string> options{"-V", "--target-env", "vulkan1.1", "-D", "-Od", "-e", entry_point_};
    if (has_16_bit_types_) options.emplace_back("--hlsl-enable-16bit-types");
    return run_glslang(sources_, std::move(options));
  }

  void compile_as_written() {
    const GlslangResult result = run({});
    if (boost::contains(result.messages, "Entry point not found") && !boost::contains(result.messages, "ERROR: ")) {
      throw isa::InputError("there is no function `" + entry_point_ + "`", "choose the entry point with `--kernel`",
                            {.file = sources_.path()});
    }
    if (boost::contains(result.messages, "Missing functionality: matrix swizzle")) refuse_matrix_swizzle(tokens_);
    if (result.spirv.empty()) {
      const isa::InputError error = compile_error(sources_, result.messages);
      throw isa::InputError(error.what(), with_way_out(error.help()), error.position());
    }
    spirv_ = result.spirv;
    messages_ = result.messages;
  }

  bool add(std::span<const Repair> more) {
    std::vector<Repair> repairs = made_;
    repairs.insert(repairs.end(), more.begin(), more.end());
    GlslangResult result = run(repairs);
    if (result.spirv.empty()) return false;
    made_ = std::move(repairs);
    spirv_ = std::move(result.spirv);
    messages_ = std::move(result.messages);
    return true;
  }

  /// Of repairs that do not compile together.
  void add_most(std::span<const Repair> repairs) {
    if (repairs.size() == 1) left_out_.push_back(repairs[0]);
    if (repairs.size() <= 1) return;
    const std::span first = repairs.first(repairs.size() / 2), second = repairs.subspan(first.size());
    if (add(first)) return add_most(second);
    add_most(first);
    if (!add(second)) add_most(second);
  }

  void require_needless() {
    std::vector<Repair> tests;
    for (const Repair& repair : left_out_) {
      if (!repair.test.empty()) tests.push_back({repair.test});
    }
    if (tests.empty()) return;
    const GlslangResult result = run(tests);
    if (!result.spirv.empty()) return;
    throw isa::InputError("`%` or `fmod` of floats is not supported where a constant is required",
                          with_way_out("write the result"), compile_error(sources_, result.messages).position());
  }

  // Where `const` could not be taken off, as in a namespace, glslang warns that it makes the variable a zero.
  void refuse_dropped_uniforms() const {
    constexpr std::string_view prefix = "WARNING: ";
    for (const std::string_view line : support::split(messages_, '\n')) {
      if (!line.starts_with(prefix) || !boost::contains(line, "not initialized; zero initializing")) continue;
      throw isa::InputError("this `const` without a value is not supported", with_way_out("leave `const` out"),
                            located_message(line.substr(prefix.size()), sources_.path()).position());
    }
  }

  const StagedSources& sources_;
  const std::string entry_point_, main_file_, text_;
  const Tokens tokens_;
  const bool has_16_bit_types_;
  std::vector<Repair> made_, left_out_;
  std::string spirv_, messages_;  ///< With `made_`.
  unsigned runs_ = 0;
};

}  // namespace

HlslModule compile_with_glslang(const StagedSources& sources, const CompileOptions& options) {
  return HlslCompiler(sources, options).compile();
}

}  // namespace warpsim::shader
