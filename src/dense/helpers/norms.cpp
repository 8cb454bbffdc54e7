// The norms of general, triangular and symmetric matrices. All sums are in double.
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <kernels/largest.hpp>
#include <kernels/sums.hpp>

namespace gabbro::detail {
namespace {

/// Blue's sum of squares (1978): small and large terms are summed apart, scaled so that no square is lost.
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

template <class Total, class Terms>
Index total_workspace(const Terms& terms, Lines lines) {
  Index bytes = line_sums_workspace<Terms>(terms.rows(), terms.cols(), lines);
  Index count = PartialLayout<Terms>(terms.rows(), terms.cols(), lines).lines;
  do {
    const PartialLayout<Partials<Total>> layout(count, 1, Lines::Columns);
    bytes += layout.bytes(), count = layout.each();
  } while (count > 1);
  return bytes;
}

/// The value of the Total of the sums of all lines.
template <class Total, class Terms, class R>
void total(const Context& context, const Terms& terms, Lines lines, R* result) {
  Workspace workspace(context);
  const Total* sum = nullptr;
  if (!terms.a.matrix.empty()) {
    const Partials<typename Terms::Sum, Total> each{line_sums(workspace, terms, lines)};
    auto sums = partial_sums(workspace, each, Lines::Columns).transposed();
    while (sums.rows > 1) sums = partial_sums(workspace, Partials<Total>{sums}, Lines::Columns).transposed();
    sum = sums.data;
  }
  launch_plain("gabbro::norm", context, 1, Finish<Total, R>{sum, result});
}

/// Returns f(a Total, the terms, the lines) for the sums that make a norm.
template <class T, class F>
auto with_sums(Norm norm, Source<T> a, bool is_half, const F& f) {
  const bool is_turned = !goes_down(a.matrix);
  if (is_turned) a = a.transposed();
  if (norm == Norm::Max) return f(Largest(), Magnitudes<T, Largest>{{a}, is_half}, Lines::Rows);
  if (norm == Norm::Frobenius) return f(Squares(), Magnitudes<T, Squares>{{a}, is_half}, Lines::Rows);
  const Lines lines = is_half ? Lines::Both : (norm == Norm::Inf) != is_turned ? Lines::Rows : Lines::Columns;
  return f(Largest(), Magnitudes<T, double>{{a}, is_half}, lines);
}

template <class T>
void norm_of(const Context& context, Norm norm, const Source<T>& a, bool is_half, Real<T>* result) {
  context.reserve(norm_workspace(norm, a.matrix, is_half));
  with_sums(norm, a, is_half, [&](auto sum, const auto& terms, Lines lines) {
    total<decltype(sum)>(context, terms, lines, result);
  });
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::norm_workspace(Norm norm, const Matrix<const T>& a, bool is_symmetric) {
  if (a.empty()) return 0;
  return with_sums(norm, whole(a), is_symmetric, [](auto sum, const auto& terms, Lines lines) {
    return total_workspace<decltype(sum)>(terms, lines);
  });
}

template <class Space, class T>
void lange(const ContextFor<Space>& context, Norm norm, Source<T> a, Real<T>* result) {
  norm_of(context, norm, a, false, result);
}

template <class Space, class T>
void lansy(const ContextFor<Space>& context, Symmetry symmetry, Norm norm, Uplo uplo, Matrix<const T> a,
           Real<T>* result) {
  auto half = triangle(a, uplo);
  half.has_real_diagonal = symmetry == Symmetry::Hermitian;
  norm_of(context, norm, half, true, result);
}

template Index GABBRO_BACKEND::norm_workspace(Norm, const Matrix<const Scalar>&, bool);
template void lange(const Context&, Norm, Source<Scalar>, Real<Scalar>*);
template void lansy(const Context&, Symmetry, Norm, Uplo, Matrix<const Scalar>, Real<Scalar>*);

}  // namespace gabbro::detail
