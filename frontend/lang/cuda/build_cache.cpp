#include "frontend/lang/cuda/build_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>

#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::cuda {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;

constexpr std::chrono::days kept_unused{30};

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

std::optional<std::string> read_if_present(const fs::path& path) {
  std::error_code error;
  if (!is_regular_file(path, error)) return std::nullopt;
  return support::read_file(path);
}

void write_whole(const fs::path& path, std::string_view text) {
  support::OutputFile file(path);
  file.write(text);
  file.commit();
}

/// The digest of all that the inputs hold now, followed by their names, a line each.
std::string manifest_of(const std::vector<std::string>& inputs, const Recipe& recipe) {
  std::string state;
  for (const std::string& input : inputs) {
    state += digest(read_if_present(input).value_or("missing"));
    for (const fs::path& folder : recipe.include_folders) {
      state += access((folder / support::base_name(input)).c_str(), F_OK) == 0 ? '+' : '-';
    }
  }
  return fmt::format("{}\n{}", digest(state), support::join(inputs, "\n"));
}

bool is_current(const fs::path& manifest_file, const Recipe& recipe) {
  const std::optional<std::string> manifest = read_if_present(manifest_file);
  if (!manifest) return false;
  const std::vector<std::string_view> lines = support::split(*manifest, '\n');
  return *manifest == manifest_of({lines.begin() + 1, lines.end()}, recipe);
}

/// Whether the compiler may have read something other than what is there now.
bool may_have_changed(const std::string& input, fs::file_time_type since) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(input, error);
  return error || (written >= since && written <= Clock::now());
}

/// Waits until no other process holds the entry, and marks it as used.
support::Descriptor lock_entry(const fs::path& entry) {
  std::error_code error;
  create_directories(entry, error);
  if (!error) last_write_time(entry, Clock::now(), error);
  if (error) {
    throw isa::InputError(
        fmt::format("cannot use the build cache {}: {}", entry.parent_path().string(), error.message()),
        "set XDG_CACHE_HOME to a folder that you may write to");
  }
  support::Descriptor lock(
      support::checked(open((entry / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666), "open the build cache"));
  support::checked(TEMP_FAILURE_RETRY(flock(lock.number(), LOCK_EX)), "lock the build cache");
  return lock;
}

void remove_unused(const fs::path& builds) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(builds, error)) {
    const fs::file_time_type used = entry.last_write_time(error);
    if (!error && used < Clock::now() - kept_unused) remove_all(entry.path(), error);
  }
}

}  // namespace

fs::path default_cache_folder() {
  const auto is_absolute = [](const char* path) { return path != nullptr && path[0] == '/'; };
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); is_absolute(cache)) return fs::path(cache) / "warpsim";
  if (const char* home = std::getenv("HOME"); is_absolute(home)) return fs::path(home) / ".cache/warpsim";
  if (const passwd* user = getpwuid(getuid())) return fs::path(user->pw_dir) / ".cache/warpsim";
  throw isa::InputError("there is no folder for the build cache",
                        "set XDG_CACHE_HOME to a folder that you may write to");
}

CachedFile build_or_reuse(const fs::path& cache, const Recipe& recipe) {
  const fs::path entry = cache / "builds" / digest(recipe.key);
  const fs::path result = entry / "result" / recipe.name, manifest = entry / "manifest", messages = entry / "messages";
  const support::Descriptor lock = lock_entry(entry);
  if (exists(result) && is_current(manifest, recipe)) return {result, read_if_present(messages).value_or("")};

  remove_unused(entry.parent_path());
  const fs::path scratch = entry / "scratch";
  remove(manifest);
  remove_all(scratch);
  create_directory(scratch);
  create_directory(result.parent_path());
  const fs::file_time_type started = Clock::now();
  BuildRecord record = recipe.make(scratch / recipe.name);
  // Renaming leaves an earlier build whole for whoever still runs it.
  rename(scratch / recipe.name, result);
  remove_all(scratch);

  std::ranges::sort(record.inputs);
  record.inputs.erase(std::unique(record.inputs.begin(), record.inputs.end()), record.inputs.end());
  const std::string state = manifest_of(record.inputs, recipe);
  if (std::ranges::none_of(record.inputs, [&](const std::string& input) { return may_have_changed(input, started); })) {
    write_whole(messages, record.messages);
    write_whole(manifest, state);
  }
  return {result, std::move(record.messages)};
}

std::vector<std::string> parse_dependencies(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t at = std::min(rule.find(": "), rule.size()) + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || std::isspace(static_cast<unsigned char>(rule[at])) != 0) {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace warpsim::cuda
