#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "sim/launch.h"

namespace warpsim::support {

/// Drawn on standard error while it lives, if that is a terminal and half a second has passed.
class ProgressBar {
 public:
  ProgressBar(std::string title, const sim::Progress& progress, std::uint64_t blocks);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Writes to standard output without tangling with the bar.
  void print(std::string_view text);

 private:
  void run();
  void draw(std::chrono::seconds elapsed);
  void erase();

  std::string title_;
  const sim::Progress& progress_;
  std::uint64_t blocks_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool shares_terminal_;
  bool done_ = false, drawn_ = false;
  bool line_is_open_ = false;  ///< The kernel has printed part of a line, which the bar would erase.
  std::thread thread_;
};

}  // namespace warpsim::support
