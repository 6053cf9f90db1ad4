#include "frontend/host/code/image.h"

#include <fmt/core.h>
#include <charconv>
#include <cstring>

#include "frontend/host/code/fat_binary.h"
#include "frontend/host/code/grid_group.h"

namespace warpsim::host {
namespace {

/// What nvcc registers, and what programs may also hand to the driver.
constexpr std::string_view wrapper_magic = "\xb1\x43\x62\x46", elf_magic =
                                                                   "\x7f"
                                                                   "ELF";

bool starts_with(const char* bytes, std::string_view magic) {
  return std::strncmp(bytes, magic.data(), magic.size()) == 0;
}

/// NVIDIA's own rests on calls into the driver. The simulator supplies its functions instead.
bool is_device_runtime(std::string_view ptx) { return ptx.find("__cuda_syscall_cnp") != std::string_view::npos; }

void link(Image& image, std::vector<std::string> texts) {
  supply_grid_group(texts);
  isa::LinkedModule linked = isa::link_ptx(texts, image.name + ".ptx");
  image.module = std::make_shared<const isa::Module>(std::move(linked.module));
  image.symbols = std::move(linked.units);
  image.sources.add(*image.module);
}

std::optional<std::uint32_t> find_symbol(const Image& image, std::size_t unit, const std::string& name,
                                         decltype(isa::UnitSymbols::functions) isa::UnitSymbols::*table) {
  for (std::size_t i = 0; i < image.symbols.size(); ++i) {
    const auto& names = image.symbols[(unit + i) % image.symbols.size()].*table;
    if (const auto at = names.find(name); at != names.end()) return at->second;
  }
  return std::nullopt;
}

}  // namespace

void refuse_machine_code(std::string_view what) {
  throw isa::InputError(fmt::format("{} holds no PTX, only machine code", what),
                        "build it with `nvcc -arch=sm_80`, or add `-gencode arch=compute_80,code=compute_80`;\n"
                        "with CMake, set CMAKE_CUDA_ARCHITECTURES to 80; or run the build under `warpsim exec`");
}

std::string ptx_of(const char* bytes, unsigned architecture) {
  if (starts_with(bytes, wrapper_magic)) std::memcpy(&bytes, bytes + sizeof(std::uint64_t), sizeof bytes);
  if (starts_with(bytes, elf_magic)) {
    throw isa::InputError("the program loads a cubin, which is machine code",
                          "build that file with `nvcc -ptx` or `nvcc -fatbin` in place of `-cubin`");
  }
  const std::optional<std::string_view> container = fat_binary::at(bytes);
  if (!container) return bytes;
  std::optional<fat_binary::Ptx> ptx = fat_binary::extract_ptx(*container, architecture);
  if (!ptx) refuse_machine_code("a fat binary that the program loads");
  return std::move(ptx->text);
}

Image Image::copy_of(const char* bytes, unsigned architecture) {
  const std::string whole = ptx_of(bytes, architecture);
  require(whole.find(".version") != std::string::npos, "that is neither PTX nor a fat binary", Error::invalid_image);
  std::vector<std::string> texts;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + unit_separator.size()) {
    end = whole.find(unit_separator, start);
    texts.push_back(whole.substr(start, end - start));
  }
  Image image{"module"};
  try {
    link(image, std::move(texts));
  } catch (const isa::InputError& error) {
    throw CallFailure{Error::invalid_ptx, fmt::format("line {} of the PTX: {}", error.position().line, error.what())};
  }
  return image;
}

void Image::parse(unsigned architecture) {
  if (module) return;
  std::vector<std::string> texts;
  for (const char* const unit : units) {
    const std::optional<std::string_view> container = fat_binary::at(unit);
    if (!container) {
      texts.emplace_back(unit);
    } else if (std::optional<fat_binary::Ptx> ptx = fat_binary::extract_ptx(*container, architecture)) {
      // Of nvcc's relocatable units, some are libraries that have machine code alone. Their order does not matter.
      if (is_device_runtime(ptx->text)) continue;
      texts.push_back(std::move(ptx->text));
      most_registers = std::max(most_registers, ptx->most_registers);
    }
  }
  if (texts.empty()) refuse_machine_code(fmt::format("`{}`", name));
  link(*this, std::move(texts));
}

std::optional<std::uint32_t> Image::find_function(std::size_t unit, const std::string& symbol) const {
  return find_symbol(*this, unit, symbol, &isa::UnitSymbols::functions);
}

std::optional<std::uint32_t> Image::find_variable(std::size_t unit, const std::string& symbol) const {
  return find_symbol(*this, unit, symbol, &isa::UnitSymbols::variables);
}

unsigned Image::architecture() const {
  const std::string_view digits = std::string_view(module->target).substr(module->target.find('_') + 1);
  unsigned number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace warpsim::host
