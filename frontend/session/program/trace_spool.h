#pragma once

#include <array>
#include <cstdio>
#include <functional>
#include <string_view>

#include "frontend/support/process.h"
#include "frontend/support/temporary_folder.h"

namespace warpsim::session {

using TraceSink = std::function<void(std::string_view)>;

/// Holds one process's trace back, so that those of several do not mix.
class TraceSpool {
 public:
  void write(std::string_view bytes) {
    if (!file_) file_ = support::temporary_file();
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    size_ += bytes.size();
  }
  void end_launch() { whole_size_ = size_; }
  /// Leaves out a launch that the process did not live to finish.
  void pass_on(const TraceSink& sink) {
    if (whole_size_ == 0) return;
    check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
    std::array<char, 1 << 16> piece{};
    for (std::uint64_t done = 0; done < whole_size_; done += piece.size()) {
      const std::size_t size = std::min<std::uint64_t>(piece.size(), whole_size_ - done);
      check(std::fread(piece.data(), 1, size, file_.get()) == size);
      sink({piece.data(), size});
    }
  }

 private:
  static void check(bool succeeded) { support::checked(succeeded ? 0 : -1, "keep the trace in a temporary file"); }

  support::File file_{nullptr, std::fclose};
  std::uint64_t size_ = 0, whole_size_ = 0;
};

}  // namespace warpsim::session
