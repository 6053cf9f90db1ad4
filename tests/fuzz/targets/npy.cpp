// Reads a .npy file as its own type and as another, and checks that it survives being saved.

#include "frontend/data/binary_files.h"
#include "fuzz/round_trip.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::MemoryFile file(fuzz::text_of(data, size));
  sim::Device device;
  const auto read = [&](const std::string& path) { return data::read_npy(device, "data", path, std::nullopt); };
  fuzz::accepts([&] {
    const data::Buffer buffer = read(file.path());
    fuzz::require(fuzz::after_saving(device, buffer, data::write_npy, read).shape == buffer.shape, "the shape is kept");
    data::read_npy(device, "converted", file.path(), fuzz::some_element_type(size));
  });
  return 0;
}
