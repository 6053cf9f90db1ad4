#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "frontend/cli/workspace.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"

namespace warpsim::cuda {
namespace {

using Names = std::set<std::string>;

Names words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Without the suffixes that the toolkit's headers add.
Names exports_of(const std::string& library) {
  const support::Finished listing =
      support::run_to_end({"nm", "--dynamic", "--defined-only", PROGRAM_FOLDER "/lib/warpsim/" + library});
  REQUIRE(listing.status == 0);
  Names names;
  for (const std::string& word : words_of(listing.output)) {
    if (word.starts_with("cuda")) names.insert(word.substr(0, word.find_first_of("_@")));
  }
  return names;
}

Names documented_functions() {
  const std::string page = support::read_file(PROJECT_FOLDER "/docs/cuda.md");
  const std::size_t start = page.find("## Runtime functions");
  Names names;
  for (const std::string_view line :
       support::split(std::string_view(page).substr(start, page.find("\n#", start) - start), '\n')) {
    if (!line.starts_with('|')) continue;
    for (const std::string_view word : support::split(line, '`')) {
      if (word.starts_with("cuda")) names.emplace(word);
    }
  }
  return names;
}

TEST_CASE("the manual lists exactly the runtime functions that work") {
  const std::string missing_list =
      support::read_file(PROJECT_FOLDER "/frontend/host/cudart/stubs/missing_functions.txt");
  Names missing;
  for (const std::string& word : words_of(missing_list)) missing.insert(word.substr(0, word.find('_')));
  for (const std::string library : {"libcudart.so.12", "libcudart.so.13"}) {
    Names working = exports_of("libwarpsim_runtime.so");
    // A function that is refused would hide one of the same name that works.
    CHECK(std::ranges::none_of(working, [&](const std::string& name) { return missing.contains(name); }));
    std::ranges::set_difference(exports_of(library), missing, std::inserter(working, working.end()));
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(working, documented_functions(), std::back_inserter(differing));
    CHECK(support::join(differing, " ") == "");
  }
}

constexpr const char* layout_printer = R"(
#include <cuda_runtime_api.h>
#include <cstdio>
#define SHOW(value) std::printf(#value " %ld\n", long(value));
#define FIELD(field) SHOW(offsetof(cudaDeviceProp, field))
int main() {
  SHOW(sizeof(cudaDeviceProp)) FIELD(totalGlobalMem) FIELD(warpSize) FIELD(maxGridSize) FIELD(totalConstMem) FIELD(major)
  FIELD(multiProcessorCount) FIELD(canMapHostMemory) FIELD(maxTexture2D) FIELD(surfaceAlignment) FIELD(unifiedAddressing)
  FIELD(l2CacheSize) FIELD(sharedMemPerMultiprocessor) FIELD(managedMemory) FIELD(concurrentManagedAccess)
  FIELD(cooperativeLaunch) FIELD(sharedMemPerBlockOptin) FIELD(reservedSharedMemPerBlock) FIELD(unifiedFunctionPointers)
  SHOW(offsetof(cudaFuncAttributes, preferredShmemCarveout)) SHOW(offsetof(cudaPointerAttributes, hostPointer))
  SHOW(sizeof(cudaMemcpy3DParms)) SHOW(sizeof(cudaLaunchAttribute)) SHOW(offsetof(cudaLaunchConfig_t, numAttrs))
#define WARPSIM_ERROR(name, value, text) SHOW(name)
#define WARPSIM_ATTRIBUTE(name, value, field) SHOW(cudaDevAttr##name)
#include "ours/warpsim/errors.def"
#include "ours/warpsim/device_attributes.def"
})";

TEST_CASE("our types have the toolkit's layouts" * doctest::skip(!support::find_on_path("nvcc"))) {
  const cli::Workspace folder;
  std::filesystem::create_directory_symlink(PROJECT_FOLDER "/frontend/lang/cuda/include", folder.path("ours"));
  folder.write("layout.cpp", layout_printer);
  const cli::Outcome theirs = folder.shell("nvcc -cudart none --no-device-link layout.cpp -o theirs && ./theirs");
  const cli::Outcome ours = folder.shell(
      "version=$(nvcc --version | sed -n 's/.*release \\([0-9]*\\).*/\\1/p') && "
      "c++ -Iours -DCUDART_VERSION=${version}000 layout.cpp && ./a.out");
  INFO(theirs.err, ours.err);
  CHECK(ours.out.starts_with("sizeof(cudaDeviceProp)"));
  CHECK(ours.out == theirs.out);
}

}  // namespace
}  // namespace warpsim::cuda
