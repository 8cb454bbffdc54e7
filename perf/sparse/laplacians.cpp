// The sparse product and CG, on Laplacians.
#include <gabbro/sparse.hpp>
// In version 3.4, this does not include what it needs.
#include <KokkosSparse_spmv.hpp>

#include "stencils.hpp"

namespace gabbro::tester::for_laplacians {
namespace {

struct Grid {
  Index side;
  bool is_cube;

  Index points() const { return side * side * (is_cube ? side : 1); }
  int stencil() const { return is_cube ? 27 : 5; }

  template <class T>
  Csr<T> matrix(const Exec& exec) const {
    memory::require<Exec>(std::pow(side, is_cube ? 3 : 2) *
                          (stencil() * (sizeof(T) + 4.0) + 24 + 8 * sizeof(T)));
    return is_cube ? sparse::laplace3d<Csr<T>>(exec, side, side, side)
                   : sparse::laplace2d<Csr<T>>(exec, side, side);
  }
};

/// |b - A x|^2 and |x|^2 by the stencil itself, a row at a time.
template <class T>
struct Squares {
  Grid grid;
  const T *x, *b;

  KOKKOS_FUNCTION void operator()(Index i, Wide& sums) const {
    const Index n = grid.side;
    const auto is_inside = [&](Index place) { return place >= 0 && place < n; };
    Wide rest = widen(b[i]) - widen(x[i]) * (grid.is_cube ? 27.0 : 5.0);
    for (int k = 0; k < 27; ++k) {
      const int u = k % 3 - 1, v = k / 3 % 3 - 1, w = k / 9 - 1;
      if (is_inside(i % n + u) && is_inside(i / n % n + v) &&
          (grid.is_cube ? is_inside(i / n / n + w) : w == 0 && u * v == 0))
        rest += widen(x[i + (w * n + v) * n + u]);
    }
    sums += Wide(detail::denominator(rest), detail::denominator(widen(x[i])));
  }
};

/// How far |b - A x| is from what it should be, in roundings of the product.
template <class T>
double residual_gap(const Grid& grid, const T* x, const T* b, double expected, Index terms) {
  Wide sums = 0.0;
  Kokkos::parallel_reduce("gabbro-tester::stencil", Range(0, grid.points()), Squares<T>{grid, x, b},
                          Kokkos::Sum<Wide>(sums));
  return scaled_error<T>(std::fabs(std::sqrt(sums.real()) - expected), terms,
                         2 * (grid.stencil() - 1) * std::sqrt(sums.imag()));
}

/// Times a copy of as many bytes as `repeats` passes over A and over some vectors move.
template <class T>
void time_floor(Trial<T>& trial, const Csr<T>& a, int vectors, int repeats) {
  const double elements =
      (a.nnz() * (sizeof(T) + 4.0) + a.numRows() * (vectors * sizeof(T) + 4.0)) / sizeof(T);
  Operand<T> copied(1, static_cast<Index>(std::min(elements / 2 + 1, 0x1p27)), 1, Layout::ColumnMajor, 1);
  trial.time_copy(copied, repeats * elements / (2.0 * copied.original().first.rows));
}

template <class T>
void run_spmv(Trial<T>& trial, bool is_cube) {
  const Grid grid{trial.size.n, is_cube};
  const auto a = grid.matrix<T>(trial.exec);
  const SparseVector<T> x = random_vector<T>(a.numRows()), y("y", a.numRows());
  trial.describe({{"n", grid.side}, {"rows", a.numRows()}}, a.nnz());
  trial.time([&] { sparse::spmv(trial.exec, 1, a, x, 0, y); },
             [&] { return residual_gap(grid, x.data(), y.data(), 0, grid.stencil()); });
  time_floor(trial, a, 2, 1);
  if constexpr (std::is_same_v<T, double>)
    trial.time_peer("Kernels", [&] { KokkosSparse::spmv("N", 1.0, a, x, 0.0, y); });
  if constexpr (vendor::has_sparse)
    trial.time_vendor([&](auto /*peer*/) {
      Kokkos::deep_copy(y, T(0));
      return vendor::SparsePeer<T>::spmv(for_vendor(a), x.data(), y.data());
    });
}

template <class T>
void run_cg(Trial<T>& trial) {
  const Grid grid{trial.size.n, false};
  const auto steps = static_cast<int>(std::min<Index>(grid.side, 200));
  release_workspace(trial.exec);
  const double free_before = memory::available_bytes<Exec>();
  const auto a = grid.matrix<T>(trial.exec);
  const SparseVector<T> b = random_vector<T>(a.numRows()), x("x", a.numRows());
  trial.describe({{"n", grid.side}, {"steps", steps}}, steps * (a.nnz() + 5.0 * a.numRows()));

  double estimate = 0;  // of the recurrence, which a wrong step would part from the true residual
  const sparse::Options options{0.0, 0, steps,
                                1,   1, [&](int /*step*/, double residual) { estimate = residual; }};
  int taken = 0;
  const auto solve = [&] {
    Kokkos::deep_copy(trial.exec, x, T(0));
    taken = sparse::cg(trial.exec, a, b, x, options).iterations;
  };
  trial.time(solve, [&] {
    return taken != steps && estimate > 0 ? HUGE_VAL
                                          : residual_gap(grid, x.data(), b.data(), estimate, steps);
  });
  if (GABBRO_HAS_GPU)
    trial.row.extents.emplace_back(
        "MiB", static_cast<Index>((free_before - memory::available_bytes<Exec>()) / 0x1p20));
  // A step must read A, and both read and write x, r, p and A p.
  time_floor(trial, a, 8, steps);
  if constexpr (vendor::has_sparse)
    trial.time_vendor(
        [&](auto /*peer*/) { return vendor::SparsePeer<T>::cg(for_vendor(a), b.data(), x.data(), steps); });
}

const bool added = add_routine("spmv", "Product with the 5-point Laplacian of an n x n grid",
                               Routine::Shape::Grid, [](auto& trial) { run_spmv(trial, false); }) &&
                   add_routine("spmv3d", "The same with 27 points, on n x n x n", Routine::Shape::Grid,
                               [](auto& trial) { run_spmv(trial, true); }) &&
                   add_routine("cg", "Up to 200 steps of CG on the 5-point Laplacian", Routine::Shape::Grid,
                               [](auto& trial) { run_cg(trial); });

}  // namespace
}  // namespace gabbro::tester::for_laplacians
