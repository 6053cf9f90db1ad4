// `glslangValidator -E` prints some literals in a form that means something else, so they are respelt around it.
#include "frontend/lang/shader/hlsl/preprocess.h"

#include <boost/algorithm/string/replace.hpp>

#include "frontend/lang/shader/hlsl/tokens.h"
#include "frontend/lang/shader/source/tools.h"
#include "frontend/support/text.h"

namespace warpsim::shader {
namespace {

// It prints nothing for a character, and a string with its escapes resolved.
std::string before_preprocessing(std::string_view token) {
  if (token.size() > 2 && token[0] == '\'') {
    constexpr std::string_view letters = "0abfnrtv", meanings("\0\a\b\f\n\r\t\v", letters.size());
    const std::size_t escape = token[1] == '\\' ? letters.find(token[2]) : std::string_view::npos;
    return std::to_string(escape != std::string_view::npos ? meanings[escape] : token[token.size() - 2]);
  }
  if (token.size() < 2 || token[0] != '"') return std::string(token);
  std::string inside(token.substr(1, token.size() - 2));
  boost::replace_all(inside, "\\", "\\\\");
  boost::replace_all(inside, "\"", "\\\"");
  return '"' + inside + '"';
}

// It drops the `#` of `1.#INF`.
std::string after_preprocessing(std::string_view token) { return std::string(token == "1.INF" ? "1.#INF" : token); }

}  // namespace

std::string preprocess_hlsl(const StagedSources& sources, const std::vector<std::string>& defines) {
  std::vector<std::string> texts = sources.texts();
  for (std::string& text : texts) text = with_tokens_respelt(text, before_preprocessing);
  sources.write(texts);
  return with_tokens_respelt(run_glslang_preprocessor(sources, defines), after_preprocessing);
}

}  // namespace warpsim::shader
