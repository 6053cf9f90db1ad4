#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "frontend/report/diagnostic.h"
#include "frontend/support/text.h"

namespace warpsim::report {

/// A diagnostic in the making. It starts with a label for each site.
class Wording {
 public:
  Wording(const sim::Finding& finding, const LaunchContext& context);

  /// As fmt::format, but `{thread}`, `{barrier}` and the other members of Vocabulary may stand in `pattern` too.
  template <class... Arguments>
  std::string say(std::string_view pattern, const Arguments&... arguments) const {
    return fmt::vformat(translate(pattern), fmt::make_format_args(arguments...));
  }
  template <class... Arguments>
  void headline(std::string_view pattern, const Arguments&... arguments) {
    diagnostic.headline = say(pattern, arguments...);
  }
  template <class... Arguments>
  void label(std::size_t index, std::string_view pattern, const Arguments&... arguments) {
    if (index < diagnostic.labels.size()) diagnostic.labels[index].text = say(pattern, arguments...);
  }
  template <class... Arguments>
  void note(std::string_view pattern, const Arguments&... arguments) {
    diagnostic.notes.push_back(say(pattern, arguments...));
  }
  template <class... Arguments>
  void help(std::string_view pattern, const Arguments&... arguments) {
    diagnostic.help = say(pattern, arguments...);
  }
  /// The note that names the kernel and block, and then `tally` unless that is empty.
  void note_launch(std::string_view tally = {});
  /// `it happened 256 times`; empty if once.
  std::string times() const;

  /// The last site stands in for any beyond it.
  const sim::Site& site(std::size_t index) const;
  const isa::Instruction& instruction(std::size_t index) const { return context.module.at(site(index).code); }
  /// The line that a site's label stands under: the innermost of its frames that is the user's to edit.
  const isa::SourceLine& line(std::size_t index) const;
  /// `thread (255,0,0), warp 7`, with whatever tells it from the threads of the other sites.
  std::string who(std::size_t index) const;
  /// "shared `tile[17]`", or "byte 68 of shared `tile`" if its elements are not known.
  std::string element() const;
  bool is_shader() const { return language == Language::glsl || language == Language::hlsl; }

  const sim::Finding& finding;
  const LaunchContext& context;
  const Language language;
  /// The finding's, with the size of an element as the source declares it, or 0 if that is not known.
  const std::optional<sim::MemoryPlace> place;
  Diagnostic diagnostic;

 private:
  std::string translate(std::string_view pattern) const;
};

/// `read`, `written`, `updated atomically`
std::string_view participle(sim::Action action);
/// Whether the name is that of the one array in which a compiler keeps all of a function's local variables.
bool is_stack_frame(const sim::MemoryPlace& place);

// `word_race` and so on: a function for each kind of finding.
#define WARPSIM_KIND(name, spelling) void word_##name(Wording& wording);
#include "sim/checks.def"

}  // namespace warpsim::report
