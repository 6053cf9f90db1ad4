#include "frontend/report/wording.h"

namespace warpsim::report {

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
    default:
      w.headline("a GPU's `printf` does not support {}", w.finding.text);
      w.label(0, "printed by {}", w.who(0));
      return w.help("keep to 32 arguments, the sizes `h`, `l` and `ll`, and precisions written in the format");
  }
}

}  // namespace warpsim::report
