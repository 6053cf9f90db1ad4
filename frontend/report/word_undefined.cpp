#include "frontend/report/wording.h"

namespace warpsim::report {
namespace {

/// `lacking` is a conversion in backquotes, or says how many arguments there are.
std::string_view help_for_format(std::string_view lacking) {
  const auto has = [&](std::string_view piece) { return lacking.find(piece) != std::string_view::npos; };
  if (!lacking.starts_with('`')) return "split it into calls of at most 32 arguments";
  if (has(".*")) return "write the precision in the format, as in `%.3f`";
  if (has("z")) return "print a `size_t` with `%llu` or `%llx`";
  return "keep to the flags `-+ #0`, the sizes `h`, `l` and `ll` on integers, and the conversions `cdiouxXpeEfFgGaAs`";
}

}  // namespace

void word_undefined(Wording& w) {
  w.note_launch(w.times());
  switch (w.finding.cause) {
    case sim::Cause::shuffle_range:
      w.headline("a value is shuffled from beyond the end of the {warp}, and then used");
      w.label(0, "fetched by {}", w.who(0));
      w.note("what such a shuffle gives differs from one GPU to another");
      return w.help("use the value only where the lane that it comes from exists");
    case sim::Cause::arrives_twice:
      w.headline("a {warp} arrives twice in one round of a named barrier");
      w.label(0, "reached again by {}", w.who(0));
      w.note("both arrivals count, so the barrier may open before another {warp} has reached it");
      return w.help("wait for the barrier to open before arriving again, or take turns between two barriers");
    case sim::Cause::wrong_geometry:
      w.headline("`{}` does not suit {}", w.instruction(0).mnemonic->spelling, w.finding.text);
      w.label(0, "used by {}", w.who(0));
      w.note("a GPU reads zero, and so does warpsim; nothing is written");
      return w.help("use the function for the object's shape; `tex1Dfetch` is for linear memory, and only it is");
    default:
      w.headline("a GPU's `printf` does not support {}", w.finding.text);
      w.label(0, "printed by {}", w.who(0));
      w.note("a GPU prints garbage for it, or for the arguments after it");
      return w.help(help_for_format(w.finding.text));
  }
}

}  // namespace warpsim::report
