// Givens rotations, plain and modified, after Lawson, Hanson, Kincaid and Krogh's paper on BLAS (1979).
#include <array>

#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

/// A 2 x 2 matrix, column by column: h11, h21, h12, h22.
using Rotation = std::array<Number, 4>;

void rotate(DeviceMemory& memory, const Rotation& h, const Operand& first, const Operand& second) {
  Matrix x = memory.load(first), y = memory.load(second);
  for (Index i = 0; i < x.shape().rows; ++i) {
    const Number old_x = x(i), old_y = y(i);
    x.set(i, 0, h[0] * old_x + h[2] * old_y);
    y.set(i, 0, h[1] * old_x + h[3] * old_y);
  }
  memory.store(first, x);
  memory.store(second, y);
}

/// A modified rotation is passed as one of these flags, and four places for its elements.
enum Form : std::int8_t { identity = -2, all_given = -1, unit_diagonal = 0, unit_off_diagonal = 1 };

bool is_given(Form form, int element) {
  const bool is_diagonal = element == 0 || element == 3;
  return form == all_given || form == (is_diagonal ? unit_off_diagonal : unit_diagonal);
}

/// What `make` gives for each of those five places.
template <class Make>
auto five_places(Pointer param, Make make) {
  const auto at = [&](int index) {
    return make({host::pointer_to(host::address_of(param.start) + index * element_type(param.type).bytes), param.type});
  };
  return std::array{at(0), at(1), at(2), at(3), at(4)};
}

struct Givens {
  Number r, z, c, s;
};

Givens real_givens(double a, double b) {
  if (b == 0) return {{a}, zero, one, zero};
  const bool a_is_larger = std::abs(a) > std::abs(b);
  const double r = std::copysign(std::hypot(a, b), a_is_larger ? a : b), c = a / r, s = b / r;
  return {{r}, {a_is_larger ? s : c == 0 ? 1 : 1 / c}, {c}, {s}};
}

Givens complex_givens(Number a, Number b) {
  if (magnitude(a).real == 0) return {b, b, zero, one};
  const Number length{std::hypot(magnitude(a).real, magnitude(b).real)}, phase = a / magnitude(a);
  return {phase * length, b, magnitude(a) / length, phase * conjugate(b) / length};
}

struct ModifiedGivens {
  Form form = all_given;
  std::array<double, 4> h{};
  double d1 = 0, d2 = 0, x1 = 0;
};

/// Brings the weight of one row of H near 1, where neither it nor the row can overflow.
void rescale(ModifiedGivens& givens, double& weight, int row) {
  constexpr double step = 4096;
  while (weight != 0 && std::isfinite(weight) &&
         (std::abs(weight) <= 1 / (step * step) || std::abs(weight) >= step * step)) {
    const double factor = std::abs(weight) < 1 ? 1 / step : step;
    givens.form = all_given;
    weight /= factor * factor;
    givens.h[row] *= factor;
    givens.h[row + 2] *= factor;
    if (row == 0) givens.x1 *= factor;
  }
}

ModifiedGivens modified_givens(double d1, double d2, double x1, double y1) {
  if (d1 < 0) return {};
  const double p1 = d1 * x1, p2 = d2 * y1;
  if (p2 == 0) return {identity, {}, d1, d2, x1};
  ModifiedGivens givens;
  if (std::abs(p1 * x1) > std::abs(p2 * y1)) {
    const double h21 = -y1 / x1, h12 = p2 / p1, u = 1 - h12 * h21;
    if (u > 0) givens = {unit_diagonal, {1, h21, h12, 1}, d1 / u, d2 / u, x1 * u};
  } else if (p2 * y1 >= 0) {
    const double h11 = p1 / p2, h22 = x1 / y1, u = 1 + h11 * h22;
    givens = {unit_off_diagonal, {h11, -1, 1, h22}, d2 / u, d1 / u, y1 * u};
  }
  rescale(givens, givens.d1, 0);
  rescale(givens, givens.d2, 1);
  return givens;
}

/// Scalars of which every result depends on every input.
struct Scalars {
  DeviceMemory& memory;
  bool is_undefined = false;

  Number load(const Operand& operand) {
    const Number value = memory.load(operand)(0);
    is_undefined |= value.is_undefined;
    return value;
  }
  void store(const Operand& operand, Number value) {
    memory.store(operand, column_of({{value.real, value.imaginary, is_undefined}}));
  }
};

}  // namespace

Status rot(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer c, Pointer s) {
  return routine.enter([&](const Call& call) {
    if (n <= 0) return;
    call.submit([first = vector_at("x", x, n, incx), second = vector_at("y", y, n, incy), c = call.factor("c", c),
                 s = call.factor("s", s)](Device& device) {
      const Number cosine = c.load(device.memory)(0), sine = s.load(device.memory)(0);
      rotate(device.memory, {cosine, zero - conjugate(sine), sine, cosine}, first, second);
    });
  });
}

Status rotm(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer param) {
  return routine.enter([&](const Call& call) {
    if (n <= 0) return;
    const auto given = five_places(param, [&](Pointer place) { return call.factor("param", place); });
    call.submit([first = vector_at("x", x, n, incx), second = vector_at("y", y, n, incy), given](Device& device) {
      const Number flag = given[0].load(device.memory)(0);
      if (flag.is_exactly(identity)) return;
      const Form form = flag.real < 0 ? all_given : flag.real == 0 ? unit_diagonal : unit_off_diagonal;
      Rotation h{flag.derived(1), flag.derived(-1), flag.derived(1), flag.derived(1)};
      for (int element = 0; element < 4; ++element) {
        if (is_given(form, element)) h[element] = given[element + 1].load(device.memory)(0);
      }
      rotate(device.memory, h, first, second);
    });
  });
}

Status rotg(Routine routine, Pointer a, Pointer b, Pointer c, Pointer s) {
  return routine.enter([&](const Call& call) {
    call.submit_for_result([a = call.result("a", a), b = call.result("b", b), c = call.result("c", c),
                            s = call.result("s", s)](Device& device) {
      Scalars scalars{device.memory};
      const Number x = scalars.load(a), y = scalars.load(b);
      const Givens givens = a.type->is_complex ? complex_givens(x, y) : real_givens(x.real, y.real);
      scalars.store(a, givens.r);
      if (!a.type->is_complex) scalars.store(b, givens.z);
      scalars.store(c, givens.c);
      scalars.store(s, givens.s);
    });
  });
}

Status rotmg(Routine routine, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param) {
  return routine.enter([&](const Call& call) {
    const auto places = five_places(param, [&](Pointer place) { return call.result("param", place); });
    call.submit_for_result([d1 = call.result("d1", d1), d2 = call.result("d2", d2), x1 = call.result("x1", x1),
                            y1 = call.result("y1", y1), places](Device& device) {
      Scalars scalars{device.memory};
      const ModifiedGivens givens =
          modified_givens(scalars.load(d1).real, scalars.load(d2).real, scalars.load(x1).real, scalars.load(y1).real);
      scalars.store(d1, {givens.d1});
      scalars.store(d2, {givens.d2});
      scalars.store(x1, {givens.x1});
      scalars.store(places[0], {static_cast<double>(givens.form)});
      for (int element = 0; element < 4; ++element) {
        if (is_given(givens.form, element)) scalars.store(places[element + 1], {givens.h[element]});
      }
    });
  });
}

Status rot_ex(Routine routine, Index n, void* x, Type x_type, Index incx, void* y, Type y_type, Index incy,
              const void* c, const void* s, Type type, Type) {
  // The cosine is real, even where it is passed as a complex number.
  const Type real = type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
  return rot(routine, n, {x, x_type}, incx, {y, y_type}, incy, {c, real}, {s, type});
}

Status rotm_ex(Routine routine, Index n, void* x, Type x_type, Index incx, void* y, Type y_type, Index incy,
               const void* param, Type type, Type) {
  return rotm(routine, n, {x, x_type}, incx, {y, y_type}, incy, {param, type});
}

}  // namespace warpsim::libraries::blas
