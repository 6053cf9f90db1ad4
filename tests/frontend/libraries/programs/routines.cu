// Every family of cuBLAS, on random sizes, layouts and options, against the textbook.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "oracle.h"

cublasHandle_t handle;

template <class T, class S, class D, class C, class Z>
auto one_for(S s, D d, C c, Z z) {
  return std::get < sizeof(T) == 4 ? 0 : !is_complex<T> ? 1 : sizeof(T) == 8 ? 2 : 3 > (std::make_tuple(s, d, c, z));
}
#define FOUR(s, d, c, z, ...) OK((one_for<T>(cublas##s, cublas##d, cublas##c, cublas##z))(handle, __VA_ARGS__))
#define EITHER(real, complex, ...) FOUR(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define CALL(name, ...) EITHER(name, name, __VA_ARGS__)

/// One choice of all that a routine can be asked.
template <class T>
struct Trial {
  using Real = std::conditional_t<sizeof(T) == (is_complex<T> ? 8 : 4), float, double>;

  static Complex number() { return Complex(pick(-3, 3), is_complex<T> ? pick(-3, 3) : 0); }
  static Dense random(int rows, int columns = 1) {
    return {rows, columns, [](int, int) { return number(); }};
  }
  static int step() { return pick(1, 3) * (pick(0, 1) ? 1 : -1); }

  const int m = pick(1, 9), n = pick(1, 9), k = pick(1, 9), ld = pick(20, 22), incx = step(), incy = step();
  const int band = pick(0, 3);
  const cublasOperation_t op = cublasOperation_t(pick(0, 2)), other_op = cublasOperation_t(pick(0, 2));
  const cublasFillMode_t uplo = cublasFillMode_t(pick(0, 1));
  const cublasDiagType_t diag = cublasDiagType_t(pick(0, 1));
  const cublasSideMode_t side = cublasSideMode_t(pick(0, 1));
  const bool is_lower = uplo == CUBLAS_FILL_MODE_LOWER, is_left = side == CUBLAS_SIDE_LEFT;
  const Complex alpha = number(), beta = number();
  const T alpha_t = stored<T>(alpha), beta_t = stored<T>(beta);
  const Real alpha_real = alpha.real(), beta_real = beta.real();

  Placed<T> matrix(const Dense& a) const { return {a, by_columns(ld)}; }
  Placed<T> vector(const Dense& x, int increment) const { return {x, by_steps(x.rows, increment)}; }
  Dense on_side(const Dense& a, const Dense& b) const { return is_left ? a * b : b * a; }

  bool is_kept(int i, int j) const { return is_lower ? i >= j : i <= j; }
  Placement full() const {
    return [=](int i, int j) { return is_kept(i, j) ? i + j * ld : -1; };
  }
  Placement banded() const {
    return
        [=](int i, int j) { return is_kept(i, j) && abs(i - j) <= band ? (is_lower ? 0 : band) + i - j + j * ld : -1; };
  }
  Placement packed() const {
    return [=](int i, int j) { return !is_kept(i, j) ? -1 : i + j * (is_lower ? 2 * n - j - 1 : j + 1) / 2; };
  }

  Dense mirrored(cublasOperation_t mirror, int order, int width = 99) const {
    const Dense a = random(order, order), sum = a + op_of(mirror, a);
    return {order, order, [&](int i, int j) { return abs(i - j) <= width ? sum(i, j) : 0; }};
  }
  Dense triangle(int order, int width = 99) const {
    return {order, order, [&](int i, int j) {
              if (i == j) return Complex(diag == CUBLAS_DIAG_UNIT ? 1 : -2);
              return is_kept(i, j) && abs(i - j) <= width ? number() : 0;
            }};
  }
  Placed<T> place_triangle(const Dense& a, Placement place) const {
    return {{a.rows, a.rows, [&](int i, int j) { return i == j && diag == CUBLAS_DIAG_UNIT ? NAN : a(i, j); }}, place};
  }

  void level_1() const {
    const Dense x = random(n), y = random(n);
    const Placed<T> dx = vector(x, incx), dy = vector(y, incy), forward = vector(x, abs(incx));
    T dot;
    EITHER(dot, dotu, n, dx, incx, dy, incy, &dot);
    EXPECT(value_of(dot) == (op_of(CUBLAS_OP_T, x) * y)(0));
    EITHER(dot, dotc, n, dx, incx, dy, incy, &dot);
    EXPECT(value_of(dot) == (op_of(CUBLAS_OP_C, x) * y)(0));

    std::vector<double> sizes;
    for (const Complex element : x.elements) sizes.push_back(std::abs(element.real()) + std::abs(element.imag()));
    Real real;
    FOUR(Sasum, Dasum, Scasum, Dzasum, n, forward, abs(incx), &real);
    EXPECT(real == std::accumulate(sizes.begin(), sizes.end(), 0.0));
    FOUR(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, forward, abs(incx), &real);
    EXPECT(std::abs(real * real - (op_of(CUBLAS_OP_C, x) * x)(0).real()) < 1e-3);
    int index;
    FOUR(Isamax, Idamax, Icamax, Izamax, n, forward, abs(incx), &index);
    EXPECT(index - 1 == std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
    int64_t wide_index = -1;
    FOUR(Isamin_64, Idamin_64, Icamin_64, Izamin_64, n, forward, abs(incx), &wide_index);
    EXPECT(wide_index - 1 == std::min_element(sizes.begin(), sizes.end()) - sizes.begin());

    CALL(scal, n, &alpha_t, forward, abs(incx));
    FOUR(Sscal, Dscal, Csscal, Zdscal, n, &beta_real, forward, abs(incx));
    EXPECT(forward.holds(beta.real() * alpha * x));
    CALL(swap, n, dx, incx, dy, incy);
    EXPECT(dx.holds(y) && dy.holds(x));
    CALL(rot, n, dx, incx, dy, incy, &beta_real, &alpha_t);
    const Dense turned = beta.real() * y + alpha * x;
    EXPECT(dx.holds(turned) && dy.holds(beta.real() * x + -conj(alpha) * y));
    CALL(copy, n, dx, incx, dy, incy);
    CALL(axpy, n, &alpha_t, dx, incx, dy, incy);
    EXPECT(dy.holds(alpha * turned + turned));
  }

  /// y = alpha A x + beta y.
  bool multiplies(const Dense& a, const std::function<void(T*, T*)>& call) const {
    const Dense x = random(a.columns), y = random(a.rows);
    const Placed<T> dy = vector(y, incy);
    call(vector(x, incx), dy);
    return dy.holds(alpha * a * x + beta * y);
  }
#define MULTIPLIES(a, call, ...) \
  EXPECT(multiplies(a, [&](T* x, T* y) { call(__VA_ARGS__, x, incx, &beta_t, y, incy); }))

  void matrix_times_vector() const {
    const Dense a = random(m, n), s = mirrored(CUBLAS_OP_T, n), h = mirrored(CUBLAS_OP_C, n),
                hb = mirrored(CUBLAS_OP_C, n, band);
    MULTIPLIES(op_of(op, a), CALL, gemv, op, m, n, &alpha_t, matrix(a), ld);
    const Placement in_band = [&](int i, int j) { return i - j <= k && j - i <= band ? band + i - j + j * ld : -1; };
    const Dense b(m, n, [&](int i, int j) { return in_band(i, j) < 0 ? 0 : a(i, j); });
    MULTIPLIES(op_of(op, b), CALL, gbmv, op, m, n, k, band, &alpha_t, Placed<T>(b, in_band), ld);
    MULTIPLIES(s, CALL, symv, uplo, n, &alpha_t, Placed<T>(s, full()), ld);
    MULTIPLIES(h, EITHER, symv, hemv, uplo, n, &alpha_t, Placed<T>(h, full()), ld);
    MULTIPLIES(h, EITHER, spmv, hpmv, uplo, n, &alpha_t, Placed<T>(h, packed()));
    MULTIPLIES(hb, EITHER, sbmv, hbmv, uplo, n, band, &alpha_t, Placed<T>(hb, banded()), ld);
  }

#define THERE_AND_BACK(a, multiply, solve, ...)             \
  CALL(multiply, uplo, op, diag, n, __VA_ARGS__, dx, incx); \
  EXPECT(dx.holds(op_of(op, a) * x));                       \
  CALL(solve, uplo, op, diag, n, __VA_ARGS__, dx, incx);    \
  EXPECT(dx.holds(x))

  void triangles() const {
    const Dense a = triangle(n), narrow = triangle(n, band), x = random(n);
    const Placed<T> dx = vector(x, incx);
    THERE_AND_BACK(a, trmv, trsv, place_triangle(a, full()), ld);
    THERE_AND_BACK(a, tpmv, tpsv, place_triangle(a, packed()));
    THERE_AND_BACK(narrow, tbmv, tbsv, band, place_triangle(narrow, banded()), ld);

    const Dense t = triangle(is_left ? m : n), b = random(m, n);
    const Placed<T> dt = place_triangle(t, full()), c = matrix(random(m, n));
    CALL(trmm, side, uplo, op, diag, m, n, &alpha_t, dt, ld, matrix(b), ld, c, ld);
    EXPECT(c.holds(alpha * on_side(op_of(op, t), b)));
    CALL(trsm, side, uplo, op, diag, m, n, &beta_t, dt, ld, c, ld);
    EXPECT(c.holds(alpha * beta * b));
  }

#define UPDATES(start, place, wanted, ...) \
  {                                        \
    const Placed<T> c(start, place);       \
    __VA_ARGS__;                           \
    EXPECT(c.holds(wanted));               \
  }

  void rank_1_and_2() const {
    const Dense w = random(m), x = random(n), y = random(n), a = random(m, n);
    const Dense s = mirrored(CUBLAS_OP_T, n), h = mirrored(CUBLAS_OP_C, n);
    const Dense xt = op_of(CUBLAS_OP_T, x), yt = op_of(CUBLAS_OP_T, y), xh = op_of(CUBLAS_OP_C, x),
                yh = op_of(CUBLAS_OP_C, y);
    const Placed<T> dw = vector(w, incx), dx = vector(x, incx), dy = vector(y, incy);
    UPDATES(a, by_columns(ld), a + alpha * w * yt, EITHER(ger, geru, m, n, &alpha_t, dw, incx, dy, incy, c, ld))
    UPDATES(a, by_columns(ld), a + alpha * w * yh, EITHER(ger, gerc, m, n, &alpha_t, dw, incx, dy, incy, c, ld))
    UPDATES(s, full(), s + alpha * x * xt, CALL(syr, uplo, n, &alpha_t, dx, incx, c, ld))
    UPDATES(h, full(), h + alpha.real() * x * xh, EITHER(syr, her, uplo, n, &alpha_real, dx, incx, c, ld))
    UPDATES(h, packed(), h + alpha.real() * x * xh, EITHER(spr, hpr, uplo, n, &alpha_real, dx, incx, c))
    UPDATES(s, full(), s + alpha * (x * yt + y * xt), CALL(syr2, uplo, n, &alpha_t, dx, incx, dy, incy, c, ld))
    const Dense both = h + alpha * x * yh + conj(alpha) * y * xh;
    UPDATES(h, full(), both, EITHER(syr2, her2, uplo, n, &alpha_t, dx, incx, dy, incy, c, ld))
    UPDATES(h, packed(), both, EITHER(spr2, hpr2, uplo, n, &alpha_t, dx, incx, dy, incy, c))
  }

  void rank_k() const {
    const Dense a = random(n, k), b = random(n, k), s = mirrored(CUBLAS_OP_T, n), h = mirrored(CUBLAS_OP_C, n);
    const Dense at = op_of(CUBLAS_OP_T, a), bt = op_of(CUBLAS_OP_T, b), ah = op_of(CUBLAS_OP_C, a),
                bh = op_of(CUBLAS_OP_C, b);
    const cublasOperation_t s_op = is_left ? CUBLAS_OP_N : CUBLAS_OP_T, h_op = is_left ? CUBLAS_OP_N : CUBLAS_OP_C;
    const Placed<T> sa = matrix(op_of(s_op, a)), sb = matrix(op_of(s_op, b)), ha = matrix(op_of(h_op, a)),
                    hb = matrix(op_of(h_op, b));
    UPDATES(s, full(), alpha * a * at + beta * s, CALL(syrk, uplo, s_op, n, k, &alpha_t, sa, ld, &beta_t, c, ld))
    UPDATES(s, full(), alpha * a * bt + beta * s,
            CALL(syrkx, uplo, s_op, n, k, &alpha_t, sa, ld, sb, ld, &beta_t, c, ld))
    UPDATES(s, full(), alpha * (a * bt + b * at) + beta * s,
            CALL(syr2k, uplo, s_op, n, k, &alpha_t, sa, ld, sb, ld, &beta_t, c, ld))
    UPDATES(h, full(), alpha.real() * a * ah + beta.real() * h,
            EITHER(syrk, herk, uplo, h_op, n, k, &alpha_real, ha, ld, &beta_real, c, ld))
    UPDATES(h, full(), alpha * a * bh + conj(alpha) * b * ah + beta.real() * h,
            EITHER(syr2k, her2k, uplo, h_op, n, k, &alpha_t, ha, ld, hb, ld, &beta_real, c, ld))
  }

  void general() const {
    const Dense a = random(m, k), b = random(k, n), e = random(m, n), old = random(m, n), x = random(is_left ? m : n);
    const Dense s = mirrored(CUBLAS_OP_T, x.rows), h = mirrored(CUBLAS_OP_C, x.rows);
    const Placement place = by_columns(ld);
    UPDATES(old, place, alpha * a * b + beta * old,
            CALL(gemm, op, other_op, m, n, k, &alpha_t, matrix(op_of(op, a)), ld, matrix(op_of(other_op, b)), ld,
                 &beta_t, c, ld))
    UPDATES(old, place, alpha * on_side(s, e) + beta * old,
            CALL(symm, side, uplo, m, n, &alpha_t, Placed<T>(s, full()), ld, matrix(e), ld, &beta_t, c, ld))
    UPDATES(old, place, alpha * on_side(h, e) + beta * old,
            EITHER(symm, hemm, side, uplo, m, n, &alpha_t, Placed<T>(h, full()), ld, matrix(e), ld, &beta_t, c, ld))
    UPDATES(old, place, alpha * e + beta * old,
            CALL(geam, op, CUBLAS_OP_N, m, n, &alpha_t, matrix(op_of(op, e)), ld, &beta_t, c, ld, c, ld))
    const Dense diagonal(x.rows, x.rows, [&](int i, int j) { return i == j ? x(i) : 0; });
    UPDATES(old, place, on_side(diagonal, e), CALL(dgmm, side, m, n, matrix(e), ld, vector(x, incx), incx, c, ld))
  }

  static void run() {
    for (int round = 0; round < 25; ++round) {
      const Trial trial;
      trial.level_1();
      trial.matrix_times_vector();
      trial.triangles();
      trial.rank_1_and_2();
      trial.rank_k();
      trial.general();
    }
  }
};

int main() {
  OK(cublasCreate(&handle));
  Trial<float>::run();
  Trial<double>::run();
  Trial<cuComplex>::run();
  Trial<cuDoubleComplex>::run();
  OK(cublasDestroy(handle));
  puts("done");
}
