"""Runs a kernel on an NVIDIA GPU, through the driver's library."""

import ctypes

from kernel import ROW_BYTES, THREADS, Kernel


class Gpu:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        context, name = ctypes.c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.call("cuDeviceGetName", name, len(name), 0)
        self.name = name.value.decode()

    def call(self, function: str, *arguments: object) -> None:
        if status := self.driver[function](*arguments):
            raise RuntimeError(f"{function} failed with CUDA error {status}")

    def upload(self, data: bytes) -> ctypes.c_uint64:
        address = ctypes.c_uint64()
        self.call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(len(data)))
        self.call("cuMemcpyHtoD_v2", address, data, ctypes.c_size_t(len(data)))
        return address

    def run(self, kernel: Kernel) -> bytes:
        module, function = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), kernel.ptx().encode())
        self.call("cuModuleGetFunction", ctypes.byref(function), module, b"test")
        output = ctypes.create_string_buffer(len(kernel.rows) * ROW_BYTES)
        buffers = [self.upload(bytes(kernel.input)), self.upload(output.raw)]
        parameters = (ctypes.c_void_p * 2)(*map(ctypes.addressof, buffers))
        self.call("cuLaunchKernel", function, 1, 1, 1, THREADS, 1, 1, 0, None, parameters, None)
        self.call("cuMemcpyDtoH_v2", output, buffers[1], ctypes.c_size_t(len(output)))
        for buffer in buffers:
            self.call("cuMemFree_v2", buffer)
        self.call("cuModuleUnload", module)
        return output.raw
