#include "isa/selector.h"

namespace warpsim::isa {

std::optional<Selector> selector_named(std::string_view suffix) {
  if (!suffix.starts_with(".b") && !suffix.starts_with(".h")) return std::nullopt;
  Selector selector;
  selector.bits = suffix[1] == 'b' ? 8 : 16;
  suffix.remove_prefix(2);
  if (suffix.empty() || suffix.size() > selector.fields.size()) return std::nullopt;
  if (suffix.find_first_not_of("01234567") != std::string_view::npos) return std::nullopt;
  for (; !suffix.empty(); suffix.remove_suffix(1)) selector.fields.at(selector.count++) = suffix.back() - '0';
  return selector;
}

std::string name_of(Selector selector) {
  if (selector.count == 0) return {};
  std::string name = selector.bits == 8 ? ".b" : ".h";
  for (unsigned digit = selector.count; digit-- > 0;) name += static_cast<char>('0' + selector.fields[digit]);
  return name;
}

}  // namespace warpsim::isa
