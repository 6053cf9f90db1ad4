// The program's own objects, which graphs keep alive.
#include "frontend/host/cudart/call.h"
#include "frontend/host/graph.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

cudaError_t cudaUserObjectCreate(cudaUserObject_t* handle, void* object, cudaHostFn_t destroy, unsigned references,
                                 unsigned flags) {
  return api_call([&](Context& context) {
    require(handle != nullptr && destroy != nullptr && references != 0,
            "a pointer argument is null, or there is no reference");
    require(flags == cudaUserObjectNoDestructorSync, "the flags must be cudaUserObjectNoDestructorSync");
    *handle = handle_as<cudaUserObject_t>(context.objects().add(UserObject{{object, destroy}, references}));
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count) {
  return api_call([&](Context& context) { context.objects().get<UserObject>(handle).retain(count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t handle, unsigned count) {
  return api_call([&](Context& context) { context.objects().get<UserObject>(handle).release(count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count, unsigned flags) {
  return api_call([&](Context& context) {
    require_flags(flags, cudaGraphUserObjectMove);
    Graph& keeper = context.objects().get<Graph>(graph);
    UserObject& object = context.objects().get<UserObject>(handle);
    if (flags == 0) object.retain(count);
    const std::shared_ptr<void> shared = object.release(count);
    for (unsigned copy = 0; copy < count; ++copy) keeper.user_objects.emplace(handle, shared);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count) {
  return api_call([&](Context& context) {
    auto& kept = context.objects().get<Graph>(graph).user_objects;
    require(count <= kept.count(handle), "the graph does not have that many references");
    for (unsigned copy = 0; copy < count; ++copy) kept.erase(kept.find(handle));
  });
}
