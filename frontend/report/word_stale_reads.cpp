#include "frontend/report/wording.h"

namespace warpsim::report {

void word_stale_read(Wording& w) {
  for (std::size_t index = 0; index < w.finding.sites.size(); ++index)
    w.label(index, "{} by {}", participle(w.site(index).action), w.who(index));
  w.note_launch(w.times());
  switch (w.finding.cause) {
    case sim::Cause::read_only_path:
      w.headline("{} is read through the read-only path after the same launch has written it", w.element());
      w.note("that path's cache does not see writes, whatever barrier or fence lies between");
      if (w.instruction(1).category() == isa::Category::texture)
        return w.help("a texture shows only what earlier launches wrote: read through a surface or a pointer instead");
      return w.help(w.language == Language::cuda
                        ? "read it plainly: no `__ldg`, and no `const __restrict__` on a pointer to what is written"
                        : "read it with `ld.global`, without `.nc`");
    case sim::Cause::incoherent_read:
      w.headline("{} passes from one {block} to another through a resource that is not coherent", w.element());
      w.note("fences make a write visible to other {block}s only in a coherent resource");
      return w.help("declare the resource `{}`", w.language == Language::hlsl ? "globallycoherent" : "coherent");
    case sim::Cause::unfenced_lock:
      w.headline("{} is {} under a lock that was taken with no acquiring fence", w.element(),
                 participle(w.site(1).action));
      w.note("an atomic alone orders nothing, so this access may not come after those of the last holder");
      return w.help("put `{device_fence};` right after taking the lock, before line {}", w.site(1).source.line);
    default:
      w.headline("{} is read after a flag or counter, with no acquiring fence between", w.element());
      w.note("the writer has fenced, but without a fence on this side too the read may give an older value");
      return w.help("put `{device_fence};` between reading the flag or counter and line {}", w.site(1).source.line);
  }
}

}  // namespace warpsim::report
