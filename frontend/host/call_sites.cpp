#include "frontend/host/call_sites.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <charconv>

#include "frontend/support/process.h"
#include "frontend/lang/cuda/source_scan.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::host {
namespace {

const link_map* object_of(const void* code) {
  Dl_info symbol;
  void* object = nullptr;
  return dladdr1(code, &symbol, &object, RTLD_DL_LINKMAP) == 0 ? nullptr : static_cast<const link_map*>(object);
}

/// From `FILE:LINE`, which other text may follow.
std::optional<CallSite> parse_site(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  CallSite site{std::string(text.substr(0, colon))};
  std::from_chars(text.data() + colon + 1, text.data() + text.size(), site.line);
  // nvcc's generated launch stubs are C files.
  const bool is_users = kind_of_source(site.file) != SourceKind::other && !site.file.ends_with(".stub.c");
  return is_users && site.line != 0 ? std::optional(site) : std::nullopt;
}

/// Looks only in the executable or library that called the runtime.
std::vector<CallSite> look_up(const CallStack& stack) {
  const link_map* const runtime = object_of(reinterpret_cast<const void*>(&current_call_stack));
  const link_map* caller = nullptr;
  support::Command command{"addr2line", "--inlines"};
  for (const void* code : stack) {
    const link_map* const object = object_of(code);
    if (object == nullptr || object == runtime || support::base_name(object->l_name).starts_with("libcudart.")) continue;
    if (caller == nullptr) caller = object;
    // The call itself ends just before the return address.
    if (object == caller)
      command.push_back(fmt::format("{:x}", reinterpret_cast<std::uintptr_t>(code) - object->l_addr - 1));
  }
  if (caller == nullptr || !support::find_on_path(command.front())) return {};
  const std::string file = *caller->l_name != '\0' ? caller->l_name : fmt::format("/proc/{}/exe", getpid());
  command.push_back("--exe=" + file);
  const std::string lines = support::run_to_end(command).output;
  std::vector<CallSite> sites;
  for (const std::string_view line : support::split(lines, '\n')) {
    if (std::optional<CallSite> site = parse_site(line)) sites.push_back(std::move(*site));
  }
  return sites;
}

}  // namespace

CallStack current_call_stack() {
  CallStack stack{};
  backtrace(stack.data(), stack.size());
  return stack;
}

std::string CallSite::text() const { return fmt::format("{}:{}", support::short_path(file), line); }

std::optional<CallSite> CallSites::locate(const CallStack& stack) {
  const std::vector<CallSite>& sites = chain(stack);
  return sites.empty() ? std::nullopt : std::optional(sites.front());
}

const std::vector<CallSite>& CallSites::chain(const CallStack& stack) {
  const auto [at, is_new] = known_.try_emplace(stack);
  if (is_new) at->second = look_up(stack);
  return at->second;
}

}  // namespace warpsim::host
