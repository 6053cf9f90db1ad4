// Random programs for programs/streams.cu, against an oracle that keeps the whole set of calls before each call.

#include <fmt/core.h>

#include <array>
#include <bitset>
#include <random>

#include "frontend/cuda/programs.h"

namespace warpsim::cli {
namespace {

constexpr unsigned most_calls = 40, legacy = 0, non_blocking = 3;
using Calls = std::bitset<most_calls>;

struct Call {
  char letter;
  unsigned stream, first, length;

  bool is_one_of(std::string_view letters) const { return letters.find(letter) != std::string_view::npos; }
  bool conflicts_with(const Call& other) const {
    const auto in_memory = [&](std::string_view users, std::string_view writers) {
      return is_one_of(users) && other.is_one_of(users) && (is_one_of(writers) || other.is_one_of(writers));
    };
    return first < other.first + other.length && other.first < first + length &&
           (in_memory("wrfud", "wfu") || in_memory("udWR", "dW"));
  }
};

class Oracle {
 public:
  /// Whether the call races with an earlier one.
  bool add(const Call& call) {
    Calls before = host_;
    if (call.is_one_of("wrfudeaS")) {
      for (unsigned other = 0; other < streams_.size(); ++other) {
        const bool by_legacy =
            (call.stream == legacy || other == legacy) && std::max(call.stream, other) != non_blocking;
        if (other == call.stream || by_legacy) before |= streams_[other];
      }
    }
    if (call.is_one_of("aE")) before |= events_[call.first];
    if (call.letter == 'D') before.set() >>= most_calls - calls_.size();
    bool races = false;
    for (unsigned i = 0; i < calls_.size(); ++i) races |= !before[i] && calls_[i].conflicts_with(call);

    before.set(calls_.size());
    calls_.push_back(call);
    (call.is_one_of("WRESD") ? host_ : streams_[call.stream]) = before;
    if (call.letter == 'e') events_[call.first] = before;
    return races;
  }

 private:
  std::vector<Call> calls_;
  Calls host_;
  std::array<Calls, 4> streams_;
  std::array<Calls, 2> events_;
};

Call random_call(std::mt19937& random) {
  const auto below = [&](unsigned limit) -> unsigned { return random() % limit; };
  constexpr std::string_view letters = "wwrrfudWReeeeaaaaESD";
  Call call{letters[below(letters.size())], below(4), below(10), 1 + below(4)};
  if (call.is_one_of("eaE")) call.first %= 2;
  if (call.is_one_of("WR")) call.length = 1;
  return call;
}

TEST_CASE("a program has a stream race just when the oracle says so") {
  // Calls that would race are left out, so that long programs are clean. Each is also run with one of them at its end.
  std::string script, expected;
  const auto expect = [&](const std::string& words, bool races) {
    script += fmt::format("\"$@\"{0}; echo $?{0}\n", words);
    expected += fmt::format("{:d}{}\n", races, words);
  };
  const char* const wanted = std::getenv("WARPSIM_ORACLE_PROGRAMS");
  for (int seed = 0; seed < (wanted != nullptr ? std::atoi(wanted) : 60); ++seed) {
    std::mt19937 random(seed);
    Oracle oracle;
    std::string clean, racy;
    for (unsigned i = 0; i < most_calls; ++i) {
      const Call call = random_call(random);
      const std::string longer = fmt::format("{} {}{}:{}:{}", clean, call.letter, call.stream, call.first, call.length);
      if (Oracle(oracle).add(call)) {
        racy = longer;
      } else {
        oracle.add(call);
        clean = longer;
      }
    }
    expect(clean, false);
    if (!racy.empty()) expect(racy, true);
  }
  workspace().write("programs.sh", script);
  run("streams.cu");
  for (const std::string options : {"", "--seed 5"}) {
    const std::string found =
        workspace().shell("warpsim exec " + options + " -- sh programs.sh .cache/warpsim/builds/*/result/streams").out;
    const std::vector<std::string_view> got = support::split(found, '\n'), due = support::split(expected, '\n');
    REQUIRE(got.size() == due.size());
    for (std::size_t i = 0; i < due.size(); ++i) CHECK_MESSAGE(std::string(got[i]) == std::string(due[i]), options);
  }
}

}  // namespace
}  // namespace warpsim::cli
