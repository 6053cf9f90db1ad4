#include "frontend/shader/hlsl/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <span>

#include "frontend/shader/hlsl/repairs.h"
#include "frontend/shader/limits.h"
#include "frontend/shader/tools.h"

namespace warpsim::shader {
namespace {

/// Makes every repair that glslang accepts. Nearly always that is all of them, at the first try.
class HlslCompiler {
 public:
  HlslCompiler(const StagedSources& sources, const std::string& entry_point, const std::vector<std::string>& defines)
      : sources_(sources), repairs_(sources.texts()), entry_point_(entry_point), defines_(defines) {}

  HlslModule compile() {
    if (!add(repairs_.all())) {
      compile_as_written();
      add_most(repairs_.all());
      require_needless();
    }
    const bool marks_all = repairs_.marks_every_product() && std::ranges::none_of(left_out_, &Repair::marks_product);
    return {spirv_, {marks_all, repairs_.byte_address_buffers()}};
  }

 private:
  GlslangResult run(const std::vector<Repair>& repairs) {
    if (++runs_ > limits::compiler_runs) {
      throw isa::InputError(fmt::format("more than {} runs of glslang would be needed to keep this shader's constants "
                                        "right",
                                        limits::compiler_runs),
                            "write array sizes and other constant expressions without `%`", {.file = sources_.path()});
    }
    std::vector<std::string> texts = repairs_.apply(repairs);
    texts[0].insert(0, fmt::format("#include \"{}\"\n#line 1\n", StagedSources::staged_name(texts.size())));
    texts.push_back(hlsl_prelude());
    sources_.write(texts);
    // Without -Od, glslang's optimiser would delete racy loads.
    std::vector<std::string> options{"-V", "--target-env", "vulkan1.1", "-D", "-Od", "-e", entry_point_};
    if (boost::contains(sources_.code(), "16_t")) options.emplace_back("--hlsl-enable-16bit-types");
    return run_glslang(sources_, std::move(options), defines_);
  }

  void compile_as_written() {
    const GlslangResult result = run({});
    if (boost::contains(result.messages, "Entry point not found") && !boost::contains(result.messages, "ERROR: ")) {
      throw isa::InputError("there is no function `" + entry_point_ + "`", "choose the entry point with `--kernel`",
                            {.file = sources_.path()});
    }
    if (result.spirv.empty()) throw compile_error(sources_, result.messages);
    spirv_ = result.spirv;
  }

  bool add(std::span<const Repair> more) {
    std::vector<Repair> repairs = made_;
    repairs.insert(repairs.end(), more.begin(), more.end());
    GlslangResult result = run(repairs);
    if (result.spirv.empty()) return false;
    made_ = std::move(repairs);
    spirv_ = std::move(result.spirv);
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
      if (!repair.test.empty()) tests.push_back({repair.file, repair.test});
    }
    if (tests.empty()) return;
    const GlslangResult result = run(tests);
    if (!result.spirv.empty()) return;
    throw isa::InputError("`%` or `fmod` of floats is not supported where a constant is required",
                          "glslang would miscalculate it: write the result",
                          compile_error(sources_, result.messages).position());
  }

  const StagedSources& sources_;
  const Repairs repairs_;
  const std::string& entry_point_;
  const std::vector<std::string>& defines_;
  std::vector<Repair> made_, left_out_;
  std::string spirv_;  ///< With `made_`.
  unsigned runs_ = 0;
};

}  // namespace

HlslModule compile_hlsl(const StagedSources& sources, const std::string& entry_point,
                        const std::vector<std::string>& defines) {
  return HlslCompiler(sources, entry_point, defines).compile();
}

}  // namespace warpsim::shader
