#include "frontend/support/progress_bar.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "frontend/support/streams.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"

namespace warpsim::support {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_width = 24;
constexpr std::string_view erase_line = "\r\x1b[K";

unsigned terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(std::string title, const sim::Progress& progress, std::uint64_t blocks)
    : title_(std::move(title)), progress_(progress), blocks_(blocks), shares_terminal_(isatty(STDOUT_FILENO) != 0) {
  if (is_terminal(STDERR_FILENO)) thread_ = std::thread([this] { run(); });
}

ProgressBar::~ProgressBar() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void ProgressBar::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (shares_terminal_ && !text.empty()) {
    erase();
    line_is_open_ = !text.ends_with('\n');
  }
  write_stdout(text);
}

void ProgressBar::run() {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  for (auto pause = 500ms; !wake_.wait_for(lock, pause, [this] { return done_; }); pause = 100ms) {
    if (!line_is_open_)
      draw(std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start));
  }
  erase();
}

void ProgressBar::draw(std::chrono::seconds elapsed) {
  const std::uint64_t finished = std::min<std::uint64_t>(progress_.finished_blocks, blocks_);
  const double share = static_cast<double>(finished) / static_cast<double>(blocks_);
  const std::string line = fmt::format(
      "[{:<{}}] {:3.0f}%  {} of {}, {} s  {}", std::string(static_cast<std::size_t>(share * bar_width), '='), bar_width,
      100 * share, grouped(finished), counted(blocks_, "block"), elapsed.count(), terminal_safe(title_));
  // A line that wraps could not be erased.
  write_stderr(fmt::format("{}{:.{}}", erase_line, line, terminal_columns() - 1));
  drawn_ = true;
}

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) write_stderr(erase_line);
}

}  // namespace warpsim::support
