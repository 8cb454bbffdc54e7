#include "probe.hpp"

#include "wide.hpp"

namespace gabbro::tester {
namespace {

KOKKOS_INLINE_FUNCTION double magnitude(const Wide& x) {
  const double size = std::fmax(std::fabs(x.real()), std::fabs(x.imag()));
  return x == x ? size : HUGE_VAL;  // NOLINT(misc-redundant-expression): false for a NaN
}

template <class T>
KOKKOS_FUNCTION Wide entry(const Meaning<T>& a, Index b, Index i, Index j) {
  using Mirror = typename Meaning<T>::Mirror;
  if (i == j && a.diag == Diag::Unit) return 1.0;
  if (i != j && a.is_diagonal) return 0.0;
  const bool is_stored = a.uplo == Uplo::General || (a.uplo == Uplo::Lower ? i >= j : i <= j);
  if (!is_stored && a.mirror == Mirror::None) return 0.0;
  const Wide x = widen(is_stored ? a.batch.uniform(b)(i, j) : a.batch.uniform(b)(j, i));
  if (i == j && a.mirror == Mirror::Hermitian) return x.real();
  return a.batch.first.conjugated != (!is_stored && a.mirror == Mirror::Hermitian) ? Kokkos::conj(x) : x;
}

template <class F>
double largest(Index count, const F& f) {
  double result = 0;
  Kokkos::parallel_reduce(
      "gabbro-tester::largest", Range(0, count),
      KOKKOS_LAMBDA(Index e, double& most) { most = std::fmax(most, f(e)); }, Kokkos::Max<double>(result));
  return std::max(result, 0.0);
}

template <class T>
struct RowSize {
  Meaning<T> a;
  bool sums;
  KOKKOS_FUNCTION double operator()(Index e) const {
    double size = 0;
    for (Index j = 0; j < a.batch.first.cols; ++j) {
      const double x = magnitude(entry(a, e / a.batch.first.rows, e % a.batch.first.rows, j));
      size = sums ? size + x : std::fmax(size, x);
    }
    return size;
  }
};

/// Of a row: its largest modulus, their sum, or the sum of their squares in a unit that keeps those in range.
template <class T>
struct RowNorm {
  Meaning<T> a;
  Norm which;
  double unit = 1;
  KOKKOS_FUNCTION double operator()(Index i) const {
    double size = 0;
    for (Index j = 0; j < a.batch.first.cols; ++j) {
      const Wide z = entry(a, 0, i, j);
      const double x = std::hypot(z.real(), z.imag()) / unit;
      size = which == Norm::Max ? std::fmax(size, x) : size + (which == Norm::Frobenius ? x * x : x);
    }
    return size;
  }
  KOKKOS_FUNCTION void operator()(Index i, double& sum) const { sum += (*this)(i); }
};

struct Gap {
  Vectors x, y;
  KOKKOS_FUNCTION double operator()(Index e) const { return magnitude(x(e) - y(e)); }
};

}  // namespace

template <class T>
Vectors Meaning<T>::signs() const {
  const Index size = batch.count * batch.first.cols;
  Vectors x("signs", size);
  Kokkos::parallel_for(
      "gabbro-tester::signs", Range(0, size),
      KOKKOS_LAMBDA(Index e) { x(e) = uniform(e, 61) < 0.5 ? -1.0 : 1.0; });
  return x;
}

template <class T>
Vectors Meaning<T>::operator*(const Vectors& x) const {
  const Meaning a = *this;
  const Index rows = batch.first.rows;
  const Index cols = batch.first.cols;
  Vectors y("product", batch.count * rows);
  Kokkos::parallel_for(
      "gabbro-tester::apply", Range(0, batch.count * rows), KOKKOS_LAMBDA(Index e) {
        // Kahan's sum, or over a long row the check's own rounding would pass the routine's.
        Wide sum = 0.0, lost = 0.0;
        for (Index j = 0; j < cols; ++j) {
          const Wide term = entry(a, e / rows, e % rows, j) * x(e / rows * cols + j) + lost;
          const Wide next = sum + term;
          lost = term - (next - sum), sum = next;
        }
        y(e) = sum;
      });
  return y;
}

template <class T>
double Meaning<T>::norm() const {
  return largest(batch.count * batch.first.rows, RowSize<T>{*this, true});
}

template <class T>
double Meaning<T>::norm(Norm which) const {
  if (which == Norm::One) return with(Op::Trans).norm(Norm::Inf);
  if (which != Norm::Frobenius) return largest(batch.first.rows, RowNorm<T>{*this, which});
  const double unit = norm(Norm::Max);
  double sum = 0;
  if (unit > 0)
    Kokkos::parallel_reduce("gabbro-tester::squares", Range(0, batch.first.rows),
                            RowNorm<T>{*this, which, unit}, sum);
  return unit * std::sqrt(sum);
}

template <class T>
Vectors Meaning<T>::row_squares(double unit) const {
  const RowNorm<T> of_row{*this, Norm::Frobenius, unit};
  Vectors sums("squares", batch.first.rows);
  Kokkos::parallel_for(
      "gabbro-tester::row_squares", Range(0, batch.first.rows),
      KOKKOS_LAMBDA(Index i) { sums(i) = of_row(i); });
  return sums;
}

template <class T>
double Meaning<T>::reach() const {
  return largest(batch.count * batch.first.rows, RowSize<T>{*this, false}) *
         std::sqrt(static_cast<double>(batch.first.cols));
}

Vectors combine(Wide alpha, const Vectors& x, Wide beta, const Vectors& y) {
  Vectors sum("sum", x.size());
  Kokkos::parallel_for(
      "gabbro-tester::combine", Range(0, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index e) { sum(e) = alpha * x(e) + beta * y(e); });
  return sum;
}

double distance(const Vectors& x, const Vectors& y) {
  return largest(static_cast<Index>(x.size()), Gap{x, y});
}

#define INSTANTIATE(T) template struct Meaning<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
