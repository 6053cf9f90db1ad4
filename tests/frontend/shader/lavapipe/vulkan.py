"""Runs a SPIR-V compute shader with one storage buffer on Mesa's lavapipe, through the Vulkan loader."""

import ctypes
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

CPU_DEVICE = 4
STORAGE_BUFFER_DESCRIPTOR = 7
STORAGE_BUFFER_USAGE = 0x20
COMPUTE_STAGE = 0x20
COMPUTE_BIND_POINT = 1
VERSION_1_1 = 1 << 22 | 1 << 12
NULL = c_void_p()

# VkStructureType
APPLICATION, INSTANCE, DEVICE_QUEUE, DEVICE, SUBMIT, MEMORY_ALLOCATE = range(6)
BUFFER, SHADER_MODULE, SHADER_STAGE, COMPUTE_PIPELINE, PIPELINE_LAYOUT = 12, 16, 18, 29, 30
SET_LAYOUT, DESCRIPTOR_POOL, SET_ALLOCATE, WRITE_SET = 32, 33, 34, 35
COMMAND_POOL, COMMAND_BUFFER_ALLOCATE, COMMAND_BUFFER_BEGIN = 39, 40, 42


def struct(*members: Any) -> ctypes.Structure:
    """A C struct of these members, in which a Python int is a uint32_t."""
    values = [c_uint32(member) if isinstance(member, int) else member for member in members]
    fields = [(f"member{index}", type(value)) for index, value in enumerate(values)]
    result: ctypes.Structure = type("Struct", (ctypes.Structure,), {"_fields_": fields})(*values)
    return result


def info(structure_type: int, *members: Any) -> Any:
    return ctypes.pointer(struct(structure_type, NULL, *members))


class Lavapipe:
    """Nothing is destroyed: a comparison is short, and its objects are small."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libvulkan.so.1")
        application = info(APPLICATION, NULL, 0, NULL, 0, VERSION_1_1)
        instance = self.make("vkCreateInstance", info(INSTANCE, 0, application, 0, NULL, 0, NULL), NULL)
        queues = info(DEVICE_QUEUE, 0, 0, 1, ctypes.pointer(c_float(1)))
        description = info(DEVICE, 0, 1, queues, 0, NULL, 0, NULL, NULL)
        self.device = self.make("vkCreateDevice", self.cpu_device(instance), description, NULL)
        self.queue = c_void_p()
        self.library.vkGetDeviceQueue(self.device, 0, 0, byref(self.queue))
        binding = ctypes.pointer(struct(0, STORAGE_BUFFER_DESCRIPTOR, 1, COMPUTE_STAGE, NULL))
        self.set_layout = self.create("DescriptorSetLayout", SET_LAYOUT, 0, 1, binding)
        self.layout = self.create("PipelineLayout", PIPELINE_LAYOUT, 0, 1, ctypes.pointer(self.set_layout), 0, NULL)

    def call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self.library, function)(*arguments):
            raise RuntimeError(f"{function} gave {status}")

    def make(self, function: str, *arguments: Any) -> c_void_p:
        handle = c_void_p()
        self.call(function, *arguments, byref(handle))
        return handle

    def create(self, kind: str, structure_type: int, *members: Any) -> c_void_p:
        return self.make(f"vkCreate{kind}", self.device, info(structure_type, *members), NULL)

    def cpu_device(self, instance: c_void_p) -> c_void_p:
        count, devices = c_uint32(16), (c_void_p * 16)()
        self.call("vkEnumeratePhysicalDevices", instance, byref(count), devices)
        for device in map(c_void_p, devices[: count.value]):
            properties = (c_uint32 * 256)()
            self.library.vkGetPhysicalDeviceProperties(device, properties)
            if properties[4] == CPU_DEVICE:
                return device
        raise RuntimeError("lavapipe is missing: install mesa-vulkan-drivers")

    def bind(self, data: bytes) -> tuple[c_void_p, c_void_p]:
        """A descriptor set for a copy of the data, and the copy's address."""
        size, start = c_uint64(len(data)), c_uint64(0)
        buffer = self.create("Buffer", BUFFER, 0, size, STORAGE_BUFFER_USAGE, 0, 0, NULL)
        memory = self.make("vkAllocateMemory", self.device, info(MEMORY_ALLOCATE, size, 0), NULL)
        self.call("vkBindBufferMemory", self.device, buffer, memory, start)
        address = self.make("vkMapMemory", self.device, memory, start, size, 0)
        ctypes.memmove(address, data, len(data))
        sizes = ctypes.pointer(struct(STORAGE_BUFFER_DESCRIPTOR, 1))
        pool = self.create("DescriptorPool", DESCRIPTOR_POOL, 0, 1, 1, sizes)
        request = info(SET_ALLOCATE, pool, 1, ctypes.pointer(self.set_layout))
        descriptors = self.make("vkAllocateDescriptorSets", self.device, request)
        whole = ctypes.pointer(struct(buffer, start, size))
        write = info(WRITE_SET, descriptors, 0, 0, 1, STORAGE_BUFFER_DESCRIPTOR, NULL, whole, NULL)
        self.library.vkUpdateDescriptorSets(self.device, 1, write, 0, NULL)
        return descriptors, address

    def run(self, spirv: bytes, workgroups: int, data: bytes) -> bytes:
        module = self.create("ShaderModule", SHADER_MODULE, 0, c_size_t(len(spirv)), c_char_p(spirv))
        stage = struct(SHADER_STAGE, NULL, 0, COMPUTE_STAGE, module, c_char_p(b"main"), NULL)
        description = info(COMPUTE_PIPELINE, 0, stage, self.layout, NULL, 0)
        pipeline = self.make("vkCreateComputePipelines", self.device, NULL, 1, description, NULL)
        descriptors, address = self.bind(data)
        pool = self.create("CommandPool", COMMAND_POOL, 0, 0)
        commands = self.make("vkAllocateCommandBuffers", self.device, info(COMMAND_BUFFER_ALLOCATE, pool, 0, 1))
        self.call("vkBeginCommandBuffer", commands, info(COMMAND_BUFFER_BEGIN, 0, NULL))
        self.library.vkCmdBindPipeline(commands, COMPUTE_BIND_POINT, pipeline)
        self.library.vkCmdBindDescriptorSets(
            commands, COMPUTE_BIND_POINT, self.layout, 0, 1, byref(descriptors), 0, NULL
        )
        self.library.vkCmdDispatch(commands, workgroups, 1, 1)
        self.call("vkEndCommandBuffer", commands)
        work = info(SUBMIT, 0, NULL, NULL, 1, ctypes.pointer(commands), 0, NULL)
        self.call("vkQueueSubmit", self.queue, 1, work, NULL)
        self.call("vkQueueWaitIdle", self.queue)
        return ctypes.string_at(address, len(data))
