#include "frontend/host/libraries/random/distribution.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace warpsim::libraries::random {

Output::Output(const Distribution& wanted, std::size_t count)
    : distribution(wanted), bytes(count * wanted.element_bytes) {
  if (wanted.kind != Distribution::Kind::poisson) return;
  // Beyond this reach, the tails weigh less than the smallest uniform variate.
  const double lambda = wanted.mean, reach = 9 * std::sqrt(lambda) + 20;
  least_ = static_cast<std::uint32_t>(std::max(lambda - reach, 0.0));
  double weight = 1, sum = 0;
  for (std::uint32_t value = least_; value < lambda + reach; weight *= lambda / ++value)
    cumulative_.push_back(sum += weight);
  for (double& probability : cumulative_) probability /= sum;
}

template <class T>
void Output::append(T value) {
  std::memcpy(&bytes[used_], &value, sizeof value);
  used_ += sizeof value;
}

void Output::append_real(double value) { distribution.is_wide() ? append(value) : append(static_cast<float>(value)); }

void Output::add_bits(std::uint64_t bits) {
  distribution.is_wide() ? append(bits) : append(static_cast<std::uint32_t>(bits));
}

void Output::add(double variate) {
  switch (distribution.kind) {
    case Distribution::Kind::bits:
      return add_bits(static_cast<std::uint64_t>(variate));
    case Distribution::Kind::uniform:
      return append_real(variate);
    case Distribution::Kind::normal:
      return append_real(distribution.mean + distribution.deviation * variate);
    case Distribution::Kind::log_normal:
      return append_real(std::exp(distribution.mean + distribution.deviation * variate));
    case Distribution::Kind::poisson:
      return add_bits(least_ + (std::ranges::lower_bound(cumulative_, variate) - cumulative_.begin()));
  }
}

}  // namespace warpsim::libraries::random
