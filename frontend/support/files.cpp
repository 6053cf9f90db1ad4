#include "frontend/support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "frontend/support/file_kind.h"
#include "frontend/support/streams.h"
#include "frontend/support/text.h"
#include "isa/error.h"
#include "isa/ptx/limits.h"

namespace warpsim::support {
namespace {

namespace fs = std::filesystem;

/// A stream's length shows only by reading it, and an endless one must be refused soon.
constexpr std::size_t largest_stream = std::size_t{128} << 20;

std::size_t largest_file(const std::string& path) {
  constexpr std::size_t largest_program = std::size_t{64} << 20, largest_data = std::size_t{1} << 30;
  if (kind_of_file(path) == FileKind::ptx) return isa::limits::file_bytes;
  return is_cuda_source(path) ? largest_program : largest_data;
}

[[noreturn]] void fail_reading(const std::string& path, std::string_view cause, const std::string& help = {}) {
  throw isa::InputError(fmt::format("cannot read {}: {}", path, cause), help);
}

/// Standard output or error, if it leads to this file.
std::optional<int> stream_behind(const std::string& path) {
  using Status = struct stat;
  Status file{}, stream{};
  if (stat(path.c_str(), &file) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
      return descriptor;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail_reading(path, std::strerror(errno));
  std::error_code is_stream;
  const std::uintmax_t size = fs::file_size(path, is_stream);
  const std::size_t largest = std::min(largest_file(path), is_stream ? largest_stream : SIZE_MAX);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes <= largest) return;
    fail_reading(path, fmt::format("{} may have {} MiB at most", is_stream ? "a pipe or device" : "such a file",
                                   grouped(largest >> 20)));
  };
  std::string text;
  if (!is_stream) {
    check_size(size);
    text.reserve(size);
  }
  std::array<char, 1 << 16> piece;
  while (const std::size_t got = std::fread(piece.data(), 1, piece.size(), file.get())) {
    check_size(text.size() + got);
    text.append(piece.data(), got);
  }
  if (std::ferror(file.get()) != 0) fail_reading(path, std::strerror(errno));
  return text;
}

void require_regular_file(const std::string& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored))
    fail_reading(path, "it must be a file, not a pipe or device", "save it to a file first");
}

std::string short_path(const std::string& path) {
  std::error_code ignored;
  const fs::path normal = fs::path(path).lexically_normal();
  const fs::path relative = normal.lexically_relative(fs::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (path_.empty()) fail(ENOENT);
  if (fs::is_directory(status) || path_.ends_with('/')) fail(EISDIR);
  if (stream_behind(path_)) return;
  if (fs::exists(status)) {
    if (access(path_.c_str(), W_OK) != 0) fail(errno);
    if (!fs::is_regular_file(status)) return;
  }
  target_ = fs::weakly_canonical(fs::absolute(path_), error);
  if (error) fail(error.value());
  // Only an attempt tells whether the folder takes a new file. Nothing is left there while a kernel runs.
  open();
  discard();
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::discard() {
  if (stream_ != nullptr) std::fclose(std::exchange(stream_, nullptr));
  if (!temporary_.empty()) unlink(std::exchange(temporary_, {}).c_str());
}

void OutputFile::open() {
  if (target_.empty()) {
    const std::optional<int> shared = stream_behind(path_);
    if (shared) flush_stdout();
    stream_ = shared ? fdopen(fcntl(*shared, F_DUPFD_CLOEXEC, 0), "wb") : std::fopen(path_.c_str(), "wbe");
    if (stream_ == nullptr) fail(errno);
    return;
  }
  for (unsigned attempt = 0; stream_ == nullptr; ++attempt) {
    const std::string name = fs::path(target_).replace_filename(fmt::format(".warpsim-{}-{}", getpid(), attempt));
    stream_ = std::fopen(name.c_str(), "wbxe");
    if (stream_ != nullptr) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail(errno);
    }
  }
  if (struct stat old{}; stat(target_.c_str(), &old) == 0)
    fchmod(fileno(stream_), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

void OutputFile::write(std::string_view text) { write(std::as_bytes(std::span(text))); }

void OutputFile::write(std::span<const std::byte> bytes) {
  if (stream_ == nullptr) open();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail(errno);
}

void OutputFile::close() {
  if (std::exchange(closed_, true)) return;
  if (stream_ == nullptr) open();
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail(errno);
}

void OutputFile::commit() {
  close();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void OutputFile::fail(int error) const {
  if (error == EPIPE && stream_behind(path_)) fail_stdout(error);
  throw isa::InputError(fmt::format("cannot write {}: {}", path_, std::strerror(error)));
}

}  // namespace warpsim::support
