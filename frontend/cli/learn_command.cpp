#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/cli/commands.h"
#include "frontend/course/copies.h"
#include "frontend/course/judge.h"
#include "frontend/course/layout.h"
#include "frontend/support/capture.h"
#include "frontend/support/files.h"
#include "frontend/support/streams.h"
#include "frontend/support/temporary_folder.h"
#include "frontend/support/terminal.h"
#include "frontend/support/text.h"
#include "frontend/viewer/page.h"
#include "isa/suggest.h"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;
using course::CourseEntry;
using course::Lesson;
using Kind = Lesson::Part::Kind;

constexpr const char* learn_usage = R"(Usage: warpsim learn [LESSON] [options]

Lists the lessons, or runs one: a question, small kernels, the runs that answer it, and an exercise.
LESSON is a name, a number, or the path of a copy. Nothing is written unless an option asks for it.
)";

constexpr const char* learn_examples = R"(Examples:
  warpsim learn stack | less
  warpsim learn stack --html stack.html
  warpsim learn stack --copy mine
  warpsim learn ./mine
  warpsim learn stack --check mine/starter.ptx

Exit status of --check: 0 if the answer is right, 1 if it is not, 2 if the command or the exercise is wrong.
)";

struct LearnOptions {
  std::string html_file, copy_folder, answer_file;
};

CommandLine learn_options(LearnOptions& options) {
  CommandLine line(learn_usage, learn_examples);
  line.option("html", "FILE", "Also write the HTML view of the lesson's runs.", options.html_file);
  line.option("copy", "FOLDER", "Copy the lesson's files there to change them, in place of running it.",
              options.copy_folder);
  line.option("check", "FILE", "Judge an answer to the lesson's exercise, in place of running the lesson.",
              options.answer_file);
  return line;
}

std::vector<CourseEntry> installed_course() {
  std::vector<CourseEntry> entries = course::course_entries();
  if (!entries.empty()) return entries;
  throw isa::InputError("warpsim's lessons are missing", "move or link the whole installation, not the program alone");
}

void list_lessons() {
  for (const CourseEntry& entry : installed_course()) {
    support::write_stdout(
        fmt::format("{:>2}  {:<13}{}\n", entry.number, entry.name, course::read_lesson(entry.folder).question));
  }
  support::write_stdout("\n`warpsim learn NAME` runs one.\n");
}

/// The course comes first, so that a name means the same in every working folder.
fs::path find_lesson(const std::string& written) {
  const std::string name = support::lower_case(written);
  Words names;
  for (const CourseEntry& entry : course::course_entries()) {
    if (name == entry.name || name == entry.number || name == entry.folder.filename()) return entry.folder;
    names.push_back(entry.name);
  }
  std::error_code ignored;
  const fs::path path = written;
  fs::path folder = path.filename() == "lesson.md" ? fs::absolute(path).parent_path() : path;
  if (!written.empty() && exists(folder / "lesson.md", ignored)) return folder;
  installed_course();
  const std::optional<std::string> meant = isa::nearest(name, names);
  throw isa::InputError(fmt::format("there is no lesson `{}`", written),
                        meant ? isa::did_you_mean(meant) : "the lessons are " + support::join(names, ", "));
}

void copy_to(const fs::path& from, const fs::path& to) {
  for (const std::string& file : course::copy_lesson(from, to))
    support::write_stdout(support::terminal_safe(file) + '\n');
  const std::string path = support::shell_word((to.is_absolute() || *to.begin() == "." ? to : "." / to).string());
  support::write_stdout(
      support::terminal_safe_lines(fmt::format("\nChange them, and run `warpsim learn {}`.\n", path)));
}

void print(std::string_view lines, std::string_view indent = "", bool bold = false) {
  bold = bold && support::wants_colour(STDOUT_FILENO);
  for (const std::string_view line : support::split(support::trim_end(lines), '\n')) {
    support::write_stdout(fmt::format("{}{}{}{}\n", line.empty() ? "" : indent, bold ? "\x1b[1m" : "",
                                      support::terminal_safe(line), bold ? "\x1b[0m" : ""));
  }
}

void run_step(const Lesson::Part& step, Words words) {
  print("$ " + step.text, "  ", /*bold=*/true);
  words.insert(words.end(), step.words.begin() + 1, step.words.end());
  const Command& command = *std::ranges::find(commands(), step.words.front(), &Command::name);
  // Findings go to standard error, but here they must reach a pager along with the rest.
  const support::Captured captured = support::capture_output([&] { return command.run(words); });
  print(captured.text, "  ");
  if (captured.status > 1) throw isa::InputError("the lesson stops at this command", "", step.origin);
}

bool can_be_recorded(const Lesson::Part& step) {
  return step.words.front() == "run" && std::ranges::none_of(step.words, [](const std::string& word) {
           return word.starts_with("--explore") || word == "--trace" || word.starts_with("--trace=");
         });
}

/// With a `traces` folder, returns the traces of its runs, end to end.
std::string run_lesson(const Lesson& lesson, const std::optional<support::TemporaryFolder>& traces) {
  std::string recorded;
  fs::current_path(lesson.folder);
  for (const Lesson::Part& part : lesson.parts) {
    if (part.kind == Kind::heading) {
      print(part.text + '\n' + std::string(part.text.size(), part.text == lesson.question ? '=' : '-'), "",
            /*bold=*/true);
    } else if (part.kind == Kind::prose) {
      print(part.text);
    } else if (part.kind == Kind::code) {
      print(course::side_by_side(part.listings), "  ");
    } else if (traces && can_be_recorded(part)) {
      const std::string trace = traces->path() / "step.jsonl";
      run_step(part, {"--trace", trace});
      recorded += support::read_file(trace);
    } else {
      run_step(part, {});
    }
  }
  return recorded;
}

void run_with_page(const Lesson& lesson, const std::string& html_file) {
  support::OutputFile page(fs::absolute(html_file));
  const std::optional<support::TemporaryFolder> folder(std::in_place);
  const std::string recorded = run_lesson(lesson, folder);
  if (recorded.empty()) throw isa::InputError("the lesson has no run to make a page of");
  support::OutputFile trace(folder->path() / "lesson.jsonl");
  trace.write(recorded);
  trace.commit();
  page.write(viewer::page_of({trace.path()}).html);
  page.commit();
}

Lesson lesson_to_show(const fs::path& folder) {
  Lesson lesson = course::read_lesson(folder);
  course::withdraw_stale_prose(lesson);
  return lesson;
}

void run_with_next_steps(const Lesson& lesson, const std::string& name) {
  run_lesson(lesson, std::nullopt);
  const bool has_exercise = course::has_exercise(lesson.folder);
  if (has_exercise)
    print("\nAn answer must have\n  " + support::join(terms_of(course::read_exercise(lesson.folder)), "\n  "));
  const std::string command = "warpsim learn " + support::shell_word(name);
  print(fmt::format("\nThe files, to change:       {} --copy FOLDER", command));
  if (has_exercise) print(fmt::format("Your answer, to be judged:  {} --check FILE", command));
  print(fmt::format("The runs, to step through:  {} --html FILE", command));
}

int check_answer(const fs::path& folder, const std::string& answer) {
  const course::Verdict verdict = course::judge(course::read_exercise(folder), answer, run_request);
  support::write_stdout(verdict.text);
  return verdict.is_right ? 0 : 1;
}

}  // namespace

Syntax learn_syntax() {
  LearnOptions options;
  Syntax syntax = learn_options(options).syntax();
  for (const CourseEntry& entry : course::course_entries()) syntax.operand_choices.push_back(entry.name);
  return syntax;
}

int learn_command(const Words& words) {
  LearnOptions options;
  const std::optional<Operands> operands = learn_options(options).parse(words);
  if (!operands) return 0;
  const bool copies = !options.copy_folder.empty(), makes_page = !options.html_file.empty(),
             checks = !options.answer_file.empty();
  const int jobs = int{copies} + int{makes_page} + int{checks};
  if (operands->files.empty() && operands->trailing.empty() && jobs == 0) {
    list_lessons();
    return 0;
  }
  if (operands->files.size() != 1 || !operands->trailing.empty()) {
    throw isa::InputError("name one lesson", "`warpsim learn` lists them");
  }
  if (jobs > 1) throw isa::InputError("give only one of `--check`, `--copy` and `--html`");
  const std::string& name = operands->files.front();
  const fs::path folder = find_lesson(name);
  if (checks) return check_answer(folder, options.answer_file);
  if (copies) {
    copy_to(folder, options.copy_folder);
  } else if (makes_page) {
    run_with_page(lesson_to_show(folder), options.html_file);
  } else {
    run_with_next_steps(lesson_to_show(folder), name);
  }
  return 0;
}

}  // namespace warpsim::cli
