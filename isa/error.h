#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace warpsim::isa {

/// A place in an input file. Lines and columns count from 1; 0 means unknown.
struct Position {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string line_text;
};

/// The input is wrong, or needs something unsupported.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message, std::string help = {}, Position position = {})
      : std::runtime_error(message), help_(std::move(help)), position_(std::move(position)) {}

  const std::string& help() const { return help_; }
  const Position& position() const { return position_; }

 private:
  std::string help_;
  Position position_;
};

}  // namespace warpsim::isa
