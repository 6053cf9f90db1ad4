// On a GPU, each of many threads draws from a subsequence of its own, and they take turns to fill the output. The same
// turns are taken here, so that the numbers come in cuRAND's order.
#include <cmath>
#include <numbers>

#include "frontend/host/libraries/random/engines.h"
#include "frontend/host/libraries/random/sequence.h"

namespace warpsim::libraries::random {
namespace {

template <class Engine>
double uniform_from(Engine& engine, bool is_wide) {
  const std::uint32_t first = engine.next();
  return is_wide ? uniform_of_53(first ^ std::uint64_t{engine.next()} << 21) : uniform_of(first);
}

double uniform_from(Mrg32k3a& engine, bool is_wide) {
  return is_wide ? engine.next_fraction() : static_cast<float>(engine.next_fraction());
}

/// Appends one variate, or the two that Box and Muller's method gives.
template <class Engine>
void draw(Engine& engine, const Distribution& distribution, std::vector<double>& variates) {
  if (distribution.kind == Distribution::Kind::bits) return variates.push_back(engine.next());
  const double uniform =
      uniform_from(engine, distribution.is_wide() || distribution.kind == Distribution::Kind::poisson);
  if (!distribution.is_gaussian()) return variates.push_back(uniform);
  const double radius = std::sqrt(-2 * std::log(uniform));
  const double angle = 2 * std::numbers::pi * uniform_from(engine, distribution.is_wide());
  variates.push_back(radius * std::sin(angle));
  variates.push_back(radius * std::cos(angle));
}

/// An engine for each of a GPU's threads. A turn moves the position on by `steps`.
template <class Engine, unsigned steps>
class Threads {
 public:
  Threads(const Recipe& recipe, std::size_t count)
      : count_(count), turns_skipped_(recipe.offset / steps), upcoming_(recipe.seed) {
    upcoming_.skip(turns_skipped_ / count * steps);
  }

  /// Short outputs need only the first few, so each is made when it is first asked for.
  Engine& at(std::uint64_t position) {
    const std::size_t thread = position / steps % count_;
    while (engines_.size() <= thread) {
      Engine& engine = engines_.emplace_back(upcoming_);
      if (engines_.size() <= turns_skipped_ % count_) {
        for (unsigned step = 0; step < steps; ++step) engine.next();
      }
      upcoming_.next_subsequence();
    }
    return engines_[thread];
  }

 private:
  std::size_t count_;
  std::uint64_t turns_skipped_;
  Engine upcoming_;
  std::vector<Engine> engines_;
};

/// A turn is one draw.
template <class Engine>
class DrawByDraw : public Sequence {
 public:
  DrawByDraw(const Recipe& recipe, std::size_t threads) : threads_(recipe, threads), position_(recipe.offset) {}

  void fill(Output& output) override {
    for (std::vector<double> variates; !output.is_full(); variates.clear()) {
      draw(threads_.at(position_++), output.distribution, variates);
      for (const double variate : variates) output.add(variate);
    }
  }
  std::uint64_t next_offset() const override { return position_; }

 private:
  Threads<Engine, 1> threads_;
  std::uint64_t position_;
};

/// A turn is four numbers of any kind. A call that ends within one leaves it to be taken again.
class FourByFour : public Sequence {
 public:
  explicit FourByFour(const Recipe& recipe)
      : threads_(recipe, 65536), offset_(recipe.offset), position_(recipe.offset) {}

  void fill(Output& output) override {
    for (std::vector<double> variates; !output.is_full(); variates.clear()) {
      Philox& kept = threads_.at(position_);
      Philox engine = kept;
      while (variates.size() < 4) draw(engine, output.distribution, variates);
      do {
        output.add(variates[position_++ % 4]);
      } while (position_ % 4 != 0 && !output.is_full());
      if (position_ % 4 == 0) kept = engine;
    }
  }
  /// NVIDIA's library adds the turns that were taken, though an offset counts numbers.
  std::uint64_t next_offset() const override { return offset_ + position_ / 4 - offset_ / 4; }

 private:
  Threads<Philox, 4> threads_;
  std::uint64_t offset_, position_;
};

class OneTwister : public Sequence {
 public:
  explicit OneTwister(const Recipe& recipe) : engine_(recipe.seed) {}

  void fill(Output& output) override {
    for (std::vector<double> variates; !output.is_full(); variates.clear()) {
      draw(engine_, output.distribution, variates);
      for (const double variate : variates) output.add(variate);
    }
  }
  /// It has no offsets, so a new seed starts it afresh.
  std::uint64_t next_offset() const override { return 0; }

 private:
  Twister engine_;
};

}  // namespace

std::unique_ptr<Sequence> pseudorandom_sequence(const Recipe& recipe) {
  if (recipe.is_twister()) return std::make_unique<OneTwister>(recipe);
  if (recipe.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return std::make_unique<FourByFour>(recipe);
  if (recipe.type == CURAND_RNG_PSEUDO_MRG32K3A)
    return std::make_unique<DrawByDraw<Mrg32k3a>>(recipe,
                                                  recipe.ordering == CURAND_ORDERING_PSEUDO_LEGACY ? 4096 : 81920);
  return std::make_unique<DrawByDraw<Xorwow>>(recipe, 4096);
}

}  // namespace warpsim::libraries::random
