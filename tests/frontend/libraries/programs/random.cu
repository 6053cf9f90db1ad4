// cuRAND's host API. What this prints is what it printed on an H200, with NVIDIA's library.
#include <curand.h>

#include <cmath>

#include "common.h"

/// More than one turn of every thread, and not whole turns.
constexpr size_t many = 270006;

unsigned checksum(const void* data, size_t bytes) {
  unsigned sum = 0;
  for (size_t i = 0; i < bytes; ++i) sum = sum * 31 + static_cast<const unsigned char*>(data)[i];
  return sum;
}

struct Generator {
  Generator(curandRngType_t type, unsigned long long offset = 0) {
    OK(curandCreateGenerator(&handle, type));
    OK(type < CURAND_RNG_QUASI_DEFAULT ? curandSetPseudoRandomGeneratorSeed(handle, 0x123456789abc)
                                       : curandSetQuasiRandomGeneratorDimensions(handle, 3));
    if (offset != 0) OK(curandSetGeneratorOffset(handle, offset));
  }
  ~Generator() { OK(curandDestroyGenerator(handle)); }

  template <class T, class... Parameters, class... Arguments>
  std::vector<T> draw(curandStatus_t (*generate)(curandGenerator_t, T*, size_t, Parameters...), size_t count,
                      Arguments... arguments) {
    const Buffer<T> output(count);
    OK(generate(handle, output, count, arguments...));
    return output.values();
  }

  curandGenerator_t handle;
};

template <class T>
void show_bits(const std::vector<T>& numbers) {
  printf(" %08x", checksum(numbers.data(), numbers.size() * sizeof(T)));
}
/// Their last bits depend on the math library.
template <class T>
void show_ends(const std::vector<T>& numbers) {
  printf(" %.3f %.3f", numbers.front(), numbers.back());
}

void show_sequence(const char* name, curandRngType_t type, unsigned long long offset) {
  printf("%s from %llu:", name, offset);
  const auto anew = [&] { return Generator(type, offset); };
  Generator twice = anew();
  for (int call = 0; call < 2; ++call)
    type == CURAND_RNG_QUASI_SOBOL64 ? show_bits(twice.draw(curandGenerateLongLong, many))
                                     : show_bits(twice.draw(curandGenerate, many));
  show_bits(anew().draw(curandGenerateUniform, many));
  show_bits(anew().draw(curandGenerateUniformDouble, many));
  show_ends(anew().draw(curandGenerateNormal, many, 1, 2));
  show_ends(anew().draw(curandGenerateLogNormalDouble, many, 1, 0.5));
  printf(", then");
  show_bits(twice.draw(curandGenerateUniformDouble, many));
  if (type < CURAND_RNG_QUASI_DEFAULT) OK(curandSetPseudoRandomGeneratorSeed(twice.handle, 0));
  show_bits(twice.draw(curandGenerateUniform, 6));
  puts("");
}

template <class T>
bool has_moments(const std::vector<T>& numbers, double mean, double variance) {
  double sum = 0, squares = 0;
  for (const T number : numbers) sum += number - mean, squares += (number - mean) * (number - mean);
  return fabs(sum / numbers.size()) < 0.03 * sqrt(variance) && fabs(squares / numbers.size() / variance - 1) < 0.05;
}

void distributions() {
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937,
                                     CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64}) {
    Generator generator(type);
    EXPECT(has_moments(generator.draw(curandGenerateUniform, 30000), 0.5, 1 / 12.));
    EXPECT(has_moments(generator.draw(curandGenerateNormalDouble, 30000, 3, 2), 3, 4));
    for (const double lambda : {0.5, 40.0, 300000.0})
      EXPECT(has_moments(generator.draw(curandGeneratePoisson, 30000, lambda), lambda, lambda));
  }
}

void tables() {
  curandDirectionVectors32_t *narrow, *scrambled;
  curandDirectionVectors64_t* wide;
  unsigned* constants;
  OK(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  OK(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  printf("direction vectors: %08x %08x\n", checksum(narrow, 3667 * sizeof *narrow),
         checksum(wide, 3667 * sizeof *wide));
  // Each vector ends one bit later than the one before, so that every dimension fills the interval evenly.
  for (int bit = 0; bit < 32; ++bit) EXPECT(__builtin_ctz(narrow[19999][bit]) == 31 - bit);

  OK(curandGetDirectionVectors32(&scrambled, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  OK(curandGetScrambleConstants32(&constants));
  const std::vector<unsigned> points = Generator(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32).draw(curandGenerate, 6);
  EXPECT(points[4] == constants[2] && points[5] == (constants[2] ^ scrambled[2][0]));
}

void on_the_host() {
  curandGenerator_t host;
  std::vector<float> numbers(10);
  OK(curandCreateGeneratorHost(&host, CURAND_RNG_PSEUDO_MTGP32));
  OK(curandSetPseudoRandomGeneratorSeed(host, 0x123456789abc));
  OK(curandGenerateUniform(host, numbers.data(), numbers.size()));
  EXPECT(numbers == Generator(CURAND_RNG_PSEUDO_MTGP32).draw(curandGenerateUniform, 10));
  OK(curandDestroyGenerator(host));
}

void statuses() {
  const Generator pseudo(CURAND_RNG_PSEUDO_XORWOW), quasi(CURAND_RNG_QUASI_SOBOL64);
  const Buffer<float> floats(6);
  const Buffer<unsigned> words(6);
  curandGenerator_t none;
  GIVES(CURAND_STATUS_TYPE_ERROR, curandCreateGenerator(&none, curandRngType_t(7)));
  GIVES(CURAND_STATUS_NOT_INITIALIZED, curandGenerate(nullptr, words, 6));
  GIVES(CURAND_STATUS_LENGTH_NOT_MULTIPLE, curandGenerateNormal(pseudo.handle, floats, 5, 0, 1));
  GIVES(CURAND_STATUS_LENGTH_NOT_MULTIPLE, curandGenerateUniform(quasi.handle, floats, 5));
  GIVES(CURAND_STATUS_TYPE_ERROR, curandGenerate(quasi.handle, words, 6));
  GIVES(CURAND_STATUS_TYPE_ERROR, curandSetPseudoRandomGeneratorSeed(quasi.handle, 1));
  GIVES(CURAND_STATUS_OUT_OF_RANGE, curandSetQuasiRandomGeneratorDimensions(quasi.handle, 20001));
  GIVES(CURAND_STATUS_OUT_OF_RANGE, curandSetGeneratorOrdering(pseudo.handle, CURAND_ORDERING_QUASI_DEFAULT));
  GIVES(CURAND_STATUS_OUT_OF_RANGE, curandGeneratePoisson(pseudo.handle, words, 6, 0));
}

int main() {
  for (const unsigned long long offset : {0ULL, 1000000007ULL}) {
    show_sequence("XORWOW", CURAND_RNG_PSEUDO_XORWOW, offset);
    show_sequence("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, offset);
    show_sequence("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, offset);
    show_sequence("Sobol32", CURAND_RNG_QUASI_SOBOL32, offset);
    show_sequence("Sobol64", CURAND_RNG_QUASI_SOBOL64, offset);
  }
  for (const auto test : {distributions, tables, on_the_host, statuses}) test();
}
