#include "frontend/support/numbers.h"

#include <fmt/core.h>
#include <array>

#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::support {

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  text = trim(text);
  std::uint64_t number = 0;
  const std::errc error = read_number(text, number);
  if (error == std::errc::invalid_argument) {
    throw isa::InputError(fmt::format("`{}` is not a whole number of {} or more", text, least));
  }
  if (error != std::errc{} || number > most) throw isa::InputError(fmt::format("{} is more than {}", text, most));
  if (number < least) throw isa::InputError(fmt::format("it must be at least {}", least));
  return number;
}

sim::Dim3 parse_dim3(std::string_view text, std::uint32_t least) {
  std::array<std::uint32_t, 3> size{least, least, least};
  const std::vector<std::string_view> parts = split(text, ',');
  try {
    if (parts.size() > size.size()) throw isa::InputError("there are only three dimensions");
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
      size[axis] = parse_count(parts[axis], least, std::numeric_limits<std::uint32_t>::max());
    }
  } catch (const isa::InputError& error) {
    throw isa::InputError(error.what(), "write X, X,Y or X,Y,Z, as in `16,16`");
  }
  return {size[0], size[1], size[2]};
}

}  // namespace warpsim::support
