#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/module.h"

namespace warpsim::report {

/// The text behind the file names of a module, read when first wanted. Views last as long as this object.
class SourceFiles {
 public:
  SourceFiles() = default;
  explicit SourceFiles(const isa::Module& module) { add(module); }

  /// Supplies the text of a file from memory.
  void add(const std::string& name, std::string text);
  /// Supplies the module's own PTX. Files that are not where the compiler saw them are looked for beside it.
  void add(const isa::Module& module);

  /// None if the file cannot be read.
  std::optional<std::string_view> text(const std::string& name);
  /// Without its line ending. Lines count from 1.
  std::optional<std::string_view> line(const std::string& name, std::uint32_t number);

 private:
  struct File {
    std::string text;
    std::vector<std::size_t> line_starts;  ///< Filled when a line is first wanted.
  };
  std::optional<File>& find(const std::string& name);

  std::map<std::string, std::optional<File>> files_;
  std::vector<std::string> folders_;
};

}  // namespace warpsim::report
