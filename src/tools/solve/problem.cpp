#include "problem.hpp"

#include <gabbro/detail/require.hpp>
#include <tools/memory.hpp>

namespace gabbro::solve {
namespace {

using detail::sentence;

template <class T>
sparse::Csr<T> laplacian(const Exec& exec, int dimensions, Index side) {
  const double points = std::pow(static_cast<double>(side), dimensions);
  memory::require<Exec>(points * ((dimensions == 2 ? 5 : 27) * (sizeof(T) + 4) + 24 + 8 * sizeof(T)));
  return dimensions == 2 ? sparse::laplace2d<sparse::Csr<T>>(exec, side, side)
                         : sparse::laplace3d<sparse::Csr<T>>(exec, side, side, side);
}

bool holds_complex(const std::optional<sparse::MatrixMarketFile>& file) {
  return file && file->header().field == sparse::MarketHeader::Field::Complex;
}

template <class T>
sparse::Csr<T> read_mass(const Problem<T>& problem, sparse::MatrixMarketFile& file) {
  const Options& options = problem.options;
  const Index n = problem.traits.rows;
  if (const auto& header = file.header(); header.rows != n || header.cols != n) {
    throw UsageError(sentence(options.mass, " is ", header.rows, " x ", header.cols, " but must be ", n,
                              " x ", n, ", as ", options.matrix, " has ", n, " rows"));
  }
  auto mass = file.read<sparse::Csr<T>>(problem.exec);
  if (const Traits traits = survey<T>(problem.exec, mass, options.mass).traits; !traits.is_hermitian) {
    throw UsageError(sentence("the mass matrix must be symmetric or Hermitian, but ", options.mass, " is ",
                              traits.structure()));
  }
  return mass;
}

}  // namespace

Inputs::Inputs(const Options& options) {
  if (options.grid_dimensions == 0) a.emplace(options.matrix);
  if (!options.rhs.empty()) b.emplace(options.rhs);
  if (!options.mass.empty()) mass.emplace(options.mass);
  if (mass && holds_complex(mass) != holds_complex(a)) {
    const auto field = [](const auto& file) { return holds_complex(file) ? " is complex" : " is real"; };
    throw UsageError(options.matrix + field(a) + " but " + options.mass + field(mass) +
                     "; both must be real, or both complex");
  }
}

bool Inputs::is_complex() const { return holds_complex(a) || holds_complex(b); }

template <class T>
Problem<T>::Problem(const Options& given, Inputs& inputs) : options(given) {
  a = inputs.a ? inputs.a->read<sparse::Csr<T>>(exec)
               : laplacian<T>(exec, options.grid_dimensions, options.grid);
  traits = {a.numRows(), a.numCols(), a.nnz(), detail::is_complex<T>, !inputs.a, !inputs.a, !inputs.a};
  traits.is_like_diffusion = !inputs.a;
  if (inputs.a) {
    Survey found = survey<T>(exec, a, options.matrix);
    traits = found.traits, row_sizes = std::move(found.row_sizes);
  }
  if (inputs.mass) mass = read_mass(*this, *inputs.mass);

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

template <class T>
typename Problem<T>::Errors Problem<T>::by_unit_rows(const Dense<T>& r, const Dense<T>& solution,
                                                     const Dense<T>& rhs) const {
  const auto weighted_norm = [&](const Dense<T>& view) {
    if (row_sizes.empty()) return double{lange(exec, Norm::Frobenius, view)};
    const auto entries = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    double norm = 0;
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const double size = row_sizes[k % row_sizes.size()];
      norm = std::hypot(norm, detail::pivot_size(entries.data()[k]) / (size > 0 ? size : 1));
    }
    return norm;
  };
  const double size = weighted_norm(r), b_norm = weighted_norm(rhs);
  if (size == 0) return {0, 0};
  const double a_norm =
      row_sizes.empty() ? lange(exec, Norm::Frobenius, a.values) : std::sqrt(traits.entries);
  return {size / b_norm, size / (a_norm * lange(exec, Norm::Frobenius, solution) + b_norm)};
}

template <class T>
bool Problem<T>::has_impossible_row() const {
  const auto entries = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), b);
  for (std::size_t k = 0; traits.empty_row && k < entries.size(); ++k) {
    if (row_sizes[k % row_sizes.size()] == 0 && entries.data()[k] != T(0)) return true;
  }
  return false;
}

template <class T>
bool Problem<T>::has_impossible_sum() const {
  if (!traits.is_hermitian || !traits.has_zero_row_sums) return false;
  const auto entries = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), b);
  const auto root = static_cast<detail::Real<T>>(std::sqrt(traits.rows));
  for (std::size_t j = 0; j < entries.extent(1); ++j) {
    T least_residual(0);
    double norm = 0;
    for (Index i = 0; i < traits.rows; ++i)
      least_residual += entries(i, j) / root, norm = std::hypot(norm, detail::pivot_size(entries(i, j)));
    const double rounding = root * eps<T> * norm;
    if (detail::pivot_size(least_residual) >
        2 * std::max({options.atol.value_or(0), rtol() * norm, rounding}))
      return true;
  }
  return false;
}

#define INSTANTIATE(T) template struct Problem<T>;
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
