#include "isa/opcode.h"

#include <fmt/format.h>

#include <map>

#include "isa/error.h"
#include "isa/form.h"
#include "isa/suggest.h"

namespace warpsim::isa {
namespace {

using Words = std::vector<std::string_view>;
using Shape = OperandRule::Shape;

struct Entry {
  const InstructionRow* row = nullptr;
  std::vector<Form> forms;
};

const std::map<std::string_view, Entry>& entries() {
  static const auto& by_name = *new auto([] {
    std::map<std::string_view, Entry> all;
    for (const InstructionRow& row : instruction_table()) all[row.name] = {&row, forms_of(row)};
    return all;
  }());
  return by_name;
}

template <class Range>
bool contains(const Range& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<std::string> nearest_opcode(std::string_view spelling) {
  Words names;
  for (const InstructionRow& row : instruction_table()) names.push_back(row.name);
  std::optional<std::string> best;
  std::size_t least = std::string::npos;
  // A row's name may take up several of the first words.
  for (std::size_t end = 0, words = 0; end != spelling.size() && words < 4; ++words) {
    end = std::min(spelling.find('.', end + 1), spelling.size());
    const std::string_view start = spelling.substr(0, end);
    const auto name = nearest(start, names);
    if (!name || slip_distance(start, *name) > least) continue;
    least = slip_distance(start, *name).value_or(least);
    best = *name + std::string(spelling.substr(end));
  }
  return best;
}

/// The row with the longest name that starts the spelling.
const Entry& entry_of(std::string_view spelling) {
  for (std::string_view name = spelling;; name = name.substr(0, name.rfind('.'))) {
    if (const auto found = entries().find(name); found != entries().end()) return found->second;
    if (name.find('.') == std::string_view::npos) break;
  }
  throw InputError(fmt::format("unknown instruction `{}`", spelling), did_you_mean(nearest_opcode(spelling)));
}

Mnemonic mnemonic_of(std::string_view spelling, const InstructionRow& row, const Words& words) {
  std::vector<std::string> modifiers;
  std::vector<Type> types;
  Space space = Space::generic;
  for (const std::string_view word : words) {
    if (const auto type = type_named(word)) {
      types.push_back(*type);
      continue;
    }
    modifiers.emplace_back(word);
    if (space == Space::generic) space = space_named(word.substr(0, word.find(':'))).value_or(Space::generic);
  }
  return {std::string(spelling), std::string(row.name), row.category, std::move(modifiers), std::move(types), space};
}

/// The table has one word for the shapes of wgmma that differ only in their width: `m64nNk16` for `m64n24k16`.
std::string_view as_in_table(std::string_view word) {
  if (!word.starts_with("m64n")) return word;
  if (word.starts_with("m64nN")) return {};
  const MatrixForm shape = matrix_form_among({std::string(word)});
  if (shape.n == 0 || shape.n > 256 || shape.n % 8 != 0 || word != fmt::format("m64n{}k{}", shape.n, shape.k))
    return word;
  for (const std::string_view family : {"m64nNk8", "m64nNk16", "m64nNk32", "m64nNk64", "m64nNk256"}) {
    if (family == fmt::format("m64nNk{}", shape.k)) return family;
  }
  return word;
}

bool fits(const Form& form, const Mnemonic& mnemonic) {
  Words left;
  for (const std::string& word : mnemonic.modifiers) left.push_back(as_in_table(word));
  std::size_t types = 0;
  for (const Choice& choice : form.choices) {
    if (choice.is_type) {
      if (types == mnemonic.types.size() || !contains(choice.words, name_of(mnemonic.types[types++]))) return false;
    } else if (const auto word = std::ranges::find_first_of(left, choice.words); word != left.end()) {
      left.erase(word);
    } else if (!choice.optional) {
      return false;
    }
  }
  return left.empty() && types == mnemonic.types.size();
}

/// Turns a rule for one element of matrix `A`, `B` or `C` into that for a lane's share of the matrix.
void make_fragment(OperandRule& rule, const Mnemonic& mnemonic, char matrix) {
  constexpr unsigned lanes = 32, warps_per_group = 4;
  const Type element = rule.type;
  if (element == Type::f16) rule.type = Type::f16x2;
  if (element == Type::bf16) rule.type = Type::bf16x2;
  if (bits_of(element) <= 8) rule.type = Type::b32;
  const MatrixForm& shape = mnemonic.matrix;
  const unsigned rows = matrix == 'B' ? shape.k : matrix == 'D' ? shape.m / warps_per_group : shape.m;
  const unsigned columns = matrix == 'S' ? shape.k / 2 : matrix == 'A' ? shape.k : shape.n;
  const unsigned elements = rows * columns;
  rule.shape = Shape::vector;
  rule.length = elements * bits_of(element) / bits_of(rule.type) / lanes;
  if (mnemonic.name.starts_with("wmma")) {
    if (element == Type::f16 && matrix != 'C') rule.length = 8;  // Lanes hold copies.
  } else if (contains(mnemonic.modifiers, "m8n8k4") && element != Type::f64) {
    rule.length = 4 * elements * bits_of(element) / bits_of(rule.type) / lanes;  // Four products at once.
  }
}

unsigned vector_length(const Mnemonic& mnemonic) {
  for (const std::string& word : mnemonic.modifiers) {
    if (word == "v2" || word == "x2" || word == "b128") return 2;
    if (word == "v4" || word == "x4") return 4;
    if (word == "v8") return 8;
  }
  return 1;
}

void set_type(OperandRule& rule, std::string_view type, const Mnemonic& mnemonic) {
  static const auto& shapes = *new std::map<std::string_view, Shape>{
      {"mask", Shape::mask},   {"pointer", Shape::mask},  {"count", Shape::count},   {"constant", Shape::constant},
      {"label", Shape::label}, {"labels", Shape::labels}, {"factor", Shape::factor},
  };
  if (const auto shape = shapes.find(type); shape != shapes.end()) {
    rule.shape = shape->second;
    rule.type = rule.shape == Shape::mask ? Type::b32 : Type::u32;
  } else if (const auto named = type_named(type)) {
    rule.type = *named;
  } else if (type == "wide") {
    const Type narrow = mnemonic.types.front();
    if (bits_of(narrow) == 16) {
      rule.type = is_signed(narrow) ? Type::s32 : Type::u32;
    } else {
      rule.type = is_signed(narrow) ? Type::s64 : Type::u64;
    }
  } else if (!mnemonic.types.empty()) {
    rule.type = mnemonic.types[type.empty() ? 0 : type.front() - '0'];
  }
}

OperandRule rule_of(const OperandForm& form, const Mnemonic& mnemonic) {
  OperandRule rule{.written = form.name == "d", .may_be_wider = form.may_be_wider, .optional = form.optional};
  set_type(rule, form.type, mnemonic);
  if (form.name.starts_with('[')) rule.shape = Shape::address;
  if (!form.second.empty()) rule.shape = Shape::pair;
  if (form.name.find(',') != std::string_view::npos) {
    rule.shape = Shape::texel;
    rule.length = mnemonic.geometry.axes + (mnemonic.geometry.is_layered ? 1 : 0);
  } else if (form.count == "G") {
    rule.shape = Shape::axes;
    rule.length = mnemonic.geometry.axes;
  } else if (form.count == "I") {
    rule.shape = Shape::axes;
    rule.length = mnemonic.geometry.axes - 2;  // All but the channel and the batch.
  } else if (form.count == "parts") {
    rule.shape = Shape::parts;
  } else if (form.count == "n") {
    rule.shape = Shape::vector;
    rule.length = vector_length(mnemonic);
    rule.may_have_predicate = !form.second.empty();
  } else if (!form.count.empty()) {
    make_fragment(rule, mnemonic, form.count.front());
  }
  return rule;
}

Opcode refused(Mnemonic mnemonic, std::string_view what) {
  mnemonic.category = Category::unsupported;
  return {std::make_shared<const Mnemonic>(std::move(mnemonic)), {}, std::string(what)};
}

Opcode accepted(Mnemonic mnemonic, const Form& form, const Entry& entry) {
  Opcode opcode;
  if (contains(mnemonic.modifiers, "b128")) mnemonic.types.push_back(Type::b64);  // It moves as a vector of two.
  for (const OperandForm& operand : form.operands) {
    if (operand.type != "logic") {
      opcode.operands.push_back(rule_of(operand, mnemonic));
    } else if (std::ranges::any_of(split(word_set("$logic"), '|'),
                                   [&](auto word) { return contains(mnemonic.modifiers, word); })) {
      opcode.operands.push_back({.type = Type::pred});
    }
  }
  if (contains(mnemonic.modifiers, "multicast::cluster")) opcode.operands.push_back({.type = Type::b16});
  if (contains(mnemonic.modifiers, "L2::cache_hint")) opcode.operands.push_back({.type = Type::b64});
  opcode.has_refused_variant =
      std::ranges::any_of(entry.forms, [&](const Form& other) { return other.refused && fits(other, mnemonic); });
  opcode.mnemonic = std::make_shared<const Mnemonic>(std::move(mnemonic));
  return opcode;
}

Words words_of(const Entry& entry) {
  Words known;
  for (const Form& form : entry.forms) {
    for (const Choice& choice : form.choices) known.insert(known.end(), choice.words.begin(), choice.words.end());
  }
  return known;
}

/// The syntax of the form that has most of the words.
std::string closest_syntax(const Entry& entry, const Words& words) {
  const std::vector<std::string> lines = syntax_of(*entry.row);
  std::size_t best = 0, best_score = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {  // Refused forms come last and have no line.
    std::size_t score = 0;
    for (const Choice& choice : entry.forms[index].choices) {
      if (std::ranges::find_first_of(words, choice.words) != words.end()) score += choice.is_type ? 3 : 2;
    }
    if (score <= best_score) continue;
    best = index;
    best_score = score;
  }
  return fmt::format("the closest form is `{}`", lines[best]);
}

[[noreturn]] void reject(std::string_view spelling, const Entry& entry, const Words& words) {
  const Words known = words_of(entry);
  for (const std::string_view word : words) {
    if (contains(known, as_in_table(word)) || contains(split(refused_words(), '|'), word)) continue;
    const auto meant = type_named(word) ? std::nullopt : nearest(word, known);
    throw InputError(fmt::format("`{}` does not take `.{}`", entry.row->name, word),
                     meant ? did_you_mean("." + *meant) : closest_syntax(entry, words));
  }
  throw InputError(fmt::format("`{}` lacks a modifier or type, or has some that do not go together", spelling),
                   closest_syntax(entry, words));
}

/// Whether it has a word of a later architecture, and no word that is unknown.
bool is_later_ptx(const Entry& entry, const Words& words) {
  const Words later = split(refused_words(), '|');
  const Words known = words_of(entry);
  const auto is_real = [&](std::string_view word) {
    return contains(later, word) || contains(known, word) || type_named(word) || space_named(word);
  };
  return std::ranges::find_first_of(words, later) != words.end() && std::ranges::all_of(words, is_real);
}

}  // namespace

Opcode match_opcode(std::string_view spelling) {
  constexpr std::size_t longest_spelling = 256;
  if (spelling.size() > longest_spelling) throw InputError("unknown instruction");
  const Entry& entry = entry_of(spelling);
  const InstructionRow& row = *entry.row;
  const Words words = spelling == row.name ? Words() : split(spelling.substr(row.name.size() + 1), '.');
  Mnemonic mnemonic = mnemonic_of(spelling, row, words);
  if (row.category == Category::unsupported) return refused(std::move(mnemonic), row.name);
  for (const Form& form : entry.forms) {
    if (!fits(form, mnemonic)) continue;
    return form.refused ? refused(std::move(mnemonic), spelling) : accepted(std::move(mnemonic), form, entry);
  }
  // Each version of PTX adds modifiers to Hopper's instructions, and a file must still load for its other kernels.
  if (row.op < Op::barrier_cluster && !is_later_ptx(entry, words)) reject(spelling, entry, words);
  return refused(std::move(mnemonic), spelling);
}

}  // namespace warpsim::isa
