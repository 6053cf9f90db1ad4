// `debugPrintfEXT` and HLSL's `printf`, as calls to CUDA's vprintf.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"
#include "frontend/lang/shader/source/sources.h"

namespace warpsim::shader {
namespace {

// Spells `%v3f` out as `%f, %f, %f`, and `%ul` as `%llu`. Each call prints a line.
std::string c_format(std::string_view format) {
  std::string text;
  for (std::size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
    const std::size_t end = std::min(format.find_first_not_of("0123456789.+-# vl", percent + 1), format.size() - 1) + 1;
    std::string specifier(format.substr(percent, end - percent));
    text += format.substr(0, percent);
    format.remove_prefix(end);
    if (specifier.ends_with('u') && format.starts_with('l')) {
      specifier.insert(specifier.size() - 1, "ll");
      format.remove_prefix(1);
    }
    std::size_t count = 1;
    if (const std::size_t v = specifier.find('v'); v != std::string::npos) {
      count = specifier[v + 1] == '4' ? 4 : specifier[v + 1] == '3' ? 3 : 2;
      specifier.erase(v, 2);
    }
    text += fmt::format("{}", fmt::join(std::vector(count, specifier), ", "));
  }
  text += format;
  return text.ends_with('\n') ? text : text + '\n';
}

Scalar promoted(Context& context, Scalar value, const Type& type) {
  if (value.rep == Rep::f32) return context.code.compute("cvt.f64.f32", Rep::f64, {value});
  if (value.rep == Rep::pred) return context.to_bits(value, type);
  return type.is_signed ? context.code.sign_extend(value, type.bits) : value;
}

}  // namespace

void lower_printf(Context& context, const Inst& inst) {
  Builder& code = context.code;
  const std::string buffer = context.text.identifier("printf_arguments");
  unsigned size = 0;
  for (const Id operand : inst.from(3)) {
    context.count_copies(context.value(operand).size());
    for (const Scalar& each : context.value(operand)) {
      const Scalar argument = promoted(context, each, context.type_of(operand).scalar());
      const unsigned bytes = bits_of(argument.rep) / 8;
      size += size % bytes;
      code.effect(fmt::format("st.local.{} [{}+{}], ?", name_of(argument.rep), buffer, size), {argument});
      size += bytes;
    }
  }
  context.text.declare_variable(fmt::format(".local .align 8 .b8 {}[{}]", buffer, std::max(size, 8U)));
  context.count_copies(context.program.strings.at(inst[2]).size());
  const std::string& format = context.text.c_string(c_format(unescaped(context.program.strings.at(inst[2]))));
  const Value arguments{code.compute_first("cvta.global.u64 ?, " + format, Rep::i64),
                        code.compute_first("cvta.local.u64 ?, " + buffer, Rep::i64)};
  const Value results{code.new_register(Rep::i32)};
  context.text.declare_function("vprintf", results, arguments);
  code.add({Statement::Kind::effect, "call (?), vprintf, (?, ?)", results, arguments});
}

}  // namespace warpsim::shader
