#pragma once

#include <memory>
#include <vector>

#include "frontend/lang/prepared_launch.h"
#include "frontend/support/files.h"

namespace warpsim::session {

/// What --print and --save ask for. A name may end in `:TYPE`, to view the bytes as that.
class BufferOutputs {
 public:
  /// Refuses unknown names, formats and paths that cannot be written.
  BufferOutputs(const Request& request, const lang::PreparedLaunch& prepared);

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

}  // namespace warpsim::session
