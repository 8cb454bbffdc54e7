// gels on distributed matrices. As in LAPACK, a matrix whose largest element is near overflow or underflow is
// scaled first.
#include <distributed/grid/norms.hpp>
#include <distributed/grid/qr.hpp>
#include <distributed/grid/triangle.hpp>
#include <distributed/grid/trsm.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <kernels/scaling.hpp>

namespace gabbro::detail {

template <class Space, class T>
int grid_gels(const RankSet<Space>& ranks, Op op, const Cyclic<T>& a, const Cyclic<T>& b) {
  if (b.empty()) return 0;
  if (a.empty()) {
    RankGrid grid(ranks, {});
    return scale(grid, T(0), b), grid.finish();
  }
  const LeastSquares how(op, a.rows.extent, a.cols.extent);
  const auto f = how.factored(a);
  const auto m = how.meant(f.as_input());
  const Index n = f.cols.extent, nrhs = b.cols.extent;
  const auto top = b.block(0, 0, n, nrhs), rest = b.block(n, 0, b.rows.extent - n, nrhs);
  const auto& given = how.has_least_norm ? top : b;
  const CyclicSolve<T> with_r(Side::Left, Uplo::Upper, how.has_least_norm ? Op::ConjTrans : Op::NoTrans,
                              Diag::NonUnit, T(1), m.block(0, 0, n, n), top);
  RankGrid grid(ranks, qr_needs(f) | q_needs(m, b) | with_r.needs() | norm_needs(a.rows, a.cols) |
                           norm_needs(b.rows, b.cols));

  const auto size_of = [&](const Cyclic<T>& x) {
    return static_cast<Real<T>>(norm_of(grid, Norm::Max, {}, x.as_input()));
  };
  const auto times = [&](Real<T> factor, const Cyclic<T>& x) {
    if (factor != 1) scale(grid, T(factor), x);
  };
  const Real<T> a_size = size_of(a), a_factor = scaling_for(a_size), b_factor = scaling_for(size_of(given));
  if (a_size == 0) return times(0, b), grid.finish();
  times(a_factor, a);
  const auto tau = factor_qr(grid, f);
  if (const int info = first_zero(grid, f.as_input())) return info;
  times(b_factor, given);
  if (how.has_least_norm) {  // X = Q (R^-H B, 0)
    with_r.run(grid);
    times(0, rest);
    multiply_by_q(grid, Op::NoTrans, m, tau, b);
  } else {  // (R X, the residual) = Q^H B
    multiply_by_q(grid, Op::ConjTrans, m, tau, b);
    with_r.run(grid);
    times(1 / b_factor, rest);
  }
  times(a_factor / b_factor, how.has_least_norm ? b : top);
  return grid.finish();
}

template int grid_gels(const RankSet<Exec>&, Op, const Cyclic<Scalar>&, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
