// A handler's first argument points to a record about the check: its file, line and column, and then pointers to the
// descriptions of its types. The other arguments are the operands.
#include "sim/exec/libc/source_checks.h"

#include <fmt/core.h>

#include <charconv>

#include "sim/exec/libc/call.h"

namespace warpsim::sim {
namespace {

class FailedCheck {
 public:
  explicit FailedCheck(const BuiltinCall& call)
      : call_(call), reader_(call.step, call.block, call.thread), record_(call.argument(0)) {}

  /// Without clang's quotes, and without the `typedef` that may stand for it.
  std::string type_name(unsigned type) const {
    std::string name = reader_.text(description(type) + name_offset);
    if (const std::size_t alias = name.find("(aka '"); alias != std::string::npos) name.erase(0, alias + 5);
    const std::size_t end = name.rfind('\'');
    return name.starts_with('\'') && end != 0 ? name.substr(1, end - 1) : name;
  }

  /// An integer of more than 64 bits is passed by its address.
  std::string operand(unsigned position, unsigned type) const {
    __extension__ using Wide = __int128;
    const std::uint64_t form = reader_.bits(description(type) + form_offset, 2), word = call_.argument(position);
    const bool is_signed = (form & 1) != 0;
    if (form >> 1 > 6)
      return fmt::format("{}",
                         Wide{static_cast<std::int64_t>(reader_.bits(word + 8, 8))} << 64 | reader_.bits(word, 8));
    const unsigned unused = 64 - (1U << (form >> 1));
    return is_signed ? std::to_string(static_cast<std::int64_t>(word << unused) >> unused) : std::to_string(word);
  }

  /// The optimiser may let checks on several lines share one call, but their records stay apart.
  Finding finding(FindingKind kind, Cause cause) const {
    Finding found = call_.finding(kind, cause);
    Site& site = found.sites.front();
    const auto line = static_cast<std::uint32_t>(reader_.bits(record_ + line_offset, 4));
    if (site.frames.front().source.line == line) return found;
    const bool is_cited = site.frames.front().source == site.source;
    site.frames.front().source = {reader_.text(reader_.bits(record_, 8)), line, 0,
                                  site.frames.front().source.in_user_code};
    if (is_cited) site.source = site.frames.front().source;
    return found;
  }

 private:
  static constexpr unsigned line_offset = 8, types_offset = 16;  // In the record.
  static constexpr unsigned form_offset = 2, name_offset = 4;    // In a description.

  Address description(unsigned type) const { return reader_.bits(record_ + types_offset + sizeof(Address) * type, 8); }

  const BuiltinCall& call_;
  ThreadReader reader_;
  Address record_;
};

/// The first bound in a type such as `Pair<int[2]>[4][8]`, outside the arguments of templates. It is 0 for a vector.
std::uint64_t length_of_array(std::string_view type) {
  std::uint64_t length = 0;
  int depth = 0;
  for (std::size_t at = 0; at < type.size() && length == 0; ++at) {
    depth += type[at] == '<' ? 1 : type[at] == '>' ? -1 : 0;
    if (depth == 0 && type[at] == '[') std::from_chars(type.data() + at + 1, type.data() + type.size(), length);
  }
  return length;
}

/// Code that was built not to go on after a failed check calls handlers whose names end in `_abort`.
template <bool Aborts>
std::uint64_t index_outside(const BuiltinCall& call) {
  if (!Aborts && !call.block.context.options.checks.source) return 0;
  const FailedCheck check(call);
  Finding finding = check.finding(FindingKind::out_of_bounds, Cause::declared_bound);
  finding.text = check.type_name(0);
  finding.number = length_of_array(finding.text);
  finding.operands = {check.operand(1, 1)};
  call.block.stop(std::move(finding));
}

template <Cause Operation, bool Aborts>
std::uint64_t overflow(const BuiltinCall& call) {
  const auto describe = [&] {
    const FailedCheck check(call);
    Finding finding = check.finding(FindingKind::overflow, Operation);
    finding.text = check.type_name(0);
    for (unsigned position = 1; position < call.step.sources.size(); ++position)
      finding.operands.push_back(check.operand(position, 0));
    return finding;
  };
  if (Aborts) call.block.stop(describe());
  if (call.block.context.options.checks.source)
    call.block.findings.report({Operation, ThreadPosition{&call.step, call.block.user_call}.key(), call.argument(0)}, 1,
                               describe);
  return 0;
}

template <bool Aborts>
std::optional<Builtin> handler_named(std::string_view name) {
  using enum Cause;
  if (name == "out_of_bounds") return Builtin{in_each_thread<index_outside<Aborts>>, 2};
  if (name == "add_overflow") return Builtin{in_each_thread<overflow<sum_overflows, Aborts>>, 3};
  if (name == "sub_overflow") return Builtin{in_each_thread<overflow<difference_overflows, Aborts>>, 3};
  if (name == "mul_overflow") return Builtin{in_each_thread<overflow<product_overflows, Aborts>>, 3};
  if (name == "divrem_overflow") return Builtin{in_each_thread<overflow<quotient_overflows, Aborts>>, 3};
  if (name == "negate_overflow") return Builtin{in_each_thread<overflow<negation_overflows, Aborts>>, 2};
  return std::nullopt;
}

}  // namespace

std::optional<Builtin> find_source_check_handler(std::string_view name) {
  constexpr std::string_view prefix = "__ubsan_handle_", aborting = "_abort";
  if (!name.starts_with(prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (!name.ends_with(aborting)) return handler_named<false>(name);
  name.remove_suffix(aborting.size());
  return handler_named<true>(name);
}

}  // namespace warpsim::sim
