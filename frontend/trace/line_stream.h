#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace warpsim::trace {

/// Takes the bytes of a file, piece by piece.
using Sink = std::function<void(std::string_view)>;

enum class Compression : bool { none, zstd };

/// zstd if the name ends in `.zst`.
Compression compression_for(std::string_view path);

/// Gathers lines into large pieces, and compresses them if asked.
class LineWriter {
 public:
  LineWriter(Sink sink, Compression compression);

  /// Append one line to this, then call end_line().
  std::string& text() { return text_; }
  void end_line();
  /// Makes what the sink has had a whole file. More lines may follow.
  void flush() { drain(true); }

 private:
  void drain(bool end_frame);

  Sink sink_;
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
  std::string text_, compressed_;
};

/// The lines of a file, which may be compressed whatever its name. Throws isa::InputError.
class LineReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{128} << 20;
  /// This many bytes past the end of each line may be read, as the JSON parser wants.
  static constexpr std::size_t padding = 64;

  explicit LineReader(std::string path);

  /// Valid until the next call.
  std::optional<std::string_view> next();
  /// Whether the latest line was ended by the end of the file rather than by a line feed.
  bool line_is_open() const { return line_is_open_; }
  /// Whether the file stopped inside a compressed frame.
  bool frame_is_open() const { return frame_is_open_; }

 private:
  bool read_input();
  /// Appends to `text_`; false at the end of the file.
  bool fill();

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::shared_ptr<ZSTD_DCtx_s> decompressor_;
  std::string input_, text_;
  std::size_t input_used_ = 0, text_used_ = 0;
  bool line_is_open_ = false, frame_is_open_ = false;
};

}  // namespace warpsim::trace
