// A system in the device's memory, and the ways to solve it.
#pragma once

#include <gabbro/gabbro.hpp>
#include <gabbro/sparse.hpp>

#include "report.hpp"

namespace gabbro::solve {

using Exec = Kokkos::DefaultExecutionSpace;
template <class T>
using Dense = Kokkos::View<T**, Kokkos::LayoutLeft, Exec::memory_space>;
template <class T>
inline constexpr double eps = std::numeric_limits<detail::Real<T>>::epsilon();
/// That a factorization may leave: 1e-12 in double precision.
template <class T>
inline constexpr double worst_backward_error = 4500 * eps<T>;

inline const char* const rank_deficiency = "A does not have full rank";

/// Singular values up to this share of the largest count as zero. It is gelsd's default, except that a small
/// matrix is allowed the rounding of a file with 15 digits.
template <class T>
double rank_threshold(const Traits& traits) {
  return eps<T> * static_cast<double>(std::max<Index>({traits.rows, traits.cols, 16}));
}

/// The files, with their headers read.
struct Inputs {
  std::optional<sparse::MatrixMarketFile> a, b, mass;

  explicit Inputs(const Options& options);
  bool is_complex() const;
};

template <class T>
struct Problem {
  Problem(const Options& given, Inputs& inputs);

  const Options& options;
  const Exec exec{};
  sparse::Csr<T> a;
  std::optional<sparse::Csr<T>> mass;
  Dense<T> b, x;
  Dense<T> left;  ///< the left singular vectors, where x has the right ones
  Traits traits;
  std::vector<double> row_sizes;  ///< the largest entry of each row; none for a Laplacian

  /// B - A X.
  Dense<T> residual() const;
  /// Gives an attempt the true residual of X.
  void measure(Attempt& attempt) const;

  struct Errors {
    double relative_residual, backward_error;
  };
  /// Of some columns, in the system whose rows are scaled to unit size, so that no row hides another.
  Errors by_unit_rows(const Dense<T>& r, const Dense<T>& solution, const Dense<T>& rhs) const;

  /// Whether a row of zeros has a right-hand side that is not.
  bool has_impossible_row() const;
  /// Whether the columns of A sum to zero, and a column of B is too far from that for any x to pass.
  bool has_impossible_sum() const;

  double rtol() const {
    return options.rtol.value_or(options.atol ? 0 : sizeof(detail::Real<T>) == 8 ? 1e-10 : 1e-5);
  }
};

struct Survey {
  Traits traits;
  std::vector<double> row_sizes;
};
/// Throws UsageError if an entry is not finite.
template <class T>
Survey survey(const Exec& exec, const sparse::Csr<T>& matrix, const std::string& file);

/// A copy of a matrix after some scalings, and how to get to its system and back.
template <class T>
class Scaled {
 public:
  Scaled(const Problem<T>& problem, const std::vector<Scaling>& steps) : a(problem.a), exec_(problem.exec) {
    for (const Scaling step : steps) {
      if (scalings_.empty()) a = sparse::copy<sparse::Csr<T>>(exec_, problem.a);
      scalings_.push_back(sparse::scale(exec_, static_cast<sparse::Scale>(step), a));
    }
  }

  template <class View>
  void apply(const View& b) const {
    for (const auto& scaling : scalings_) scaling.apply(exec_, b);
  }
  template <class View>
  void undo(const View& x) const {
    for (const auto& scaling : scalings_) scaling.undo(exec_, x);
  }

  sparse::Csr<T> a;

 private:
  Exec exec_;
  std::vector<sparse::Scaling<T>> scalings_;
};

/// The methods to try, in order. Throws UsageError if the one that is asked for does not suit the matrix.
std::vector<Plan> plans_for(const Options& options, const Traits& traits, std::size_t scalar_bytes);

template <class T>
void solve_directly(Problem<T>& problem, Attempt& attempt);
/// `a` is the dense form of the scaled matrix.
template <class T>
void solve_least_squares(Problem<T>& problem, const Scaled<T>& scaled, const Dense<T>& a, Attempt& attempt);
template <class T>
void solve_by_svd(Problem<T>& problem, Attempt& attempt);
template <class T>
void find_singular_triplets(Problem<T>& problem, Attempt& attempt);
/// Throws UsageError if the mass matrix is not positive definite.
template <class T>
void find_dense_eigenpairs(Problem<T>& problem, Attempt& attempt);
template <class T>
void solve_iteratively(Problem<T>& problem, Attempt& attempt, Reporter& reporter);

// It works in double precision, unless only single has been built.
using Complex = Kokkos::complex<std::conditional_t<GABBRO_HAS_COMPLEX_DOUBLE, double, float>>;
using Real = std::conditional_t<GABBRO_HAS_DOUBLE, double, float>;

}  // namespace gabbro::solve

#if GABBRO_HAS_DOUBLE || GABBRO_HAS_FLOAT
#define GABBRO_FOR_REAL(MACRO) MACRO(Real)
#else
#define GABBRO_FOR_REAL(MACRO)
#endif
#if GABBRO_HAS_COMPLEX_DOUBLE || GABBRO_HAS_COMPLEX_FLOAT
#define GABBRO_FOR_COMPLEX(MACRO) MACRO(Complex)
#else
#define GABBRO_FOR_COMPLEX(MACRO)
#endif
