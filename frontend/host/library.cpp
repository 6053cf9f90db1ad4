#include "frontend/host/library.h"

#include <fmt/core.h>
#include <algorithm>
#include <cstdio>

#include "frontend/host/process.h"
#include "frontend/support/files.h"

namespace warpsim::host {

Handle Library::kernel(const std::string& name) const {
  if (const auto found = kernels.find(name); found != kernels.end()) return found->second;
  throw CallFailure{Error::not_found, fmt::format("the code has no kernel `{}`", name)};
}

DeviceVariable Library::variable(Context& context, const std::string& name) const {
  if (const std::optional<DeviceVariable> found = context.modules.variable({{image.get()}, name})) return *found;
  throw CallFailure{Error::not_found, fmt::format("the code has no variable `{}`", name)};
}

Handle load_library(Process& process, const void* code, Context* owner) {
  Image& image = process.registry.add_image(
      Image::copy_of(&pointee(static_cast<const char*>(code)), process.hardware().compute_capability));
  Library library{{&image, [&process](Image* gone) { process.remove_image(*gone); }}};
  if (owner != nullptr) owner->modules.load(image);
  for (const isa::Function& function : image.module->functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    const Handle handle = library.kernels[function.name] = process.objects.new_handle();
    process.registry.add_kernel(handle, {{&image}, function.name});
  }
  return process.objects.add(std::move(library), owner);
}

void unload_library(Process& process, Handle library) {
  process.backlog.wait_for_all();
  process.objects.remove<Library>(library);
}

std::string read_code(const char* path) {
  try {
    return support::read_file(&pointee(path));
  } catch (const isa::InputError& error) {
    throw CallFailure{Error::file_not_found, error.what()};
  }
}

void Linker::add(Process& process, std::string_view code) {
  const std::string ptx = ptx_of(std::string(code).c_str(), process.hardware().compute_capability);
  Image::copy_of(ptx.c_str(), 0);
  whole_.append(whole_.empty() ? "" : unit_separator).append(ptx);
}

std::string& Linker::complete(Process& process) {
  const Image image = Image::copy_of(whole_.c_str(), process.hardware().compute_capability);
  const auto refuse = [](const std::string& name) {
    throw CallFailure{Error::not_found, fmt::format("nothing that was added defines `{}`", name)};
  };
  for (const isa::UnitSymbols& unit : image.symbols) {
    for (const auto& [name, index] : unit.functions) {
      if (!image.module->functions[index].is_defined && !sim::supplies(name)) refuse(name);
    }
    for (const auto& [name, index] : unit.variables) {
      const isa::Variable& variable = image.module->variables[index];
      if (variable.is_extern && variable.space != isa::Space::shared) refuse(name);
    }
  }
  return whole_;
}

JitLogs::JitLogs(const int* options, void** values, unsigned count) {
  constexpr int wall_time = 2, info_log = 3, error_log = 5;
  const std::span<const int> keys = elements(options, count);
  const auto value_of = [&](int key) -> void** {
    const auto at = std::ranges::find(keys, key);
    return at == keys.end() ? nullptr : &elements(values, count)[at - keys.begin()];
  };
  give_if_wanted(value_of(wall_time), nullptr);
  // The option after each log's is its size.
  for (const int log : {info_log, error_log}) {
    void **const text = value_of(log), **const size = value_of(log + 1);
    if (text == nullptr || size == nullptr || *text == nullptr || *size == nullptr) continue;
    const std::span<char> room(static_cast<char*>(*text), static_cast<unsigned>(address_of(*size)));
    room[0] = '\0';
    if (log == error_log) errors_ = room;
  }
}

void JitLogs::around(const std::function<void()>& work) const {
  try {
    work();
  } catch (const CallFailure& failure) {
    std::snprintf(errors_.data(), errors_.size(), "%s", failure.cause.c_str());
    throw;
  }
}

}  // namespace warpsim::host
