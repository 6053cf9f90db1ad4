#include "frontend/dwarf/sections.h"

#include <elf.h>
#include <fmt/core.h>

#include <charconv>
#include <cstring>

#include "frontend/support/text.h"

namespace warpsim::dwarf {
namespace {

std::optional<std::uint64_t> number_in(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const bool is_hexadecimal = text.starts_with("0x");
  text.remove_prefix(is_hexadecimal ? 2 : 0);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return is_negative ? 0 - number : number;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t{"));
  text = support::trim(text.substr(word.size()));
  return word;
}

template <class Header>
void append(std::string& bytes, const Header& header) {
  bytes.append(reinterpret_cast<const char*>(&header), sizeof header);
}

std::string elf_image(std::map<std::string, std::string> sections) {
  std::string names(1, '\0');
  sections[".shstrtab"];
  for (const auto& [name, bytes] : sections) names.append(name).push_back('\0');
  sections[".shstrtab"] = names;
  Elf64_Ehdr file{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                  .e_type = ET_EXEC,
                  .e_version = EV_CURRENT,
                  .e_shoff = sizeof file,
                  .e_ehsize = sizeof file,
                  .e_shentsize = sizeof(Elf64_Shdr),
                  .e_shnum = static_cast<Elf64_Half>(sections.size() + 1),
                  .e_shstrndx = static_cast<Elf64_Half>(sections.size())};
  std::string headers, contents;
  append(headers, file);
  append(headers, Elf64_Shdr{});
  Elf64_Word name_offset = 1;
  for (const auto& [name, bytes] : sections) {
    append(headers, Elf64_Shdr{.sh_name = name_offset,
                               .sh_type = static_cast<Elf64_Word>(name == ".shstrtab" ? SHT_STRTAB : SHT_PROGBITS),
                               .sh_offset = sizeof file + file.e_shnum * sizeof(Elf64_Shdr) + contents.size(),
                               .sh_size = bytes.size(),
                               .sh_addralign = 1});
    name_offset += name.size() + 1;
    contents += bytes;
  }
  return headers + contents;
}

class Assembler {
 public:
  void read_line(std::string_view line) {
    if (line.starts_with(".file")) return read_file(line);
    line = support::trim(line.substr(0, line.find("//")));
    if (line.starts_with(".section")) {
      take_word(line);
      const std::string name(take_word(line));
      constexpr std::array wanted{".debug_abbrev", ".debug_info", ".debug_loc", ".debug_ranges", ".debug_str"};
      section_ = std::ranges::find(wanted, name) != wanted.end() ? &sections_[name] : nullptr;
    }
    if (section_ == nullptr) return;
    const bool is_last = line.ends_with('}');
    line = support::trim(line.substr(line.starts_with('{') ? 1 : 0));
    read_data(support::trim(line.substr(0, line.find('}'))));
    if (is_last) section_ = nullptr;
  }

  bool has_dwarf() const { return sections_.contains(".debug_info") && !sections_.at(".debug_info").empty(); }

  /// The unit is these lines of the module.
  Unit finish(const isa::Module& module, std::uint32_t first_line, std::uint32_t end_line) && {
    for (std::uint64_t index = 0; index < module.functions.size(); ++index) {
      const isa::Function& function = module.functions[index];
      if (function.line < first_line || function.line >= end_line) continue;
      for (const isa::Label& label : function.labels) values_[label.name] = (index + 1) << 32 | label.instruction;
    }
    for (const Fixup& fixup : fixups_) {
      const std::uint64_t value = value_of(fixup.expression);
      std::memcpy(fixup.section->data() + fixup.offset, &value, fixup.bytes);
    }
    unit_.image = elf_image(std::move(sections_));
    return std::move(unit_);
  }

 private:
  struct Fixup {
    std::string* section;
    std::size_t offset, bytes;
    std::string_view expression;
  };

  void read_file(std::string_view line) {
    take_word(line);
    const std::optional<std::uint64_t> number = number_in(take_word(line));
    const std::vector<std::string_view> parts = support::split(line, '"');
    if (!number || parts.size() < 3) return;
    const bool has_folder = parts.size() >= 5 && !parts[3].starts_with('/');
    unit_.files[*number] = has_folder ? fmt::format("{}/{}", parts[1], parts[3]) : std::string(parts[parts.size() - 2]);
  }

  void read_data(std::string_view line) {
    if (line.empty()) return;
    if (line.ends_with(':')) return void(values_[std::string(line.substr(0, line.size() - 1))] = section_->size());
    const std::string_view directive = take_word(line);
    const std::uint64_t bits = directive.starts_with(".b") ? number_in(directive.substr(2)).value_or(0) : 0;
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) throw Damaged(fmt::format("it has a `{:.40}`", directive));
    for (const std::string_view item : support::split(line, ',')) {
      const std::optional<std::uint64_t> number = number_in(support::trim(item));
      if (!number) fixups_.push_back({section_, section_->size(), bits / 8, support::trim(item)});
      const std::uint64_t value = number.value_or(0);
      section_->append(reinterpret_cast<const char*>(&value), bits / 8);
    }
  }

  std::uint64_t value_of(std::string_view expression) {
    const std::size_t sign = expression.find_first_of("+-", 1);
    if (sign == std::string_view::npos) return term(expression);
    const std::uint64_t first = term(expression.substr(0, sign)), second = term(expression.substr(sign + 1));
    return expression[sign] == '+' ? first + second : first - second;
  }

  std::uint64_t term(std::string_view text) {
    const std::string name(support::trim(text));
    if (name.starts_with(".debug_")) return 0;
    if (const std::optional<std::uint64_t> number = number_in(name)) return *number;
    const auto [known, is_new] = values_.try_emplace(name, Unit::variable_bit | (unit_.variables.size() + 1) << 32);
    if (is_new) unit_.variables.push_back(name);
    return known->second;
  }

  Unit unit_;
  std::map<std::string, std::string> sections_;
  std::string* section_ = nullptr;
  std::vector<Fixup> fixups_;
  std::unordered_map<std::string, std::uint64_t> values_;
};

}  // namespace

std::vector<Unit> assemble(const isa::Module& module) {
  std::vector<Unit> units;
  Assembler assembler;
  std::uint32_t first_line = 0, number = 0;
  const auto end_unit = [&] {
    if (assembler.has_dwarf()) units.push_back(std::move(assembler).finish(module, first_line, number));
    assembler = Assembler();
    first_line = number;
  };
  for (const std::string_view line : support::split(module.text, '\n')) {
    ++number;
    if (support::trim(line).starts_with(".version")) end_unit();
    assembler.read_line(support::trim(line));
  }
  ++number;
  end_unit();
  return units;
}

}  // namespace warpsim::dwarf
