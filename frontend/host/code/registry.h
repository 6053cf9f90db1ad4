#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <span>

#include "frontend/host/base/host_pages.h"
#include "frontend/host/code/image.h"

namespace warpsim::host {

/// One source file's part of an image. The compiler's start-up code names its file by a pointer to this.
struct Unit {
  Image* image;
  std::size_t index = 0;
};

struct Symbol {
  Unit unit;
  std::string name;
};

/// The device code of a process, and its kernels and variables by the addresses or handles that the host has for them.
/// Registering is cheap: an image is parsed and loaded when something in it is first used.
class Registry {
 public:
  Unit& add_binary(const void* wrapper);
  Image& add_image(Image image) { return images_.emplace_back(std::move(image)); }
  /// No context may have it loaded.
  void remove(const Image& image);

  void add_kernel(const void* key, Symbol symbol) { kernels_.insert_or_assign(key, std::move(symbol)); }
  /// True if it is managed, so that the host may use it at any time.
  bool add_variable(void* shadow, Symbol symbol);
  /// Returns where host and device will both find it, once its image is loaded.
  void* add_managed_variable(Symbol symbol, std::size_t bytes);
  /// Variables whose shadows lie here are managed.
  void add_managed_section(std::span<char> section) { managed_section_ = section; }

  // These throw CallFailure for an unknown address.
  const Symbol& kernel(const void* key) const;
  const Symbol& variable(const void* shadow) const;

  bool has_managed_variables() const { return has_managed_variables_ || !managed_storage_.empty(); }
  /// Whether a managed variable lies on pages of its own.
  bool has_own_pages(const void* variable) const {
    return std::ranges::count(managed_storage_, variable, &HostPages::start) != 0;
  }
  bool is_empty() const { return images_.empty(); }
  std::list<Image>& images() { return images_; }
  /// Of all the PTX that the program embeds; none if it has none.
  std::optional<unsigned> earliest_architecture() const { return earliest_architecture_; }

 private:
  std::list<Image> images_;
  std::list<Unit> units_;
  Image* open_text_image_ = nullptr;  ///< clang's files share one image, so that they can call each other.
  std::map<const void*, Symbol> kernels_, variables_;
  std::span<char> managed_section_;
  std::vector<HostPages> managed_storage_;
  bool has_managed_variables_ = false;
  std::optional<unsigned> earliest_architecture_;
};

}  // namespace warpsim::host
