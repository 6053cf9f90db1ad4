#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <tuple>

namespace warpsim::cudart {

template <class Result, class... Parameters>
std::tuple<Parameters...> parameter_types(Result (*)(Parameters...));

}  // namespace warpsim::cudart

#define WARPSIM_PARAMETER(z, index, function) \
  std::tuple_element_t<index, decltype(warpsim::cudart::parameter_types(function))> argument##index

/// Exports `name`, which runs `prologue` and passes its `count` arguments on to `function`.
#define WARPSIM_FORWARD(name, function, count, prologue)                                                  \
  extern "C" [[gnu::visibility("default")]] int name(BOOST_PP_ENUM(count, WARPSIM_PARAMETER, function)) { \
    prologue;                                                                                             \
    return (&(function))(BOOST_PP_ENUM_PARAMS(count, argument));                                          \
  }

/// The form of a function in which the null stream is the thread's own.
#define WARPSIM_PER_THREAD(function, suffix, count) \
  WARPSIM_FORWARD(function##suffix, function, count, const warpsim::cudart::Alias alias(true))
