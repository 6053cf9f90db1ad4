#include "frontend/host/base/call_sites.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>
#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <span>

#include "frontend/host/base/python.h"
#include "frontend/support/file_kind.h"
#include "frontend/support/files.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"

// The linker puts these at the start and the end of this library's code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];

namespace warpsim::host {
namespace {

bool is_ours(const void* code) { return code >= __ehdr_start && code < __etext; }

const link_map* object_of(const void* code) {
  Dl_info symbol;
  void* object = nullptr;
  return dladdr1(code, &symbol, &object, RTLD_DL_LINKMAP) == 0 ? nullptr : static_cast<const link_map*>(object);
}

/// Whether it only passes a program's calls or accesses on.
bool is_go_between(const link_map& object) {
  constexpr std::array names{"libcudart.", "libcuda.", "libc.so", "libstdc++."};
  return std::ranges::any_of(names,
                             [&](const char* name) { return support::base_name(object.l_name).starts_with(name); });
}

bool is_users(const CallSite& site) {
  // nvcc's generated launch stubs are C files.
  return site.line != 0 && support::is_cuda_source(site.file) && !site.file.ends_with(".stub.c");
}

/// The toolkit's headers wrap many calls in templates of the same name.
bool is_users_function(const CallSite& site) {
  const std::string_view name = site.function;
  return !name.empty() && !name.starts_with("cuda") && !name.starts_with('_');
}

/// A line of Python stands in a CallStack as its number here.
class PythonLines {
 public:
  static PythonLines& all() {
    static PythonLines& lines = *new PythonLines;
    return lines;
  }

  void* frame_of(const CallSite& site) {
    const std::lock_guard held(mutex_);
    const auto [known, is_new] = numbers_.try_emplace({site.file, site.line}, sites_.size());
    if (is_new) sites_.push_back(site);
    return reinterpret_cast<void*>(known->second);
  }
  CallSite site_of(const void* frame) {
    const std::lock_guard held(mutex_);
    return sites_.at(reinterpret_cast<std::uintptr_t>(frame));
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, unsigned>, std::uintptr_t> numbers_;
  std::vector<CallSite> sites_{1};
};

/// It leads a stack of such lines.
const char python_mark = 0;

}  // namespace

bool is_python(const CallStack& stack) { return stack.front() == &python_mark; }

// Looks only in the executable or library that called the runtime.
CallSites::Found CallSites::look_up(const CallStack& stack) const {
  if (is_python(stack)) {
    Found found;
    for (const auto* frame = &stack[1]; *frame != nullptr; ++frame)
      found.lines.push_back(PythonLines::all().site_of(*frame));
    return found;
  }
  const link_map* caller = nullptr;
  std::vector<std::uintptr_t> addresses;
  for (const void* code : stack) {
    const link_map* const object = object_of(code);
    if (object == nullptr || is_go_between(*object)) continue;
    if (caller == nullptr) caller = object;
    // The call itself ends just before the return address.
    if (object == caller) addresses.push_back(reinterpret_cast<std::uintptr_t>(code) - object->l_addr - 1);
  }
  if (caller == nullptr) return {};
  const std::string file = *caller->l_name != '\0' ? caller->l_name : fmt::format("/proc/{}/exe", getpid());
  Found found{reader_(std::filesystem::absolute(file), addresses)};
  if (const auto function = std::ranges::find_if(found.lines, is_users_function); function != found.lines.end()) {
    found.function = *function;
    found.function->function = isa::shortened(function->function);
  }
  std::erase_if(found.lines, std::not_fn(is_users));
  return found;
}

CallStack current_call_stack() {
  CallStack stack{};
  if (const std::vector<CallSite> sites = python::calls(); !sites.empty()) {
    stack.front() = const_cast<char*>(&python_mark);
    std::ranges::transform(sites, &stack[1], [](const CallSite& site) { return PythonLines::all().frame_of(site); });
    return stack;
  }
  // glibc's `backtrace` would load libgcc_s into the program.
  std::span<void*> rest(stack);
  const auto note_frame = [](_Unwind_Context* frame, void* state) {
    auto& room = *static_cast<std::span<void*>*>(state);
    void* const code = reinterpret_cast<void*>(_Unwind_GetIP(frame));
    // Our own calls are deep enough to crowd out the program's.
    if (is_ours(code)) return _URC_NO_REASON;
    room.front() = code;
    room = room.subspan(1);
    return room.empty() ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(note_frame, &rest);
  return stack;
}

std::string CallSite::text() const { return fmt::format("{}:{}", support::short_path(file), line); }

std::string CallSite::phrase() const { return line != 0 ? "at " + text() : fmt::format("in `{}`", function); }

std::optional<CallSite> CallSites::locate(const CallStack& stack) {
  const Found& found = find(stack);
  return found.lines.empty() ? found.function : found.lines.front();
}

const std::vector<CallSite>& CallSites::chain(const CallStack& stack) { return find(stack).lines; }

const CallSites::Found& CallSites::find(const CallStack& stack) {
  const auto [at, is_new] = known_.try_emplace(stack);
  if (is_new) at->second = look_up(stack);
  return at->second;
}

}  // namespace warpsim::host
