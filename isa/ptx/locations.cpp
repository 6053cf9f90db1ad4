#include "isa/ptx/locations.h"

#include <algorithm>

#include "isa/ptx/constant.h"
#include "isa/ptx/inlined_copies.h"
#include "isa/ptx/limits.h"

namespace warpsim::isa {
namespace {

constexpr std::size_t longest_name = 1 << 14;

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
  if (file_indices_.contains(number)) return;
  const auto [known, is_new] = path_indices_.try_emplace(path, module_.files.size());
  if (is_new) module_.files.push_back(std::move(path));
  file_indices_.emplace(number, known->second);
}

void Locations::read_section(Lexer& lexer) {
  if (lexer.expect(Token::Kind::directive, "the name of a section").text != ".debug_str") {
    lexer.skip_block();
    return;
  }
  lexer.expect("{");
  while (!lexer.accept("}")) {
    if (lexer.at(Token::Kind::end)) lexer.fail_expected("`}`");
    const Token token = lexer.take();
    if (token.kind == Token::Kind::word && lexer.accept(":")) string_offsets_.insert(token.text, strings_.size());
    if (token.text != ".b8") continue;
    do strings_ += static_cast<char>(read_integer(lexer));
    while (lexer.accept(","));
  }
}

std::uint32_t Locations::read_location(Lexer& lexer) {
  Directive directive{{lexer.peek().line, lexer.peek().column}};
  directive.place = read_place(lexer);
  std::uint32_t caller = 0, name = 0;
  while (lexer.accept(",")) {
    if (lexer.accept("function_name")) {
      name = read_name(lexer);
    } else {
      lexer.expect("inlined_at");
      caller = find_caller(read_place(lexer), directive);
    }
  }
  if (depths_[caller] == limits::inlining) caller = module_.locations[caller].inlined_at;
  directives_.push_back(directive);
  return add(directive.place, caller, caller == 0 ? 0 : name);
}

std::uint32_t Locations::read_name(Lexer& lexer) {
  std::size_t offset = 0;
  if (!lexer.accept(".debug_str")) {
    const std::size_t* const labelled = string_offsets_.find(lexer.expect(Token::Kind::word, "a label").text);
    offset = labelled != nullptr ? *labelled : strings_.size();
  }
  offset += read_offset(lexer);
  if (offset >= strings_.size() || strings_[offset] == '\0') return 0;
  const auto [known, is_new] = name_indices_.try_emplace(offset, module_.inlined_names.size());
  const std::string_view name = std::string_view(strings_).substr(offset, longest_name);
  if (is_new) module_.inlined_names.emplace_back(name.substr(0, name.find('\0')));
  return known->second;
}

// `inlined_at` gives only the caller's own place, which may itself have been inlined in several places. A compiler
// writes a new caller just before its callee; for an old one, the latest is the first guess.
std::uint32_t Locations::find_caller(const Place& call, Directive& directive) {
  const Copies* const copies = copies_.find({function_, call[0], call[1], call[2]});
  if (copies == nullptr) return add(call, 0, 0);
  if (!directives_.empty() && directives_.back().place == call) {
    const Directive& last = directives_.back();
    directive = {directive.position, directive.place, last.guess, last.copies, last.choices};
  } else if (copies->all.size() > 1) {
    directive = {directive.position, directive.place, copies->latest, copies, copies->all.size()};
  }
  return copies->latest;
}

std::uint32_t Locations::add(const Place& place, std::uint32_t inlined_at, std::uint32_t name) {
  const auto file = file_indices_.find(place[0]);
  if (file == file_indices_.end()) return 0;
  const std::uint32_t index = intern({file->second, place[1], place[2], inlined_at, name});
  Copies& copies = copies_.insert({function_, place[0], place[1], place[2]}, {}).first;
  if (std::exchange(last_functions_[index], function_) != function_) copies.all.push_back(index);
  return copies.latest = index;
}

std::uint32_t Locations::intern(const Location& at) {
  const auto [index, added] =
      known_.insert({at.file, at.line, at.column, at.inlined_at, at.function}, module_.locations.size());
  if (added) {
    module_.locations.push_back(at);
    depths_.push_back(depths_[at.inlined_at] + 1);
    last_functions_.push_back(0);
  }
  return index;
}

/// `location`, but inlined into `right` where it was inlined into `wrong`.
std::uint32_t Locations::with_caller(std::uint32_t location, std::uint32_t wrong, std::uint32_t right) {
  if (location == wrong) return right;
  if (location == 0) return 0;
  Location moved = module_.locations[location];
  moved.inlined_at = with_caller(moved.inlined_at, wrong, right);
  return depths_[moved.inlined_at] < limits::inlining ? intern(moved) : location;
}

void Locations::finish(Function& function) {
  ++function_;
  const std::vector<Directive> directives = std::exchange(directives_, {});
  if (std::ranges::none_of(directives, &Directive::guess)) return;
  std::vector<GuessedCaller> guesses(function.body.size());
  auto next = directives.begin();
  for (std::size_t index = 0; index < guesses.size(); ++index) {
    const std::pair position(function.body[index].line, function.body[index].column);
    while (next != directives.end() && next->position < position) ++next;
    if (next == directives.begin() || next[-1].guess == 0) continue;
    guesses[index] = {next[-1].guess, std::span(next[-1].copies->all).first(next[-1].choices)};
  }
  const std::vector<std::uint32_t> callers = choose_callers(module_, function, guesses);
  for (std::size_t index = 0; index < guesses.size(); ++index) {
    std::uint32_t& location = function.body[index].location;
    if (callers[index] != guesses[index].guess) location = with_caller(location, guesses[index].guess, callers[index]);
  }
}

}  // namespace warpsim::isa
