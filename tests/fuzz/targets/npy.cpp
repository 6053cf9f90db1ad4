// Reads a .npy file as its own type and as another, and checks that it survives being saved.

#include "frontend/cli/binary_files.h"
#include "fuzz/round_trip.h"

using namespace warpsim;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const fuzz::MemoryFile file(fuzz::text_of(data, size));
  sim::Device device;
  const auto read = [&](const std::string& path) { return cli::read_npy(device, "data", path, std::nullopt); };
  fuzz::accepts([&] {
    const cli::Buffer buffer = read(file.path());
    fuzz::require(fuzz::after_saving(device, buffer, cli::write_npy, read).shape == buffer.shape, "the shape is kept");
    cli::read_npy(device, "converted", file.path(), fuzz::some_element_type(size));
  });
  return 0;
}
