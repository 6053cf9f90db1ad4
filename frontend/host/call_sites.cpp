#include "frontend/host/call_sites.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>
#include <filesystem>

#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"

namespace warpsim::host {
namespace {

const link_map* object_of(const void* code) {
  Dl_info symbol;
  void* object = nullptr;
  return dladdr1(code, &symbol, &object, RTLD_DL_LINKMAP) == 0 ? nullptr : static_cast<const link_map*>(object);
}

bool is_users(const CallSite& site) {
  // nvcc's generated launch stubs are C files.
  return site.line != 0 && support::is_cuda_source(site.file) && !site.file.ends_with(".stub.c");
}

}  // namespace

// Looks only in the executable or library that called the runtime.
std::vector<CallSite> CallSites::look_up(const CallStack& stack) const {
  const link_map* const runtime = object_of(reinterpret_cast<const void*>(&current_call_stack));
  const link_map* caller = nullptr;
  std::vector<std::uintptr_t> addresses;
  for (const void* code : stack) {
    const link_map* const object = object_of(code);
    if (object == nullptr || object == runtime || support::base_name(object->l_name).starts_with("libcudart."))
      continue;
    if (caller == nullptr) caller = object;
    // The call itself ends just before the return address.
    if (object == caller) addresses.push_back(reinterpret_cast<std::uintptr_t>(code) - object->l_addr - 1);
  }
  if (caller == nullptr) return {};
  const std::string file = *caller->l_name != '\0' ? caller->l_name : fmt::format("/proc/{}/exe", getpid());
  std::vector<CallSite> sites = reader_(std::filesystem::absolute(file), addresses);
  std::erase_if(sites, std::not_fn(is_users));
  return sites;
}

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
