#include "frontend/trace/line_stream.h"

#include <fmt/core.h>
#include <zstd.h>

#include <cerrno>
#include <cstring>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::trace {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 17;
constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";

isa::InputError unreadable(const std::string& path, std::string_view cause) {
  return isa::InputError(fmt::format("cannot read {}: {}", path, cause));
}

}  // namespace

Compression compression_for(std::string_view path) {
  return support::extension_of(path) == ".zst" ? Compression::zstd : Compression::none;
}

LineWriter::LineWriter(Sink sink, Compression compression) : sink_(std::move(sink)) {
  if (compression == Compression::none) return;
  compressor_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  compressed_.resize(ZSTD_CStreamOutSize());
}

void LineWriter::end_line() {
  text_ += '\n';
  if (text_.size() >= piece_bytes) drain(false);
}

void LineWriter::drain(bool end_frame) {
  if (!compressor_) sink_(text_);
  ZSTD_inBuffer input{text_.data(), text_.size(), 0};
  for (bool more = compressor_ != nullptr; more;) {
    ZSTD_outBuffer output{compressed_.data(), compressed_.size(), 0};
    const std::size_t left =
        ZSTD_compressStream2(compressor_.get(), &output, &input, end_frame ? ZSTD_e_end : ZSTD_e_flush);
    if (ZSTD_isError(left) != 0) throw isa::InputError(fmt::format("cannot compress: {}", ZSTD_getErrorName(left)));
    sink_({compressed_.data(), output.pos});
    more = left != 0;
  }
  text_.clear();
}

LineReader::LineReader(std::string path) : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb"), std::fclose) {
  if (!file_) throw unreadable(path_, std::strerror(errno));
  read_input();
  if (input_.starts_with(zstd_magic)) decompressor_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
}

bool LineReader::read_input() {
  input_.resize(piece_bytes);
  input_.resize(std::fread(input_.data(), 1, input_.size(), file_.get()));
  input_used_ = 0;
  if (std::ferror(file_.get()) != 0) throw unreadable(path_, std::strerror(errno));
  return !input_.empty();
}

bool LineReader::fill() {
  const bool has_input = input_used_ < input_.size() || read_input();
  if (!decompressor_) {
    text_ += input_;
    input_used_ = input_.size();
    return has_input;
  }
  if (!has_input && !frame_is_open_) return false;
  const std::size_t kept = text_.size();
  text_.resize(kept + piece_bytes);
  ZSTD_inBuffer input{input_.data(), input_.size(), input_used_};
  ZSTD_outBuffer output{text_.data(), text_.size(), kept};
  const std::size_t left = ZSTD_decompressStream(decompressor_.get(), &output, &input);
  if (ZSTD_isError(left) != 0) throw unreadable(path_, ZSTD_getErrorName(left));
  frame_is_open_ = left != 0;
  input_used_ = input.pos;
  text_.resize(output.pos);
  return has_input || output.pos > kept;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find('\n', text_used_);
  while (end == std::string::npos) {
    text_.erase(0, text_used_);
    text_used_ = 0;
    const std::size_t searched = text_.size();
    if (searched > longest_line) {
      throw unreadable(path_, fmt::format("a line is longer than {} MiB, so it is no trace", longest_line >> 20));
    }
    if (!fill()) {
      if (text_.empty()) return std::nullopt;
      text_ += '\n';
      line_is_open_ = true;
    }
    end = text_.find('\n', searched);
  }
  if (text_.capacity() < text_.size() + padding) text_.reserve(text_.size() + padding);
  const std::string_view line = std::string_view(text_).substr(text_used_, end - text_used_);
  text_used_ = end + 1;
  return line;
}

}  // namespace warpsim::trace
