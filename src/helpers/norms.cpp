// The norms of general, triangular and symmetric matrices. All sums are in double.
#include <gabbro/detail/entries.hpp>
#include <helpers/largest.hpp>
#include <tile/sums.hpp>

namespace gabbro::detail {
namespace {

/// Blue's sum of squares: small and large terms are summed apart, scaled so that no square is lost.
struct Squares {
  static constexpr double up = 0x1p537, down = 0x1p-538;
  double small, medium, large;

  GABBRO_KERNEL static Squares of(double x, double weight) {
    const bool is_small = std::fabs(x)<0x1p-511, is_large = std::fabs(x)> 0x1p486;
    x *= is_small ? up : is_large ? down : 1;
    const double term = weight * x * x;
    return {is_small ? term : 0, is_small || is_large ? 0 : term, is_large ? term : 0};
  }
  template <class R>
  GABBRO_KERNEL static Squares of(const Kokkos::complex<R>& x, double weight) {
    return of(x.real(), weight) + of(x.imag(), weight);
  }
  GABBRO_KERNEL Squares operator+(const Squares& x) const {
    return {small + x.small, medium + x.medium, large + x.large};
  }
  GABBRO_KERNEL double value() const {
    if (large > 0) return std::sqrt(large + medium * down * down) / down;
    return small > 0 ? std::hypot(std::sqrt(medium), std::sqrt(small) / up) : std::sqrt(medium);
  }
};

template <class T>
GABBRO_KERNEL double square(const T& x) {
  if constexpr (is_complex<T>) {
    return square(x.real()) + square(x.imag());
  } else {
    return static_cast<double>(x) * x;
  }
}

template <class T>
GABBRO_KERNEL double magnitude(const T& x) {
  if constexpr (is_complex<T>) {
    const double plain = square(x);  // hypot is slow, and would let an infinite part hide a NaN.
    return plain < 0x1p-900 || plain > 0x1p900 ? std::hypot(double{x.real()}, double{x.imag()})
                                               : std::sqrt(plain);
  } else {
    return std::fabs(x);
  }
}

/// If the triangle `is_half` of a matrix, each element off the diagonal stands for two.
template <class T, class Kind>
struct Magnitudes : TermsOf<T> {
  using Sum = Kind;
  static constexpr bool is_total = !std::is_same_v<Sum, double>;
  bool is_half;

  template <int Count>
  GABBRO_KERNEL void add_to_rows([[maybe_unused]] const Run<Count>& run, const T (&x)[Count],
                                 Sum (&rows)[Count]) const {
    if constexpr (!is_total) {
      add_each(rows, [&](int e) { return magnitude(x[e]); });
    } else if constexpr (std::is_same_v<Sum, Largest>) {
      rows[0] = rows[0] + sum_of<Count>([&](int e) { return Largest{magnitude(x[e])}; });
    } else {
      const auto diagonal = run.within(this->a.matrix, {0, 0});
      const double plain = sum_of<Count>([&](int e) { return square(x[e]); });
      if (plain > 0x1p-900 && plain < 0x1p900 && diagonal.is_empty()) {
        rows[0].medium += is_half ? 2 * plain : plain;
      } else {
        rows[0] = rows[0] + sum_of<Count>([&](int e) {
                    return Squares::of(x[e], is_half && !diagonal.has(e) ? 2 : 1);
                  });
      }
    }
  }
  template <int Count>
  GABBRO_KERNEL Sum sum_down([[maybe_unused]] const Run<Count>& run,
                             [[maybe_unused]] const T (&x)[Count]) const {
    if constexpr (!is_total) {
      const auto counted_in_row = run.within(this->a.matrix, is_half ? Band{0, 0} : Band{1, 0});
      return sum_of<Count>([&](int e) { return counted_in_row.has(e) ? 0 : magnitude(x[e]); });
    } else {
      return Sum();
    }
  }
};

template <class Sum, class R>
struct Finish {
  const Sum* sum;  ///< or none, for an empty matrix
  R* result;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0) *result = sum != nullptr ? static_cast<R>(sum->value()) : 0;
  }
};

/// The value of the Total of the sums of all lines.
template <class Total, class Terms, class R>
void total(const Exec& exec, const Terms& terms, Lines lines, R* result) {
  Workspace workspace(exec);
  const Total* sum = nullptr;
  if (!terms.a.matrix.empty()) {
    const Partials<typename Terms::Sum, Total> each{line_sums(exec, workspace, terms, lines)};
    auto sums = partial_sums(exec, workspace, each, Lines::Columns).transposed();
    while (sums.rows > 1)
      sums = partial_sums(exec, workspace, Partials<Total>{sums}, Lines::Columns).transposed();
    sum = sums.data;
  }
  launch_plain("gabbro::norm", exec, 1, Finish<Total, R>{sum, result});
}

template <class T>
void norm_of(const Exec& exec, Norm norm, Source<T> a, bool is_half, Real<T>* result) {
  const bool is_turned = !goes_down(a.matrix);
  if (is_turned) a = a.transposed();
  if (norm == Norm::Max)
    return total<Largest>(exec, Magnitudes<T, Largest>{{a}, is_half}, Lines::Rows, result);
  if (norm == Norm::Frobenius)
    return total<Squares>(exec, Magnitudes<T, Squares>{{a}, is_half}, Lines::Rows, result);
  const Lines lines = is_half ? Lines::Both : (norm == Norm::Inf) != is_turned ? Lines::Rows : Lines::Columns;
  total<Largest>(exec, Magnitudes<T, double>{{a}, is_half}, lines, result);
}

}  // namespace

template <class Space, class T>
void lange(const Space& exec, Norm norm, Source<T> a, Real<T>* result) {
  norm_of(exec, norm, a, false, result);
}

template <class Space, class T>
void lansy(const Space& exec, Symmetry symmetry, Norm norm, Uplo uplo, Matrix<const T> a, Real<T>* result) {
  auto half = triangle(a, uplo);
  half.has_real_diagonal = symmetry == Symmetry::Hermitian;
  norm_of(exec, norm, half, true, result);
}

template void lange(const Exec&, Norm, Source<Scalar>, Real<Scalar>*);
template void lansy(const Exec&, Symmetry, Norm, Uplo, Matrix<const Scalar>, Real<Scalar>*);

}  // namespace gabbro::detail
