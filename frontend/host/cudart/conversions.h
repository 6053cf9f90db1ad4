#pragma once

#include <driver_types.h>

#include "frontend/host/copies.h"
#include "frontend/host/cudart/properties.h"
#include "frontend/host/operation.h"

namespace warpsim::cudart {

// From the runtime API's types to the host layer's, and back. Each throws CallFailure for what CUDA would refuse.

inline sim::Dim3 shape_of(dim3 size) { return {size.x, size.y, size.z}; }

DeviceFacts facts_of(host::Process& process, int device);
/// The device that a location names.
int device_at(host::Process& process, const cudaMemLocation& location);

host::Copy copy_of(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
host::Copy copy_of(host::Context& context, const cudaMemcpy3DParms& parameters);
host::Copy copy_to_symbol(host::Context& context, const void* symbol, const void* from, std::size_t bytes,
                          std::size_t offset, cudaMemcpyKind kind);
host::Copy copy_from_symbol(host::Context& context, void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                            cudaMemcpyKind kind);
host::Direction direction_of(cudaMemcpyKind kind);
host::DeviceVariable variable_of(host::Context& context, const void* symbol);
host::Fill fill_of(const cudaMemsetParams& parameters);
host::KernelLaunch launch_of(host::Context& context, const cudaKernelNodeParams& parameters);
/// Follows a launch's attributes. Most only tune its speed.
void set_attributes(host::KernelLaunch& launch, std::span<const cudaLaunchAttribute> attributes);
/// Gives another device access to a pool's memory, or takes it away.
void set_access(host::Process& process, host::Pool& pool, std::span<const cudaMemAccessDesc> access);
void set_attribute(host::Context& context, host::Kernel& kernel, cudaFuncAttribute attribute, int value);
std::vector<host::Handle> handles_of(const cudaGraphNode_t* nodes, std::size_t count);
/// Throws isa::InputError for an edge that lets a kernel start before the one that it follows has ended.
void refuse_special_edges(const cudaGraphEdgeData* edges, std::size_t count);

cudaMemcpy3DParms parameters_of(const host::Copy& copy);
cudaMemsetParams parameters_of(const host::Fill& fill);

}  // namespace warpsim::cudart
