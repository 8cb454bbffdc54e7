// One pass over a matrix on the host, for what the choice of a method goes by.
#include <gabbro/detail/require.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::pivot_size, detail::sentence;

template <class T>
using HostCsr = sparse::Csr<T, Kokkos::DefaultHostExecutionSpace>;

/// The rounding that assembling a matrix, and printing it with 15 digits, leaves in a row of size 1.
template <class T>
constexpr double assembly_rounding = 64 * eps<T>;

/// Whether A equals op(A), but for rounding in the smaller of the two rows that an entry belongs to.
template <class T>
bool is_mirrored(const Exec& exec, const sparse::Csr<T>& a, const std::vector<double>& sizes, Op op) {
  const auto mirror = sparse::transpose(exec, a, op);
  const auto gaps = sparse::copy<HostCsr<T>>(exec, sparse::add(exec, 1, a, -1, mirror));
  for (Index i = 0; i < gaps.numRows(); ++i) {
    for (Index k = gaps.graph.row_map(i); k < gaps.graph.row_map(i + 1); ++k) {
      const double size = std::min(sizes[i], sizes[gaps.graph.entries(k)]);
      if (!(pivot_size(gaps.values(k)) <= assembly_rounding<T> * size)) return false;
    }
  }
  return true;
}

}  // namespace

template <class T>
Survey survey(const Exec& exec, const sparse::Csr<T>& matrix, const std::string& file) {
  Traits traits{matrix.numRows(), matrix.numCols(), matrix.nnz(), detail::is_complex<T>};
  const auto a = sparse::copy<HostCsr<T>>(exec, matrix);
  std::vector<bool> column_has_entries(traits.cols);
  double lightest = HUGE_VAL, heaviest = 0;
  Index positive = 0, balanced = 0, diffusive = 0;
  std::vector<double> row_sizes(traits.rows);
  for (Index i = 0; i < traits.rows; ++i) {
    double size = 0, norm = 0, diagonal = 0;
    T sum(0);
    for (Index k = a.graph.row_map(i); k < a.graph.row_map(i + 1); ++k) {
      const Index j = a.graph.entries(k);
      if (!std::isfinite(pivot_size(a.values(k) / detail::Real<T>(2))))
        throw UsageError(sentence(file, ": entry (", i + 1, ", ", j + 1, ") is not finite"));
      if (a.values(k) != T(0)) column_has_entries[j] = true;
      size = std::max<double>(size, pivot_size(a.values(k))), sum += a.values(k);
      norm += pivot_size(a.values(k)), diagonal += j == i ? detail::real_part(a.values(k)) : 0;
    }
    positive += diagonal > 0 ? 1 : 0;
    // With a larger sum Jacobi's steps are few, and with a larger norm the matrix is more like that of a
    // solid.
    diffusive += pivot_size(sum) < 0.005 * diagonal && norm < 2.75 * diagonal ? 1 : 0;
    row_sizes[i] = size;
    if (size > 0) lightest = std::min(lightest, size), heaviest = std::max(heaviest, size);
    if (size == 0 && !traits.empty_row) traits.empty_row = i;
    balanced += pivot_size(sum) <= 4 * eps<T> * size ? 1 : 0;
  }
  const auto empty = std::find(column_has_entries.begin(), column_has_entries.end(), false);
  if (empty != column_has_entries.end()) traits.empty_column = empty - column_has_entries.begin();
  traits.has_positive_diagonal = positive == traits.rows;
  traits.has_zero_row_sums = balanced == traits.rows && traits.rows > 0;
  traits.is_like_diffusion =
      traits.is_square() && traits.has_positive_diagonal && 2 * diffusive > traits.rows;
  traits.is_badly_scaled = heaviest > 1e3 * lightest;
  traits.is_graded = traits.is_badly_scaled && eps<T> * heaviest > 1e-6 * lightest;

  if (!traits.is_square()) return {traits, row_sizes};
  traits.is_hermitian = is_mirrored(exec, matrix, row_sizes, Op::ConjTrans);
  traits.is_symmetric =
      traits.is_complex ? is_mirrored(exec, matrix, row_sizes, Op::Trans) : traits.is_hermitian;
  return {traits, row_sizes};
}

#define INSTANTIATE(T) template Survey survey<T>(const Exec&, const sparse::Csr<T>&, const std::string&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
