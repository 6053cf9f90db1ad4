#pragma once

#include <doctest/doctest.h>

#include <string>

#include "isa/ptx/parser.h"
#include "isa/ptx/printer.h"

namespace warpsim::isa::testing {

/// A kernel whose `body` starts on line 2, with a few registers of each kind.
inline std::string kernel(const std::string& body) {
  return ".entry k(.param .u64 data) { .reg .pred %p<4>; .reg .b8 %c<4>; .reg .b16 %h<4>; .reg .b32 %r<16>;"
         " .reg .b64 %rd<8>; .reg .f32 %f<8>; .reg .u32 %u<4>;\n" +
         body + "\n}\n";
}

/// Parses, and checks on the way that printing is a fixed point.
inline Module parse(const std::string& text) {
  Module module = parse_ptx(text, "test.ptx");
  const std::string printed = print_ptx(module);
  CHECK_EQ(print_ptx(parse_ptx(printed, "printed.ptx")), printed);
  return module;
}

inline Instruction first_instruction(const std::string& body) {
  return parse(kernel(body)).functions.back().body.front();
}

inline InputError error_of(const std::string& text) {
  try {
    parse_ptx(text, "test.ptx");
  } catch (const InputError& error) {
    return error;
  }
  return InputError("no error");
}

}  // namespace warpsim::isa::testing
