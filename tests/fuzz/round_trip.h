#pragma once

#include <array>

#include "frontend/data/buffer.h"
#include "frontend/data/elements.h"
#include "frontend/support/files.h"
#include "frontend/support/temporary_folder.h"
#include "fuzz/target.h"

namespace warpsim::fuzz {

inline isa::Type some_element_type(std::size_t number) {
  constexpr std::array names{"f32", "i32", "u8", "f16", "i64", "f64", "u64", "i8"};
  return data::require_element_type(names[number % names.size()]);
}

/// Writes a buffer to a file and gives what `read` makes of that, which must be the same numbers.
inline data::Buffer after_saving(const sim::Device& device, const data::Buffer& buffer,
                                 const data::Buffer::Writer& write,
                                 const std::function<data::Buffer(const std::string&)>& read) {
  static const support::TemporaryFolder folder;
  support::OutputFile file(folder.path() / "saved");
  write(buffer, buffer.contents(device), file);
  file.commit();
  data::Buffer saved;
  require(accepts([&] { saved = read(file.path()); }), "a saved buffer can be read");
  require(saved.type == buffer.type && saved.count() == buffer.count(), "a saved buffer keeps its type and length");
  const auto before = buffer.contents(device), after = saved.contents(device);
  for (std::size_t at = 0; at < before.size(); at += isa::bytes_of(buffer.type)) {
    require(data::format_element(buffer.type, &before[at]) == data::format_element(buffer.type, &after[at]),
            "a saved buffer keeps its numbers");
  }
  return saved;
}

}  // namespace warpsim::fuzz
