// Level 1: vectors. Rotations have a file of their own.
#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

/// BLAS takes a negative count for none, and where there is one vector, an increment that is not positive too.
Operand one_of_two(const char* name, Pointer x, Index n, Index increment) {
  return vector_at(name, x, std::max<Index>(n, 0), increment);
}
Operand only_vector(Pointer x, Index n, Index increment) {
  return one_of_two("x", x, increment > 0 ? n : 0, increment);
}

/// BLAS's cheap measure of a complex number.
Number taxicab(Number x) { return x.derived(std::abs(x.real) + std::abs(x.imaginary)); }

Number sum_of_sizes(const Matrix& x) {
  Number sum;
  for (Index i = 0; i < x.shape().rows; ++i) sum = sum + taxicab(x(i));
  return sum;
}

Number length_of(const Matrix& x) {
  // Its range holds the square of any double.
  long double sum = 0;
  for (Index i = 0; i < x.shape().rows; ++i) {
    for (const long double part : {x(i).real, x(i).imaginary}) sum += part * part;
  }
  return {static_cast<double>(std::sqrt(sum)), 0, x.has_undefined()};
}

/// Counts from 1, and gives the first of equals.
template <class IsBetter>
Number index_of_best(const Matrix& x) {
  if (x.shape().rows == 0) return zero;
  Index best = 0;
  for (Index i = 1; i < x.shape().rows; ++i) {
    if (IsBetter{}(taxicab(x(i)).real, taxicab(x(best)).real)) best = i;
  }
  return {static_cast<double>(best + 1), 0, x.has_undefined()};
}

Status reduce(Routine routine, Number (*reduction)(const Matrix&), Index n, Pointer x, Index incx, Pointer result) {
  return routine.enter([&](const Call& call) {
    call.submit_for_result(
        [reduction, from = only_vector(x, n, incx), to = call.result("result", result)](Device& device) {
          device.memory.store(to, column_of({reduction(device.memory.load(from))}));
        });
  });
}

void require_one_type(Pointer x, Pointer y) {
  require(x.type == y.type, "x and y differ in type", Error::not_supported);
}

Status inner_product(Routine routine, bool conjugates, Index n, Pointer x, Index incx, Pointer y, Index incy,
                     Pointer result) {
  return routine.enter([&](const Call& call) {
    require_one_type(x, y);
    const Product product{one, one_of_two("x", x, n, incx).transposed(conjugates), one_of_two("y", y, n, incy), zero,
                          call.result("result", result)};
    call.submit_for_result([product](Device& device) { product.run(device); });
  });
}

}  // namespace

Status iamax(Routine routine, Index n, Pointer x, Index incx, Pointer result) {
  return reduce(routine, index_of_best<std::greater<>>, n, x, incx, result);
}

Status iamin(Routine routine, Index n, Pointer x, Index incx, Pointer result) {
  return reduce(routine, index_of_best<std::less<>>, n, x, incx, result);
}

Status asum(Routine routine, Index n, Pointer x, Index incx, Pointer result) {
  return reduce(routine, sum_of_sizes, n, x, incx, result);
}

Status nrm2(Routine routine, Index n, Pointer x, Index incx, Pointer result) {
  return reduce(routine, length_of, n, x, incx, result);
}

Status dot(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer result) {
  return inner_product(routine, false, n, x, incx, y, incy, result);
}

Status dotc(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer result) {
  return inner_product(routine, true, n, x, incx, y, incy, result);
}

Status axpy(Routine routine, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy) {
  return routine.enter([&](const Call& call) {
    require_one_type(x, y);
    call.submit(
        Product{call.factor("alpha", alpha), one_of_two("x", x, n, incx), {}, one, one_of_two("y", y, n, incy)});
  });
}

Status scal(Routine routine, Index n, Pointer alpha, Pointer x, Index incx) {
  return routine.enter([&](const Call& call) {
    // This is no Product, since even an alpha of zero keeps a NaN.
    call.submit([factor = call.factor("alpha", alpha), place = only_vector(x, n, incx)](Device& device) {
      Matrix vector = device.memory.load(place);
      vector.transform([by = factor.load(device.memory)(0)](Number element, Index, Index) { return by * element; });
      device.memory.store(place, vector);
    });
  });
}

Status copy(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy) {
  return routine.enter([&](const Call& call) {
    require_one_type(x, y);
    call.submit([from = one_of_two("x", x, n, incx), to = one_of_two("y", y, n, incy)](Device& device) {
      device.memory.check(to);
      device.memory.scatter(to, device.memory.gather(from));
    });
  });
}

Status swap(Routine routine, Index n, Pointer x, Index incx, Pointer y, Index incy) {
  return routine.enter([&](const Call& call) {
    require_one_type(x, y);
    call.submit([first = one_of_two("x", x, n, incx), second = one_of_two("y", y, n, incy)](Device& device) {
      const Elements kept = device.memory.gather(first);
      device.memory.scatter(first, device.memory.gather(second));
      device.memory.scatter(second, kept);
    });
  });
}

// The `Ex` forms name the types. Their last argument asks for a precision, and double gives any.

Status iamax_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, Pointer result) {
  return iamax(routine, n, {x, x_type}, incx, result);
}

Status iamin_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, Pointer result) {
  return iamin(routine, n, {x, x_type}, incx, result);
}

Status asum_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, void* result, Type result_type, Type) {
  return asum(routine, n, {x, x_type}, incx, {result, result_type});
}

Status nrm2_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, void* result, Type result_type, Type) {
  return nrm2(routine, n, {x, x_type}, incx, {result, result_type});
}

Status dot_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, const void* y, Type y_type, Index incy,
              void* result, Type result_type, Type) {
  return dot(routine, n, {x, x_type}, incx, {y, y_type}, incy, {result, result_type});
}

Status dotc_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, const void* y, Type y_type, Index incy,
               void* result, Type result_type, Type) {
  return dotc(routine, n, {x, x_type}, incx, {y, y_type}, incy, {result, result_type});
}

Status axpy_ex(Routine routine, Index n, const void* alpha, Type alpha_type, const void* x, Type x_type, Index incx,
               void* y, Type y_type, Index incy, Type) {
  return axpy(routine, n, {alpha, alpha_type}, {x, x_type}, incx, {y, y_type}, incy);
}

Status scal_ex(Routine routine, Index n, const void* alpha, Type alpha_type, void* x, Type x_type, Index incx, Type) {
  return scal(routine, n, {alpha, alpha_type}, {x, x_type}, incx);
}

Status copy_ex(Routine routine, Index n, const void* x, Type x_type, Index incx, void* y, Type y_type, Index incy) {
  return copy(routine, n, {x, x_type}, incx, {y, y_type}, incy);
}

Status swap_ex(Routine routine, Index n, void* x, Type x_type, Index incx, void* y, Type y_type, Index incy) {
  return swap(routine, n, {x, x_type}, incx, {y, y_type}, incy);
}

}  // namespace warpsim::libraries::blas
