#include <algorithm>

#include "frontend/report/word_async.h"
#include "isa/symbols/names.h"

namespace warpsim::report {
namespace {

using sim::Cause;

constexpr std::uint64_t null_page_bytes = 1 << 16;

std::string_view use_of(Cause cause) {
  if (cause == Cause::decides_branch) return "decides a branch";
  if (cause == Cause::forms_address) return "forms an address";
  return cause == Cause::printed ? "is printed" : "is stored to {global} memory";
}

void explain_unwritten(Wording& w, isa::Space space) {
  if (space == isa::Space::shared) {
    w.note("{shared} memory starts with whatever was there before");
    w.help("give everything that is read a value first, on every path, and put `{barrier};` after that");
  } else if (space == isa::Space::global) {
    w.note("neither the host nor a {kernel} has written that part of the buffer");
    w.help(w.is_shader() ? "fill the buffer first, as `:zeros` does in `--arg`"
                         : "fill the buffer first: `cudaMemset` in a program, `:zeros` in `--arg`");
  } else {
    w.help("give the variable a value on every path before it is read");
  }
}

bool is_dynamic_shared(const Wording& w, const sim::MemoryPlace& place) {
  return place.space == isa::Space::shared &&
         std::ranges::any_of(w.context.module.variables,
                             [&](const isa::Variable& v) { return v.is_extern && v.name == place.name; });
}

std::string extent_of(const sim::MemoryPlace& place) {
  if (is_stack_frame(place))
    return fmt::format("the function's local variables have {} in all", support::counted(place.size, "byte"));
  const std::string name = isa::variable_name(place.name);
  if (place.element_bytes <= 1 || place.size % place.element_bytes != 0) {
    return fmt::format("`{}` has {}", name, support::counted(place.size, "byte"));
  }
  return fmt::format("`{}` has {} of {} bytes", name, support::counted(place.size / place.element_bytes, "element"),
                     place.element_bytes);
}

void word_overrun(Wording& w, const sim::MemoryPlace& place) {
  w.headline("{} is {}, but lies {}", w.element(), participle(w.site(0).action),
             place.offset < 0 ? "before the start" : "past the end");
  w.note("{}, and this access is to {} at offset {}", extent_of(place), support::counted(place.access_bytes, "byte"),
         place.offset);
  if (place.offset < 0) {
    w.help("keep the index from going below 0");
  } else if (is_dynamic_shared(w, place)) {
    w.help("ask for more dynamic shared memory, in bytes: `--shared`, or the third value in `<<<...>>>`");
  } else if (place.space == isa::Space::global) {
    w.help("access it only under a test of the index against the length, or make the buffer larger");
  } else {
    w.help("keep the index inside the array, or make the array larger");
  }
}

void word_surface_overrun(Wording& w, const sim::MemoryPlace& axis) {
  w.headline("the surface on `{}` is {} at {} = {}, which is outside it", w.finding.text, participle(w.site(0).action),
             axis.name, axis.offset);
  if (axis.name == "x") {
    w.note("x counts bytes: a row has {}, and this access is to {}", axis.size, axis.access_bytes);
  } else {
    w.note("{} must be less than {}", axis.name, axis.size);
  }
  w.help("test the coordinates first, or pass `cudaBoundaryModeZero` or `cudaBoundaryModeClamp`");
}

void advise_alignment(Wording& w) {
  const isa::Instruction& instruction = w.instruction(0);
  if (instruction.is(isa::Op::wmma_load, isa::Op::wmma_store)) {
    w.help("align the array to {0} bytes, as `__align__({0})` does, and start each tile at a multiple of that",
           w.finding.number);
  } else if (instruction.category() == isa::Category::matrix) {
    w.help("start each row at a multiple of {0} bytes: align the array to {0}, and pad its rows by multiples of {0}",
           w.finding.number);
  } else if (instruction.category() == isa::Category::texture) {
    w.help("a surface's x counts bytes: multiply the column by the size of the element");
  } else if (instruction.is(isa::Op::cp_async_bulk_tensor, isa::Op::cp_reduce_tensor)) {
    w.help("align a tile in {shared} memory to 128 bytes, or 1024 if it is swizzled, and a tensor map to 64");
  } else if (instruction.is(isa::Op::cp_async_bulk, isa::Op::cp_reduce)) {
    w.help("align both the source and the destination to 16 bytes, and the mbarrier to 8");
  } else if (instruction.is(isa::Op::cp_async)) {
    w.help("align both the source and the destination to the size of the copy, or copy less at a time");
  } else {
    w.help("cast a pointer to a wider type only where it is aligned to that type; elsewhere use single elements");
  }
}

void word_declared_bound(Wording& w) {
  const sim::Finding& finding = w.finding;
  w.headline("index {} is outside an array of type `{}`{}", finding.operands.at(0), finding.text,
             finding.number == 0 ? "" : ", which has " + support::counted(finding.number, "element"));
  w.label(0, "indexed by {}", w.who(0));
  w.note("a GPU would use whatever lies beside the array: another row, member or variable");
  w.help("keep each index inside its own dimension; to walk through all the rows, declare one flat array");
}

/// Takes the place of the advice to test the index.
void explain_wrapped_index(Wording& w) {
  w.note("a 32-bit index has wrapped round: {} became {}", w.finding.operands.at(0), w.finding.operands.at(1));
  w.help(w.finding.operands[0].starts_with('-') && !w.finding.operands[1].starts_with('-')
             ? "keep the index from going below 0, which an unsigned one cannot show"
             : "compute the index in 64 bits from its first operand on, as in `size_t(row) * width`");
}

void word_address_cause(Wording& w) {
  const sim::Finding& finding = w.finding;
  const sim::MemoryPlace place = w.place.value_or(sim::MemoryPlace{});
  const std::string_view done = participle(w.site(0).action);
  switch (finding.cause) {
    case Cause::freed_allocation:
      w.headline("{} is {} after it was freed", w.element(), done);
      return w.help("free it only after its last use");
    case Cause::wild_address:
      w.headline("address {:#x} is {}, which is in no allocation", finding.number, done);
      return w.help(finding.number < null_page_bytes
                        ? "the pointer is null or a small number: pass a buffer for it"
                        : "check the index, and that the pointer is to device memory, not to the host's");
    case Cause::read_only:
      w.headline("{} is {}, but is read-only", w.element(), done);
      return w.help("copy the value to a variable and change that, or keep it in {global} memory");
    case Cause::invalid_free:
      w.headline("`free` is given {:#x}, which is not the start of a live block from `malloc`", finding.number);
      w.label(0, "freed by {}", w.who(0));
      return w.help("free each block once, with the pointer that `malloc` returned");
    case Cause::array_index:
      w.headline("index {} is outside `{}`, which has {}", place.offset, place.name,
                 support::counted(place.size, "element"));
      w.label(0, "indexed by {}", w.who(0));
      w.note("a driver may forgive this, but what it then reads or writes is not portable");
      return w.help("test the index against the length first");
    case Cause::invalid_object:
      w.headline("{:#x} is not a live {} object", finding.number, finding.text);
      w.label(0, "used by {}", w.who(0));
      return w.help("see that the object was made without an error, and destroy it only after its last use");
    case Cause::outside_surface:
      return word_surface_overrun(w, *finding.place);
    case Cause::declared_bound:
      return word_declared_bound(w);
    case Cause::off_alignment:
      w.headline("{} is {} at an address that is not a multiple of {}", w.element(), done, finding.number);
      if (finding.place)
        w.note("this access is to {} at offset {}", support::counted(place.access_bytes, "byte"), place.offset);
      return advise_alignment(w);
    case Cause::off_stride:
      w.headline("the rows of a matrix lie {} apart, which is not a multiple of 16",
                 support::counted(finding.number, "byte"));
      return w.help(
          "make the leading dimension a multiple of 16 bytes: of 8 for `half`, of 4 for `float`; pad the rows if need "
          "be");
    default:
      return word_overrun(w, place);
  }
}

}  // namespace

void word_uninitialized(Wording& w) {
  const std::string use = w.say(use_of(w.finding.cause));
  w.note_launch(w.times());
  w.label(0, "used by {}", w.who(0));
  if (w.site(1).action == sim::Action::shuffles) {
    w.headline("a value from a lane that took no part in a shuffle {}", use);
    if (w.finding.sites.size() > 1) w.label(1, "fetched by {}", w.who(1));
    w.note("a shuffle from a lane that has exited, or is not in the mask, gives an undefined value");
    w.help("let every lane that is read take part, or ignore the result where the source lane does not");
    return;
  }
  w.headline("a value that was never written {}", use);
  if (w.finding.place) {
    w.label(1, "{} is read by {}", w.element(), w.who(1));
  } else {
    w.label(1, "read by {}", w.who(1));
  }
  explain_unwritten(w, w.finding.place ? w.finding.place->space : w.instruction(1).space());
}

void word_out_of_bounds(Wording& w) {
  w.label(0, "{} by {}", participle(w.site(0).action), w.who(0));
  if (word_peer_access(w)) return;
  const bool goes_on = w.finding.severity == sim::Severity::warning;
  w.note_launch(goes_on ? w.times() : "the launch stopped here");
  word_address_cause(w);
  if (w.finding.cause != Cause::declared_bound && !w.finding.operands.empty()) explain_wrapped_index(w);
  if (!goes_on) return;
  w.note("under `--robust` {}, and the launch went on",
         w.site(0).action == sim::Action::reads ? "the read gave zero" : "the write was dropped");
}

void word_misaligned(Wording& w) { word_out_of_bounds(w); }

void word_trap(Wording& w) {
  const sim::Finding& finding = w.finding;
  w.label(0, "reached by {}", w.who(0));
  w.note_launch("the launch stopped here");
  switch (finding.cause) {
    case Cause::failed_assert:
      w.headline("assertion `{}` failed", finding.text);
      return w.help("check the {kernel}'s inputs; `warpsim debug` stops here and shows the {thread}'s values");
    case Cause::call_overflow:
      w.headline("calls are nested more than {} deep", support::grouped(finding.number));
      return w.help("see that the recursion ends, or turn it into a loop");
    case Cause::stack_overflow:
      w.headline("recursion overflows the {thread}'s stack of {}", support::counted(finding.number, "byte"));
      w.note("only local variables and return addresses are counted here, so a GPU overflows sooner");
      return w.help(
          "raise the limit with `cudaDeviceSetLimit(cudaLimitStackSize, BYTES)`, or turn the recursion into a loop");
    case Cause::invalid_target:
      w.headline(w.instruction(0).category() == isa::Category::call
                     ? "a call goes to {:#x}, which is no function that it may call"
                     : "index {} is outside the branch's list of targets",
                 finding.number);
      return w.help(
          "check the pointer or index; a function pointer or virtual object made on the host is not valid here");
    case Cause::invalid_operand:
      w.headline("`{}` cannot run: {}", w.instruction(0).mnemonic->name, finding.text);
      return w.help("`warpsim debug` stops here and shows the {thread}'s values");
    case Cause::invalid_barrier:
      w.headline("a barrier is used outside its limits{}{}", finding.text.empty() ? "" : ": ", finding.text);
      return w.help(
          "use barriers 0 to 15, with a count that is a multiple of the {warp} size;\n"
          "initialise an mbarrier first, and arrive no more often than it expects");
    default:
      w.headline("the {kernel} ran `{}`", w.instruction(0).mnemonic->spelling);
      return w.help("`warpsim debug` stops here and shows the {thread}'s values");
  }
}

void word_step_limit(Wording& w) {
  w.headline("a {warp} is still running after {}", support::counted(w.finding.number, "instruction"));
  w.label(0, "stopped here: {}", w.who(0));
  w.note_launch("this is not a proved deadlock: it may only be slow");
  w.help("raise `--max-steps`, or see that the loop ends");
}

}  // namespace warpsim::report
