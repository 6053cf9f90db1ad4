// Of the files that are loaded into users' programs.
#include <set>

#include "frontend/cli/workspace.h"
#include "frontend/host/loader/elf_file.h"
#include "frontend/support/process.h"

namespace warpsim::loader {
namespace {

namespace fs = std::filesystem;

const fs::path folder = PROGRAM_FOLDER "/lib/warpsim";

std::vector<std::string> needed_by(const fs::path& library) {
  const support::Finished listing = support::run_to_end({"readelf", "--dynamic", library}, {{"LC_ALL", "C"}});
  REQUIRE(listing.status == 0);
  std::vector<std::string> names;
  for (const std::string_view line : support::split(listing.output, '\n')) {
    if (cli::contains(line, "(NEEDED)")) names.emplace_back(line.substr(line.find('[') + 1));
  }
  return names;
}

TEST_CASE("our libraries need none but glibc's") {
  // The sanitizers' are in a sanitized build.
  const std::set<std::string> allowed{"libc", "libm", "libwarpsim_runtime", "libasan", "libubsan"};
  int needs = 0;
  for (const fs::path& library : fs::directory_iterator(folder)) {
    if (!is_regular_file(library)) continue;
    for (const std::string& name : needed_by(library)) {
      INFO(library, " needs ", name);
      CHECK((name.starts_with("ld-linux") || allowed.contains(name.substr(0, name.find('.')))));
      ++needs;
    }
  }
  CHECK(needs >= 10);
}

TEST_CASE("a file that is cut short, or no ELF file, has no symbols") {
  const cli::Workspace files;
  const std::string whole = support::read_file(folder / "libcurand.so.10");
  CHECK(ElfFile(files.write("whole", whole).c_str()).dynamic_text(DT_SONAME) == "libcurand.so.10");
  for (const std::string& text : {whole.substr(0, whole.size() - 1), whole.substr(0, 70), std::string("#!/bin/sh"), {}})
    CHECK(ElfFile(files.write("part", text).c_str()).dynamic_symbols().symbols.empty());
}

}  // namespace
}  // namespace warpsim::loader
