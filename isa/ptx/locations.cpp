#include "isa/ptx/locations.h"

#include "isa/ptx/constant.h"
#include "isa/ptx/limits.h"

namespace warpsim::isa {
namespace {

std::array<std::uint32_t, 3> read_place(Lexer& lexer) {
  return {read_count(lexer, "a file number"), read_count(lexer, "a line"),
          lexer.at(Token::Kind::number) ? read_count(lexer, "a column") : 0};
}

}  // namespace

void Locations::read_file(Lexer& lexer) {
  const std::uint32_t number = read_count(lexer, "a file number");
  std::string path = lexer.expect_string();
  if (lexer.at(Token::Kind::string)) {  // clang may write the folder apart.
    const std::string name = lexer.expect_string();
    path = path.empty() || name.starts_with('/') ? name : path + '/' + name;
  }
  while (lexer.accept(",")) read_integer(lexer);  // The file's time and size.
  if (file_indices_.emplace(number, module_.files.size()).second) module_.files.push_back(std::move(path));
}

std::uint32_t Locations::read_location(Lexer& lexer) {
  const Place place = read_place(lexer);
  std::uint32_t caller = 0;
  while (lexer.accept(",")) {
    if (lexer.accept("function_name")) {
      if (!lexer.accept(".debug_str")) lexer.expect(Token::Kind::word, "a label");
      read_offset(lexer);
      continue;
    }
    lexer.expect("inlined_at");
    const Place call = read_place(lexer);
    const std::uint32_t* found = latest_.find(call);
    caller = found != nullptr ? *found : add(call, 0);
  }
  if (depths_[caller] == limits::inlining) caller = module_.locations[caller].inlined_at;
  return add(place, caller);
}

std::uint32_t Locations::add(const Place& place, std::uint32_t inlined_at) {
  const auto file = file_indices_.find(place[0]);
  if (file == file_indices_.end()) return 0;
  const auto [index, added] = known_.insert({place[0], place[1], place[2], inlined_at}, module_.locations.size());
  if (added) {
    module_.locations.push_back({file->second, place[1], place[2], inlined_at});
    depths_.push_back(depths_[inlined_at] + 1);
  }
  return latest_.insert(place, 0).first = index;
}

}  // namespace warpsim::isa
