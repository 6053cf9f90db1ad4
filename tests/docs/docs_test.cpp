// Runs the commands of README.md and docs/, in code blocks, tables and prose, and compares the output that is shown.
// - A command with an UPPER-CASE placeholder is a synopsis, of which only the options are checked.
// - What needs the checkout, root or much time must stand word for word in a script of .ci/, or in one that it names.
// - A block that starts with a file's name in a comment is saved first. files/PAGE has a page's other files.
// WARPSIM_PAGE=NAME checks one page alone.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "docs/page.h"
#include "frontend/cli/commands.h"
#include "frontend/cli/workspace.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"

namespace warpsim::docs {
namespace {

namespace fs = std::filesystem;
using cli::contains;
using cli::Words;

const fs::path project = PROJECT_FOLDER;
const std::string debugger_prompt = "(warpsim) ";

Words words_of(const std::string& command) {
  const std::vector<std::string_view> words = support::split(command, ' ');
  return {words.begin(), words.end()};
}

/// The scripts in .ci/ and those that they name: by path, their words without the comments.
std::map<std::string, std::string> ci_scripts() {
  Words pending;
  for (const fs::path& path : fs::directory_iterator(project / ".ci"))
    pending.push_back(path.lexically_relative(project));
  std::map<std::string, std::string> scripts;
  while (!pending.empty()) {
    const std::string path = fs::path(pending.back()).lexically_normal();
    pending.pop_back();
    std::error_code ignored;
    if (path.starts_with('/') || scripts.contains(path) || !is_regular_file(project / path, ignored)) continue;
    const std::string text = support::read_file(project / path);
    if (!text.starts_with("#!")) continue;
    std::string& code = scripts[path] = " ";
    for (const std::string_view line : support::split(text, '\n')) {
      for (const std::string& word : words_of(squeezed(line))) {
        if (word.starts_with('#')) break;
        if (word == "\\" || word.empty()) continue;
        code += word + ' ';
        pending.push_back(word);
      }
    }
  }
  return scripts;
}

/// Of the commands that `&&` joins, those that `scripts` does not have word for word.
Words missing_from(const std::string& scripts, const std::string& command) {
  Words parts{""};
  for (const std::string& word : words_of(command)) {
    if (word == "&&") {
      parts.emplace_back();
    } else if (word != "sudo") {
      parts.back() += word + ' ';
    }
  }
  std::erase_if(parts,
                [&](const std::string& part) { return part.starts_with(".ci/") || contains(scripts, ' ' + part); });
  return parts;
}

std::string program_of(const std::string& command) {
  for (const std::string& word : words_of(command)) {
    if (!contains(word, "=")) return word == "build/warpsim" ? "warpsim" : word;
  }
  return {};
}

bool needs_checkout_or_root(const std::string& program) {
  const Words tools{"cmake", "ctest", "cpack", "apt", "apt-get", "dpkg", "sudo", "man", "tsc", "git", "tar", "python3"};
  return std::ranges::count(tools, program) != 0 || is_regular_file(project / program);
}

/// Each function gives what is wrong, or nothing.
class PageCheck : public cli::Workspace {
 public:
  PageCheck() {
    for (const auto& [path, code] : ci_scripts()) {
      scripts_ += code;
      if (path == ".ci/manual") slow_script_ = code;
    }
  }

  /// Follows the steps as a reader would, in a folder that looks like a built checkout.
  std::string follow(const std::string& name, const std::vector<Step>& steps, bool in_examples) {
    const fs::path checkout = path("checkout");
    folder_ = in_examples ? "checkout/examples" : "checkout";
    remove_all(checkout);
    create_directories(checkout / "build");
    create_symlink(PROGRAM_FOLDER "/warpsim", checkout / "build/warpsim");
    copy(project / "examples", checkout / "examples", fs::copy_options::recursive);
    if (const fs::path files = project / "tests/docs/files" / fs::path(name).stem(); exists(files)) {
      copy(files, path(folder_), fs::copy_options::recursive);
      const cli::Outcome setup = run("[ ! -e setup.sh ] || sh -e setup.sh");
      REQUIRE_MESSAGE(setup.status == 0, setup.out);
    }
    std::string problems;
    for (const Step& step : steps) {
      const std::string problem = take(step);
      if (!problem.empty()) problems += fmt::format("\n{}:{}: {}\n  {}\n", name, step.line, step.command, problem);
    }
    return problems;
  }

 private:
  cli::Outcome run(const std::string& command) const {
    return shell(fmt::format("exec 2>&1 && cd {} && {{ {}\n}}", folder_, command));
  }

  std::string take(const Step& step) const {
    if (!step.file.empty()) {
      fs::create_directories(fs::path(path(folder_ + '/' + step.file)).parent_path());
      write(folder_ + '/' + step.file, support::join(step.shown, "\n") + '\n');
      return {};
    }
    const std::string program = program_of(step.command);
    if (is_synopsis(step)) return program == "warpsim" ? check_synopsis(words_of(step.command)) : "";
    const Words missing = missing_from(program == "warpsim" ? slow_script_ : scripts_, step.command);
    if (missing.empty()) return {};
    if (needs_checkout_or_root(program)) return "no script of .ci/ runs: " + support::join(missing, "&& ");
    return run_and_compare(step);
  }

  static std::string check_synopsis(const Words& words) {
    const auto command = std::ranges::find(cli::commands(), words.at(1), &cli::Command::name);
    if (command == cli::commands().end()) return words[1] == "COMMAND" ? "" : "there is no such command";
    const cli::Syntax syntax = command->syntax();
    for (const std::string& word : words) {
      if (word == "--") break;
      if (word.starts_with("--") && word != "--help" && syntax.find(word.substr(2, word.find('=') - 2)) == nullptr) {
        return "there is no option " + word;
      }
    }
    return {};
  }

  std::string run_and_compare(const Step& step) const {
    std::string typed;
    Words shown;
    for (const std::string& line : step.shown) {
      if (line.starts_with(debugger_prompt)) {
        typed += line.substr(debugger_prompt.size()) + '\n';
      } else if (support::trim(line) != "...") {
        shown.push_back(squeezed(line));
      }
    }
    const cli::Outcome outcome =
        run(fmt::format("exec < {}; {}", support::shell_word(write("typed", typed)), step.command));
    const bool shows_refusal =
        std::ranges::any_of(shown, [](const std::string& line) { return line.starts_with("error:"); });
    if (outcome.status > (shows_refusal ? 2 : contains(step.command, "warpsim ") ? 1 : 0)) {
      return fmt::format("its status is {}:\n{}", outcome.status, outcome.out);
    }
    // Such listings are of nvcc's PTX.
    if (step.shown_apart && contains(step.command, ".cu") && !support::find_on_path("nvcc")) return {};
    const std::string printed = squeezed(outcome.out);
    std::size_t place = 0;
    for (const std::string& line : shown) {
      place = printed.find(line, place);
      if (place == std::string::npos) return fmt::format("it does not print `{}`, but:\n{:.4000}", line, outcome.out);
      place += line.size();
    }
    return {};
  }

  std::string scripts_, slow_script_, folder_;
};

}  // namespace

TEST_CASE_FIXTURE(PageCheck, "every command of the manual is run, here or by a CI script, and prints what is shown") {
  Words pages{"README.md"};
  for (const fs::path& path : fs::directory_iterator(project / "docs")) {
    if (path.extension() == ".md") pages.push_back(path.lexically_relative(project));
  }
  for (const std::string& page : pages) {
    const char* only = std::getenv("WARPSIM_PAGE");
    if (only != nullptr && !contains(page, only)) continue;
    const std::string text = support::read_file(project / page);
    const std::string problems = follow(page, steps_of_page(text), contains(squeezed(text), "run in `examples/`"));
    CHECK_MESSAGE(problems.empty(), problems);
  }
}

TEST_CASE_FIXTURE(PageCheck, "so are those at the top of each example") {
  for (const fs::path& path : fs::directory_iterator(project / "examples")) {
    if (path.extension() != ".cu" && path.extension() != ".ptx") continue;
    const std::vector<Step> steps = steps_of_example(support::read_file(path));
    const std::string problems = follow(path.filename(), steps, /*in_examples=*/true);
    CHECK_MESSAGE((!steps.empty() && problems.empty()), path.string(), problems);
  }
}

TEST_CASE_FIXTURE(PageCheck, "a wrong command is caught wherever it stands") {
  const auto problems = [&](const std::string& page) { return follow("page.md", steps_of_page(page), false); };
  CHECK(problems("```console\n$ warpsim run \\\n  --config examples/scale.cfg\ndata = [0, 2.5\n...\n```\n") == "");
  for (const char* page : {
           "Type `warpsim isa\nnothing` now.",
           "| a | `warpsim run scale.ptx` |",
           "Text.\n\n    warpsim learn nothing\n",
           "```\nwarpsim learn nothing\n```",
           "```sh\nwarpsim run nothing.comp -D FIX -G\n```",
           "```sh\nfalse\n```",
           "```sh\nwarpsim --version\n```\n\n```text\nwarpsim 0.0\n```",
           "```console\n$ warpsim learn\n2 select\n1 stack\n```",
           "`warpsim run FILE --colour`",
           "`warpsim launch FILE`",
           "`cmake --preset nothing`",
           "`./bootstrap test && ./bootstrap nothing`",
       }) {
    CHECK_MESSAGE(contains(problems(page), "page.md:"), std::string(page));
  }
}

}  // namespace warpsim::docs
