#pragma once

#include <fmt/core.h>
#include <memory>
#include <typeindex>
#include <unordered_map>

#include "frontend/host/base/failure.h"

namespace warpsim::host {

class Context;

/// What a program holds in place of an object of ours. It is no address, so a wrong one can do no harm.
using Handle = const void*;

/// A handle as the pointer type of an API.
template <class Pointer>
Pointer handle_as(Handle handle) {
  return static_cast<Pointer>(const_cast<void*>(handle));
}

/// All that a process has made and knows by a handle: streams, events, graphs and so on. A type `T` says in `T::noun`
/// what it is called, and may say in `T::bad_handle` which error a wrong handle gives.
class Objects {
 public:
  /// None is ever given twice, and later ones compare greater.
  void* new_handle() { return reinterpret_cast<void*>(last_handle_ += 16); }

  /// It goes when `owner` is reset or destroyed.
  template <class T>
  void* add(T object, const Context* owner = nullptr) {
    return add_shared(std::make_shared<T>(std::move(object)), owner);
  }
  template <class T>
  void* add_shared(std::shared_ptr<T> object, const Context* owner = nullptr) {
    void* const handle = new_handle();
    add_as(handle, std::move(object), owner);
    return handle;
  }

  /// For an object whose handle kernels use too, and which is therefore an address on the device.
  template <class T>
  void add_as(Handle handle, std::shared_ptr<T> object, const Context* owner) {
    entries_.emplace(handle, Entry{std::move(object), typeid(T), owner});
  }

  /// Null if the handle stands for no live `T`.
  template <class T>
  T* find(Handle handle) const {
    const auto at = entries_.find(handle);
    return at == entries_.end() || at->second.type != typeid(T) ? nullptr : static_cast<T*>(at->second.object.get());
  }
  template <class T>
  T& get(Handle handle) const {
    if (T* const object = find<T>(handle)) return *object;
    CallFailure failure{Error::invalid_handle,
                        fmt::format("that {} was never created, or has been destroyed", T::noun)};
    if constexpr (requires { T::bad_handle; }) failure.code = T::bad_handle;
    throw failure;
  }
  /// For who may need the object after its handle has gone.
  template <class T>
  std::shared_ptr<T> share(Handle handle) const {
    T& object = get<T>(handle);
    return {entries_.at(handle).object, &object};
  }

  template <class T>
  void remove(Handle handle) {
    get<T>(handle);
    entries_.erase(handle);
  }
  void remove_all_of(const Context& owner) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.owner == &owner; });
  }

 private:
  struct Entry {
    std::shared_ptr<void> object;
    std::type_index type;
    const Context* owner;
  };

  std::unordered_map<Handle, Entry> entries_;
  std::uintptr_t last_handle_ = std::uintptr_t{1} << 56;
};

}  // namespace warpsim::host
