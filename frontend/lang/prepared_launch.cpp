#include "frontend/lang/prepared_launch.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/data/elements.h"
#include "frontend/data/values.h"
#include "frontend/dwarf/dwarf.h"
#include "frontend/report/kernels.h"
#include "frontend/support/errors.h"
#include "frontend/support/text.h"
#include "isa/symbols/names.h"
#include "sim/device.h"

namespace warpsim::lang {
namespace {

bool answers_to(const data::Buffer& buffer, const std::string& name) {
  return buffer.name == name || std::ranges::find(buffer.aliases, name) != buffer.aliases.end();
}

std::string names_of(const std::vector<data::Buffer>& buffers) {
  std::vector<std::string> names(buffers.size());
  std::ranges::transform(buffers, names.begin(), &data::Buffer::name);
  return support::join(names, ", ");
}

std::vector<std::byte> bytes_of(sim::Address address) {
  const auto bytes = std::as_bytes(std::span(&address, 1));
  return {bytes.begin(), bytes.end()};
}

bool holds_address(isa::Type type, std::uint64_t size) { return size == sizeof(sim::Address) && !isa::is_float(type); }

/// NumPy makes 64-bit arrays unless told otherwise, and a kernel that expects 32 bits would read them as noise.
void refuse_wide_elements(const data::Buffer& buffer, const report::Parameter& parameter) {
  const std::string& pointer = parameter.source_type;
  const auto points_to = [&](const std::string& type) { return pointer == type + '*' || pointer == type + " const*"; };
  const bool is_float = buffer.type == isa::Type::f64 && points_to("float");
  if (!is_float && !(buffer.type == isa::Type::s64 && (points_to("int") || points_to("unsigned int")))) return;
  throw isa::InputError(
      fmt::format("it holds {}, but the parameter is `{}`", data::element_type_name(buffer.type), pointer),
      fmt::format("make it {0}; `{0}@FILE.npy` converts a file", is_float                   ? "f32"
                                                                 : pointer.starts_with('u') ? "u32"
                                                                                            : "i32"));
}

std::vector<std::byte> bind_argument(PreparedLaunch& prepared, const Assignment& argument,
                                     const report::Parameter& parameter) {
  if (!data::is_buffer_value(argument.value)) return data::make_scalar(argument.value, parameter.type, parameter.size);
  if (!holds_address(parameter.type, parameter.size))
    throw isa::InputError("it is a buffer, but the parameter is no pointer");
  if (std::ranges::count(prepared.buffers, argument.name, &data::Buffer::name) != 0) {
    throw isa::InputError(fmt::format("another buffer is called `{}` too", argument.name));
  }
  const data::Buffer& buffer =
      prepared.buffers.emplace_back(data::make_buffer(*prepared.device, argument.name, argument.value));
  refuse_wide_elements(buffer, parameter);
  return bytes_of(buffer.address);
}

void bind_arguments(PreparedLaunch& prepared, const std::vector<Assignment>& arguments) {
  const isa::Module& module = *prepared.module;
  const std::vector<report::Parameter> parameters = report::parameters_of(module, prepared.launch.kernel);
  const auto signature = [&] {
    return "give one `--arg NAME=VALUE` for each parameter, in order:\n" +
           report::signature_of(module, prepared.launch.kernel);
  };
  if (arguments.size() != parameters.size()) {
    throw isa::InputError(fmt::format("kernel `{}` takes {}, but {} given",
                                      isa::function_name(module.functions[prepared.launch.kernel].name),
                                      support::counted(parameters.size(), "argument"),
                                      arguments.size() == 1 ? "1 was" : fmt::format("{} were", arguments.size())),
                          signature());
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Assignment& argument = arguments[index];
    try {
      prepared.launch.arguments.push_back(bind_argument(prepared, argument, parameters[index]));
    } catch (const isa::InputError& error) {
      const bool about_file = argument.value.find('@') != std::string::npos &&
                              holds_address(parameters[index].type, parameters[index].size);
      const std::string help = about_file ? error.help() : fmt::format("{}\n{}", error.help(), signature());
      throw support::about_option("--arg", argument.name + '=' + argument.value,
                                  isa::InputError(error.what(), help, error.position()));
    }
  }
}

std::vector<data::Buffer> module_variables(const PreparedLaunch& prepared) {
  std::vector<data::Buffer> buffers;
  const std::vector<isa::Variable>& variables = prepared.module->variables;
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    const isa::Variable& variable = variables[index];
    const bool has_storage =
        (variable.space == isa::Space::global || variable.space == isa::Space::constant) && !variable.is_extern;
    // Compilers start the names of string literals so.
    if (!has_storage || variable.name.starts_with('$') || variable.name.starts_with("_$")) continue;
    const isa::Type type = data::element_type_for(variable.type);
    data::Buffer buffer{isa::variable_name(variable.name),
                        type,
                        {},
                        prepared.device->address_of(*prepared.launch.module, index),
                        {variable.name, isa::demangle(variable.name)}};
    if (variable.size != isa::bytes_of(type)) buffer.shape = {variable.size / isa::bytes_of(type)};
    buffers.push_back(std::move(buffer));
  }
  return buffers;
}

/// As cudaMemcpyToSymbol, a short value fills the start. The variable takes on its element type.
void fill_variable(sim::Device& device, data::Buffer& variable, const std::string& value) {
  const std::uint64_t size = variable.bytes();
  if (!data::is_buffer_value(value)) {
    const bool is_bytes = variable.type == isa::Type::u8;
    return device.write(variable.address, data::make_scalar(value, is_bytes ? isa::Type::b8 : variable.type, size));
  }
  const data::Buffer source = data::make_buffer(device, variable.name, value);
  if (variable.shape.empty() && holds_address(variable.type, size) && source.bytes() != size) {
    device.write(variable.address, bytes_of(source.address));
    variable = {variable.name, source.type, source.shape, source.address, variable.aliases};
    return;
  }
  if (source.bytes() > size) {
    throw isa::InputError(fmt::format("it has {}, but the variable has only {}",
                                      support::counted(source.bytes(), "byte"), support::grouped(size)));
  }
  if (source.bytes() != 0) device.copy(variable.address, source.address, source.bytes());
  device.free(source.address);
  if (size % isa::bytes_of(source.type) != 0) return;
  variable.type = source.type;
  variable.shape = source.bytes() == size ? source.shape : std::vector{size / isa::bytes_of(source.type)};
}

void bind_globals(PreparedLaunch& prepared, const std::vector<Assignment>& globals) {
  std::vector<data::Buffer> variables = module_variables(prepared);
  for (const Assignment& global : globals) {
    try {
      const auto variable =
          std::ranges::find_if(variables, [&](const data::Buffer& b) { return answers_to(b, global.name); });
      if (variable == variables.end()) {
        throw isa::InputError(fmt::format("there is no __device__ or __constant__ variable `{}`", global.name),
                              variables.empty() ? "" : "the variables are " + names_of(variables));
      }
      fill_variable(*prepared.device, *variable, global.value);
    } catch (const isa::InputError& error) {
      throw support::about_option("--global", global.name + '=' + global.value, error);
    }
  }
  prepared.buffers.insert(prepared.buffers.end(), variables.begin(), variables.end());
}

}  // namespace

PreparedLaunch::PreparedLaunch(std::shared_ptr<const isa::Module> code)
    : module(std::move(code)),
      device(std::make_unique<sim::Device>()),
      sources(*module),
      debug_info(isa::debug::once([code = module] { return dwarf::read_or_warn(*code); })) {
  launch.module = &device->load(module);
}

const data::Buffer& PreparedLaunch::buffer(const std::string& name) const {
  const auto found = std::ranges::find_if(buffers, [&](const data::Buffer& b) { return answers_to(b, name); });
  if (found != buffers.end()) return *found;
  throw isa::InputError(fmt::format("there is no buffer or variable `{}`", name),
                        buffers.empty() ? "this launch has none" : "the names are " + names_of(buffers));
}

PreparedLaunch prepare_kernel(std::shared_ptr<const isa::Module> module, const LaunchRequest& request) {
  const std::uint32_t kernel = report::find_kernel(*module, request.kernel);
  PreparedLaunch prepared(std::move(module));
  sim::Launch& launch = prepared.launch;
  launch.kernel = kernel;
  launch.grid = request.grid;
  if (const auto& required = prepared.module->functions[kernel].required_block) {
    launch.block = {(*required)[0], (*required)[1], (*required)[2]};
  }
  launch.block = request.block.value_or(launch.block);
  launch.dynamic_shared_bytes = request.shared_bytes;
  launch.cooperative = sim::uses_grid_workspace(*prepared.module, kernel);
  bind_arguments(prepared, request.arguments);
  bind_globals(prepared, request.globals);
  prepared.name_place = [info = prepared.debug_info, kernel,
                         arguments = request.arguments](const sim::MemoryPlace& place) {
    const std::size_t index = std::ranges::find(arguments, place.name, &Assignment::name) - arguments.begin();
    return place.space == isa::Space::global ? report::name_through_parameter(info(), kernel, index, place)
                                             : std::nullopt;
  };
  return prepared;
}

}  // namespace warpsim::lang
