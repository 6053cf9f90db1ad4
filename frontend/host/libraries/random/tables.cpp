#include "frontend/host/libraries/random/direction_vectors.h"
#include "frontend/host/libraries/random/status.h"

namespace warpsim::libraries::random {
namespace {

/// What the device API's Sobol generators are set up with. Programs keep pointers into it, so it is never destroyed.
template <class Word>
struct Tables {
  static constexpr int bits = 8 * sizeof(Word);

  explicit Tables(bool is_scrambled) {
    for (unsigned index = 0; index < most_dimensions; ++index) {
      const SobolDimension dimension = sobol_dimension(index, is_scrambled);
      for (int bit = 0; bit < bits; ++bit) directions[index][bit] = dimension.directions[bit] >> (64 - bits);
      constants[index] = dimension.first >> (64 - bits);
    }
  }

  static Tables& get(bool is_scrambled) {
    static std::array<Tables*, 2> made{};
    if (made[is_scrambled] == nullptr) made[is_scrambled] = new Tables(is_scrambled);
    return *made[is_scrambled];
  }

  Word directions[most_dimensions][bits];
  Word constants[most_dimensions];
};

/// Each scrambled set is numbered one after its plain one.
template <class Word>
auto* directions_of(curandDirectionVectorSet_t set, curandDirectionVectorSet_t plain) {
  require(set == plain || set == plain + 1, "there is no such set of that width");
  return Tables<Word>::get(set != plain).directions;
}

}  // namespace
}  // namespace warpsim::libraries::random

using namespace warpsim;
using namespace warpsim::libraries;
using namespace warpsim::libraries::random;

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[], curandDirectionVectorSet_t set) {
  return random_call(
      [&](host::Context&) { pointee(vectors) = directions_of<unsigned>(set, CURAND_DIRECTION_VECTORS_32_JOEKUO6); });
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[], curandDirectionVectorSet_t set) {
  return random_call([&](host::Context&) {
    pointee(vectors) = directions_of<unsigned long long>(set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  });
}

curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  return random_call([&](host::Context&) { pointee(constants) = Tables<unsigned>::get(true).constants; });
}

curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  return random_call([&](host::Context&) { pointee(constants) = Tables<unsigned long long>::get(true).constants; });
}
