#include "frontend/host/base/python.h"

#include <dlfcn.h>
#include <algorithm>
#include <memory>

namespace warpsim::host::python {
namespace {

constexpr std::size_t most_calls = 4;

struct Object;

template <class Signature>
struct Function {
  explicit Function(const char* name) : call(reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name))) {}
  Signature* call;
};

struct Api {
  Function<int()> is_initialised{"Py_IsInitialized"}, has_lock{"PyGILState_Check"}, take_lock{"PyGILState_Ensure"},
      stop_collector{"PyGC_Disable"}, start_collector{"PyGC_Enable"};
  Function<void(int)> give_lock{"PyGILState_Release"};
  Function<void*()> this_thread{"PyGILState_GetThisThreadState"}, save_thread{"PyEval_SaveThread"};
  Function<void(void*)> restore_thread{"PyEval_RestoreThread"};
  Function<Object*(void*)> top_frame{"PyThreadState_GetFrame"};
  Function<Object*(Object*)> caller{"PyFrame_GetBack"}, code{"PyFrame_GetCode"}, encode{"PyUnicode_EncodeFSDefault"};
  Function<int(Object*)> line{"PyFrame_GetLineNumber"};
  Function<Object*(Object*, const char*)> attribute{"PyObject_GetAttrString"};
  Function<const char*(Object*)> bytes{"PyBytes_AsString"};
  Function<void(Object*)> release{"Py_DecRef"};
  Function<void(Object**, Object**, Object**)> fetch_error{"PyErr_Fetch"};
  Function<void(Object*, Object*, Object*)> restore_error{"PyErr_Restore"};
};

/// Null unless this thread is one of a live interpreter's.
const Api* api() {
  static const Api functions;
  const bool is_live = functions.stop_collector.call != nullptr && functions.is_initialised.call() != 0;
  return is_live && functions.this_thread.call() != nullptr ? &functions : nullptr;
}

/// Makes it safe to look at frames from anywhere: no destructor runs, and an exception that is under way is kept.
class Inspection {
 public:
  explicit Inspection(const Api& python)
      : python_(python), lock_(python.take_lock.call()), was_collecting_(python.stop_collector.call() != 0) {
    python.fetch_error.call(&type_, &error_, &traceback_);
  }
  ~Inspection() {
    python_.restore_error.call(type_, error_, traceback_);
    if (was_collecting_) python_.start_collector.call();
    python_.give_lock.call(lock_);
  }

 private:
  const Api& python_;
  int lock_;
  bool was_collecting_;
  Object *type_ = nullptr, *error_ = nullptr, *traceback_ = nullptr;
};

using Reference = std::unique_ptr<Object, void (*)(Object*)>;

std::string file_of(const Api& python, Object* frame) {
  const Reference code(python.code.call(frame), python.release.call);
  const Reference name(python.attribute.call(code.get(), "co_filename"), python.release.call);
  const Reference path(name ? python.encode.call(name.get()) : nullptr, python.release.call);
  return path ? python.bytes.call(path.get()) : "";
}

}  // namespace

std::vector<CallSite> calls() {
  const Api* const python = api();
  if (python == nullptr) return {};
  const Inspection inspection(*python);
  std::vector<CallSite> sites;
  for (Reference frame(python->top_frame.call(python->this_thread.call()), python->release.call);
       frame && sites.size() < most_calls; frame.reset(python->caller.call(frame.get()))) {
    std::string file = file_of(*python, frame.get());
    const int line = python->line.call(frame.get());
    if (line > 0 && !is_frameworks(file)) sites.push_back({std::move(file), static_cast<unsigned>(line)});
  }
  return sites;
}

bool is_frameworks(std::string_view path) {
  // Our hooks, and the code that frameworks generate into their caches, are both in folders of this name.
  if (path.starts_with('<') || path.find("/warpsim/python/") != std::string_view::npos) return true;
  constexpr std::string_view packages = "-packages/";
  const std::size_t at = path.rfind(packages);
  if (at == std::string_view::npos) return path.find("/lib/python3.") != std::string_view::npos;
  const std::string_view rest = path.substr(at + packages.size());
  constexpr std::array names{"_pytest", "cuda",   "cupy",   "cupy_backends", "cupyx", "execnet", "numba", "numba_cuda",
                             "numpy",   "nvidia", "pluggy", "pytest",        "torch", "triton",  "xdist"};
  return std::ranges::find(names, rest.substr(0, rest.find('/'))) != names.end();
}

bool is_frameworks_code(const void* address) {
  Dl_info object;
  return api() != nullptr && dladdr(address, &object) != 0 && is_frameworks(object.dli_fname);
}

ReleasedInterpreter::ReleasedInterpreter() {
  const Api* const python = api();
  if (python != nullptr && python->has_lock.call() != 0) thread_ = python->save_thread.call();
}

ReleasedInterpreter::~ReleasedInterpreter() {
  if (thread_ != nullptr) Api().restore_thread.call(thread_);
}

}  // namespace warpsim::host::python
