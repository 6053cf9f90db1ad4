#include "isa/form.h"

#include <fmt/format.h>

namespace warpsim::isa {
namespace {

bool cut_suffix(std::string_view& text, char suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(1);
  return true;
}

std::string_view cut_after(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

void add_words(std::string_view text, std::vector<std::string_view>& words) {
  for (const std::string_view word : split(text, '|')) {
    if (word.starts_with('$')) {
      add_words(word_set(word), words);
    } else {
      words.push_back(word);
    }
  }
}

Choice read_choice(std::string_view text) {
  Choice choice{.optional = cut_suffix(text, '?')};
  add_words(text, choice.words);
  choice.is_type = type_named(choice.words.front()).has_value();
  return choice;
}

OperandForm read_operand(std::string_view text) {
  OperandForm operand;
  cut_suffix(text, ',');
  operand.optional = cut_suffix(text, '?');
  operand.second = cut_after(text, '|');
  operand.count = cut_after(text, '*');
  operand.may_be_wider = cut_suffix(text, '+');
  operand.type = cut_after(text, ':');
  operand.name = text;
  return operand;
}

Form read_form(std::string_view text) {
  Form form;
  bool in_operands = false;
  for (const std::string_view piece : split(text, ' ')) {
    if (piece == ":") {
      in_operands = true;
    } else if (piece == "refused") {
      form.refused = true;
    } else if (in_operands) {
      form.operands.push_back(read_operand(piece));
    } else {
      form.choices.push_back(read_choice(piece));
    }
  }
  return form;
}

std::string syntax_of(const Choice& choice) {
  if (choice.optional) return fmt::format("{{.{}}}", fmt::join(choice.words, "|."));
  if (choice.words.size() == 1) return fmt::format(".{}", choice.words.front());
  return fmt::format(".({})", fmt::join(choice.words, "|"));
}

std::string syntax_of(const OperandForm& operand, bool first) {
  std::string text = fmt::format("{}{}", first ? "" : ", ", operand.name);
  if (!operand.second.empty()) text += fmt::format("{{|{}}}", operand.second);
  return operand.optional ? fmt::format("{{{}}}", text) : text;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<Form> forms_of(const InstructionRow& row) {
  std::vector<Form> forms;
  forms.reserve(row.forms.size());
  for (const std::string_view text : row.forms) forms.push_back(read_form(text));
  return forms;
}

std::vector<std::string> syntax_of(const InstructionRow& row) {
  std::vector<std::string> lines;
  for (const Form& form : forms_of(row)) {
    if (form.refused) continue;
    std::string line(row.name);
    for (const Choice& choice : form.choices) line += syntax_of(choice);
    if (!form.operands.empty()) line += ' ';
    for (const OperandForm& operand : form.operands) line += syntax_of(operand, &operand == &form.operands.front());
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace warpsim::isa
