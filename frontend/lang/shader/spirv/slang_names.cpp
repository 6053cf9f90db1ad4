#include "frontend/lang/shader/spirv/slang_names.h"

#include <boost/algorithm/string/replace.hpp>

namespace warpsim::shader {

std::string from_slang_name(std::string name) {
  constexpr std::string_view block = "SLANG_ParameterGroup_";
  if (name == "globalParams" || name == "entryPointParams") return "";
  if (name.starts_with("GlobalParams_") || name.starts_with("EntryPointParams_")) return "$Global";
  // The last word is the layout, such as `_std140`.
  if (name.starts_with(block)) return name.substr(block.size(), name.rfind('_') - block.size());
  if (name.ends_with(".elements")) boost::replace_last(name, ".elements", "");
  if (name.ends_with(".counter")) boost::replace_last(name, ".counter", "@count");
  return name;
}

std::string from_slang_member_name(std::string_view struct_name, std::string name) {
  const bool is_wrapper = struct_name.starts_with("_Array_") || struct_name.starts_with("_MatrixStorage_");
  return is_wrapper || name == "__member0" ? "@data" : std::move(name);
}

}  // namespace warpsim::shader
