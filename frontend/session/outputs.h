#pragma once

#include <memory>
#include <vector>

#include "frontend/cli/run_options.h"
#include "frontend/support/files.h"

namespace warpsim::session {

/// What --print and --save ask for. A name may end in `:TYPE`, to view the bytes as that.
class BufferOutputs {
 public:
  /// Refuses unknown names, formats and paths that cannot be written.
  BufferOutputs(const RunOptions& options, const lang::PreparedLaunch& prepared);

  bool empty() const { return prints_.empty() && saves_.empty(); }
  /// Prints, and writes the files aside.
  void write(const sim::Device& device);
  /// Puts the files in place.
  void commit();

 private:
  struct Save {
    data::Buffer buffer;
    data::Buffer::Writer write;
    std::unique_ptr<support::OutputFile> file;
  };

  std::vector<data::Buffer> prints_;
  std::vector<Save> saves_;
};

/// Throws isa::InputError if two outputs, or an output and an input, are one file. Empty paths are passed over.
void refuse_clashing_paths(const Words& inputs, const Words& outputs);
/// The inputs are the source and config files. A buffer may be saved over the file that it came from.
void refuse_clashing_paths(const RunOptions& options);

}  // namespace warpsim::session
