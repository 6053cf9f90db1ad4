#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::cuda {

/// Whether the text has `int main(` outside comments, literals and directives.
bool defines_main(std::string_view source);

/// The pointer that each call of cudaMalloc or its kin on a line sets: `out` in `cudaMalloc((void**)&out, n)`.
/// A name is empty where the line does not tell.
std::vector<std::string> allocated_variables(std::string_view line);
/// Whether the function that `rest` starts in goes on to return the variable.
bool is_returned(std::string_view variable, std::string_view rest);
/// The pointer that a line's one call of a wrapper sets: `out` in `out = upload(v);` or `make(&out, n);`. May be empty.
std::string receiving_variable(std::string_view line);

}  // namespace warpsim::cuda
