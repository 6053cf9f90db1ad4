#include "frontend/support/errors.h"

#include <fmt/core.h>
#include <new>
#include <system_error>

namespace warpsim::support {

Failure current_failure() {
  try {
    throw;
  } catch (const isa::InputError& error) {
    return {error};
  } catch (const std::system_error& error) {
    return {isa::InputError(error.what())};
  } catch (const std::bad_alloc&) {
    return {
        isa::InputError("out of memory", "use smaller buffers or local arrays, fewer `--threads`, or `--check none`")};
  } catch (const std::exception& error) {
    return {isa::InputError(fmt::format("warpsim has a bug: {}", error.what()),
                            "your code is not at fault; please report this, with the command and its input"),
            bug_status};
  }
}

OptionError about_option(std::string_view option, std::string_view value, const isa::InputError& error) {
  constexpr std::size_t longest_value = 80;
  const std::string message = fmt::format("{} {:.{}}{}: {}", option, value, longest_value,
                                          value.size() > longest_value ? "..." : "", error.what());
  OptionError result(message, error.help(), error.position());
  result.option = option;
  result.value = value;
  return result;
}

}  // namespace warpsim::support
