#include "problem.hpp"

#include <core/require.hpp>
#include <memory.hpp>

namespace gabbro::solve {
namespace {

using detail::sentence;

/// One pass on the host, which also refuses what is no number.
template <class T>
void survey(const Problem<T>& problem, Traits& traits) {
  const auto a = sparse::copy<sparse::Csr<T, Kokkos::DefaultHostExecutionSpace>>(problem.exec, problem.a);
  std::vector<bool> column_has_entries(traits.cols);
  Index positive = 0;
  for (Index i = 0; i < traits.rows; ++i) {
    bool has_entries = false;
    for (Index k = a.graph.row_map(i); k < a.graph.row_map(i + 1); ++k) {
      const Index j = a.graph.entries(k);
      if (!std::isfinite(detail::pivot_size(a.values(k) / detail::Real<T>(2))))
        throw UsageError(
            sentence(problem.options.matrix, ": entry (", i + 1, ", ", j + 1, ") is not finite"));
      if (a.values(k) != T(0)) has_entries = true, column_has_entries[j] = true;
      positive += j == i && detail::real_part(a.values(k)) > 0 ? 1 : 0;
    }
    if (!has_entries && traits.empty_line.empty()) traits.empty_line = sentence("row ", i + 1);
  }
  const Index empty =
      std::find(column_has_entries.begin(), column_has_entries.end(), false) - column_has_entries.begin();
  if (traits.empty_line.empty() && empty < traits.cols) traits.empty_line = sentence("column ", empty + 1);
  traits.has_positive_diagonal = positive == traits.rows;
}

template <class T>
sparse::Csr<T> laplacian(const Exec& exec, int dimensions, Index side) {
  const double points = std::pow(static_cast<double>(side), dimensions);
  memory::require<Exec>(points * ((dimensions == 2 ? 5 : 27) * (sizeof(T) + 4) + 24 + 8 * sizeof(T)));
  return dimensions == 2 ? sparse::laplace2d<sparse::Csr<T>>(exec, side, side)
                         : sparse::laplace3d<sparse::Csr<T>>(exec, side, side, side);
}

}  // namespace

Inputs::Inputs(const Options& options) {
  if (options.grid_dimensions == 0) a.emplace(options.matrix);
  if (!options.rhs.empty()) b.emplace(options.rhs);
}

bool Inputs::is_complex() const {
  const auto is = [](const auto& file) {
    return file && file->header().field == sparse::MarketHeader::Field::Complex;
  };
  return is(a) || is(b);
}

template <class T>
Problem<T>::Problem(const Options& given, Inputs& inputs) : options(given) {
  a = inputs.a ? inputs.a->read<sparse::Csr<T>>(exec)
               : laplacian<T>(exec, options.grid_dimensions, options.grid);
  traits = {a.numRows(), a.numCols(), a.nnz(), detail::is_complex<T>, !inputs.a, !inputs.a, !inputs.a};
  if (inputs.a) survey(*this, traits);
  if (inputs.a && traits.is_square()) {
    const auto equals = [&](Op op) { return sparse::distance(exec, a, sparse::transpose(exec, a, op)) == 0; };
    traits.is_hermitian = equals(Op::ConjTrans);
    traits.is_symmetric = traits.is_complex ? equals(Op::Trans) : traits.is_hermitian;
  }

  if (inputs.b) {
    const auto& header = inputs.b->header();
    if (header.rows != traits.rows) {
      throw UsageError(sentence(options.rhs, " is ", header.rows, " x ", header.cols, " but must have ",
                                traits.rows, " rows, as ", options.matrix, " is ", traits.rows, " x ",
                                traits.cols));
    }
    b = inputs.b->read<Dense<T>>(exec);
    if (!std::isfinite(lange(exec, Norm::Max, b)))
      throw UsageError(options.rhs + " has an entry that is not finite");
  } else {
    b = Dense<T>("b", traits.rows, 1);
    laset(exec, Uplo::General, 1, 1, b);
  }
}

template <class T>
Dense<T> Problem<T>::residual() const {
  Dense<T> r("r", b.extent(0), b.extent(1));
  lacpy(exec, Uplo::General, b, r);
  sparse::spmv(exec, -1, a, x, 1, r);
  return r;
}

template <class T>
void Problem<T>::measure(Attempt& attempt) const {
  const auto norm = [&](const auto& view) -> double { return lange(exec, Norm::Frobenius, view); };
  const double size = norm(residual());
  attempt.residual = size;
  attempt.relative_residual = size == 0 ? 0 : size / norm(b);
  if (traits.rows <= traits.cols)
    attempt.backward_error = size == 0 ? 0 : size / (norm(a.values) * norm(x) + norm(b));
}

#define INSTANTIATE(T) template struct Problem<T>;
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)

}  // namespace gabbro::solve
