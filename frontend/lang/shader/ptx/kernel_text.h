#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/lang/shader/ptx/statement.h"
#include "isa/type.h"

namespace warpsim::shader {

/// The declarations around a kernel's instructions, and the PTX text of the whole.
class KernelText {
 public:
  explicit KernelText(std::string_view kernel_name) : name_(identifier(kernel_name)) {}

  /// A new PTX name, as close to `wanted` as may be.
  std::string identifier(std::string_view wanted);
  /// The name of a `.global` array that holds `text` as a C string.
  const std::string& c_string(const std::string& text);
  /// The space and name of an array of these bytes: `.const`, while there is room.
  const std::pair<isa::Space, std::string>& table(std::string_view name, const std::vector<std::uint8_t>& bytes);
  /// The name of a `.local` scalar that stands for `variable` before it is assigned. It is declared only if it is read.
  const std::string& unset_variable(Id variable, std::string_view name);
  void declare_function(std::string_view name, const Value& results, const Value& arguments);
  void declare_variable(std::string declaration) { variables_.push_back(std::move(declaration)); }
  void declare_parameter(std::string declaration) { parameters_.push_back(std::move(declaration)); }
  /// A number for Line::call, for the code of `function` where it is inlined at `site`.
  std::uint32_t add_call(const Line& site, const std::string& function);

  /// `files` gives the path for each Line::file.
  std::string print(const std::vector<Statement>& code, const std::vector<RegisterInfo>& registers,
                    const std::array<std::uint32_t, 3>& block, const std::map<Id, std::string>& files) const;

 private:
  struct Call {
    Line site;
    std::size_t function = 0, depth = 0;
  };

  std::set<std::string> identifiers_{"WARP_SZ"};
  std::string name_;
  std::map<std::string, std::string> strings_;
  std::map<std::vector<std::uint8_t>, std::pair<isa::Space, std::string>> tables_;
  std::uint64_t table_bytes_ = 0;
  std::map<Id, std::string> unset_variables_;
  std::set<std::string> module_declarations_;
  std::vector<std::string> parameters_, variables_;
  std::vector<Call> calls_{1};  ///< The first stands for the entry point.
  std::map<std::string, std::size_t> function_numbers_;
};

}  // namespace warpsim::shader
