#include "frontend/host/progress.h"

#include <utility>

#include "frontend/host/streams.h"

namespace warpsim::host {

void Progress::note_work(const std::shared_ptr<Stream>& stream) {
  if (stream->kind == Stream::Kind::legacy) return void(moved_legacy_ = stream);
  moved_.insert(stream);
  // This holds streams that the program has destroyed.
  constexpr std::size_t most_held = 256;
  if (moved_.size() > most_held) gather();
}

void Progress::gather() {
  for (const std::shared_ptr<Stream>& stream : std::exchange(moved_, {})) {
    all_.join(stream->cursor.share());
    if (stream->kind != Stream::Kind::non_blocking) blocking_.join(stream->cursor.clock());
  }
}

const Clock& Progress::of_legacy_stream() {
  if (moved_legacy_) legacy_.join(std::exchange(moved_legacy_, nullptr)->cursor.share());
  return legacy_;
}

const Clock& Progress::of_blocking_streams() {
  gather();
  return blocking_;
}

const Clock& Progress::of_all_streams() {
  gather();
  all_.join(of_legacy_stream());
  return all_;
}

}  // namespace warpsim::host
