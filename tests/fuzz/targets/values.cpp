// Reads the input as the VALUE of --arg, as a CSV file and as a config file. A buffer must survive being saved as CSV.

#include "frontend/data/values.h"

#include "frontend/cli/command_line.h"
#include "frontend/cli/config_file.h"
#include "frontend/data/csv.h"
#include "frontend/support/numbers.h"
#include "frontend/support/text.h"
#include "fuzz/round_trip.h"

namespace warpsim::fuzz {
namespace {

/// Leaves out values that name a file, and those that rightly take long to fill.
bool is_cheap(std::string_view value) {
  if (value.find('@') != std::string_view::npos) return false;
  const std::size_t open = value.find('[') + 1;
  double count = 1;
  for (const std::string_view length : support::split(value.substr(open, value.find(']', open) - open), ',')) {
    accepts([&] { count *= static_cast<double>(support::parse_count(length)); });
  }
  return count < 1000 || count > 1e12;
}

void save_as_csv(sim::Device& device, const data::Buffer& buffer) {
  if (buffer.count() == 0) return;
  after_saving(device, buffer, data::write_csv,
               [&](const std::string& path) { return data::read_csv(device, "saved", path, buffer.type); });
}

}  // namespace
}  // namespace warpsim::fuzz

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = fuzz::text_of(data, size);
  sim::Device device;
  if (!data::is_buffer_value(text)) {
    const auto declared = static_cast<isa::Type>(size % (static_cast<unsigned>(isa::Type::f64) + 1));
    fuzz::accepts([&] { data::make_scalar(text, declared, isa::bytes_of(declared)); });
  } else if (fuzz::is_cheap(text)) {
    fuzz::accepts([&] { fuzz::save_as_csv(device, data::make_buffer(device, "data", text)); });
  }
  fuzz::accepts([&] { cli::read_config(text, "folder/launch.cfg", "run"); });
  const fuzz::MemoryFile file(text);
  fuzz::accepts(
      [&] { fuzz::save_as_csv(device, data::read_csv(device, "table", file.path(), fuzz::some_element_type(size))); });
  return 0;
}
