// The two triangular solves with the IC(0) factor of a Laplacian. No contender's analysis is timed.
#include "stencils.hpp"

namespace gabbro::tester::for_triangles {
namespace {

/// An entry of L or of L^T. Of these stencils, IC(0) changes only the diagonal before it scales the columns.
struct CholeskyEntry {
  Kokkos::View<double*, Exec::memory_space> roots;

  explicit CholeskyEntry(const Star& star) : roots("roots", star.order()) {
    const auto pivots = Kokkos::create_mirror_view(roots);
    for (Index i = 0; i < star.order(); ++i) {
      pivots(i) = 2 * star.dimensions;
      for (int point = 1; point < star.points(); point += 2) {
        if (const Index j = star.neighbour(i, point); j >= 0) pivots(i) -= 1 / pivots(j);
      }
    }
    for (Index i = 0; i < star.order(); ++i) pivots(i) = std::sqrt(pivots(i));
    Kokkos::deep_copy(roots, pivots);
  }

  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    return i == j ? roots(i) : -1 / roots(i < j ? i : j);
  }
};

template <class T>
void run_trsv(Trial<T>& trial, int dimensions) {
  const Exec& exec = trial.exec;
  const Star star{static_cast<int>(trial.size.n), dimensions};
  memory::require<Exec>(std::pow(star.side, dimensions) * 8);
  const CholeskyEntry entry(star);
  const auto l = matrix_of<T>(exec, star, entry, Uplo::Lower),
             u = matrix_of<T>(exec, star, entry, Uplo::Upper);
  const auto down = sparse::triangle(exec, Uplo::Lower, Op::NoTrans, Diag::NonUnit, l);
  const auto up = sparse::triangle(exec, Uplo::Upper, Op::NoTrans, Diag::NonUnit, u);
  const SparseVector<T> b = random_vector<T>(l.numRows()), y("y", b.size()), x("x", b.size());
  trial.describe({{"n", star.side}, {"rows", l.numRows()}}, 2.0 * l.nnz());
  const auto check = [&] {
    return scaled_error<T>(
        relative_residual(l, y.data(), b.data()) + relative_residual(u, x.data(), y.data()), star.points(),
        2);
  };
  trial.time([&] { sparse::trsv(exec, down, b, y), sparse::trsv(exec, up, y, x); }, check);
  if constexpr (vendor::has_sparse) {
    trial.time_vendor([&](auto /*peer*/) {
      Kokkos::deep_copy(y, T(0)), Kokkos::deep_copy(x, T(0));
      return vendor::both(vendor::SparsePeer<T>::trsv(Uplo::Lower, for_vendor(l), b.data(), y.data()),
                          vendor::SparsePeer<T>::trsv(Uplo::Upper, for_vendor(u), y.data(), x.data()));
    });
  }
}

const bool added =
    add_routine("trsv_ic", "Solves with L and L^T, for IC(0) of the 5-point Laplacian on n x n",
                Routine::Shape::Grid, [](auto& trial) { run_trsv(trial, 2); }) &&
    add_routine("trsv_ic3d", "The same with 7 points, on n x n x n", Routine::Shape::Grid,
                [](auto& trial) { run_trsv(trial, 3); });

}  // namespace
}  // namespace gabbro::tester::for_triangles
