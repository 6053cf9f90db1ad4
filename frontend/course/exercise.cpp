#include "frontend/course/exercise.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/course/lesson.h"
#include "frontend/data/elements.h"
#include "frontend/support/files.h"
#include "frontend/support/numbers.h"
#include "frontend/support/text.h"

namespace warpsim::course {
namespace {

constexpr const char* exercise_file = "exercise.cfg";

sim::MemoryCounts memory_of(const sim::Stats& stats) { return stats.memory.value_or(sim::MemoryCounts{}); }

constexpr std::array measures{
    Measure{"most-divergent-branches", "divergent branches",
            [](const sim::Stats& stats) { return stats.flow.divergent_branches; }},
    Measure{"most-sectors", "sectors of global memory",
            [](const sim::Stats& stats) {
              return memory_of(stats).global_load_sectors + memory_of(stats).global_store_sectors;
            }},
    Measure{"most-bank-conflicts", "bank conflicts",
            [](const sim::Stats& stats) { return memory_of(stats).bank_conflicts; }},
    Measure{"most-warp-instructions", "warp instructions",
            [](const sim::Stats& stats) { return stats.flow.warp_instructions; }},
};

[[noreturn]] void refuse_key(std::string_view key) {
  Words keys{"starter", "solution", "trial", "output", "tolerance", "hint"};
  for (const Measure& measure : measures) keys.emplace_back(measure.key);
  throw isa::InputError(fmt::format("an exercise has no `{}`", key), "the keys are " + support::join(keys, ", "));
}

void set(Exercise& exercise, std::string_view key, const std::string& value, const isa::Position& place) {
  if (key == "starter" || key == "solution") {
    support::read_file(exercise.folder / value);
    (key == "starter" ? exercise.starter : exercise.solution) = value;
  } else if (key == "trial") {
    exercise.trials.push_back({value, shell_words(value), place});
  } else if (key == "output") {
    exercise.outputs.push_back(value);
  } else if (key == "tolerance") {
    data::parse_element(value, isa::Type::f64, reinterpret_cast<std::byte*>(&exercise.tolerance));
  } else if (key == "hint") {
    if (exercise.bounds.empty()) throw isa::InputError("a `hint` follows the bound that it is for");
    exercise.bounds.back().hint = value;
  } else if (const auto measure = std::ranges::find(measures, key, &Measure::key); measure != measures.end()) {
    exercise.bounds.push_back({*measure, support::parse_count(value), ""});
  } else {
    refuse_key(key);
  }
}

}  // namespace

bool has_exercise(const std::filesystem::path& folder) {
  std::error_code missing;
  return exists(folder / exercise_file, missing);
}

Exercise read_exercise(const std::filesystem::path& folder) {
  if (!has_exercise(folder))
    throw isa::InputError("this lesson has no exercise", fmt::format("its folder would need an {}", exercise_file));
  Exercise exercise{absolute(folder)};
  isa::Position place{folder / exercise_file};
  const std::string text = support::read_file(place.file);
  for (const std::string_view raw : support::split(support::without_byte_order_mark(text), '\n')) {
    const std::string_view line = support::trim(raw);
    ++place.line;
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos) throw isa::InputError("expected a key, `=` and a value");
      set(exercise, support::trim(line.substr(0, equals)), std::string(support::trim(line.substr(equals + 1))), place);
    } catch (const isa::InputError& error) {
      throw isa::InputError(error.what(), error.help(), place);
    }
  }
  if (exercise.starter.empty() || exercise.solution.empty() || exercise.trials.empty() || exercise.outputs.empty())
    throw isa::InputError("an exercise needs a `starter`, a `solution`, a `trial` and an `output`", "", {place.file});
  return exercise;
}

Words terms_of(const Exercise& exercise) {
  Words terms{fmt::format("the right `{}` in {}", support::join(exercise.outputs, "` and `"),
                          support::counted(exercise.trials.size(), "trial")),
              "no findings, under both models"};
  for (const Exercise::Bound& bound : exercise.bounds) {
    terms.push_back(bound.most == 0 ? fmt::format("no {}", bound.measure.noun)
                                    : fmt::format("{}: {} at most", bound.measure.noun, support::grouped(bound.most)));
  }
  return terms;
}

}  // namespace warpsim::course
