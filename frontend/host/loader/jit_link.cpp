// nvJitLink, on PTX. What it gives as a cubin is its inputs end to end, which are linked when they are loaded.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "frontend/host/call.h"
#include "frontend/host/code/fat_binary.h"
#include "frontend/host/code/image.h"
#include "frontend/support/files.h"
#include "isa/error.h"

namespace warpsim::loader {
namespace {

using host::pointee;
using host::require;

constexpr int invalid_input = 3;
constexpr int host_object = 5, host_library = 6, index_file = 7;

struct JitLink {
  static constexpr const char* noun = "link";

  void add(int type, const std::string& bytes, unsigned architecture) {
    require(!is_complete, "that link is complete");
    // The auditor has NVRTC give PTX for LTO IR, so the bytes are trusted over their type.
    const std::optional<std::string_view> container = host::fat_binary::at(bytes.c_str());
    require(!container || container->size() <= bytes.size(), "the fat binary is cut short");
    if (type == host_object || type == host_library || type == index_file ||
        !(container || std::strstr(bytes.c_str(), ".version") != nullptr)) {
      throw isa::InputError("nvJitLink is given an input that is neither PTX nor a fat binary, which is not supported",
                            "build that input with `nvcc -ptx` or `nvcc -fatbin`");
    }
    if (!ptx.empty()) ptx += host::unit_separator;
    ptx += host::ptx_of(bytes.c_str(), architecture);
  }

  std::string ptx;
  bool is_complete = false;
};

int link_call(const host::Work& work, const char* name = __builtin_FUNCTION()) {
  const host::Error error = host::enter({name, [](host::Error) { return "NVJITLINK_ERROR_INVALID_INPUT"; }}, work);
  return error == host::Error::none ? 0 : invalid_input;
}

/// With its null byte.
std::string_view output_of(host::Process& process, host::Handle handle) {
  const JitLink& link = process.objects.get<JitLink>(handle);
  require(link.is_complete, "`nvJitLinkComplete` must come first");
  return {link.ptx.c_str(), link.ptx.size() + 1};
}

/// Faults in the PTX are reported by warpsim, so the logs stay empty.
std::string_view log_of(host::Process& process, host::Handle handle) {
  process.objects.get<JitLink>(handle);
  return {};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// The options concern machine code.
int nvJitLinkCreate(void** handle, std::uint32_t /*count*/, const char* const* /*options*/) {
  return link_call([&](host::Process& process) {
    void*& result = pointee(handle);
    result = process.objects.add(JitLink{});
  });
}

int nvJitLinkDestroy(void** handle) {
  return link_call([&](host::Process& process) {
    process.objects.remove<JitLink>(pointee(handle));
    *handle = nullptr;
  });
}

int nvJitLinkAddData(void* handle, int type, const char* data, std::size_t size, const char* /*name*/) {
  return link_call([&](host::Process& process) {
    process.objects.get<JitLink>(handle).add(type, {&pointee(data), size}, process.compute_capability());
  });
}

int nvJitLinkAddFile(void* handle, int type, const char* path) {
  return link_call([&](host::Process& process) {
    std::error_code ignored;
    require(std::filesystem::is_regular_file(&pointee(path), ignored), "there is no such file");
    process.objects.get<JitLink>(handle).add(type, support::read_file(path), process.compute_capability());
  });
}

int nvJitLinkComplete(void* handle) {
  return link_call([&](host::Process& process) {
    JitLink& link = process.objects.get<JitLink>(handle);
    require(!link.ptx.empty(), "that link has no input");
    link.is_complete = true;
  });
}

#define WARPSIM_RESULT(name, text_of)                                                                   \
  int nvJitLinkGet##name##Size(void* handle, std::size_t* size) {                                       \
    return link_call([&](host::Process& process) { pointee(size) = text_of(process, handle).size(); }); \
  }                                                                                                     \
  int nvJitLinkGet##name(void* handle, char* bytes) {                                                   \
    return link_call([&](host::Process& process) {                                                      \
      const std::string_view text = text_of(process, handle);                                           \
      std::ranges::copy(text, host::elements(bytes, text.size()).begin());                              \
    });                                                                                                 \
  }
WARPSIM_RESULT(LinkedCubin, output_of)
WARPSIM_RESULT(LinkedPtx, output_of)
WARPSIM_RESULT(ErrorLog, log_of)
WARPSIM_RESULT(InfoLog, log_of)
#undef WARPSIM_RESULT
}
#pragma GCC visibility pop

}  // namespace warpsim::loader
