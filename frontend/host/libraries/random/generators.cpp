// cuRAND's generators.
#include "frontend/host/libraries/random/direction_vectors.h"
#include "frontend/host/libraries/random/sequence.h"
#include "frontend/host/libraries/random/status.h"

namespace warpsim::libraries::random {
namespace {

using Kind = Distribution::Kind;

constexpr Version version{10, 4, 0};

/// What a curandGenerator_t stands for.
struct Generator {
  static constexpr const char* noun = "cuRAND generator";

  Recipe recipe;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  /// From the first use of this recipe on. A graph that has captured a call draws from it anew at each launch.
  std::shared_ptr<Sequence> sequence{};

  /// The generator keeps its place: even a new seed does not take it back to the start.
  Recipe& recipe_to_change() {
    if (sequence) recipe.offset = std::exchange(sequence, nullptr)->next_offset();
    return recipe;
  }
};

curandStatus_t create(curandGenerator_t* handle, curandRngType_t type, bool is_on_host,
                      const char* name = __builtin_FUNCTION()) {
  const auto work = [&](host::Context& context) {
    const Recipe recipe{type, CURAND_ORDERING_PSEUDO_DEFAULT};
    require(type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW ||
                type == CURAND_RNG_PSEUDO_MRG32K3A || type == CURAND_RNG_PSEUDO_PHILOX4_32_10 || recipe.is_twister() ||
                (recipe.is_quasi() && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64),
            "there is no such type of generator", wrong_type);
    pointee(handle) = static_cast<curandGenerator_t>(context.objects().add(Generator{recipe, is_on_host}));
  };
  return random_call(work, name);
}

curandStatus_t with_generator(curandGenerator_t handle, const std::function<void(Generator&)>& work,
                              const char* name = __builtin_FUNCTION()) {
  return random_call([&](host::Context& context) { work(context.objects().get<Generator>(handle)); }, name);
}

void check_request(const Recipe& recipe, const Distribution& distribution, std::size_t count) {
  require(distribution.kind != Kind::bits || distribution.is_wide() == recipe.has_64_bits(),
          recipe.has_64_bits() ? "that generator gives 64 bits at a time" : "that generator gives 32 bits at a time",
          wrong_type);
  require(distribution.kind != Kind::poisson || (distribution.mean > 0 && distribution.mean <= 400000),
          "lambda must be positive, and at most 400,000");
  require(count % recipe.dimensions == 0, "the count is not a multiple of the dimensions", wrong_length);
  const bool draws_pairs =
      distribution.is_gaussian() && !recipe.is_quasi() && recipe.type != CURAND_RNG_PSEUDO_PHILOX4_32_10;
  require(!draws_pairs || count % 2 == 0, "this generator makes normal numbers in pairs, and the count is odd",
          wrong_length);
}

curandStatus_t generate(curandGenerator_t handle, Pointer output, std::size_t count, Kind kind, double mean = 0,
                        double deviation = 1, const char* name = __builtin_FUNCTION()) {
  const auto work = [&](host::Context& context) {
    auto& generator = context.objects().get<Generator>(handle);
    const Recipe& recipe = generator.recipe;
    Operand place = vector_at("output", output, static_cast<Index>(count));
    place.is_on_host = generator.is_on_host;
    const Distribution distribution{kind, place.type->bytes, mean, deviation};
    check_request(recipe, distribution, count);
    if (!generator.sequence)
      generator.sequence = recipe.is_quasi() ? sobol_sequence(recipe) : pseudorandom_sequence(recipe);
    const Work fill = [sequence = generator.sequence, place, distribution, count](Device& device) {
      device.memory.check(place);
      Output numbers(distribution, count);
      sequence->fill(numbers);
      device.memory.scatter(place, {std::move(numbers.bytes)});
    };
    generator.is_on_host ? run_now(context.process, name, fill) : submit(context, generator.stream, name, fill);
  };
  return random_call(work, name);
}

}  // namespace
}  // namespace warpsim::libraries::random

using namespace warpsim;
using namespace warpsim::libraries;
using namespace warpsim::libraries::random;

curandStatus_t curandGetVersion(int* number) {
  return random_call([&](host::Context&) { pointee(number) = version.number(1000); });
}

curandStatus_t curandGetProperty(libraryPropertyType property, int* value) {
  return random_call([&](host::Context&) { pointee(value) = version.part(property); });
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return random_call([&](host::Context& context) { context.objects().remove<Generator>(generator); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with_generator(generator, [&](Generator& found) { found.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return with_generator(generator, [&](Generator& found) {
    require(!found.recipe.is_quasi(), "a quasirandom generator has no seed", wrong_type);
    if (seed != found.recipe.seed) found.recipe_to_change().seed = seed;
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with_generator(generator, [&](Generator& found) {
    require(!found.recipe.is_twister(), "a Mersenne Twister has no offset", wrong_type);
    found.recipe_to_change().offset = offset;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return with_generator(generator, [&](Generator& found) {
    const bool is_for_pseudo =
        ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_DYNAMIC &&
        (ordering != CURAND_ORDERING_PSEUDO_SEEDED || found.recipe.type <= CURAND_RNG_PSEUDO_XORWOW);
    require(found.recipe.is_quasi() ? ordering == CURAND_ORDERING_QUASI_DEFAULT : is_for_pseudo,
            "that generator has no such ordering");
    found.recipe_to_change().ordering = ordering;
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions) {
  return with_generator(generator, [&](Generator& found) {
    require(found.recipe.is_quasi(), "a pseudorandom generator has no dimensions", wrong_type);
    require(dimensions >= 1 && dimensions <= most_dimensions, "there may be 1 to 20,000 dimensions");
    found.recipe_to_change().dimensions = dimensions;
  });
}

/// On a GPU it sets the threads' states up ahead of their first use, which changes no number.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with_generator(generator, [](Generator&) {});
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
  return generate(generator, {output, CUDA_R_32U}, count, Kind::bits);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output, size_t count) {
  return generate(generator, {output, CUDA_R_64U}, count, Kind::bits);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return generate(generator, {output, CUDA_R_32F}, count, Kind::uniform);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
  return generate(generator, {output, CUDA_R_64F}, count, Kind::uniform);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float deviation) {
  return generate(generator, {output, CUDA_R_32F}, count, Kind::normal, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                          double deviation) {
  return generate(generator, {output, CUDA_R_64F}, count, Kind::normal, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float deviation) {
  return generate(generator, {output, CUDA_R_32F}, count, Kind::log_normal, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                             double deviation) {
  return generate(generator, {output, CUDA_R_64F}, count, Kind::log_normal, mean, deviation);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output, size_t count, double lambda) {
  return generate(generator, {output, CUDA_R_32U}, count, Kind::poisson, lambda);
}
