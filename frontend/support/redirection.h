#pragma once

#include <cstdio>
#include <string>

#include "frontend/support/process.h"

namespace warpsim::support {

/// Points a standard stream at a file for as long as it lives, in this process and in those that it starts.
class Redirection {
 public:
  Redirection(std::FILE* stream, int file);
  ~Redirection();
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

 private:
  void flush() const;

  std::FILE* stream_;
  Descriptor before_;
};

/// All that an open regular file holds.
std::string contents_of(int file);

}  // namespace warpsim::support
