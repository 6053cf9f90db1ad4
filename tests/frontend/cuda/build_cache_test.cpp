#include "frontend/lang/cuda/build_cache.h"

#include <atomic>
#include <thread>

#include "frontend/cli/workspace.h"
#include "frontend/support/files.h"
#include "isa/error.h"

namespace warpsim::cuda {
namespace {

namespace fs = std::filesystem;

/// A build that copies a header.
struct Project {
  Project() { edit("first"); }

  void edit(std::string_view text) const { folder.write("header.h", text); }
  std::string build(const std::string& key = "flags") {
    const auto make = [&](const fs::path& output) {
      ++builds;
      fs::copy_file(folder.path("header.h"), output);
      meanwhile();
      return BuildRecord{{folder.path("header.h")}, "a warning"};
    };
    const CachedFile file = build_or_reuse(folder.path("cache"), {key, "result", {folder.path("earlier")}, make});
    return support::read_file(file.path) + ", " + file.messages;
  }

  cli::Workspace folder;
  std::atomic<int> builds = 0;
  std::function<void()> meanwhile = [] {};
};

TEST_CASE_FIXTURE(Project, "a build is reused until its key or an input changes") {
  CHECK(build() == "first, a warning");
  edit("first");
  CHECK(build() == "first, a warning");
  CHECK(builds == 1);
  build("other flags");
  CHECK(builds == 2);

  const fs::file_time_type written = fs::last_write_time(folder.path("header.h"));
  edit("later");
  fs::last_write_time(folder.path("header.h"), written);
  CHECK(build() == "later, a warning");

  fs::create_directory(folder.path("earlier"));
  folder.write("earlier/header.h", "would be found first");
  build();
  CHECK(builds == 4);
}

TEST_CASE_FIXTURE(Project, "a build during which an input was edited is not reused") {
  meanwhile = [&] {
    edit("later");
    fs::last_write_time(folder.path("header.h"), fs::file_time_type::clock::now());
  };
  CHECK(build() == "first, a warning");
  CHECK(build() == "later, a warning");
}

TEST_CASE_FIXTURE(Project, "a failed build leaves nothing to reuse") {
  build();
  edit("wrong");
  meanwhile = [] { throw isa::InputError("failed"); };
  CHECK_THROWS_AS(build(), isa::InputError);
  CHECK_THROWS_AS(build(), isa::InputError);
}

TEST_CASE_FIXTURE(Project, "builds at the same time share one result") {
  std::vector<std::string> results(8);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) threads.emplace_back([&] { result = build(); });
  threads.clear();
  CHECK(results == std::vector<std::string>(8, "first, a warning"));
  CHECK(builds == 1);
}

TEST_CASE_FIXTURE(Project, "results that have long been unused are removed") {
  build("old");
  const fs::path old = fs::directory_iterator(folder.path("cache/builds"))->path();
  fs::last_write_time(old, fs::file_time_type::clock::now() - std::chrono::days(40));
  build("new");
  CHECK(!fs::exists(old));
}

}  // namespace
}  // namespace warpsim::cuda
