#include "frontend/lang/language.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"
#include "isa/ptx/parser.h"

namespace warpsim::lang {
namespace {

class Ptx final : public Language {
 public:
  bool reads(const std::string& file) const override {
    // A pipe, such as /dev/stdin, has no extension.
    return support::kind_of_file(file) == support::FileKind::ptx || support::extension_of(file).empty();
  }

  Code compile(const LaunchRequest& request, const CompilerOptions& /*options*/) const override {
    const std::string& file = request.files.front();
    return {std::make_shared<isa::Module>(isa::parse_ptx(support::read_file(file), file)), request.kernel};
  }
};

}  // namespace

const Language& ptx_language() {
  static const Ptx language;
  return language;
}

}  // namespace warpsim::lang
